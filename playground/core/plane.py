"""A canvas of a step's own, for things that have no place on the table's axes: images, words, rules."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.data.dataset import Array


@dataclass(frozen=True, eq=False)
class Plane:
    """The step's marks and question are placed on it, by position or by index into `xy`. It cannot be drawn on.

    xy: (m, 2). Without `names`, one for each row of the whole table, which keeps its class and scores.
    bounds: left, right, bottom and top. Keep them the same from step to step, so that moves can be seen.
    names: what hovering says of each item; `groups` index `classes`, which the legend lists.
    """

    axes: tuple[str, str]
    xy: Array
    bounds: tuple[float, float, float, float]
    names: Sequence[str] | None = None
    groups: Array | None = None
    classes: tuple[str, ...] = ()
