"""The frame of a step that brings its own plane."""

from dataclasses import replace

import numpy as np

from playground.core.marks import Boxes, Circle, Cuts, Hull, Lens, Mark, Outline, Places, Profile, Segments
from playground.core.plane import Plane
from playground.data.column import Column
from playground.data.dataset import Array
from playground.engine.fields.field_maker import Fields
from playground.engine.fields.projection import are_rows, hull
from playground.engine.frame import Explanation, Points

NO_PROBE = Explanation(np.full(2, np.nan), "The probe is on the table's axes, which this step hides. Esc removes it.")
_TURN = np.linspace(0, 2 * np.pi, 73)


class PlaneView(Fields):
    """What a chart sees of the canvas: its marks go on the plane, and its pictures are still of the table's axes."""

    def __init__(self, plane: Plane, table: Fields) -> None:
        super().__init__(table.projection, table.viewport, table.draft)
        self.plane = plane

    def place(self, mark: Mark) -> Mark:
        return place(mark, self.plane)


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
    return (np.asarray(plane.xy)[np.atleast_1d(places)] if are_rows(places) else places).astype(float).reshape(-1, 2)


def place(mark: Mark, plane: Plane) -> Mark:
    """Any mark but those that trace a model. A mark's `feature` is the plane's axis, 0 or 1."""
    match mark:
        case Circle():
            rim = spots(mark.centre, plane) + mark.radius * np.column_stack([np.cos(_TURN), np.sin(_TURN)])
            return (Lens if mark.role == "focus" else Outline)(rim, round=True, **mark.style)
        case Hull():
            return Outline(hull(spots(mark.at, plane)), **mark.style)
        case Cuts():
            box = mark.within or Boxes(np.full(2, -np.inf), np.full(2, np.inf))
            start, end = (np.tile(spots(corner, plane), (len(mark.values), 1)) for corner in (box.low, box.high))
            start[:, mark.feature] = end[:, mark.feature] = mark.values
            return Segments(start, end, dashed=True, texts=mark.texts, **mark.style)
        case Profile():
            return mark
    return replace(mark, **{name: spots(getattr(mark, name), plane) for name in mark.PLACES})  # type: ignore[arg-type]
