"""A classifier labels the points that it is sure of, and learns from its own guesses.
A guess is never taken back, so a wrong one makes its neighbours wrong too."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.semi_supervised.learners import UNLABELLED, Fit, Trained
from playground.textbook.ties import argmax, argsort, at_most


class Picked(NamedTuple):
    P: Array  # (unlabelled points, k)
    sure: Array  # indices into P


class PseudoLabelled(NamedTuple):
    rows: Array
    guesses: Array


def self_training(
    X: Array, y: Array, fit: Fit, pick: Callable[[Array], Array], max_iter: int
) -> Iterator[Trained | Picked | PseudoLabelled]:
    """X: (n, d). y: (n,), mostly UNLABELLED. pick: one of the two functions below."""
    labels = y.copy()
    for rounds in count():
        labelled = np.flatnonzero(labels != UNLABELLED)
        model = fit(labelled, labels[labelled])
        yield Trained(model, labels.copy())

        unlabelled = np.flatnonzero(labels == UNLABELLED)
        if len(unlabelled) == 0 or rounds == max_iter:
            return
        P = model.probabilities(X[unlabelled])
        confidence = P.max(axis=1)
        sure = pick(confidence)
        yield Picked(P, sure)
        if len(sure) == 0:
            return

        guesses = argmax(P[sure], scale=confidence[sure, None])
        labels[unlabelled[sure]] = guesses
        yield PseudoLabelled(unlabelled[sure], guesses)


def above_threshold(
    confidence: Array, threshold: float, scale: Callable = abs
) -> Array:
    return np.flatnonzero(~at_most(confidence, threshold, scale(confidence)))


def k_best(confidence: Array, k: int, scale: Callable = abs) -> Array:
    descending = np.sort(confidence)[::-1]
    return argsort(-confidence, scale(descending[1:]))[:k]
