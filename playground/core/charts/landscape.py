"""Points lifted into a third dimension, and the plane that parts them there."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.core.charts.spatial import Spatial
from playground.data.dataset import Array

CELLS = 24  # along each side of a surface


@dataclass(frozen=True, eq=False)
class Landscape(Spatial):
    """Points on a curved surface over two axes, and a flat plane that cuts it. Positions are (x, y, height).

    surface: (rows, columns, 3), over an even grid.
    plane: its height is plane · (1, x, y).
    heights: the lowest and the highest in view.
    notes: what the height is, and what the picture leaves out.
    sides: the class that belongs below the plane, and the one above it. −1 stands for several.
    margins: distances above the plane at which a line is drawn on the surface.
    """

    points: Array
    groups: Array
    surface: Array
    plane: Array | None
    heights: Array
    axis_labels: tuple[str, str]
    notes: Sequence[str]
    sides: tuple[int, int]
    focus: Sequence[int] = ()
    margins: Sequence[int] = ()
    elevation = 11  # nearly along the plane, so that each class is seen on its own side


def floor_around(X: Array) -> Array:
    """Shape (rows, columns, 2): an even grid that holds the points, with a little to spare."""
    low, high = X.min(axis=0), X.max(axis=0)
    spare = np.where(high - low > 1e-9 * np.abs(high), 0.06 * (high - low), np.maximum(np.abs(high) / 2, 1))
    return np.stack(np.meshgrid(*np.linspace(low - spare, high + spare, CELLS + 1).T), axis=2)


def steady_range(heights: Array) -> Array:
    """Ends that hold these heights, rounded outwards so that most steps keep those of the last."""
    low, high = float(heights.min()), float(heights.max())
    span = high - low if high - low > 1e-9 * abs(high) else abs(high) or 1
    step = 2.0 ** math.floor(math.log2(span)) / 8
    return step * np.array([math.floor(low / step - 0.1), math.ceil(high / step + 0.1)], float)
