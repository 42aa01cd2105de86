"""Training the learner of an experiment on some of the rows.

An experiment is handed the table unprepared. Every stage is fitted here, on the training rows alone, so that
nothing of the other rows can reach the model.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.algorithms.shared.fitting import fit_classifier, fit_regressor, fit_weighted
from playground.core import preparation
from playground.core.algorithm import Data, Task
from playground.core.marks import Boxes, Centres, Circle, Dots, Hull, Labels, Mark, Outline, Rings, Segments
from playground.core.models import Grid, Model, Partition, Regressor
from playground.core.parameters import learners
from playground.core.step import IDLE, TESTED, TRAINED, Story
from playground.data.stages import Scaler
from playground.data.vectorizer import Vectorizer
from playground.errors import InputError
from playground.textbook.arrays import Array
from playground.textbook.validation.folds import random_folds, stratified_folds

PLAIN_MARKS = (Rings, Dots, Labels, Centres, Segments, Boxes, Outline, Hull)  # which are nothing but their places


def learner_parameter(default: Mapping[str, Any]) -> Any:
    """Every experiment that runs a learner declares this as its `learner`."""
    return learners([default], "Learner", several=False, help="The algorithm to evaluate, with its hyperparameters.")


def train(
    member: Member,
    data: Data,
    rows: Array,
    rng: np.random.Generator,
    columns: Array | None = None,
    weights: Array | None = None,
) -> Model:
    """A model of the unprepared `data.X`, from `rows`. If given: only those `columns`, and a weight for each row."""
    if not len(rows):
        raise InputError("A split leaves no rows to train on. Add points, or hold out fewer.")
    rows, everything, vectorizer = np.asarray(rows), np.arange(len(data.features)), None
    if data.corpus and columns is None:
        vectorizer = data.corpus.fit(data.rows[rows], tuple(feature.name for feature in data.features[:-1]))
    columns = everything if columns is None else np.asarray(columns)
    if vectorizer:
        X, features = vectorizer.apply(data.X[rows]), vectorizer.features
    else:
        X, features = data.X[rows][:, columns], tuple(data.features[column] for column in columns)

    pipeline, source, X = preparation.fit(X, features, data.preparation, rng)
    scaler = next((stage for stage in pipeline.stages if isinstance(stage, Scaler)), None)
    chosen, features = rows[source], pipeline.describe(features)
    fold = Data(pipeline.apply(X), data.y[chosen], features, data.classes, data.rows[chosen], data.target, scaler)
    if not member.algorithm.accepts_missing and np.isnan(fold.X).any():
        raise InputError("A column has no value in the training rows of one split, so it cannot be filled in.")

    known = chosen if np.array_equal(columns, everything) and vectorizer is None and weights is None else None
    if member.algorithm.task is Task.REGRESS:
        return PreparedRegressor(fit_regressor(member, fold, rng), pipeline, columns, known, vectorizer)
    model = fit_classifier(member, fold, rng) if weights is None else fit_weighted(member, fold, weights[source], rng)
    return PreparedClassifier(model, pipeline, columns, known, vectorizer)


def parts(data: Data, trained: Array, scored: Array, part: int = TESTED) -> Array:
    """For `Step.parts`. `part` is that of the rows `scored`."""
    codes = np.full(len(data.X), IDLE, np.int8)
    codes[trained], codes[scored] = TRAINED, part
    return codes


def folds(data: Data, rows: Array, count: int, rng: np.random.Generator, stratified: bool = True) -> list[Array]:
    if len(rows) < count:
        raise InputError(f"{count} folds need at least {count} rows, and there are {len(rows)}. Use fewer folds.")
    return stratified_folds(rows, data.y, count, rng) if stratified and data.classes else random_folds(rows, count, rng)


@dataclass(frozen=True, eq=False)
class Prepared(Model):
    """A model behind its own fitted stages. `rows` are the experiment's that it learnt from, if with every column."""

    model: Any
    pipeline: preparation.Pipeline
    columns: Array
    rows: Array | None = None
    vectorizer: Vectorizer | None = None

    @cached_property
    def sources(self) -> list[int]:
        """For each of the model's features, the experiment's. A word that only this model knows has −1."""
        if self.vectorizer is None:
            return self.columns.tolist()
        places = {name: place for place, name in enumerate(self.vectorizer.given)}
        return [places.get(name, -1) for name in self.vectorizer.names]

    def prepared(self, X: Array) -> Array:
        return self.pipeline.apply(self.vectorizer.apply(X) if self.vectorizer else X[:, self.columns])

    def edges(self, feature: int) -> Array | None:
        if feature not in self.sources:
            return None if self.model.edges(0) is None else np.empty(0)
        own = self.sources.index(feature)
        jumps, bins = self.model.edges(own), self.pipeline.edges(own)
        if len(bins) or jumps is None:
            return bins if len(bins) else None
        return self.pipeline.restore(np.outer(jumps, np.ones(len(self.sources))))[:, own]

    def explain(self, x: Array) -> Story:
        story = self.model.explain(self.prepared(x[None])[0])
        # A circle, a cut or another model would be drawn in the wrong units once a stage has changed them.
        kinds = PLAIN_MARKS if self.pipeline.stages else Mark
        marks = [self._carried(mark) for mark in story.marks if self.rows is not None and isinstance(mark, kinds)]
        return Story(story.caption, marks=marks)

    def _carried(self, mark: Mark) -> Mark:
        """From the model's own rows and units to the experiment's."""
        names = ("centre",) if isinstance(mark, Circle) else mark.PLACES if isinstance(mark, PLAIN_MARKS) else ()
        return replace(mark, **{name: self._places(np.asarray(getattr(mark, name))) for name in names})

    def _places(self, places: Array) -> Any:
        assert self.rows is not None
        if places.ndim < 2 and places.dtype.kind in "iu":
            return self.rows[places]
        if not places.size or not self.pipeline.stages:
            return places
        places, width = np.atleast_2d(places).astype(float), len(self.columns)
        return np.column_stack([self.pipeline.restore(places[:, :width]), places[:, width:]])


class PreparedRegressor(Prepared, Regressor):
    def predict(self, X: Array) -> Array:
        return self.model.predict(self.prepared(X))


class PreparedClassifier(Prepared, Partition):
    @property
    def affine(self) -> bool:
        return self.model.affine and not any(len(self.pipeline.edges(own)) for own in range(len(self.sources)))

    @property
    def sure_at(self) -> float | None:
        return self.model.sure_at

    def scores(self, X: Array) -> Array:
        return self.model.scores(self.prepared(X))

    def probabilities(self, X: Array) -> Array:
        return self.model.probabilities(self.prepared(X))

    def grid_scores(self, grid: Grid) -> Array:
        vertical = np.append(grid.vertical, False)[self.sources]
        return self.model.grid_scores(Grid(self.prepared(grid.across), self.prepared(grid.up), vertical))
