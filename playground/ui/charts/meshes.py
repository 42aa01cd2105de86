"""The geometry of a surface of quads. Shapes are arrays of (shape, corner, coordinate); a line has two corners."""

import numpy as np

from playground.textbook.arrays import Array

SIDES = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])


def quads_of(grid: Array) -> Array:
    """Row by row, each anticlockwise from above."""
    corners = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return np.stack(corners, axis=2).reshape(-1, 4, grid.shape[2])


def lines_along(path: Array) -> Array:
    """Between neighbours, along the last axis but one."""
    return np.stack([path[..., :-1, :], path[..., 1:, :]], axis=-2).reshape(-1, 2, path.shape[-1])


def wires_of(grid: Array, stride: int) -> Array:
    return np.vstack([lines_along(grid[::stride]), lines_along(grid.swapaxes(0, 1)[::stride])])


def normals_of(faces: Array) -> Array:
    """Of length 1, and upwards for a face that is anticlockwise from above."""
    (a, b, c), (x, y, z) = (faces[:, 2] - faces[:, 0]).T[:3], (faces[:, 3] - faces[:, 1]).T[:3]  # the diagonals
    areas = np.array([b * z - c * y, c * x - a * z, a * y - b * x])
    return (areas / np.maximum(np.sqrt((areas**2).sum(axis=0)), 1e-300)).T


def _positives(values: Array) -> Array:
    """In each row. Summing along so short an axis would be much slower."""
    return (values > 0) @ np.ones(values.shape[1])


def _crossings(shapes: Array, values: Array) -> tuple[Array, Array]:
    """For the edge that leaves each corner: whether the value changes sign along it, and where."""
    following = np.roll(values, -1, axis=1)
    crosses = (values > 0) != (following > 0)
    share = np.divide(values, values - following, out=np.zeros(values.shape), where=crosses)
    return crosses, shapes + share[..., None] * (np.roll(shapes, -1, axis=1) - shapes)


def zero_lines(faces: Array, values: Array) -> Array:
    """Where a value, given at each corner, is 0."""
    cut = _positives(values) % faces.shape[1] > 0
    crosses, places = _crossings(faces[cut], values[cut])
    return places[crosses].reshape(-1, 2, faces.shape[2])


def clipped(shapes: Array, values: Array) -> Array:
    """The parts where a value, given at each corner, is positive. Faces may gain corners, some of them repeats."""
    positives = _positives(values)
    whole, cut = positives == shapes.shape[1], positives % shapes.shape[1] > 0
    if not cut.any():
        return shapes[whole]
    inside, corners = values[cut] > 0, shapes[cut]
    crosses, places = _crossings(corners, values[cut])
    if shapes.shape[1] == 2:
        return np.vstack([shapes[whole], np.where(inside[..., None], corners, places)])
    # Sutherland and Hodgman: keep each corner that is inside, and then the crossing on the edge that leaves it.
    kept = np.stack([inside, crosses], axis=2).reshape(len(corners), -1)
    candidates = np.stack([corners, places], axis=2).reshape(*kept.shape, -1)
    counts = kept.sum(axis=1, keepdims=True)
    slots = np.arange(max(counts.max(), shapes.shape[1]))
    order = np.take_along_axis(np.argsort(~kept, axis=1, kind="stable"), np.minimum(slots, counts - 1), axis=1)
    parts = np.take_along_axis(candidates, order[..., None], axis=1)
    return np.vstack([shapes[whole][:, np.minimum(slots, shapes.shape[1] - 1)], parts])


def in_cube(shapes: Array) -> Array:
    """The parts whose first three coordinates are from −1 to 1."""
    for axis in range(3):
        for sign in (1, -1):
            if (room := 1 + 1e-9 - sign * shapes[..., axis]).min(initial=1) <= 0:
                shapes = clipped(shapes, room)
    return shapes


def rim_of(grid: Array) -> Array:
    """Where a surface ends, or leaves the cube."""
    edges = [lines_along(edge) for edge in (grid[0], grid[-1], grid[:, 0], grid[:, -1])]
    quads = quads_of(grid)
    return np.vstack([in_cube(np.vstack(edges)), *(zero_lines(quads, 1 - sign * quads[..., 2]) for sign in (1, -1))])
