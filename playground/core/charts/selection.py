"""Charts of choosing features."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from playground.core.charts import CanvasView, Chart
from playground.core.charts.scatters import PairPlots
from playground.textbook.arrays import Array


@dataclass(frozen=True, eq=False)
class FeatureRanking(Chart):
    """A lane for each feature, with its histogram in every class and its score, which is NaN until it is known.

    counts: (features, classes, bins).
    kept: once they are chosen, how many of the first lanes are kept.
    highest: the score of the longest bar, also if it is still to come.
    """

    features: Sequence[str]
    counts: Array
    classes: Sequence[str]
    scores: Array
    measure: str
    focus: Sequence[int] = ()
    kept: int | None = None
    highest: float = 0


@dataclass(frozen=True, eq=False)
class SubsetGrid(Chart):
    """A row for each feature and a column for each round of a search, also those still to come.

    included: (features, rounds) whether the round's subset has the feature.
    scores: (features, rounds) what came of adding or dropping it in that round, or NaN.
    focus: the feature and round of the trial on screen. `chosen` is the round whose subset is kept.
    """

    features: Sequence[str]
    rounds: Sequence[str]
    included: Array
    scores: Array
    score_label: str
    percent: bool = False
    focus: tuple[int, int] | None = None
    chosen: int | None = None


@dataclass(frozen=True)
class Pipeline:
    """`stages` in order; that in `faulty` is a mistake. `seen` says which rows each is given.

    `scores` are those of its folds so far.
    """

    name: str
    stages: Sequence[str]
    seen: Sequence[str]
    result: str
    remark: str
    faulty: int | None = None
    focus: bool = False
    scores: Sequence[float] = ()


@dataclass(frozen=True, eq=False)
class Pipelines(Chart):
    """Each beside a plot of what its learner is given, and its score in each of the `folds` against `chance`."""

    pipelines: Sequence[Pipeline]
    inputs: PairPlots
    folds: int = 0
    chance: float = 0
    measure: str = ""
    percent: bool = False

    def on_canvas(self, view: CanvasView) -> "Pipelines":
        return replace(self, inputs=self.inputs.on_canvas(view))
