"""AdaBoost: each weak learner is trained on rows weighted towards earlier mistakes.

This is SAMME, for any number k of classes. With two, its α is twice Freund and
Schapire's ½ ln((1 − ε)/ε); the weights and the vote are the same.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ensembles.members import Learner, Model

TINY = 1e-12


class Weighted(NamedTuple):
    weights: Array  # (n,) adding up to 1


class Trained(NamedTuple):
    learner: Model
    mistakes: Array  # rows
    error: float


class Joined(NamedTuple):
    alpha: float  # the learner's weight in `count_votes`


class Dropped(NamedTuple):
    error: float


def adaboost(
    X: Array, y: Array, k: int, fit: Learner, rounds: int, learning_rate: float = 1
) -> Iterator[Weighted | Trained | Joined | Dropped]:
    """X: (n, d). y: (n,) of k classes. fit(weights) trains a weak learner."""
    weights = np.full(len(X), 1 / len(X))
    alphas: list[float] = []
    yield Weighted(weights)

    for _ in range(rounds):
        learner = fit(weights)
        wrong = learner.predict(X) != y
        error = float(weights[wrong].sum())
        yield Trained(learner, np.flatnonzero(wrong), error)

        if not beats_guessing(error, k):
            yield Dropped(error)
            return
        if error == 0:  # α is infinite, which comes to outvoting all the others
            yield Joined(sum(alphas) + 1)
            return
        alpha = learning_rate * (math.log((1 - error) / error) + math.log(k - 1))
        alphas.append(alpha)
        yield Joined(alpha)

        weights = np.where(wrong, weights * math.exp(alpha), weights)
        weights = np.maximum(weights / weights.sum(), np.finfo(float).eps)
        yield Weighted(weights)


def beats_guessing(error: float, k: int) -> bool:
    return error < 1 - 1 / k - TINY
