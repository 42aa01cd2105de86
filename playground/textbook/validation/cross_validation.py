"""Cross-validation: every row is predicted once, by a model that never saw it."""

from collections.abc import Generator

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.validation.folds import other_folds
from playground.textbook.validation.scoring import Averaged, Fit, Score, Scored, Split


def cross_validate(
    X: Array, y: Array, folds: list[Array], fit: Fit, score: Score
) -> Generator[Split | Scored | Averaged, None, float]:
    """X: (n, d). y: (n,). folds: the rows of each. Returns the mean score."""
    scores = []
    for fold, validation in enumerate(folds):
        train = other_folds(folds, fold)
        yield Split(fold, train, validation)

        model = fit(X[train], y[train])
        scores.append(score(model, X[validation], y[validation]))
        yield Scored(fold, model, scores[-1])
    mean = float(np.mean(scores))
    yield Averaged(mean)
    return mean
