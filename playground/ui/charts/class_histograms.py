"""A histogram for each class, on one axis."""

import numpy as np
from PySide6.QtCore import QPointF

from playground.core.charts.distributions import ClassHistograms
from playground.ui.charts.histogram import bin_of, bin_text
from playground.ui.charts.lanes import lane_at, lane_rect, lanes
from playground.ui.charts.points import ring_selected
from playground.ui.paint.brush import colour
from playground.ui.plotting.axis import Axis, padded
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import count, num

BINS = 20
TALLEST, WHISKER = 0.85, 0.2  # in lanes: the highest bar, and how far below the middle the mean lies


def show_class_histograms(plot: Plot, chart: ClassHistograms) -> None:
    if not len(chart.values):
        plot.say("No values")
        return
    theme, edges = plot.look.theme, np.linspace(*padded(chart.values), BINS + 1)
    plot.axes(Axis(edges[0], edges[-1], chart.x_label), lanes(chart.names), [Key("mean ± σ", theme.ink, "dot")])
    bins, counts = bin_of(chart.values, edges), np.zeros((len(chart.names), BINS), int)
    np.add.at(counts, (chart.groups, bins), 1)
    floors = np.arange(len(counts)) + 0.5
    tops = floors[:, None] - TALLEST * counts / np.maximum(counts.max(axis=1, keepdims=True), 1)
    lane, place = np.nonzero(counts)
    gap, fills = 0.04 * (edges[1] - edges[0]), [colour(plot.look.group(group), 0.7) for group in lane.tolist()]
    plot.segments(edges[0], floors, edges[-1], floors, theme.border)
    plot.coloured_bars(edges[place] + gap, edges[place + 1] - gap, tops[lane, place], floors[lane], fills)

    present = np.unique(chart.groups)
    members = {group: chart.values[chart.groups == group] for group in present.tolist()}
    means, deviations = np.array([(values.mean(), values.std()) for values in members.values()]).T
    plot.segments(means - deviations, present + WHISKER, means + deviations, present + WHISKER, theme.ink, 2)
    plot.dots(means, present + WHISKER, theme.ink, 9, theme.card, 1)
    ring_selected(plot, chart.values, tops[chart.groups, bins], chart.data_rows, 1)

    def bar_at(spot: QPointF) -> Zone | None:
        group, (x, y) = lane_at(plot, spot, len(counts)), plot.values_at(spot)
        if group is None or group not in members:
            return None
        name, index, own = chart.names[group], int(bin_of(x, edges)), chart.groups == group
        if 0 <= index < BINS and counts[group, index] and y >= min(tops[group, index], floors[group] - 0.2):
            own &= bins == index
            rect = plot.rect_of(edges[index], edges[index + 1], tops[group, index], floors[group])
            text = f"{name}: {bin_text(counts[group, index], edges, index)}"
        else:
            values, rect = members[group], lane_rect(plot, group)
            text = f"{name}: {count(len(values), 'row')}, mean {num(values.mean())}, σ {num(values.std())}"
        return Zone(rect, text, rows=chart.rows_at(own))

    plot.reader = bar_at
    plot.rows = lambda: [("from", "to", *chart.names), *zip(edges[:-1], edges[1:], *counts, strict=True)]
