"""Rows of bars, one for each class, under the name of their factor."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.factors import Factors
from playground.ui.charts.lanes import lane_at, lane_rect
from playground.ui.paint.brush import Brush
from playground.ui.plotting.axis import LINE, Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import listing

TALLEST_BAR = 24  # pixels
LEFT_END, RIGHT_END = -0.03, 1.4  # beyond 1 is room for the figures


def show_factors(plot: Plot, chart: Factors) -> None:
    inks, rows = list(map(plot.look.group, chart.groups)), chart.rows
    keys = [Key(name, ink, "patch") for name, ink in zip(chart.classes, inks, strict=True)]
    slots = len(inks) + 1.4  # in a row: its name, its bars and a gap
    longest = TALLEST_BAR * slots * len(rows)
    up = Axis(-0.5, len(rows) - 0.5, ticks=False, fixed=True, downwards=True, longest=longest)
    plot.axes(Axis(LEFT_END, RIGHT_END, ticks=False, fixed=True), up, keys)
    if chart.focus is not None:
        plot.bars(LEFT_END, RIGHT_END, chart.focus - 0.5, chart.focus + 0.5, plot.look.theme.accent_wash)
    for index, row in enumerate(rows):
        middles = index - 0.5 + (np.arange(len(row.lengths)) + 1.6) / slots
        if len(middles):
            plot.coloured_bars(0, row.lengths, middles - 0.42 / slots, middles + 0.42 / slots, inks[: len(middles)])
    plot.drawing(partial(_paint_texts, plot, chart, slots))

    def row_at(spot: QPointF) -> Zone | None:
        if (index := lane_at(plot, spot, len(rows))) is None:
            return None
        figures = listing(f"{name} {text}" for name, text in zip(chart.classes, rows[index].texts, strict=False))
        return Zone(lane_rect(plot, index), f"{rows[index].label}: {figures or 'still to come'}")

    plot.reader = row_at
    plot.rows = lambda: [("", *chart.classes), *((row.label, *row.texts) for row in rows)]


def _paint_texts(plot: Plot, chart: Factors, slots: float, brush: Brush) -> None:
    def write(x: float, y: float, text: str, ink: str, gap: float = 0, bold: bool = False) -> None:
        left, middle = plot.pixels(x, y)[0].tolist()
        brush.text(QRectF(left + gap, middle - LINE / 2, plot.box.width() - left - gap, LINE), text, ink, bold=bold)

    roomy = plot.box.height() / len(chart.rows) / slots >= 0.65 * LINE
    for index, row in enumerate(chart.rows):
        ink = brush.theme.ink if len(row.lengths) else brush.theme.neutral
        write(0, index - 0.5 + 0.6 / slots, row.label, ink, bold=True)
        for place, text in enumerate(row.texts if roomy else ()):
            write(row.lengths[place], index - 0.5 + (place + 1.6) / slots, text, ink, gap=5)
