"""Polynomial features: a model that is linear in its weights can still bend, if it is given powers of its inputs."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from playground.core.algorithm import Data, Twin
from playground.core.charts import Table
from playground.data.dataset import Array
from playground.errors import InputError
from playground.wording import count, num

Term = tuple[int, ...]  # the features multiplied together: () is the constant 1, and (0, 0, 1) is x₁²x₂

MOST_TERMS = 300
LARGEST_POWER = 1e140  # its square must still be a float
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True, eq=False)
class Basis:
    """The constant 1, then every product of up to `degree` inputs, each measured from `origin`."""

    data: Data
    degree: int
    terms: tuple[Term, ...]
    origin: Array

    @staticmethod
    def of(data: Data, degree: int, origin: Array | None = None) -> "Basis":
        width = data.X.shape[1]
        if degree > 1 and (size := math.comb(width + degree, degree)) > MOST_TERMS:
            raise InputError(
                f"Degree {degree} on {count(width, 'column')} makes {size:,} terms, and the limit is {MOST_TERMS}. "
                "Lower the degree, or train on fewer columns."
            )
        if np.abs(data.X).max() > LARGEST_POWER ** (1 / degree):
            raise InputError(f"These values are too large to raise to the power {degree}. Switch on scaling.")
        terms = (term for power in range(degree + 1) for term in combinations_with_replacement(range(width), power))
        return Basis(data, degree, tuple(terms), np.zeros(width) if origin is None else origin)

    def expand(self, X: Array) -> Array:
        """(n, features) → (n, terms)."""
        return self._products(X - self.origin)

    def expand_only(self, X: Array, features: Array) -> Array:
        """The part of each term that comes from the features in this mask."""
        return self._products(np.where(features, X - self.origin, 1.0))

    def combine(self, X: Array, theta: Array) -> Array:
        """expand(X) @ theta by Horner's rule, which spares a large grid the table of all its terms."""
        if self.degree == 1:
            return theta[0] + (X - self.origin) @ theta[1:]
        inputs, weights = np.ascontiguousarray((X - self.origin).T), dict(zip(self.terms, theta.tolist(), strict=True))

        def multiples_of(term: Term) -> Any:
            longer = range(max(term, default=0), len(inputs)) if len(term) < self.degree else ()
            return sum((inputs[feature] * multiples_of((*term, feature)) for feature in longer), weights[term])

        return np.asarray(multiples_of(()))

    def _products(self, X: Array) -> Array:
        reach = LARGEST_POWER ** (1 / self.degree)
        inputs, columns = X.T.clip(-reach, reach), {self.terms[0]: np.ones(len(X))}
        for term in self.terms[1:]:
            columns[term] = columns[term[:-1]] * inputs[term[-1]]
        return np.array(list(columns.values())).T

    @property
    def rescaled(self) -> bool:
        """Whether the model's weights differ from those in the canvas's units."""
        return self.data.scaler is not None or bool(self.origin.any())

    def in_canvas_units(self, theta: Array) -> Array:
        """The weights of the same function of the unscaled inputs: each term, with its brackets multiplied out."""
        scaler = self.data.scaler
        unit = scaler.unit if scaler else np.ones(len(self.origin))
        stretch, shift = (1 / unit).tolist(), (-self.origin - (scaler.origin / unit if scaler else 0)).tolist()
        expansions: dict[Term, dict[Term, float]] = {(): {(): 1.0}}
        for term in self.terms[1:]:
            product: dict[Term, float] = defaultdict(float)
            expansions[term] = product
            for plain, multiple in expansions[term[:-1]].items():
                product[plain] += multiple * shift[term[-1]]
                product[(*plain, term[-1])] += multiple * stretch[term[-1]]
        weights = dict.fromkeys(self.terms, 0.0)
        for term, weight in zip(self.terms, theta.tolist(), strict=True):
            for plain, multiple in expansions[term].items():
                weights[plain] += weight * multiple
        return np.nan_to_num(np.array(list(weights.values())))

    def name(self, index: int) -> str:
        def power(feature: int, exponent: int) -> str:
            name = self.data.features[feature].name
            name = name.removeprefix("scaled ") if self.data.scaler else name
            return name + (str(exponent).translate(RAISED) if exponent > 1 else "")

        return "·".join(power(*each) for each in Counter(self.terms[index]).items()) or "intercept"

    def symbol(self, index: int) -> str:
        """θ₂ (depth)."""
        return f"θ{str(index).translate(LOWERED)} ({self.name(index)})"

    def tex(self, index: int) -> str:
        return "".join(
            ("x" if len(self.origin) == 1 else f"x_{{{feature + 1}}}") + (f"^{{{exponent}}}" if exponent > 1 else "")
            for feature, exponent in Counter(self.terms[index]).items()
        )

    def table(self, theta: Array, focus: Sequence[int] = ()) -> Table:
        columns = {"in canvas units": self.in_canvas_units(theta)} | ({"θ as trained": theta} if self.rescaled else {})
        rows = [(self.name(index), *(num(each[index]) for each in columns.values())) for index in range(len(theta))]
        return Table("Weights", ("term", *columns), rows, focus)

    def twins(self) -> list[Twin]:
        settings = {"degree": self.degree, "include_bias": False}
        return [Twin("sklearn.preprocessing.PolynomialFeatures", settings)] if self.degree > 1 else []
