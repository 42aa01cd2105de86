"""A chart in three dimensions."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart
from playground.data.dataset import Array


@dataclass(frozen=True, eq=False)
class Landscape(Chart):
    """Points on a curved surface over two axes, and a flat plane that cuts it. Positions are (x, y, height).

    surface: (rows, columns, 3), a wire mesh.
    plane: its height is plane · (1, x, y).
    seam: the lines where the plane meets the surface.
    notes: a line or two under the picture, to say what the height is.
    """

    points: Array
    groups: Array
    surface: Array
    plane: Array | None
    seam: Sequence[Array]
    axis_labels: tuple[str, str]
    notes: Sequence[str]
    focus: Sequence[int] = ()
