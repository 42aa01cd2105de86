"""The fitted plane among its points, each joined to it by its residual."""

from functools import partial

import numpy as np

from playground.core.charts.surfaces import RegressionPlane
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.ui.charts.meshes import in_cube, quads_of, rim_of, wires_of
from playground.ui.charts.points import numbered, point_at
from playground.ui.charts.space import HAIRLINE, Space, ends_of
from playground.ui.paint.brush import Brush, colour
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.wording import num

AZIMUTHS = np.array([28, 62, -28, -62, 118, 152, -118, -152])  # none looks along an axis, or a diagonal
UPHILL = 15  # degrees behind the picture's left or right
CROWD = 300


def show_regression_plane(plot: Plot, chart: RegressionPlane) -> None:
    theme = plot.look.theme
    keys = [Key("fit", colour(theme.accent, 0.45), "patch"), Key("residual", theme.alert)]
    space = Space(plot, chart, ends_of(chart.surface, chart.heights), chart.labels, _side_on(chart), keys)
    points, truth = space.in_units(chart.points), chart.points[:, 2]
    residuals = ties.zeroed(truth - chart.fitted, np.abs(truth).max())
    plot.drawing(partial(_paint, space, chart, points))

    def describe(index: int) -> str:
        return f"{chart.labels[2]} {num(truth[index])}, residual {num(residuals[index])}"

    plot.reader = partial(point_at, plot, *space.on_box(points), chart.data_rows, describe)
    header = *chart.labels, "predicted", "residual"
    plot.rows = lambda: numbered(chart.data_rows, header, *chart.points.T, chart.fitted, residuals)


def _side_on(chart: RegressionPlane) -> float:
    """The azimuth from which the points' trend rises across the picture, so that the residuals show."""
    centred = chart.points - chart.points.mean(axis=0)
    floor = centred[:, :2] / (chart.surface[-1, -1, :2] - chart.surface[0, 0, :2])
    slopes = np.linalg.lstsq(floor, centred[:, 2], rcond=None)[0]
    uphill = np.degrees(np.arctan2(slopes[1], slopes[0]))
    ideals = np.array([uphill - UPHILL, uphill + UPHILL - 180])
    misses = np.abs((AZIMUTHS[:, None] - ideals + 180) % 360 - 180).min(axis=1)
    return float(AZIMUTHS[(misses + np.abs(AZIMUTHS) / 12).argmin()])


def _paint(space: Space, chart: RegressionPlane, points: Array, brush: Brush) -> None:
    theme, grid, radius = brush.theme, space.in_units(chart.surface), space.point_radius(len(points))
    feet = space.in_units(np.column_stack([chart.points[:, :2], chart.fitted]))
    in_front = (points[:, 2] > feet[:, 2]) == space.sees_top(grid, points)

    def paint_side(chosen: Array) -> None:
        opacity, width = (0.4, HAIRLINE) if len(points) > CROWD else (0.85, 1.1)
        space.paint_lines(brush, np.stack([points, feet], axis=1)[chosen], colour(theme.alert, opacity), width)
        space.paint_points(brush, points[chosen], None, radius)

    space.paint_axes(brush)
    paint_side(~in_front)
    space.paint_faces(brush, in_cube(quads_of(grid)), theme.accent, 0.5)
    space.paint_lines(brush, in_cube(wires_of(grid, 2)), colour(theme.accent, 0.25))
    space.paint_lines(brush, rim_of(grid), theme.accent, 1.4)
    paint_side(in_front)
    space.paint_selected(brush, points, chart.data_rows, radius)
