"""Gradient boosting: each new member is fitted to what the sum so far gets wrong.

For the loss ½(y − F)², the residual y − F is minus the gradient with respect to F.
So adding η times a member that predicts the residuals is a step of gradient descent.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ensembles.members import Learner, Model
from playground.textbook.ties import magnitude, zeroed


class Started(NamedTuple):
    mean: float


class Compared(NamedTuple):
    residuals: Array  # (n,)


class Fitted(NamedTuple):
    member: Model


class Added(NamedTuple):
    F: Array  # (n,) the prediction so far


def gradient_boosting(
    X: Array, y: Array, fit: Learner, rounds: int, learning_rate: float
) -> Iterator[Started | Compared | Fitted | Added]:
    """X: (n, d). y: (n,). fit(residuals) trains a regressor to predict those."""
    mean = float(zeroed(y.mean(), np.abs(y).mean()))
    F = np.full(len(y), mean)
    yield Started(mean)

    for _ in range(rounds):
        residuals = negative_gradient(y, F)
        yield Compared(residuals)

        h = fit(residuals)
        yield Fitted(h)

        F = F + learning_rate * h.predict(X)
        yield Added(F)


def negative_gradient(y: Array, F: Array) -> Array:
    return zeroed(y - F, magnitude(y))


def boosted(
    X: Array, start: Array | float, members: Iterable[Model], learning_rate: float
) -> Array:
    """(n,) the prediction for any rows."""
    return np.asarray(start + learning_rate * sum(h.predict(X) for h in members))
