"""The terms of a polynomial model, with their names and their weights in the canvas's units."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from playground.algorithms.shared.dot_products import FAITHFUL, printed_weights
from playground.core.algorithm import Data, Twin
from playground.core.charts import Table
from playground.errors import InputError
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.linear.polynomial import Term, horner, linear_prediction, polynomial_features, polynomial_terms
from playground.wording import Rounded, count, num, raised, significant_digits, subscript, tex

MOST_TERMS = 300
LARGEST_POWER = 1e140  # its square must still be a float
# Far from 0, multiplied-out terms cancel. Weights that would need more digits are given for x less a round centre.
LINE_DIGITS, CURVE_DIGITS = 13, 7
LINE_WIDTH, MOST_LINES = 34, 3  # of an equation


def middle(means: Array, spreads: Array) -> Array:
    """Far from 0 all powers look alike. Taking them from a round number amid the data gives the same curve, safely."""
    return np.array(
        [
            round(mean, 1 - math.floor(math.log10(spread))) if abs(mean) > spread > 0 else 0.0
            for mean, spread in zip(means.tolist(), spreads.tolist(), strict=True)
        ]
    )


@dataclass(frozen=True, eq=False)
class Basis:
    """The constant 1, then every product of up to `degree` inputs, each measured from `origin`."""

    data: Data
    degree: int
    terms: Sequence[Term]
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
        return Basis(data, degree, polynomial_terms(width, degree), np.zeros(width) if origin is None else origin)

    def expand(self, X: Array) -> Array:
        """(n, features) → (n, terms)."""
        return self._products(X - self.origin)

    def expand_only(self, X: Array, features: Array) -> Array:
        """The part of each term that comes from the features in this mask."""
        return self._products(np.where(features, X - self.origin, 1.0))

    def combine(self, X: Array, theta: Array) -> Array:
        """expand(X) @ theta."""
        if self.degree == 1:
            return linear_prediction(X - self.origin, theta)
        weights = dict(zip(self.terms, theta.tolist(), strict=True))
        return np.asarray(horner(np.asfortranarray(X - self.origin), weights))

    def _products(self, X: Array) -> Array:
        reach = LARGEST_POWER ** (1 / self.degree)
        return polynomial_features(X.clip(-reach, reach), self.terms)

    @property
    def rescaled(self) -> bool:
        """Whether the model's weights differ from those in the canvas's units."""
        return self.data.scaler is not None or bool(self.origin.any())

    def in_canvas_units(self, theta: Array, centre: Array | float = 0) -> Array:
        """The weights of the same function of the unscaled inputs less `centre`, with its brackets multiplied out."""
        scaler = self.data.scaler
        zero, unit = (scaler.origin, scaler.unit) if scaler else (0, np.ones(len(self.origin)))
        shifts = ties.zeroed((centre - zero) / unit - self.origin, 1 + np.abs(zero / unit))
        stretch, shift = (1 / unit).tolist(), shifts.tolist()
        expansions: dict[Term, dict[Term, float]] = {(): {(): 1.0}}
        for term in self.terms[1:]:
            product: dict[Term, float] = defaultdict(float)
            expansions[term] = product
            for plain, multiple in expansions[term[:-1]].items():
                product[plain] += multiple * shift[term[-1]]
                product[(*plain, term[-1])] += multiple * stretch[term[-1]]
        weights, sizes = dict.fromkeys(self.terms, 0.0), dict.fromkeys(self.terms, 0.0)
        for term, weight in zip(self.terms, theta.tolist(), strict=True):
            for plain, multiple in expansions[term].items():
                weights[plain] += weight * multiple
                sizes[plain] += abs(weight * multiple)
        return ties.zeroed(np.nan_to_num(list(weights.values())), 10 * np.array(list(sizes.values())))

    def as_trained(self, rows: Array) -> "Equations":
        return Equations(self, self._printed(rows, self._errors(rows)))

    def on_canvas(self, rows: Array) -> "Equations":
        """Each row of θ as a function of the unscaled inputs: multiplied out, unless that takes too many digits."""
        errors, most = self._errors(rows), LINE_DIGITS if self.degree == 1 else CURVE_DIGITS
        for basis in self._unscaled:
            weights = basis._printed(np.array([self.in_canvas_units(row, basis.origin) for row in rows]), errors)
            if all(significant_digits(weight) <= most for row in weights for weight in row):
                break
        return Equations(basis, weights)

    def _errors(self, rows: Array) -> Array:
        """How far printed weights may move each row's outputs."""
        outputs, y = self._sample @ rows.T, self.data.y
        usual = 1 if self.data.classes else y.std() or np.abs(y).max()  # log-odds, or the target
        return FAITHFUL * np.maximum(np.ptp(outputs, axis=0), usual)

    def _printed(self, rows: Array, errors: Array) -> list[list[Rounded]]:
        return [printed_weights(row, self.reach, error) for row, error in zip(rows, errors, strict=True)]

    @cached_property
    def _sample(self) -> Array:
        return self.expand(self.data.X[:: len(self.data.X) // 500 + 1])

    @cached_property
    def reach(self) -> Array:
        """The largest size of each term in the box round the training rows."""
        return self._products(np.abs(self._corners - self.origin).max(axis=0, keepdims=True))[0]

    @cached_property
    def _corners(self) -> Array:
        return np.array([self.data.X.min(axis=0), self.data.X.max(axis=0)])

    @cached_property
    def _unscaled(self) -> list["Basis"]:
        """Of the canvas's own inputs: from 0, and from their middle. Two corners stand in for all the rows."""
        data, means, spreads = replace(self.data, X=self._corners), self.data.X.mean(axis=0), self.data.X.std(axis=0)
        if scaler := data.scaler:
            features = tuple(replace(each, name=each.name.removeprefix("scaled ")) for each in data.features)
            data = replace(data, X=scaler.restore(data.X), features=features, scaler=None)
            means, spreads = scaler.restore(means), spreads * scaler.unit
        return [replace(self, data=data, origin=origin) for origin in (0 * self.origin, middle(means, spreads))]

    def name(self, index: int, centred: bool = False) -> str:
        def power(feature: int, exponent: int) -> str:
            name = self.data.features[feature].name
            name = name.removeprefix("scaled ") if self.data.scaler else name
            if centred and (origin := Rounded(self.origin[feature])):
                name = f"({name} {'−' if origin > 0 else '+'} {num(abs(origin))})"
            return raised(name, exponent)

        return "·".join(power(*each) for each in Counter(self.terms[index]).items()) or "intercept"

    def symbol(self, index: int) -> str:
        """θ₂ (depth)."""
        return f"{subscript('θ', index)} ({self.name(index)})"

    def tex(self, index: int) -> str:
        def power(feature: int, exponent: int) -> str:
            x = "x" if len(self.origin) == 1 else f"x_{{{feature + 1}}}"
            if origin := Rounded(self.origin[feature]):
                x = f"({x} {'-' if origin > 0 else '+'} {tex(abs(origin))})"
            return x + (f"^{{{exponent}}}" if exponent > 1 else "")

        return "".join(power(*each) for each in Counter(self.terms[index]).items())

    def table(self, theta: Array, focus: Sequence[int] = ()) -> Table:
        canvas = self.on_canvas(theta[None])
        columns = {"in the table's units": canvas.weights[0]}
        if self.data.scaler or (self.origin != canvas.basis.origin).any():
            columns["θ as trained"] = self.as_trained(theta[None]).weights[0]
        rows = [(name, *map(num, weights)) for name, *weights in zip(canvas.names, *columns.values(), strict=True)]
        return Table("Weights", ("term", *columns), rows, focus)

    def twins(self) -> list[Twin]:
        settings = {"degree": self.degree, "include_bias": False}
        return [Twin("sklearn.preprocessing.PolynomialFeatures", settings)] if self.degree > 1 else []


@dataclass(frozen=True, eq=False)
class Equations:
    """Rows of weights for a basis's terms, with enough digits to give the model's outputs on its training rows."""

    basis: Basis
    weights: list[list[Rounded]]

    @property
    def names(self) -> list[str]:
        return [self.basis.name(index, centred=True) for index in range(len(self.basis.terms))]

    def lines(self, output: str) -> list[str]:
        """The first row's, in LaTeX. Terms for which there is no room are left to the table of weights."""
        intercept, *weights = self.weights[0]
        lines = [f"{output} = {tex(intercept)}"]
        for index, weight in enumerate(weights, 1):
            if not weight:
                continue
            term = rf"{'+' if weight > 0 else '-'} {tex(abs(weight))}\,{self.basis.tex(index)}"
            if _width(lines[-1] + term) <= LINE_WIDTH:
                lines[-1] += f" {term}"
            elif len(lines) < MOST_LINES:
                lines.append(term)
            else:
                lines[-1] += r" + \cdots"
                break
        return lines


def _width(formula: str) -> int:
    """Roughly, in digits."""
    return len(re.sub(r"\\[a-z]+|[\\,{}^_ ]", "", formula))
