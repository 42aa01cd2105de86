"""The record of a search for a subset of the columns."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Data
from playground.data.dataset import Array
from playground.experiments.columns import Columns


@dataclass(frozen=True, eq=False)
class Trial:
    """A subset and its score in each fold. `moved` is the column that was added or dropped to make it.

    `misses` are those of the validation folds, one fold after another.
    """

    columns: Columns
    moved: int | None
    scores: tuple[float, ...]
    misses: Array

    @property
    def score(self) -> float:
        return float(np.mean(self.scores))


@dataclass(frozen=True, eq=False)
class Bench:
    """What all trials share. They use the same folds, so that their scores differ only by their columns."""

    data: Data
    learner: Member
    search: str
    rows: Array
    tested: list[Array]  # for each fold
    trained: list[Array]
    parts: list[Array]

    def merit(self, trial: Trial) -> float:
        """Higher is better. Rounding keeps float noise from breaking a tie."""
        return float(f"{trial.score:.12g}") * (1 if self.data.classes else -1)

    def best(self, trials: Iterable[Trial]) -> Trial:
        """In a tie, the one with fewer columns; then the earlier."""
        return max(trials, key=lambda trial: (self.merit(trial), -len(trial.columns)))


@dataclass(frozen=True, eq=False)
class Stop:
    """A subset that the search settled on along its way, and the index of the step that showed it."""

    trial: Trial
    step: int
