"""A contour map of a loss over two weights, with the way taken across it."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart
from playground.data.dataset import Array

# How far the contours reach from the centre, in radii: enough to fill a wide or a tall chart.
REACH = (2.7, 1.6)


@dataclass(frozen=True, eq=False)
class Terrain:
    """The box that reaches `radii` from `centre` is always in view, and is drawn as a square.

    `basins` holds, from the highest level down, the closed outlines of the ground below that level.
    """

    centre: Array
    radii: Array
    basins: Sequence[Sequence[Array]]
    lowest: Array | None  # None if the ground falls for ever
    labels: tuple[str, str]


@dataclass(frozen=True, eq=False)
class LossSurface(Chart):
    """`path`, (n, 2), ends at the current weights. An arrow leads from there to `heading`."""

    terrain: Terrain
    path: Array
    note: str
    heading: Array | None = None
