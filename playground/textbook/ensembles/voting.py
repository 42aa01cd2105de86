"""Voting: train different classifiers on the same rows, and go with the majority.

It helps only if the members make different mistakes.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ensembles.members import Learner, Model, count_votes
from playground.textbook.ties import SUMMED, levelled


class Trained(NamedTuple):
    member: Model


class Weighed(NamedTuple):
    weight: float
    mistakes: Array  # the rows that it gets wrong when they are held out


def train_members(X: Array, learners: Sequence[Learner]) -> Iterator[Trained]:
    """X: (n, d). Each learner's fit(rows) trains a classifier on those."""
    for fit in learners:
        member = fit(np.arange(len(X)))
        yield Trained(member)


def train_and_weigh(
    X: Array, y: Array, learners: Sequence[Learner], folds: Array
) -> Iterator[Trained | Weighed]:
    """A member's weight is its cross-validated accuracy. folds: (n,) each row's."""
    for fit in learners:
        member = fit(np.arange(len(X)))
        yield Trained(member)

        predicted = np.empty(len(X), int)
        for fold in np.unique(folds):
            copy = fit(np.flatnonzero(folds != fold))
            predicted[folds == fold] = copy.predict(X[folds == fold])
        mistakes = np.flatnonzero(predicted != y)
        accuracy = 1 - len(mistakes) / len(X)
        yield Weighed(accuracy, mistakes)


def hard_vote(predicted: Sequence[Array], weights: Array, k: int) -> Array:
    """predicted: (members, n) classes. Gives (n, k), the weight behind each class."""
    votes = count_votes(predicted, weights.tolist(), k).T
    return levelled(votes, SUMMED * weights.sum())


def soft_vote(probabilities: Sequence[Array], weights: Array) -> Array:
    """probabilities: (members, n, k). A sure member outweighs a doubtful one."""
    mean = np.average(probabilities, axis=0, weights=weights)
    return levelled(mean, SUMMED)
