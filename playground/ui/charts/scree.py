"""Upright bars for the parts of a whole, under a line for their running total."""

import numpy as np
from PySide6.QtCore import QPointF

from playground.core.charts.series import Scree
from playground.ui.paint.brush import colour
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import percent

WIDEST_BAR = 56
LOWEST_BAR = 0.008  # so that the smallest part stays visible


def show_scree(plot: Plot, chart: Scree) -> None:
    theme, totals, parts = plot.look.theme, chart.shares.cumsum().clip(max=1), np.arange(len(chart.shares)) + 1
    total = totals[chart.kept - 1]
    keys = [Key("running total", theme.ink), Key(f"{percent(total)} up to {chart.part} {chart.kept}", theme.ink, "dot")]
    plot.axes(Axis(0.4, chart.places + 0.6, chart.part, whole=True), Axis(0, 1.04, percent=True, grid=True), keys)
    half, heights = min(0.75, WIDEST_BAR * chart.places / plot.box.width()) / 2, np.maximum(chart.shares, LOWEST_BAR)
    for own, fill in ((parts <= chart.kept, colour(theme.accent, 0.75)), (parts > chart.kept, theme.neutral)):
        plot.bars(parts[own] - half, parts[own] + half, 0, heights[own], fill)
    plot.curve(parts, totals, theme.ink, 1.6)
    plot.dots(chart.kept, total, theme.ink, 8)

    def bar_at(spot: QPointF) -> Zone | None:
        part = round(plot.values_at(spot)[0])
        if not 1 <= part <= len(parts):
            return None
        share, so_far = percent(chart.shares[part - 1]), percent(totals[part - 1])
        text = f"{chart.part.capitalize()} {part}: {share}. Up to here: {so_far}."
        return Zone(plot.rect_of(part - half, part + half, 0, heights[part - 1]), text)

    plot.reader = bar_at
    plot.rows = lambda: [(chart.part, "share", "running total"), *zip(parts, chart.shares, totals, strict=True)]
