"""Weighted densities, their thresholds and the shaded error, over the points that they were fitted to."""

import numpy as np
from PySide6.QtCore import QPointF

from playground.core.charts.densities import Densities
from playground.ui.charts.lanes import jitter
from playground.ui.charts.points import ring_selected, show_classes
from playground.ui.paint.brush import CENTRE, Brush, colour, text_width
from playground.ui.paint.points import radius_for
from playground.ui.plotting.axis import NEGLIGIBLE, Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone, around
from playground.wording import listing, num

MOST_KEYS = 4
RUG, BANNER, TOP = -0.17, 1.1, 1.2  # as shares of the highest peak


def show_densities(plot: Plot, chart: Densities) -> None:
    theme, x, peak = plot.look.theme, chart.x, float(chart.heights.max(initial=0))
    if peak < NEGLIGIBLE:
        peak = 1
    keys = [
        Key(name, plot.look.group(c), "line" if c < len(chart.heights) else "patch")
        for c, name in enumerate(chart.classes[:MOST_KEYS])
    ]
    keys += [Key(chart.shaded, colour(theme.alert, 0.5), "patch")] * (chart.decided is not None)
    keys += [Key(f"{chart.rules[0]} threshold".strip(), theme.ink)] * bool(chart.thresholds)
    keys += [Key(f"{chart.rules[1] or 'earlier'} threshold", theme.muted, "dashed")] * bool(chart.earlier)
    up = Axis(RUG * peak, TOP * peak, chart.y_label, possible=(0, np.inf))
    plot.axes(Axis(x[0], x[-1], chart.x_label), up, keys)
    for c, heights in enumerate(chart.heights):
        plot.area(np.r_[x[0], x, x[-1]], np.r_[0, heights, 0], colour(plot.look.group(c), 0.12))
        if chart.decided is not None:
            errors = np.where(chart.decided == c, 0, heights)
            plot.area(np.r_[x[0], x, x[-1]], np.r_[0, errors, 0], colour(theme.alert, 0.5))
    plot.line(0, theme.neutral, horizontal=True)
    for c, heights in enumerate(chart.heights):
        plot.curve(x, heights, plot.look.group(c), 2.8)
    for c, (heights, text) in enumerate(zip(chart.heights[:MOST_KEYS], chart.weights, strict=False)):
        if text:
            plot.text(x[heights.argmax()], heights.max(), text, plot.look.group(c), (0.5, 1.1), bold=True)
    for threshold in chart.earlier:
        plot.line(threshold, theme.muted, 1.5, dashed=True)
    if chart.decided is not None:
        _show_regions(plot, chart, peak)
    for threshold in chart.thresholds:
        plot.line(threshold, theme.ink, 2.4)

    lanes = (chart.groups + 0.5 + 0.5 * jitter(len(chart.groups))) / len(chart.classes)
    y = RUG * peak * (0.1 + 0.8 * lanes)
    show_classes(plot, chart.values, y, chart.groups, 0.75 * radius_for(len(y)))
    ring_selected(plot, chart.values, y, chart.data_rows)
    if chart.focus is not None:
        read = [float(np.interp(chart.focus, x, heights)) for heights in chart.heights]
        plot.segments(chart.focus, RUG * peak, chart.focus, max(read), theme.accent, 2)
        for c, height in enumerate(read):
            plot.dots(chart.focus, height, plot.look.group(c), 12, theme.accent, 2)

    def heights_at(spot: QPointF) -> Zone:
        index = int(np.abs(x - plot.values_at(spot)[0]).argmin())
        heights = chart.heights[:, index]
        leading = listing(f"{chart.classes[c]} {num(heights[c])}" for c in np.argsort(-heights)[:3])
        return Zone(around(*plot.pixels(x[index], heights.max())[0]), f"At {plot.figure(x[index])}: {leading}")

    plot.reader = heights_at
    plot.rows = lambda: [(chart.x_label, *chart.classes[: len(chart.heights)]), *zip(x, *chart.heights, strict=True)]


def _show_regions(plot: Plot, chart: Densities, peak: float) -> None:
    """A banner along the top, in the colour of the class that is decided there."""
    assert chart.decided is not None
    starts = np.r_[0, np.flatnonzero(np.diff(chart.decided)) + 1]
    ends, classes = np.r_[chart.x[starts], chart.x[-1]], chart.decided[starts].tolist()
    fills = [colour(plot.look.group(c), 0.3) for c in classes]
    plot.coloured_bars(ends[:-1], ends[1:], BANNER * peak, TOP * peak, fills)

    def paint(brush: Brush) -> None:
        for left, right, c in zip(ends[:-1], ends[1:], classes, strict=True):
            seen = plot.rect_of(left, right, BANNER * peak, TOP * peak) & plot.box.rect()
            text = f"predict {chart.classes[c]}"
            if text_width(text, bold=True) < seen.width():
                brush.text(seen, text, bold=True, align=CENTRE)

    plot.drawing(paint)
