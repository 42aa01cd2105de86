"""Labels are dear, so the learner asks for that of the point it is least sure of."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.information import entropy
from playground.textbook.semi_supervised.learners import (
    UNLABELLED,
    Classifier,
    Fit,
    Trained,
)
from playground.textbook.semi_supervised.uncertainty import least_confidence
from playground.textbook.ties import argsort


class Ranked(NamedTuple):
    rows: Array  # the pool, with the point to ask about first
    P: Array  # (pool, k) their probabilities, or fractions of the committee's vote
    committee: Sequence[Classifier] = ()


class Asked(NamedTuple):
    row: int


def active_learning(
    X: Array, y: Array, pool: Array, fit: Fit, rank: Callable, oracle: Callable
) -> Iterator[Trained | Ranked | Asked]:
    """X: (n, d). y: (n,), mostly UNLABELLED. pool: the rows that it may ask about.
    rank: a strategy from below. oracle(row): the rows that it labels, and the label."""
    labels = y.copy()
    while True:
        labelled = np.flatnonzero(labels != UNLABELLED)
        model = fit(labelled, labels[labelled])
        yield Trained(model, labels.copy())

        pool = pool[labels[pool] == UNLABELLED]
        if len(pool) == 0:
            return
        P = model.probabilities(X[pool])
        ranking = rank(pool, P, labels)
        yield ranking

        query = ranking.rows[0]
        yield Asked(query)
        answered, label = oracle(query)
        labels[answered] = label


def by_uncertainty(pool: Array, P: Array, labels: Array, measure: Callable) -> Ranked:
    order = most_uncertain_first(measure(P), P)
    return Ranked(pool[order], P[order])


def by_committee(
    pool: Array,
    P: Array,
    labels: Array,
    X: Array,
    fit: Fit,
    size: int,
    rng: np.random.Generator,
) -> Ranked:
    """Each member learns from its own bootstrap sample of every class."""
    classes = [np.flatnonzero(labels == label) for label in range(P.shape[1])]
    committee = []
    for _ in range(size):
        sample = np.concatenate([rng.choice(rows, len(rows)) for rows in classes])
        committee.append(fit(sample, labels[sample]))
    one_hot = np.eye(len(classes))
    votes = np.mean([one_hot[member.predict(X[pool])] for member in committee], axis=0)
    order = most_uncertain_first(entropy(votes), P)
    return Ranked(pool[order], votes[order], committee)


def by_chance(pool: Array, P: Array, labels: Array) -> Ranked:
    """For a pool that was shuffled at the start."""
    return Ranked(pool, P)


def most_uncertain_first(uncertainty: Array, P: Array) -> Array:
    """A tie goes to the least confident, and then to the first."""
    order = argsort(-least_confidence(P), scale=1)
    return order[argsort(-uncertainty[order], scale=1)]
