"""Seen shares as bars, under the distribution that was fitted to them."""

import numpy as np
from PySide6.QtCore import QPointF

from playground.core.charts.distributions import Frequencies
from playground.ui.charts.points import selected
from playground.ui.paint.brush import colour
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import percent


def show_frequencies(plot: Plot, chart: Frequencies) -> None:
    if not (chart.seen.any() or chart.expected.any()):
        plot.say("No samples yet")
        return
    theme, bars = plot.look.theme, len(chart.seen)
    top, pale = 1.08 * max(chart.seen.max(), chart.expected.max()), colour(theme.accent, 0.4)
    keys = [Key("share of samples", pale, "patch"), Key("fitted probability", theme.ink, "dot")]
    across = Axis(-0.5, bars - 0.5, chart.x_label, names=dict(enumerate(chart.names)))
    plot.axes(across, Axis(0, top, percent=True, grid=True), keys)
    middles, half = np.arange(bars), 0.35
    focus = np.arange(bars) == chart.focus
    for own, fill in ((~focus, pale), (focus, colour(theme.accent, 0.9))):
        plot.bars(middles[own] - half, middles[own] + half, 0, chart.seen[own], fill)
    if chart.expected.any():
        plot.dots(middles, chart.expected, theme.ink, 9, theme.card, 1)
    if chart.bins is not None:
        held = np.unique(chart.bins[selected(plot, chart.data_rows)])
        plot.bars(middles[held] - half, middles[held] + half, 0, chart.seen[held], None, theme.ink, 2)

    def bar_at(spot: QPointF) -> Zone | None:
        bar = round(plot.values_at(spot)[0])
        if not 0 <= bar < bars:
            return None
        text = f"{chart.names[bar]}: seen {percent(chart.seen[bar])}, expected {percent(chart.expected[bar])}"
        rect = plot.rect_of(bar - 0.5, bar + 0.5, 0, max(chart.seen[bar], chart.expected[bar]))
        return Zone(rect, text, rows=chart.rows_at(chart.bins == bar))

    plot.reader = bar_at
    plot.rows = lambda: [
        (chart.x_label, "seen", "expected"),
        *zip(chart.names, chart.seen, chart.expected, strict=True),
    ]
