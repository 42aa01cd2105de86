"""Paths: a line for each quantity, the largest of them coloured and named at the right."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.series import Paths
from playground.textbook.arrays import Array
from playground.ui.paint.brush import Brush, colour, text_width
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone, around
from playground.wording import num

NAME_ROW, LEADER = 15, 14
MOST_LINES = 300


def show_paths(plot: Plot, chart: Paths) -> None:
    theme, now, x = plot.look.theme, chart.values[-1], chart.x[: len(chart.values)]
    low, high = min(float(chart.values.min()), 0), max(float(chart.values.max()), 0)
    pad = 0.06 * (high - low) if high - low > 1e-200 else 1
    gutter = min(max(map(text_width, chart.names)) + LEADER + 4, plot.width() * 0.3)
    across = Axis(chart.x.min(), chart.x.max(), chart.x_label, chart.log, downwards=bool(chart.x[0] > chart.x[-1]))
    across = replace(across, whole=not (chart.log or (chart.x % 1).any()))
    plot.axes(across, Axis(low - pad, high + pad, chart.measure, grid=True), margin=gutter)
    plot.line(0, theme.neutral, horizontal=True)

    room = max(min(int(plot.box.height() // NAME_ROW), len(theme.groups)), 1)
    named = [line for line in np.argsort(-np.abs(now), kind="stable")[:room].tolist() if now[line]]
    others = np.setdiff1d(np.flatnonzero(chart.values.any(axis=0)), named)[:MOST_LINES]
    if len(others):
        heights = np.vstack([chart.values[:, others], np.full(len(others), np.nan)])
        plot.curve(np.tile(np.append(x, x[-1]), len(others)), heights.T.ravel(), colour(theme.neutral, 0.7), 1)
    for line in named:
        plot.curve(x, chart.values[:, line], theme.group(line))
    plot.beside(partial(_paint_names, plot, chart, sorted(named, key=lambda line: -now[line]), gutter))
    plot.reader = partial(_nearest_point, plot, chart, np.array([*named, *others], int))
    plot.rows = lambda: [(chart.x_label, *chart.names), *zip(x, *chart.values.T, strict=True)]


def _paint_names(plot: Plot, chart: Paths, named: list[int], gutter: float, brush: Brush) -> None:
    """Each is tied to the end of its line, if that is in sight."""
    tips = plot.pixels(chart.x[len(chart.values) - 1], chart.values[-1, named])
    right, bottom = plot.box.width(), plot.box.height()
    for line, (x, y), row in zip(named, tips.tolist(), _spaced(tips[:, 1].clip(0, bottom), bottom), strict=True):
        ink = brush.theme.group(line)
        if 0 <= x <= right + 1 and 0 <= y <= bottom:
            brush.line((x, y), (right, y), colour(ink, 0.3))
            brush.line((right, y), (right + LEADER - 2, row), colour(ink, 0.5))
            brush.use(None, fill=ink).drawEllipse(QPointF(x, y), 3, 3)
        brush.text(QRectF(right + LEADER, row - NAME_ROW / 2, gutter - LEADER, NAME_ROW), chart.names[line], ink)


def _spaced(wanted: Array, bottom: float) -> list[float]:
    """Rising pixel rows, pushed apart until the names do not touch."""
    rows = NAME_ROW * np.arange(len(wanted))
    pushed_down = np.maximum.accumulate(wanted - rows) + rows
    return list(np.minimum(pushed_down, bottom - rows[::-1]))


def _nearest_point(plot: Plot, chart: Paths, lines: Array, spot: QPointF) -> Zone | None:
    if not len(lines):
        return None
    x = chart.x[: len(chart.values)]
    step = int(np.abs(plot.pixels(x, 0)[:, 0] - spot.x()).argmin())
    pixels = plot.pixels(x[step], chart.values[step, lines])
    nearest = int(np.abs(pixels[:, 1] - spot.y()).argmin())
    line = lines[nearest]
    return Zone(around(*pixels[nearest]), f"{chart.names[line]}: {num(chart.values[step, line])} at {num(x[step])}")
