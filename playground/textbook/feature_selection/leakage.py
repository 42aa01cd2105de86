"""Leakage: choose the columns on all rows, and cross-validation is no longer fair."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.validation.folds import other_folds
from playground.textbook.validation.scoring import Fit, Score


class Leaked(NamedTuple):
    reduction: Any


class Evaluated(NamedTuple):
    way: str  # "outside" or "inside" the folds, or on "new" rows
    reduction: Any
    score: float


class Compared(NamedTuple):
    outside: float
    inside: float


def leakage(
    X: Array, y: Array, folds: list[Array], reduce: Fit, fit: Fit, score: Score
) -> Iterator[Leaked | Evaluated | Compared]:
    """reduce: fits something with a `transform`, such as SelectKBest or PCA."""

    def evaluate(reduction: Any, train: Array, test: Array) -> float:
        Z = reduction.transform(X)
        model = fit(Z[train], y[train])
        return score(model, Z[test], y[test])

    rows = np.sort(np.concatenate(folds))
    leaky = reduce(X[rows], y[rows])  # the mistake: it sees every validation fold
    yield Leaked(leaky)

    outside, inside = np.zeros((2, len(folds)))
    for fold, validation in enumerate(folds):
        train = other_folds(folds, fold)
        outside[fold] = evaluate(leaky, train, validation)
        yield Evaluated("outside", leaky, outside[fold])

        honest = reduce(X[train], y[train])
        inside[fold] = evaluate(honest, train, validation)
        yield Evaluated("inside", honest, inside[fold])
    yield Compared(float(outside.mean()), float(inside.mean()))

    new = np.setdiff1d(np.arange(len(X)), rows)
    if len(new):
        yield Evaluated("new", leaky, evaluate(leaky, rows, new))


def eta_squared(Z: Array, y: Array) -> Array:
    """(d,) the variance of z-scores that the class explains. It ranks as ANOVA F."""
    members = np.eye(y.max() + 1)[y]
    sizes = np.maximum(members.sum(axis=0), 1)
    return ((Z.T @ members) ** 2 / sizes).sum(axis=1) / len(y)


def r_squared(Z: Array, y: Array) -> Array:
    """The same for a numeric target."""
    return (Z.T @ (y - y.mean()) / (len(y) * y.std() or 1)) ** 2


def principal_directions(Z: Array, k: int) -> Array:
    """(d, k) the first principal components of centred rows."""
    return np.linalg.svd(Z, full_matrices=False)[2][:k].T
