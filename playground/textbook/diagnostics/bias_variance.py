"""error = bias² + variance + noise, measured by training on many samples.

A prediction is a vector, so that one squared distance serves both tasks: a regressor's
has one number, and `class_vectors` gives Kohavi and Wolpert's terms for a classifier.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ties import argmin, magnitude, zeroed
from playground.textbook.validation.scoring import Fit, Predict


class Trained(NamedTuple):
    model: Any
    prediction: Array  # (m, width)


class BiasMeasured(NamedTuple):
    bias: float  # squared


class VarianceMeasured(NamedTuple):
    variance: float


class Terms(NamedTuple):
    bias: float  # squared
    variance: float
    noise: float
    error: float  # measured by itself, it comes to the sum of the others


def bias_variance(
    samples: Iterable[tuple[Array, Array]],
    X_test: Array,
    Y_test: Array,
    fit: Fit,
    predict: Predict,
) -> Iterator[Trained | BiasMeasured | VarianceMeasured]:
    """X_test: (m, d). Y_test: (m, repeats, width) targets that differ only by noise."""
    predictions = []
    for X, y in samples:
        model = fit(X, y)
        predictions.append(predict(model, X_test))
        yield Trained(model, predictions[-1])

    yield BiasMeasured(squared_bias(np.array(predictions), Y_test))
    yield VarianceMeasured(variance(np.array(predictions), Y_test))


def squared_bias(predictions: Array, Y: Array) -> float:
    """predictions: (models, m, width)"""
    average = predictions.mean(axis=0)
    truth = Y.mean(axis=1)
    return mean_square(average - truth, magnitude(Y))


def variance(predictions: Array, Y: Array) -> float:
    average = predictions.mean(axis=0)
    return mean_square(predictions - average, magnitude(Y))


def decompose(predictions: Array, Y: Array) -> Terms:
    noise = mean_square(Y - Y.mean(axis=1, keepdims=True), magnitude(Y))
    error = mean_square(predictions[:, :, None] - Y, magnitude(Y))
    return Terms(squared_bias(predictions, Y), variance(predictions, Y), noise, error)


def least_error(terms: list[Terms], scale: float = 1) -> int:
    """Which complexity strikes the best balance."""
    errors = np.array([each.error for each in terms])
    return int(argmin(np.sqrt(errors), scale))


def class_vectors(y: Array, k: int) -> Array:
    """One-hot times √½, which puts a wrong class at a squared distance of 1."""
    return np.eye(k)[y] * np.sqrt(0.5)


def mean_square(gaps: Array, scale: float) -> float:
    square = float(np.vdot(gaps, gaps) * gaps.shape[-1] / gaps.size)
    return square if zeroed(square**0.5, scale) else 0
