"""The frame of a step that brings its own plane."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from playground.core.charts import CanvasView
from playground.core.marks import Boxes, Circle, Cuts, Hull, Lens, Mark, Outline, Places, Profile, Segments
from playground.core.models import Grid, Partition
from playground.core.plane import Plane
from playground.data.column import Column
from playground.data.dataset import Array
from playground.engine.fields.projection import hull
from playground.engine.frame import Explanation, Points

NO_PROBE = Explanation(np.full(2, np.nan), "The probe is on the table's axes, which this step hides. Esc removes it.")
_TURN = np.linspace(0, 2 * np.pi, 73)


@dataclass(frozen=True)
class PlaneView:
    """What a chart sees of the canvas: its marks go on the plane, and its pictures are still of the table's axes."""

    plane: Plane
    table: CanvasView

    @property
    def aspect(self) -> float:
        return self.table.aspect

    @property
    def target_range(self) -> tuple[float, float] | None:
        return self.table.target_range

    def grid(self, columns: int, rows: int) -> Grid:
        return self.table.grid(columns, rows)

    def place(self, mark: Mark) -> Mark:
        return place(mark, self.plane)

    def regions(self, model: Partition, shaded: bool = True) -> Any:
        return self.table.regions(model, shaded)

    def table_rows(self, rows: Array) -> Array:
        return self.table.table_rows(rows)

    def usable_rows(self) -> tuple[Array, Array, Array]:
        return self.table.usable_rows()

    def test_set(self) -> tuple[Array, Array]:
        return self.table.test_set()

    def fractions(self, rows: Array) -> Array:
        return self.table.fractions(rows)

    def outline(self, model: Partition) -> list[Array]:
        return self.table.outline(model)


def points_on(plane: Plane, rows: Points) -> Points:
    """The table's rows in their new places, or else the plane's own items."""
    across, up = (Column(name, "numeric", np.empty(0)) for name in plane.axes)
    xy = np.asarray(plane.xy, float).reshape(-1, 2)
    points = replace(rows, xy=xy, axes=(across, up), displaced=not plane.editable)
    if plane.names is not None:
        labels = np.zeros(len(xy), int) if plane.groups is None else np.asarray(plane.groups, int)
        points = Points(xy, labels, np.zeros(len(xy), bool), plane.classes, (across, up), displaced=True)
    if plane.unused is not None:
        points = replace(points, unused=plane.unused)
    return points if plane.sizes is None else replace(points, sizes=plane.sizes, size_name=plane.size_name)


def spots(places: Places, plane: Plane) -> Array:
    places = np.asarray(places)
    by_index = places.ndim < 2 and places.dtype.kind in "iu"
    return (np.asarray(plane.xy)[np.atleast_1d(places)] if by_index else places).astype(float).reshape(-1, 2)


def place(mark: Mark, plane: Plane) -> Mark:
    """Any mark but those that trace a model. A mark's `feature` is the plane's axis, 0 or 1."""
    style: dict[str, Any] = {"label": mark.label, "role": mark.role, "groups": mark.groups}
    match mark:
        case Circle():
            rim = spots(mark.centre, plane) + mark.radius * np.column_stack([np.cos(_TURN), np.sin(_TURN)])
            return (Lens if mark.role == "focus" else Outline)(rim, round=True, **style)
        case Hull():
            return Outline(hull(spots(mark.at, plane)), **style)
        case Cuts():
            box = mark.within or Boxes(np.full(2, -np.inf), np.full(2, np.inf))
            start, end = (np.tile(spots(corner, plane), (len(mark.values), 1)) for corner in (box.low, box.high))
            start[:, mark.feature] = end[:, mark.feature] = mark.values
            return Segments(start, end, dashed=True, texts=mark.texts, **style)
        case Profile():
            return mark
    return replace(mark, **{name: spots(getattr(mark, name), plane) for name in mark.PLACES})  # type: ignore[arg-type]
