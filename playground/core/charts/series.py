"""Charts that follow quantities along one axis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from playground.core.charts import Chart
from playground.textbook.arrays import Array


@dataclass(frozen=True, eq=False)
class Paths(Chart):
    """`x` runs left to right over the whole way; `values`, (steps, names), has a row for each x reached so far."""

    x: Array
    values: Array
    names: Sequence[str]
    x_label: str
    measure: str
    log: bool = False


@dataclass(frozen=True, eq=False)
class Scree(Chart):
    """The first `kept` of `shares` stand out. The axis has room for `places`, so that it holds still as they arrive."""

    shares: Array
    kept: int
    places: int
    part: str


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
    `baseline` is the score to beat, with its label. The axis starts from it, and so holds still as scores arrive.
    `remarks` name some of the trials, such as the one that overfits.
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
    baseline: tuple[str, float] | None = None
    remarks: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Tradeoff(Chart):
    """Scores cut by a threshold, with its confusion matrix and its place on the ROC or precision-recall curve.

    For each row, `scores` has its score and `groups` its class; those of class `positive` are the ones to find.
    `thresholds` fall, and each has its true positives in `hits`, its false ones in `alarms`, and in `steps` the
    index of the step that shows it. The curve is drawn through the first `traced` of them.
    Scores are NaN until they are known.
    """

    scores: Array
    groups: Array
    positive: int
    names: tuple[str, str]  # of the positives and of the others
    score_label: str
    thresholds: Array
    hits: Array
    alarms: Array
    steps: Array
    threshold: float | None = None
    traced: int = 0
    area: str = ""  # written in the area under the curve, which is then shaded
    precision_recall: bool = False  # instead of the ROC curve


def threshold_text(threshold: float) -> str:
    """With all its digits: near a probability of 1, rounded thresholds would all read alike."""
    return repr(float(threshold) + 0.0).removesuffix(".0").replace("-", "−")


@dataclass(frozen=True, eq=False)
class Ribbons(Chart):
    """`groups` is (ribbons, items) and indexes `classes`; below 0 is a gap. Where a ribbon differs from the first,
    it is marked. `places` are the items that `data_rows` are."""

    labels: Sequence[str]
    groups: Array
    classes: Sequence[str]
    x_label: str
    places: Array | None = None
