"""Scores along a row of trials: folds, sizes, or the values of a parameter."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart
from playground.data.dataset import Array


@dataclass(frozen=True, eq=False)
class Series:
    """A value for each trial so far, NaN where it failed. A band reaches `spread` to either side.

    A `minor` series is drawn in grey, behind the others. One that is not `joined` is only dots.
    """

    label: str
    values: Array
    spread: Array | None = None
    joined: bool = True
    minor: bool = False


@dataclass(frozen=True, eq=False)
class Sweep(Chart):
    """The trials stand evenly spaced under their `ticks`, also those still to come.

    `steps` gives, for each trial so far, the index of the step that a click on it goes to.
    `final` is one more score, with its label, which stands at the `best` trial.
    `pending` are the scores so far of the trial in `focus`, which has no mean yet.
    """

    ticks: Sequence[str]
    series: Sequence[Series]
    x_label: str
    measure: str
    percent: bool = False
    focus: int | None = None
    best: int | None = None
    steps: Sequence[int] | Array = ()
    final: tuple[str, float] | None = None
    pending: Sequence[float] | Array = ()
    until: float | None = None  # between two steps: the trial up to which the series are drawn
    log_y: bool = True  # for an error, unless one is 0; the reader can switch it
