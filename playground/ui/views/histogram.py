"""A histogram, and the threshold that divides it."""

import numpy as np
from PySide6.QtCore import QPointF

from playground.core.charts import Histogram
from playground.core.rounding import apart
from playground.ui.paint.brush import colour
from playground.ui.plotting.axis import Axis, padded
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import count, num

BINS = 30


def show_histogram(plot: Plot, chart: Histogram) -> None:
    if not len(chart.values):
        plot.say("The histogram fills as the run goes on")
        return
    theme, edges = plot.look.theme, np.linspace(*padded(chart.values), BINS + 1)
    counts = np.histogram(chart.values, edges)[0]
    plot.axes(Axis(edges[0], edges[-1], chart.x_label), Axis(0, counts.max() * 1.2, whole=True, grid=True))
    beyond = chart.values[chart.values > chart.threshold.value] if chart.threshold else ()
    lowest = 0.025 * counts.max()  # so that a lone stray stays visible
    for heights, fill in ((counts, colour(theme.accent, 0.55)), (np.histogram(beyond, edges)[0], theme.alert)):
        if (filled := heights > 0).any():
            plot.bars(edges[:-1][filled], edges[1:][filled], 0, np.maximum(heights[filled], lowest), fill, theme.card)
    for guide in chart.guides:
        plot.line(guide, theme.ink, 1.3, dashed=True)
    if chart.focus is not None:
        plot.line(chart.focus, theme.accent, 2.4)
    if chart.threshold:
        plot.threshold(chart.threshold)

    def bar_at(spot: QPointF) -> Zone | None:
        index = int(np.searchsorted(edges, plot.values_at(spot)[0])) - 1
        if not (0 <= index < BINS and counts[index]):
            return None
        low, high = edges[index : index + 2]
        text = f"{count(counts[index], 'value')} from {' to '.join(map(num, apart(low, high)))}"
        return Zone(plot.rect_of(low, high, 0, max(counts[index], lowest)), text)

    plot.reader = bar_at
    plot.rows = lambda: [("from", "to", "count"), *zip(edges[:-1], edges[1:], counts, strict=True)]
