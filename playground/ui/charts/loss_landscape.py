"""A loss surface as a bowl, with the path going down it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF

from playground.core.charts.loss_surface import LossLandscape, LossSurface, Terrain
from playground.textbook.arrays import Array
from playground.ui.charts import loss_surface
from playground.ui.charts.meshes import SIDES, in_cube, lines_along, quads_of, rim_of, wires_of, zero_lines
from playground.ui.charts.space import Space, ends_of
from playground.ui.paint.brush import Brush, colour
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone

CELLS = 21
FLOOR = 1.25  # radii from the centre
RIM = 0.8  # the share of the floor that lies under the top of the picture. Steep corners would dwarf the rest.
CONTOURS = 6
OFF_DIAGONAL = 17  # degrees


def show_loss_landscape(plot: Plot, chart: LossLandscape) -> None:
    terrain = chart.terrain
    surface = surface_over(terrain, chart.in_view(FLOOR))
    path = raised(terrain, loss_surface.within_reach(terrain, chart.path))
    low = terrain.losses.min()
    high = max(np.quantile(surface[..., 2], RIM), min(low + 1.05 * (path[:, 2].max() - low), surface[..., 2].max()))
    heights = np.array([low, high if high > low * (1 + 1e-9) else 2 * low or 1])
    space = Space(plot, chart, ends_of(surface, heights), (*terrain.labels, chart.note), _up_the_valley(terrain))
    grid = space.in_units(surface)
    plot.drawing(partial(_paint, space, chart, grid, space.in_units(path)))
    plot.reader, plot.rows = partial(start_on, space, chart, grid), partial(loss_surface.path_rows, chart)


def start_on(space: Space, chart: LossSurface, grid: Array, spot: QPointF) -> Zone | None:
    if (place := space.place_on(grid, spot)) is None:
        return None
    pixel = np.ptp(space.ends, axis=0)[:2] / np.ptp(space.pixels(grid)[..., 0])
    return loss_surface.start_zone(chart, spot, space.in_data(place)[:2], pixel)


def surface_over(terrain: Terrain, corners: Array, cells: int = CELLS) -> Array:
    """Shape (rows, columns, 3)."""
    floor = np.stack(np.meshgrid(*np.linspace(corners[0], corners[1], cells + 1).T), axis=2)
    return raised(terrain, floor.reshape(-1, 2)).reshape(*floor.shape[:2], 3)


def raised(terrain: Terrain, weights: Array) -> Array:
    return np.column_stack([weights, terrain.loss_at(weights)])


def _up_the_valley(terrain: Terrain) -> float:
    """The azimuth that has the lowest corner in front, where it hides the least."""
    x, y = SIDES[terrain.loss_at(terrain.centre + FLOOR * SIDES * terrain.radii).argmin()]
    return float(np.degrees(np.arctan2(x, -y))) - OFF_DIAGONAL


def paint_surface(space: Space, brush: Brush, grid: Array, strength: float = 1) -> None:
    ink, quads = brush.theme.accent, in_cube(quads_of(grid))
    space.paint_axes(brush)
    space.paint_faces(brush, quads, ink, 0.62, strength * (0.72 - 0.22 * quads[..., 2].mean(axis=1)))
    space.paint_lines(brush, in_cube(wires_of(grid, 3)), colour(ink, 0.14))
    levels = 2 * np.linspace(0, 1, CONTOURS + 2)[1:-1] ** 2 - 1  # evenly spaced across a round bowl
    contours = np.vstack([zero_lines(quads, quads[..., 2] - level) for level in levels])
    space.paint_lines(brush, contours, colour(ink, 0.5 * strength))
    space.paint_lines(brush, rim_of(grid), colour(ink, 0.8), 1.2)


def _paint(space: Space, chart: LossLandscape, grid: Array, path: Array, brush: Brush) -> None:
    theme, terrain = brush.theme, chart.terrain
    paint_surface(space, brush, grid)
    pixels, seen = space.pixels(path), np.abs(path).max(axis=1) <= 1 + 1e-9
    if terrain.lowest is not None:
        lowest = space.pixels(space.in_units(raised(terrain, terrain.lowest[None])))[0]
        loss_surface.paint_lowest(brush, space.plot.box.rect(), lowest, lowest - 1)  # the path comes from above
    moves = np.append(True, np.diff(pixels.round(), axis=0).any(axis=1))  # a long run ends in steps too small to see
    space.paint_lines(brush, in_cube(lines_along(path[moves])), theme.accent, loss_surface.path_width(path[moves]))
    for x, y in pixels[moves & seen][: loss_surface.MOST_DOTS].tolist():
        brush.use(None, fill=theme.accent).drawEllipse(QPointF(x, y), 2.4, 2.4)
    if not seen[-1]:
        return
    if chart.heading is not None:
        step = loss_surface.within_reach(terrain, chart.heading) - chart.path[-1]
        nudge = step / max(50 * np.abs(step / terrain.radii).max(), 1)  # short enough to keep to the slope
        tip = space.pixels(space.in_units(raised(terrain, (chart.path[-1] + nudge)[None])))[0]
        loss_surface.paint_step(brush, pixels[-1], tip)
    brush.use(theme.card, 1.5, fill=theme.accent).drawEllipse(QPointF(*pixels[-1]), 5.5, 5.5)
