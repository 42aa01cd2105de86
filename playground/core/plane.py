"""A canvas of a step's own, for things that have no place on the table's axes: images, words, rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playground.textbook.arrays import Array

Ticks = Mapping[float, str] | None


@dataclass(frozen=True, eq=False)
class Plane:
    """The step's marks and question are placed on it, by position or by index into `xy`.

    axes: their names; an empty one is not shown.
    xy: (m, 2). Without `names`, one for each row of the whole table, which keeps its class and scores.
        Points glide to the next step's places, if it has as many.
    bounds: left, right, bottom and top. Keep them the same from step to step, so that moves can be seen.
    names: what hovering says of each item; `groups` index `classes`, which the legend lists.
    ticks: for each axis, named places instead of round numbers; {} for none at all.
    sizes: (m,) each point's area, relative to the usual. The legend calls it `size_name`.
    same_scale: one unit is equally long on both axes, so that distances and angles are true.
    unused: (m,) the points to draw faint.
    editable: its axes are the table's after all, so its points can be dragged and added.
    """

    axes: tuple[str, str]
    xy: Array
    bounds: tuple[float, float, float, float]
    names: Sequence[str] | None = None
    groups: Array | None = None
    classes: tuple[str, ...] = ()
    ticks: tuple[Ticks, Ticks] = (None, None)
    sizes: Array | None = None
    size_name: str = "weight"
    same_scale: bool = False
    unused: Array | None = None
    editable: bool = False
