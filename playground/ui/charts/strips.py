"""Points along one axis, in a lane for each class."""

from functools import partial

import numpy as np

from playground.core.charts.distributions import Strips
from playground.ui.charts.lanes import jitter, lanes
from playground.ui.charts.points import link_points, numbered, show_classes
from playground.ui.paint.brush import CENTRE, Brush, colour, kept_inside, tag_rect
from playground.ui.paint.points import radius_for
from playground.ui.plotting.axis import Axis, padded
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot


def show_strips(plot: Plot, chart: Strips) -> None:
    theme, x, y = plot.look.theme, chart.values, chart.groups + 0.66 * jitter(len(chart.values))
    middles, lows, highs = np.reshape([(each.value, each.low, each.high) for each in chart.dividers], (-1, 3)).T
    lows, highs = middles + lows, middles + highs
    across = Axis(*padded(np.r_[x, middles, lows, highs, chart.span], 0.05), chart.x_label)
    up = lanes(chart.names, downwards=False)
    plot.axes(across, up, [Key("", look="note")])  # a line of room for the dividers' names
    floors = np.arange(len(chart.names)) - 0.5
    plot.segments(across.low, floors, across.high, floors, theme.border)
    plot.bars(lows, highs, up.low, up.high, colour(theme.neutral, 0.16))
    edges = np.r_[lows[lows != middles], highs[highs != middles]]
    plot.segments(edges, up.low, edges, up.high, theme.muted, dashed=True)
    plot.segments(middles, up.low, middles, up.high, theme.ink, 1.6)
    plot.beside(partial(_paint_names, plot, chart))

    radius = min(0.8 * radius_for(len(x)), max(round(plot.box.height() / len(chart.names) / 8), 2.6))
    show_classes(plot, x, y, chart.groups, radius)
    focus = list(chart.focus)
    if len(focus) == 2:
        plot.curve(x[focus], y[focus], theme.accent)
    plot.dots(x[focus], y[focus], None, 2 * radius + 10, theme.accent, 2)
    classes = np.array(chart.names)[chart.groups]
    link_points(plot, x, y, chart.data_rows, lambda index: f"{plot.figure(float(x[index]))}, {classes[index]}", radius)
    plot.rows = partial(numbered, chart.data_rows, ("class", chart.x_label), classes, x)


def _paint_names(plot: Plot, chart: Strips, brush: Brush) -> None:
    """Above the box, as many as fit."""
    right = -np.inf
    for divider in sorted(chart.dividers, key=lambda each: each.value):
        x = plot.pixels(divider.value, 0)[0, 0]
        label = kept_inside(tag_rect(x, -9, divider.label), plot.box.rect().adjusted(-6, -18, 8, 0))
        if label.left() >= right and 0 <= x <= plot.box.width():
            brush.text(label, divider.label, align=CENTRE)
            right = label.right()
