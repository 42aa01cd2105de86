"""A silhouette plot: a bar for each point, sorted within its cluster, and the mean across them."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF

from playground.core.charts.distributions import Silhouettes
from playground.textbook.arrays import Array
from playground.ui.charts.points import numbered, ring_selected
from playground.ui.paint.brush import colour
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import count, num

GAP = 0.025  # between clusters, as a share of the points
REACH = 14  # pixels past a bar's end within which the pointer is on it, and not on its cluster


def show_silhouettes(plot: Plot, chart: Silhouettes) -> None:
    if not len(chart.values):
        plot.say(chart.instead)
        return
    theme, mean = plot.look.theme, float(chart.values.mean())
    groups, ranks = np.unique(chart.groups, return_inverse=True)
    order, places = np.lexsort((-chart.values, ranks)), np.empty(len(ranks))
    places[order] = np.arange(len(order)) + ranks[order] * len(order) * min(GAP, 0.15 / len(groups))
    blades = {group: order[chart.groups[order] == group] for group in groups.tolist()}
    names = {float(places[members].mean()): str(group + 1) for group, members in blades.items()}
    across = Axis(min(float(chart.values.min()) - 0.02, -0.1), 1.02, "silhouette coefficient")
    up = Axis(-1, places.max() + 1, "cluster", names=names, downwards=True)
    plot.axes(across, up, [Key(f"mean {num(mean)}", theme.ink, "dashed")])
    for group, members in blades.items():
        # One outline, because bars thinner than a pixel would show seams.
        edges = np.repeat(np.append(places[members], places[members[-1]] + 1) - 0.5, 2)
        plot.area(np.r_[0, np.repeat(chart.values[members], 2), 0], edges, colour(theme.group(group), 0.85))
    plot.line(0, theme.muted)
    plot.line(mean, theme.ink, 1.6, dashed=True)
    ring_selected(plot, chart.values, places, chart.data_rows, 1)
    plot.reader = partial(_bar_at, plot, chart, places)
    plot.rows = partial(numbered, chart.data_rows, ("cluster", "silhouette"), chart.groups + 1, chart.values)


def _bar_at(plot: Plot, chart: Silhouettes, places: Array, spot: QPointF) -> Zone:
    """On a bar, its point; beside the bars, their cluster."""
    point = int(np.abs(places - plot.values_at(spot)[1]).argmin())
    group, value, rows = chart.groups[point], chart.values[point], chart.data_rows
    bar = plot.rect_of(0, value, places[point] - 0.5, places[point] + 0.5)
    if rows is not None and bar.left() - REACH <= spot.x() <= bar.right() + REACH:
        text = f"Point {rows[point] + 1}: silhouette {num(value)}, in cluster {group + 1}"
        return Zone(bar, text, rows=rows[[point]])
    own = chart.groups == group
    band = plot.rect_of(plot.across.low, plot.across.high, places[own].min() - 0.5, places[own].max() + 0.5)
    text = f"Cluster {group + 1}: {count(own.sum(), 'point')}, mean {num(chart.values[own].mean())}"
    return Zone(band, text, rows=chart.rows_at(own))
