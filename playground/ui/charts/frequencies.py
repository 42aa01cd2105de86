"""Seen shares as bars, under the law that was fitted to them."""

import numpy as np
from PySide6.QtCore import QPointF

from playground.core.charts.distributions import Frequencies
from playground.printing.rounding import apart
from playground.ui.charts.histogram import bin_of
from playground.ui.charts.points import selected
from playground.ui.paint.brush import colour
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import num, percent


def show_frequencies(plot: Plot, chart: Frequencies) -> None:
    if not (chart.seen.any() or chart.expected.any()):
        plot.say("No samples yet")
        return
    theme, bars, named = plot.look.theme, len(chart.seen), bool(len(chart.names))
    edges = np.arange(bars + 1) - 0.5 if named else np.linspace(*chart.span, bars + 1)
    top, pale = 1.08 * max(chart.seen.max(), chart.expected.max()), colour(theme.accent, 0.4)
    keys = [Key("share of samples", pale, "patch"), Key("fitted law", theme.ink, "dot" if named else "line")]
    across = Axis(edges[0], edges[-1], chart.x_label, names=dict(enumerate(chart.names)))
    plot.axes(across, Axis(0, top, percent=True, grid=True), keys)
    middles, half = (edges[:-1] + edges[1:]) / 2, (edges[1] - edges[0]) * (0.35 if named else 0.47)
    focus = np.arange(bars) == chart.focus
    for own, fill in ((~focus, pale), (focus, colour(theme.accent, 0.9))):
        plot.bars(middles[own] - half, middles[own] + half, 0, chart.seen[own], fill)
    if chart.expected.any() and named:
        plot.dots(middles, chart.expected, theme.ink, 9, theme.card, 1)
    elif chart.expected.any():
        plot.curve(middles, chart.expected, theme.ink, 2.2)
    if chart.bins is not None:
        held = np.unique(chart.bins[selected(plot, chart.data_rows)])
        plot.bars(middles[held] - half, middles[held] + half, 0, chart.seen[held], None, theme.ink, 2)

    def outcome(bar: int) -> str:
        return chart.names[bar] if named else " to ".join(map(num, apart(edges[bar], edges[bar + 1])))

    def bar_at(spot: QPointF) -> Zone | None:
        bar = int(bin_of(plot.values_at(spot)[0], edges))
        if not 0 <= bar < bars:
            return None
        text = f"{outcome(bar)}: seen {percent(chart.seen[bar])}, expected {percent(chart.expected[bar])}"
        rect = plot.rect_of(edges[bar], edges[bar + 1], 0, max(chart.seen[bar], chart.expected[bar]))
        return Zone(rect, text, rows=None if chart.data_rows is None else chart.data_rows[chart.bins == bar])

    plot.reader = bar_at
    plot.rows = lambda: [
        (chart.x_label, "seen", "expected"),
        *zip(map(outcome, range(bars)), chart.seen, chart.expected, strict=True),
    ]
