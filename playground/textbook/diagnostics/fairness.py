"""Fairness: score each group by itself, since a good average can hide a failed one."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.validation.scoring import Fit, Predict

RATES = ("error", "recall", "positive rate")


class Fitted(NamedTuple):
    model: Any
    group: int | None = None  # if it is for that group alone


class Predicted(NamedTuple):
    predicted: Array  # (n,)


class Counted(NamedTuple):
    group: int
    counts: Array  # (3, 2) for each of RATES: how many, and out of how many


class Compared(NamedTuple):
    gaps: list[float | None]  # for each of RATES


def compare_groups(
    y: Array, predicted: Array, groups: Array, test: Array, positive: int
) -> Iterator[Counted | Compared]:
    """y, predicted: (n,) classes. groups: (n,) numbered from 0. test: rows to count."""
    counts = []
    for group in range(groups.max() + 1):
        rows = test[groups[test] == group]
        counts.append(rate_counts(y[rows], predicted[rows], positive))
        yield Counted(group, counts[-1])

    by_rate = np.stack(counts, axis=1)
    yield Compared([widest_gap(each) for each in by_rate])


def rate_counts(y: Array, predicted: Array, positive: int) -> Array:
    actual = y == positive
    called = predicted == positive
    error = (predicted != y).sum(), len(y)
    recall = (called & actual).sum(), actual.sum()
    positive_rate = called.sum(), len(y)
    return np.array([error, recall, positive_rate])


def widest_gap(counts: Array) -> float | None:
    """counts: (groups, 2). It takes two groups whose rate is defined."""
    rates = [part / whole for part, whole in counts.tolist() if whole]
    return max(rates) - min(rates) if len(rates) > 1 else None


def one_model(
    X: Array, y: Array, train: Array, fit: Fit, predict: Predict
) -> Iterator[Fitted | Predicted]:
    model = fit(X[train], y[train])
    yield Fitted(model)
    yield Predicted(predict(model, X))


def model_per_group(
    X: Array, y: Array, groups: Array, train: Array, fit: Fit, predict: Predict
) -> Iterator[Fitted | Predicted]:
    predicted = np.empty_like(y)
    for group in range(groups.max() + 1):
        rows = train[groups[train] == group]
        model = fit(X[rows], y[rows])
        predicted[groups == group] = predict(model, X[groups == group])
        yield Fitted(model, group)
    yield Predicted(predicted)


def balancing_weights(groups: Array, y: Array) -> Array:
    """Kamiran and Calders's P(group) P(class) / P(group, class), all groups equal."""
    cells = groups * (y.max() + 1) + y
    return np.bincount(y)[y] / (len(np.unique(groups)) * np.bincount(cells)[cells])
