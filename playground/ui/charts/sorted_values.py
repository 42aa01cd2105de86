"""Values in rising order, and the level that divides them."""

from functools import partial

import numpy as np

from playground.core.charts.sorted_values import SortedValues
from playground.ui.charts.points import link_points, numbered, show_glyphs
from playground.ui.paint.points import Glyphs
from playground.ui.plotting.axis import Axis, padded
from playground.ui.plotting.plot import Plot
from playground.wording import num


def show_sorted_values(plot: Plot, chart: SortedValues) -> None:
    theme, values = plot.look.theme, chart.values
    order = np.argsort(values, kind="stable")
    ranks = order.argsort() + 1
    top = 1.08 * float(values.max()) or 1
    plot.axes(Axis(*padded(ranks), "points, sorted", whole=True), Axis(0, top, chart.measure, grid=True))
    plot.curve(ranks[order], values[order], theme.neutral, 1)
    show_glyphs(plot, ranks, values, Glyphs(np.zeros(len(values)), chart.groups), 2.5)
    if chart.focus is not None:
        plot.dots(ranks[chart.focus], values[chart.focus], None, 16, theme.accent, 2.4)
    link_points(plot, ranks, values, chart.data_rows, lambda index: f"{chart.measure} {num(float(values[index]))}")
    plot.threshold(chart.threshold, horizontal=True, label_at=0)  # clear of the knee
    plot.rows = partial(numbered, chart.data_rows, ("rank", chart.measure), ranks, values)
