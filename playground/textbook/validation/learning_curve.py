"""A learning curve: the same learner, trained on more and more of the rows."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ties import zeroed
from playground.textbook.validation.scoring import Failed, Fit, Score, Split


class Validated(NamedTuple):
    fold: int
    train_score: float
    score: float


class Plotted(NamedTuple):
    size: int
    train_mean: float
    mean: float  # in validation


def learning_curve(
    X: Array,
    y: Array,
    folds: list[Array],
    orders: list[Array],
    sizes: list[int],
    fit: Fit,
    score: Score,
) -> Iterator[Split | Validated | Plotted | Failed]:
    """orders: for each fold, the other rows in the order that they join in training."""
    for size in sizes:
        train_scores, scores = np.zeros((2, len(folds)))
        try:
            for fold, validation in enumerate(folds):
                train = np.sort(orders[fold][:size])
                yield Split(fold, train, validation)

                model = fit(X[train], y[train])
                train_scores[fold] = score(model, X[train], y[train])
                scores[fold] = score(model, X[validation], y[validation])
                yield Validated(fold, train_scores[fold], scores[fold])
            yield Plotted(size, train_scores.mean(), scores.mean())
        except ValueError as error:  # too few rows for this learner
            yield Failed(error)


def stratified_order(rows: Array, y: Array, rng: np.random.Generator) -> Array:
    """A random order whose every beginning has about its share of each class."""
    shuffled = rng.permutation(rows)
    turn = np.zeros(len(rows))
    for label in np.unique(y[rows]):
        own = y[shuffled] == label
        turn[own] = np.linspace(0, 1, own.sum(), endpoint=False)
    return shuffled[np.argsort(turn, kind="stable")]


def generalisation_gap(point: Plotted, scale: float = 1) -> float:
    """A wide gap is overfitting. Once it has closed, more rows will do little."""
    return float(zeroed(point.train_mean - point.mean, scale))
