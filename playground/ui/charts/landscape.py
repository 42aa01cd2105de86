"""Lifted points on their surface, and the plane that cuts it."""

from functools import partial

import numpy as np

from playground.core.charts.surfaces import Landscape
from playground.textbook.arrays import Array
from playground.ui.charts.meshes import clipped, in_cube, normals_of, quads_of, rim_of, wires_of, zero_lines
from playground.ui.charts.points import numbered, point_at, table_classes
from playground.ui.charts.space import Space, ends_of
from playground.ui.paint.arrays import polygon
from playground.ui.paint.brush import Brush, colour
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.wording import num

AZIMUTH = 28
DASH = np.array([[0.75, 0.25], [0.25, 0.75]])  # keeps the middle of a line


def show_landscape(plot: Plot, chart: Landscape) -> None:
    labels, keys = (*chart.axis_labels, chart.notes[0]), [Key(note, look="note") for note in chart.notes[1:]]
    if chart.plane is not None:
        keys.insert(0, Key("decision plane", colour(plot.look.theme.accent, 0.4), "patch"))
    space = Space(plot, chart, ends_of(chart.surface, chart.heights), labels, AZIMUTH, keys)
    # A fourth coordinate, the height above the plane, is carried through every clip.
    grid, points = (
        np.concatenate([space.in_units(places), _above_plane(chart, places)[..., None]], axis=-1)
        for places in (chart.surface, chart.points)
    )
    plot.drawing(partial(_paint, space, chart, grid, points))

    def describe(index: int) -> str:
        height, score = chart.points[index, 2], points[index, 3]
        if chart.plane is None or not chart.plane.any():
            return f"height {num(height)}"
        return f"height {num(height)}, {num(abs(score))} {'above' if score > 0 else 'below'} the plane"

    plot.reader = partial(point_at, plot, *space.on_box(points), chart.data_rows, describe)
    header = *chart.axis_labels, "height", "above the plane"
    plot.rows = lambda: numbered(chart.data_rows, header, *chart.points.T, points[:, 3])


def _above_plane(chart: Landscape, places: Array) -> Array:
    return places[..., 2] - (0 if chart.plane is None else chart.plane[0] + places[..., :2] @ chart.plane[1:])


def _paint(space: Space, chart: Landscape, grid: Array, points: Array, brush: Brush) -> None:
    """What lies beyond the plane comes first, so that the plane veils it."""
    theme, quads, wires = brush.theme, in_cube(quads_of(grid)), in_cube(wires_of(grid, 2))
    classes, radius = table_classes(space.plot, chart.groups), 1.3 * space.point_radius(len(points))
    space.paint_axes(brush)
    if chart.plane is None:
        space.paint_faces(brush, quads, theme.neutral, 0.3, 0.6)
        space.paint_lines(brush, wires, colour(theme.neutral, 0.4))
        space.paint_points(brush, points, classes, radius)
    else:
        corners = quads_of(chart.surface[:: len(grid) - 1, :: grid.shape[1] - 1])
        corners[..., 2] -= _above_plane(chart, corners)
        plane = space.in_units(corners)
        near = 1 if (normals_of(plane) @ space.towards).item() > 0 else -1
        for side in (-near, near):
            ink, here = brush.group(chart.sides[side > 0]), (points[:, 3] > 0) == (side > 0)
            space.paint_faces(brush, clipped(quads, side * quads[..., 3]), ink, 0.3, 0.55)
            space.paint_lines(brush, clipped(wires, side * wires[..., 3]), colour(ink, 0.16))
            if side == near:
                _paint_boundary(space, chart, quads, brush)
            else:
                space.paint_lines(brush, rim_of(grid), colour(theme.neutral, 0.7))
            space.paint_points(brush, points[here], classes[here], radius)
            if side != near:
                for outline in space.pixels(in_cube(plane)):
                    brush.use(theme.accent, 1.4, fill=colour(theme.accent, 0.15)).drawPolygon(polygon(outline))
    space.paint_rings(brush, points[list(chart.focus)], theme.accent, radius + 1)
    space.paint_selected(brush, points, chart.data_rows, radius)


def _paint_boundary(space: Space, chart: Landscape, quads: Array, brush: Brush) -> None:
    for margin in chart.margins:
        space.paint_lines(brush, DASH @ zero_lines(quads, quads[..., 3] - margin), colour(brush.theme.ink, 0.6), 1)
    space.paint_lines(brush, zero_lines(quads, quads[..., 3]), brush.theme.ink, 1.8)
