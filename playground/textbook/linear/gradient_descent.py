"""Linear regression by gradient descent: predict, find the slope, step downhill."""

from collections.abc import Iterator
from typing import NamedTuple

from playground.textbook.arrays import Array
from playground.textbook.linear.learning_rates import LearningRate
from playground.textbook.linear.penalties import NO_PENALTY, Penalty
from playground.textbook.ties import zeroed


class Started(NamedTuple):
    theta: Array


class Predicted(NamedTuple):
    errors: Array  # prediction − truth
    batch: Array | slice = slice(None)


class Differentiated(NamedTuple):
    gradient: Array
    eta: float


class Updated(NamedTuple):
    theta: Array


Descent = Iterator[Started | Predicted | Differentiated | Updated]


def gradient_descent(
    X: Array,
    y: Array,
    theta: Array,
    learning_rate: LearningRate,
    penalty: Penalty = NO_PENALTY,
    scale: Array | float = 0,
) -> Descent:
    """X: (n, d), with a first column of 1s. y: (n,). theta: (d,) where to start."""
    n = len(X)
    yield Started(theta)
    while True:
        predictions = X @ theta
        errors = predictions - y
        yield Predicted(errors)

        gradient = 2 * errors @ X / n
        gradient = zeroed(gradient + penalty.gradient(theta), scale)
        eta = learning_rate(theta, gradient)
        yield Differentiated(gradient, eta)

        theta = theta - eta * gradient
        theta = penalty.shrink(theta, eta, scale=gradient)
        yield Updated(theta)


def mean_squared_error(X: Array, y: Array, theta: Array) -> float:
    errors = X @ theta - y
    return float((errors**2).sum()) / len(X)
