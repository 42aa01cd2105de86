"""Any of the playground's learners as the `fit` and `score` that the textbook's experiments take."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Data
from playground.core.models import Model
from playground.core.step import VALIDATED
from playground.experiments.shared.fold_scoring import Measure, Trial
from playground.experiments.shared.trials import train
from playground.textbook.arrays import Array


class Indexed(np.ndarray):
    """Cells of `source.X` that know their row and column numbers, as a DataFrame's do.

    A learner needs more than the cells: the columns' kinds, and the rows' names and texts.
    """

    source: Data
    rows: Array
    columns: Any  # None until some are picked

    def __getitem__(self, key: Any) -> "Indexed":
        rows, columns = key, self.columns
        if isinstance(key, tuple):
            rows, columns = key[0], (np.arange(self.shape[1]) if columns is None else columns)[(key[1],)]
        return _labelled(np.asarray(self)[key], self.source, self.rows[rows], columns)


def indexed(data: Data) -> Indexed:
    return _labelled(data.X, data, np.arange(len(data.X)), None)


def _labelled(cells: Array, source: Data, rows: Array, columns: Any) -> Indexed:
    X = np.asarray(cells).view(Indexed)
    X.source, X.rows, X.columns = source, rows, columns
    return X


@dataclass(frozen=True)
class Guess(Model):
    """A model with no columns says the commonest class, or the mean."""

    value: float

    @staticmethod
    def of(data: Data, rows: Array) -> "Guess":
        return Guess(int(np.bincount(data.y[rows]).argmax()) if data.classes else data.y[rows].mean())

    def predict(self, X: Array) -> Array:
        return np.full(len(X), self.value)


@dataclass
class Learner:
    """With a number as its `seed`, not even a model's random draws depend on what other splits trained on."""

    member: Member
    seed: np.random.Generator | int
    part: int = VALIDATED  # of the rows that it scores
    trained: Indexed = field(init=False)  # the latest model's cells
    trial: Trial = field(init=False)  # what is behind the latest score

    def fit(self, X: Any, y: Array, weights: Array | None = None, /, **setting: Any) -> Model:
        self.trained = X
        if X.columns is not None and not len(X.columns):
            return Guess.of(X.source, X.rows)
        member = with_values(self.member, setting) if setting else self.member
        columns = None if X.columns is None else np.sort(X.columns)
        return train(member, X.source, X.rows, np.random.default_rng(self.seed), columns, weights)

    def score(self, model: Model, X: Any, y: Array) -> float:
        self.trial = Trial.of(model, X.source, self.trained.rows, X.rows, self.part)
        return self.trial.score

    def merit(self, model: Model, X: Any, y: Array) -> float:
        """As in scikit-learn, a search is handed minus the RMSE."""
        return Measure(bool(X.source.classes)).merits(self.score(model, X, y))


def with_values(member: Member, values: dict[str, Any]) -> Member:
    return replace(member, parameters=replace(member.parameters, **values))


def on_its_own(learner: Mapping[str, Any]) -> dict[str, Any]:
    """The changes to a scene that leave the experiment for its learner."""
    return {"algorithm": learner["id"], "parameters": {name: value for name, value in learner.items() if name != "id"}}
