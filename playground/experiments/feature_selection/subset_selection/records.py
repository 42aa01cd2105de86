"""The record of a search for a subset of the columns."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Data
from playground.experiments.shared.fold_scoring import Measure
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.feature_selection.wrappers import Columns


@dataclass(frozen=True, eq=False)
class Subset:
    """A subset and its score in each fold. `moved` is the column that was added or dropped to make it.

    `errors` are those of its latest validation fold.
    """

    columns: Columns
    moved: int | None
    scores: tuple[float, ...]
    errors: Array

    @cached_property
    def score(self) -> float:
        return float(np.mean(self.scores))

    @property
    def shown(self) -> Columns:
        """A plot has room for the first two: the column just added should be among them."""
        subset = self.columns
        return (subset[0], subset[-1], *subset[1:-1]) if subset[1:] and self.moved == subset[-1] else subset


@dataclass(frozen=True, eq=False)
class Setup:
    """What all trials share. They use the same folds, so that their scores differ only by their columns."""

    data: Data
    learner: Member
    search: str
    rows: Array
    tested: list[Array]  # for each fold
    n_rounds: int  # if the search runs to its end

    @cached_property
    def measure(self) -> Measure:
        return Measure.of(self.data)

    def ranked(self, trials: Iterable[Subset]) -> list[Subset]:
        """Best first. In a tie, the one with fewer columns; then the earlier."""
        listed = sorted(trials, key=lambda trial: len(trial.columns))
        scores = np.array([trial.score for trial in listed])
        return [listed[place] for place in ties.argsort(-self.measure.merits(scores), self.measure.scale)]

    def best(self, trials: Iterable[Subset]) -> Subset:
        return self.ranked(trials)[0]


@dataclass(frozen=True, eq=False)
class Round:
    """A subset that the search settled on along its way, and the index of the step that showed it, and its rivals."""

    trial: Subset
    step: int
    tried: tuple[Subset, ...] = ()
