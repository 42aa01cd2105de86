"""Rows of bars, one for each class, under the name of their factor."""

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts.factors import Factors
from playground.ui.charts.lanes import read_lanes
from playground.ui.paint.brush import Brush, text_width
from playground.ui.plotting.axes import NO_AXIS
from playground.ui.plotting.axis import LINE, Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import listing

THINNEST_BAR, TALLEST_BAR = 16, 24  # pixels; with thinner ones, a row's name goes beside its bars
LEFT_END, RIGHT_END = -0.03, 1.45  # beyond 1 is room for the figures
MOST_FOR_NAMES = 0.62  # of the width
GAP = 0.4  # between rows, in bars


def show_factors(plot: Plot, chart: Factors) -> None:
    inks, rows = list(map(plot.look.group, chart.groups)), chart.rows
    keys = [Key(name, ink, "patch") for name, ink in zip(chart.classes, inks, strict=True)]
    keys.append(Key("each row has its own scale", look="note"))
    headed = plot.room_under(keys, NO_AXIS) >= THINNEST_BAR * (len(inks) + 1 + GAP) * len(rows)
    slots = len(inks) + headed + GAP
    places = (np.arange(len(inks) + headed) + 0.5 + GAP / 2) / slots - 0.5  # in a row: its heading, then its bars
    left, right = (LEFT_END, RIGHT_END) if headed else _ends_with_names(plot, chart)
    up = Axis(-0.5, len(rows) - 0.5, ticks=False, fixed=True, downwards=True, longest=TALLEST_BAR * slots * len(rows))
    plot.axes(Axis(left, right, ticks=False, fixed=True), up, keys)
    if chart.focus is not None:
        plot.bars(left, right, chart.focus - 0.5, chart.focus + 0.5, plot.look.theme.accent_wash)
    for index, row in enumerate(rows):
        if len(middles := index + places[headed:][: len(row.lengths)]):
            plot.coloured_bars(0, row.lengths, middles - 0.42 / slots, middles + 0.42 / slots, inks[: len(middles)])

    def paint_texts(brush: Brush) -> None:
        def write(start: float, end: float, y: float, text: str, ink: str, bold: bool = False) -> None:
            (x, middle), (last, _) = plot.pixels([start, end], y).tolist()
            brush.text(QRectF(x, middle - LINE / 2, last - x, LINE), text, ink, bold=bold)

        roomy = plot.box.height() / len(rows) / slots >= 0.65 * LINE
        for index, row in enumerate(rows):
            ink = brush.theme.ink if len(row.lengths) else brush.theme.neutral
            if headed:
                write(0, right, index + places[0], row.label, ink, bold=True)
            else:
                write(left - LEFT_END, LEFT_END, index, row.label, ink)
            for length, place, text in zip(row.lengths, places[headed:], row.texts if roomy else (), strict=False):
                write(length - LEFT_END, right, index + place, text, ink)

    plot.drawing(paint_texts)

    def row_zone(rect: QRectF, index: int) -> Zone:
        figures = listing(f"{name} {text}" for name, text in zip(chart.classes, rows[index].texts, strict=False))
        return Zone(rect, f"{rows[index].label}: {figures or 'still to come'}")

    read_lanes(plot, len(rows), row_zone)
    plot.rows = lambda: [("", *chart.classes), *((row.label, *row.texts) for row in rows)]


def _ends_with_names(plot: Plot, chart: Factors) -> tuple[float, float]:
    """The axis's ends, with room left of 0 for the rows' names."""
    widest = max((text_width(row.label) for row in chart.rows), default=0)
    share, right = min((widest + 16) / max(plot.width(), 1), MOST_FOR_NAMES), RIGHT_END + 0.25
    return -right * share / (1 - share), right
