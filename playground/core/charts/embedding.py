"""Points at other coordinates than the canvas's, such as those of a projection."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart
from playground.data.dataset import Array


@dataclass(frozen=True, eq=False)
class Embedding(Chart):
    """`coordinates` has one or two columns, called `names`. With one, each class in `groups` gets a lane of its own.

    `focus` is a row to ring.
    """

    coordinates: Array
    names: Sequence[str]
    groups: Array
    classes: Sequence[str]
    focus: int | None = None
