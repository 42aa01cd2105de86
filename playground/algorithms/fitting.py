"""Training a member: its steps are run through without being told, and only its last model is kept."""

from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Data, Task
from playground.core.models import Grid, Model, Partition, Regressor
from playground.core.step import Story
from playground.data.dataset import Array
from playground.errors import InputError


def fit_regressor(member: Member, data: Data, rng: np.random.Generator) -> Regressor:
    model = _last_model(member, data, rng)
    assert member.algorithm.task is Task.REGRESS and isinstance(model, Regressor)
    return model


def fit_classifier(member: Member, data: Data, rng: np.random.Generator) -> Partition:
    """The model scores all of `data.classes`, also those that a sample happens to lack."""
    present, y = np.unique(data.y, return_inverse=True)
    if len(present) == 1:
        return Widened(None, present, data.classes)
    model = _last_model(member, replace(data, y=y, classes=tuple(data.classes[each] for each in present)), rng)
    assert isinstance(model, Partition)
    return model if len(present) == len(data.classes) else Widened(model, present, data.classes)


def subset(data: Data, rows: Array) -> Data:
    return replace(data, X=data.X[rows], y=data.y[rows], rows=data.rows[rows])


def _last_model(member: Member, data: Data, rng: np.random.Generator) -> Model:
    algorithm, model = member.algorithm, None
    unordered = [feature.name for feature in data.features if feature.kind == "nominal" and len(feature.levels) > 2]
    if unordered and not algorithm.accepts_nominal:
        raise InputError(f"The member {algorithm.title} needs numbers, but {unordered[0]!r} has categories.")
    if len(data.X) > algorithm.row_limit:
        raise InputError(f"The member {algorithm.title} is limited to {algorithm.row_limit:,} rows. Train on a sample.")
    for step in algorithm.steps(data, member.parameters, rng):
        model = step.model or model
    if model is None:
        raise InputError(f"The member {algorithm.title} made no model from these rows.")
    return model


@dataclass(frozen=True, eq=False)
class Widened(Partition):
    """A model that met only the classes in `present`. With one class there is nothing to learn, and no model."""

    model: Partition | None
    present: Array
    classes: tuple[str, ...]

    def scores(self, X: Array) -> Array:
        return self._spread(self.model.scores(X) if self.model else np.ones((len(X), 1)))

    def grid_scores(self, grid: Grid) -> Array:
        return self._spread(self.model.grid_scores(grid) if self.model else np.ones((*grid.shape, 1)))

    def probabilities(self, X: Array) -> Array:
        shares = np.zeros((len(X), len(self.classes)))
        shares[:, self.present] = self.model.probabilities(X) if self.model else 1
        return shares

    def edges(self, feature: int) -> Array | None:
        return self.model.edges(feature) if self.model else np.empty(0)

    def explain(self, x: Array) -> Story:
        return self.model.explain(x) if self.model else Story(f"It saw only {self.classes[self.present[0]]}.")

    def _spread(self, scores: Array) -> Array:
        lowest = scores.min(axis=-1, keepdims=True)
        spread = np.repeat(lowest - 1 - np.abs(lowest), len(self.classes), axis=-1)
        spread[..., self.present] = scores
        return spread
