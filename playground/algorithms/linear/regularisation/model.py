"""A linear model of two standardised terms, so that its weights can be drawn in a plane."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.linear.linear_regression.model import explained
from playground.core.algorithm import Data
from playground.core.models import Regressor
from playground.core.step import Story
from playground.errors import InputError
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import raised

SAME_TERM = 1 - 1e-6  # a correlation
CONSTANT = 1e-12  # a standard deviation, relative to the values


@dataclass(frozen=True, eq=False)
class Terms:
    """Two features, or one and a power of its z-score. Both become z-scores, so that a budget treats them alike."""

    data: Data
    features: list[int]
    power: int

    @staticmethod
    def of(data: Data, power: int) -> "Terms":
        """Of more than two features, those most correlated with the target."""
        varied = np.flatnonzero(_varies(data.X))
        if len(data.X) < 3 or not len(varied) or not _varies(data.y):
            raise InputError("Regularisation needs at least three points, and a feature and a target that both vary.")
        X = data.X[:, varied]
        relevance = np.abs((data.y - data.y.mean()) @ (X - X.mean(axis=0))) / X.std(axis=0)
        terms = Terms(data, sorted(varied[np.argsort(-relevance, kind="stable")[:2]].tolist()), power)
        first, second = terms.names
        if not _varies(terms._raw(data.X)).all() or abs(terms.correlation) > SAME_TERM:
            raise InputError(f"Regularisation needs two terms that differ, but here {second} adds nothing to {first}.")
        if np.abs(terms.y @ terms.X).max() < 1e-9 * len(X) * terms.y.std():
            raise InputError(
                f"There are no weights to shrink: {data.target} is uncorrelated with {first} and {second}."
            )
        return terms

    @property
    def names(self) -> list[str]:
        names = [self.data.features[index].name.removeprefix("scaled ") for index in self.features]
        return names if len(names) == 2 else [names[0], raised(names[0], self.power)]

    @cached_property
    def X(self) -> Array:
        return self.expand(self.data.X)

    @cached_property
    def y(self) -> Array:
        return self.data.y - self.intercept

    @cached_property
    def intercept(self) -> float:
        return float(ties.zeroed(self.data.y.mean(), ties.magnitude(self.data.y)))

    @property
    def correlation(self) -> float:
        return float(self.X[:, 0] @ self.X[:, 1] / len(self.X))

    def expand(self, X: Array) -> Array:
        """(n, features) → (n, 2)."""
        mean, deviation = self._scaling
        return ties.zeroed((self._raw(X) - mean) / deviation, ties.SUMMED)

    def mse(self, theta: Array) -> float:
        errors = ties.zeroed(self.X @ theta - self.y, ties.SUMMED * ties.magnitude(self.data.y))
        return float(errors @ errors / len(errors))

    @cached_property
    def _scaling(self) -> tuple[Array, Array]:
        raw = self._raw(self.data.X)
        return raw.mean(axis=0), raw.std(axis=0)

    def _raw(self, X: Array) -> Array:
        trained = self.data.X[:, self.features]
        z = ((X[:, self.features] - trained.mean(axis=0)) / trained.std(axis=0)).clip(-1e30, 1e30)
        return z if len(self.features) == 2 else np.column_stack([z, z**self.power])


def _varies(values: Array) -> Array:
    return values.std(axis=0) > CONSTANT * np.abs(values).max(axis=0)


@dataclass(frozen=True, eq=False)
class TwoWeights(Regressor):
    terms: Terms
    theta: Array

    def predict(self, X: Array) -> Array:
        return self.terms.intercept + self.terms.expand(X) @ self.theta

    def explain(self, x: Array) -> Story:
        weights, inputs = np.append(self.terms.intercept, self.theta), np.append(1, self.terms.expand(x[None]))
        value = float(ties.zeroed(weights @ inputs, np.abs(weights) @ np.abs(inputs)))
        return explained(x, value, "The mean, plus each weight times its term's z-score", weights, inputs)
