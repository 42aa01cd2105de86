"""Charts of how values are spread."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart
from playground.textbook.arrays import Array


@dataclass(frozen=True, eq=False)
class ClassHistograms(Chart):
    """A lane for each class, with its mean and a whisker of one standard deviation. `groups` indexes `names`."""

    values: Array
    groups: Array
    names: Sequence[str]
    x_label: str


@dataclass(frozen=True, eq=False)
class Frequencies(Chart):
    """For each of the outcomes in `names`, a bar for the share `seen`, and a dot for the share `expected`."""

    seen: Array
    expected: Array
    x_label: str
    names: Sequence[str]
    focus: int | None = None
    bins: Array | None = None  # the bar of each of `data_rows`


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
    The axis takes in the values in `span` too, so that it holds still.
    """

    values: Array
    groups: Array
    names: Sequence[str]
    x_label: str
    dividers: Sequence[Divider] = ()
    focus: Sequence[int] = ()
    span: Sequence[float] = ()


@dataclass(frozen=True, eq=False)
class Silhouettes(Chart):
    """`values` run from −1 to 1, one for each point. If there are none, `instead` says why."""

    values: Array
    groups: Array
    instead: str = ""


@dataclass(frozen=True, eq=False)
class Balance(Chart):
    """Signed bars: negative values speak for the first of `sides`, in the colour of the first of `groups`.

    Where not all fit, the shortest come last or are left out, but never one in `focus`.
    """

    labels: Sequence[str]
    values: Array
    measure: str
    sides: tuple[str, str]
    groups: tuple[int, int]
    focus: Sequence[int] = ()
    lengths: Array | None = None  # between two steps: each bar as drawn, from -1 to 1
