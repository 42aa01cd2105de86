"""A race in three dimensions: the trails lie on the loss surface."""

from functools import partial

import numpy as np

from playground.core.charts.race import RaceLandscape
from playground.textbook.arrays import Array
from playground.ui.charts.loss_landscape import paint_surface, raised, start_on, surface_over
from playground.ui.charts.loss_surface import path_rows, path_width, within_reach
from playground.ui.charts.meshes import in_cube, lines_along
from playground.ui.charts.race import keys_of, opacity_of, paint_places
from playground.ui.charts.space import FAR, Space, ends_of
from playground.ui.paint.brush import Brush, colour
from playground.ui.plotting.plot import Plot

AZIMUTH = 70
CELLS = 30
RIM = 0.8  # the share of the floor that lies under the top of the picture, unless the start is higher
PIECES = 6  # of a step, so that it follows the surface and does not cut through the air


def show_race_landscape(plot: Plot, chart: RaceLandscape) -> None:
    terrain = chart.terrain
    surface = surface_over(terrain, chart.in_view(), CELLS)
    top = max(np.quantile(surface[..., 2], RIM), 1.1 * terrain.loss_at(chart.path).item())
    ends = ends_of(surface, np.array([terrain.losses.min(), top]))
    space = Space(plot, chart, ends, (*terrain.labels, chart.note), AZIMUTH, keys_of(plot, chart))
    grid = space.in_units(surface)

    def on_surface(weights: Array) -> Array:
        return space.in_units(raised(terrain, within_reach(terrain, weights)))

    def pixels(weights: Array) -> Array:
        """What has left the cube is put out of sight."""
        units = on_surface(weights)
        return np.where(np.abs(units).max(axis=1, keepdims=True) <= 1.01, space.pixels(units), -FAR)

    def paint(brush: Brush) -> None:
        paint_surface(space, brush, grid, strength=0.5)
        for trail in chart.under_way:
            steps = np.linspace(trail.path[:-1], trail.path[1:], PIECES + 1, axis=1).reshape(-1, 2)
            ink = colour(brush.theme.group(trail.group), opacity_of(trail))
            space.paint_lines(brush, in_cube(lines_along(on_surface(steps))), ink, path_width(trail.path))
        paint_places(brush, plot.box.rect(), chart, pixels)

    plot.drawing(paint)
    plot.reader, plot.rows = partial(start_on, space, chart, grid), partial(path_rows, chart)
