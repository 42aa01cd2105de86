"""A chart of one number for each point, class by class."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart
from playground.data.dataset import Array


@dataclass(frozen=True)
class Divider:
    """A line across all lanes at `value`. A shaded band runs from `value + low` to `value + high`."""

    value: float
    label: str = ""
    low: float = 0
    high: float = 0


@dataclass(frozen=True, eq=False)
class Strips(Chart):
    """Points along one axis, in a lane for each class with the first at the bottom.

    `groups` indexes `names`. The points in `focus` are ringed, and joined if there are two.
    """

    values: Array
    groups: Array
    names: Sequence[str]
    x_label: str
    dividers: Sequence[Divider] = ()
    focus: Sequence[int] = ()
