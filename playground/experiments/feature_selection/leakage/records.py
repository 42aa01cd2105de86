"""What is fitted before the learner, and the scores of the two ways to do that."""

from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Data
from playground.core.models import Model
from playground.core.step import Story
from playground.data.dataset import Array, Column
from playground.experiments.feature_selection import columns
from playground.experiments.shared.fold_scoring import Trial
from playground.experiments.shared.learner import indexed
from playground.textbook import ties
from playground.textbook.feature_selection.wrappers import Columns

CLEAR_GAP = 0.08  # of accuracy, or as a share of the RMSE


@dataclass(frozen=True, eq=False)
class Reduction:
    """Fewer numbers for each row, as learnt from `rows`: the columns in `kept`, or else places along `directions`."""

    data: Data
    rows: Array
    kept: Columns = ()
    directions: Array | None = None  # (d, components)

    def apply(self, X: Array) -> Array:
        if self.directions is None:
            return X[:, self.kept]
        seen = len(self.rows)
        together = np.vstack([self.data.X[self.rows], X[:, : len(self.directions)]])
        return columns.z_scores(together, np.arange(seen))[seen:] @ self.directions

    def transform(self, X: Array) -> Array:
        """Of the whole table, for the learner."""
        if self.directions is None:
            return X[:, self.kept]
        Z = self.apply(np.asarray(X))
        components = tuple(Column(f"PC{number}", "numeric", values) for number, values in enumerate(Z.T, 1))
        return indexed(replace(self.data, X=Z, features=components, corpus=None))

    def shown(self, model: Model) -> Model:
        return columns.as_shown(model, self.data, self.kept) if self.directions is None else OnComponents(self, model)


@dataclass(frozen=True, eq=False)
class OnComponents(Model):
    reduction: Reduction
    model: Model

    def predict(self, X: Array) -> Array | None:
        return self.model.predict(self.reduction.apply(X))

    def explain(self, x: Array) -> Story:
        return Story(f"In principal components: {self.model.explain(self.reduction.apply(x[None])[0]).caption}")


@dataclass(frozen=True, eq=False, kw_only=True)
class Attempt(Trial):
    reduction: Reduction


def mean_score(attempts: tuple[Attempt, ...]) -> float:
    return float(np.mean([each.score for each in attempts]))


@dataclass(frozen=True, eq=False)
class Tally:
    """The folds so far. `chance` is the score of always saying the commonest class, or the mean."""

    data: Data
    learner: Member
    folds: int
    chance: float
    stage: str  # what is fitted before the learner
    outside: tuple[Attempt, ...] = ()
    inside: tuple[Attempt, ...] = ()

    @property
    def flattered(self) -> bool:
        """Whether a choice by the labels scored clearly better outside: by more than the folds differ by luck."""
        gaps = np.array([a.score - b.score for a, b in zip(self.outside, self.inside, strict=True)])
        gaps /= 1 if self.data.classes else -(mean_score(self.inside) or 1)
        luck = 2 * gaps.std(ddof=1) / len(gaps) ** 0.5
        return bool(self.outside[0].reduction.kept and ties.below(max(CLEAR_GAP, luck), gaps.mean(), 1))
