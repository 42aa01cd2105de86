"""Points in their classes' colours and shapes, on a plane or in lanes along a line."""

from dataclasses import replace
from functools import partial

import numpy as np

from playground.core.charts.scatters import Embedding
from playground.textbook.arrays import Array
from playground.ui.charts.lanes import jitter, lanes
from playground.ui.charts.points import link_points, numbered, show_classes, show_glyphs
from playground.ui.paint.points import Glyphs, radius_for, shades_of
from playground.ui.plotting.axis import Axis, padded
from playground.ui.plotting.plot import Plot

WIDEST_SPREAD = 44  # of the points in a lane, in pixels
FEW = 30  # points that can lie right on their line


def show_embedding(plot: Plot, chart: Embedding) -> None:
    x = chart.coordinates[:, 0]
    across = Axis(*padded(np.append(x, [-chart.reach, chart.reach]) if chart.reach else x, 0.05), chart.names[0])
    if chart.coordinates.shape[1] > 1:
        y = chart.coordinates[:, 1]
        plot.axes(across, Axis(*padded(y, 0.06), chart.names[1], grid=True))
    else:
        y = _in_lanes(plot, across, chart)
    radius = round(radius_for(len(x)) * (0.75 if plot.box.height() > 220 or len(x) <= FEW else 0.55), 1)
    if chart.shaded:
        shades = shades_of((x - x.min()) / (np.ptp(x) or 1))
        show_glyphs(plot, x, y, Glyphs(np.zeros(len(x)), shades=shades), radius)
    else:
        show_classes(plot, x, y, chart.groups, radius)
    if chart.focus is not None:
        plot.dots(x[chart.focus], y[chart.focus], None, 2 * radius + 10, plot.look.theme.accent, 2.2)

    def describe(index: int) -> str:
        figures = (plot.figure(at, bool(axis)) for axis, at in enumerate(chart.coordinates[index]))
        return ", ".join(f"{name} {figure}" for name, figure in zip(chart.names, figures, strict=True))

    link_points(plot, x, y, chart.data_rows, describe, radius)
    plot.rows = partial(numbered, chart.data_rows, tuple(chart.names), *chart.coordinates.T)


def _in_lanes(plot: Plot, across: Axis, chart: Embedding) -> Array:
    """Returns each point's height."""
    present, lane = np.unique(chart.groups, return_inverse=True)
    up = lanes([chart.classes[group] if group >= 0 else "" for group in present])
    plot.axes(across, replace(up, longest=2 * WIDEST_SPREAD) if chart.shaded else up)
    middles = np.arange(len(present))
    plot.segments(across.low, middles, across.high, middles, plot.look.theme.border)
    if len(lane) <= FEW:
        return lane.astype(float)
    return lane + jitter(len(lane)) * min(0.6, WIDEST_SPREAD * len(present) / plot.box.height())
