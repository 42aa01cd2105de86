"""A weighted sum of terms, its squared error, and the exact ways to make that error least.

Forming XᵀX would square the conditioning, which is too much for high powers, so these work with X itself.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.linear.descent import EVERY_ROW, Objective, Penalty, Rows
from playground.algorithms.linear.polynomial import Basis
from playground.core.marks import Labels, Rings
from playground.core.models import Regressor
from playground.core.step import Story
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import Rounded, listing, num

MOST_TERMS_WRITTEN = 3
NOTHING_NEW = 1e-12  # the share of a column below which what is left of it is only rounding


@dataclass(frozen=True, eq=False)
class WeightedSum(Regressor):
    theta: Array  # (terms,)
    basis: Basis

    def predict(self, X: Array) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):  # far outside the data, high powers run off the scale
            return np.nan_to_num(self.basis.combine(X, self.theta)).clip(-1e150, 1e150)

    def loss(self, X: Array, y: Array) -> float:
        return float((self.misses(self.predict(X), y) ** 2).mean())

    def misses(self, predictions: Array, y: Array) -> Array:
        """Exactly 0 where the fit goes through a point."""
        return ties.zeroed(predictions - y, self.scale)

    @property
    def scale(self) -> float:
        """Of a prediction's rounding error. Weights that cancel wildly must not pass off real misses as that."""
        target = np.abs(self.basis.data.y).max()
        return float(target + min(np.abs(self.theta) @ self.basis.reach, 1e6 * target))

    def explain(self, x: Array) -> Story:
        scaler, value = self.basis.data.scaler, float(ties.zeroed(self.predict(x[None])[0], self.scale))
        canvas = self.basis.on_canvas(self.theta[None]).basis
        weights = self.basis.in_canvas_units(self.theta, canvas.origin)
        inputs = canvas.expand((scaler.restore(x) if scaler else x)[None])[0]
        inputs = ties.zeroed(inputs, canvas.reach)
        if len(weights) <= 1 + MOST_TERMS_WRITTEN:
            weights, inputs = operands(value, np.dot, weights, inputs)
        working = written_out(weights, [f" × ({num(each)})" if each < 0 else f" × {num(each)}" for each in inputs[1:]])
        units = "in the canvas's units"
        if canvas.origin.any():
            units = f"measured from {listing(num(Rounded(each)) for each in canvas.origin)}"
        spot = np.append(x, value)
        marks = [Rings(spot, label="predicted here", role="focus"), Labels(spot, [num(value)], role="focus")]
        return Story(f"Each term times its weight, {units}: {working} = {num(value)}.", marks=marks)


def mean_of(values: Array) -> float:
    return float(ties.zeroed(values.mean(), ties.magnitude(values)))


def written_out(weights: Sequence[float] | Array, factors: list[str], most: int = MOST_TERMS_WRITTEN) -> str:
    """46.2 − 0.00765 weight. There is a factor for each weight but the first."""
    parts = [
        f"{'−+'[int(weight >= 0)]} {num(abs(weight))}{by}" for weight, by in zip(weights[1:], factors, strict=True)
    ]
    return " ".join([num(weights[0]), *(parts if len(parts) <= most else [*parts[: most - 1], "+ …"])])


@dataclass(frozen=True, eq=False)
class SquaredError(Objective):
    bend = 2.0

    def error(self, theta: Array, rows: Rows = EVERY_ROW) -> tuple[float, Array]:
        X = self.X[rows]
        misses = theta @ X.T - self.Y[:, rows]
        error = float((misses**2).mean())
        return 0.0 if error <= self._perfect else error, 2 * misses @ X / len(X)

    def errors_around(self, theta: Array, pair: list[int], across: Array, up: Array) -> Array:
        (error, gradient), columns = self.error(theta), self.X[:, pair]
        offsets = np.stack(np.meshgrid(across, up), axis=2)
        return error + offsets @ gradient[0, pair] + (offsets @ (columns.T @ columns / len(columns)) * offsets).sum(2)

    @cached_property
    def _perfect(self) -> float:
        """An error so small is rounding alone."""
        return float(ties.TOLERANCE * ties.magnitude(self.Y)) ** 2

    @cached_property
    def scale(self) -> float:
        return float(self.Y.std() + 1e-6 * np.abs(self.Y).max())

    @cached_property
    def bottom(self) -> Array:
        if self.penalty:
            return Shrinker(self.X, self.Y[0]).solve(self.penalty, self.start[0])[None]
        return [*additions(self.X, self.Y[0])][-1].theta[None]


@dataclass(frozen=True, eq=False)
class Addition:
    """One term joining the fit. `recipe` makes q, the part of its column that the earlier terms cannot imitate."""

    index: int
    recipe: Array
    overlap: float  # Σ q r, with r the residuals so far
    size: float  # Σ q², or 0 if the term brings nothing new
    theta: Array


def additions(X: Array, y: Array) -> Iterator[Addition]:
    """Least squares, a term at a time (Gram and Schmidt). Each θ is the exact solution for the terms so far."""
    terms = X.shape[1]
    directions, recipes = np.zeros((terms, len(X))), np.zeros((terms, terms))  # each q at length 1, and its recipe
    theta, residuals, reach = np.zeros(terms), y, np.abs(X).max(axis=0)
    for index, column in enumerate(X.T):
        q, recipe = column, (np.arange(terms) == index).astype(float)
        for _ in range(2):  # the second pass removes what rounding left behind
            shared = directions[:index] @ q
            q, recipe = q - shared @ directions[:index], recipe - shared @ recipes[:index]
        scale = np.abs(q) @ np.abs(y) + np.abs(column) @ np.abs(residuals)
        overlap, size = float(ties.zeroed(q @ residuals, scale)), float(q @ q)
        if size > max(NOTHING_NEW**2 * (column @ column), 1e-250):
            slope = overlap / size
            theta, residuals = theta + slope * recipe, residuals - slope * q
            effects = np.abs(theta) * reach
            theta = np.where(ties.zeroed(effects, effects.sum()), theta, 0)
            directions[index], recipes[index] = q / size**0.5, recipe / size**0.5
        else:
            size = 0
        yield Addition(index, recipe, overlap, size, theta)


class Shrinker:
    """Least squares with a penalty. Centring takes the intercept out, and QR shrinks the rows to a triangle."""

    def __init__(self, X: Array, y: Array) -> None:
        self.means, self.level = X[:, 1:].mean(axis=0), mean_of(y)
        triangle = np.linalg.qr(np.column_stack([X[:, 1:] - self.means, y - self.level]), mode="r") / len(X) ** 0.5
        self.R, self.b = triangle[:, :-1], triangle[:, -1]
        self.spreads, self.y_size = np.linalg.norm(self.R, axis=0), ties.magnitude(y)
        self.pull_scales = self.spreads * self.y_size + np.abs(self.means) * y.std()  # of their rounding errors

    def pulls(self, weights: Array) -> Array:
        """How fast the mean squared error falls as each weight grows."""
        return 2 * (self.b - self.R @ weights) @ self.R

    def solve(self, penalty: Penalty, guess: Array) -> Array:
        weights = self._sparse(penalty, guess[1:]) if penalty.l1 else self._given(penalty, np.ones(len(self.means)))
        weights = np.where(ties.zeroed(weights * (self.spreads**2 + penalty.l2), self.pull_scales), weights, 0)
        intercept = ties.zeroed(self.level - self.means @ weights, self.y_size + np.abs(self.means) @ np.abs(weights))
        return np.append(intercept, weights)

    def _sparse(self, penalty: Penalty, weights: Array) -> Array:
        """Once each weight's sign is known, |θ| is linear and there is a formula. So correct the signs one by one."""
        signs = np.sign(weights)
        for _ in range(50 + 20 * len(signs)):
            aim = self._given(penalty, signs)
            if len(crossing := np.flatnonzero(aim * signs < 0)):  # go as far as the first to reach 0, and drop it
                shares = weights[crossing] / (weights - aim)[crossing]
                weights = weights + shares.min() * (aim - weights)
                weights[crossing[shares.argmin()]] = signs[crossing[shares.argmin()]] = 0
                continue
            weights, pulls = aim, np.where(signs, 0, self.pulls(aim))
            if abs(pulls[keenest := np.abs(pulls).argmax()]) <= penalty.l1 * (1 + 1e-9):
                break
            signs[keenest] = np.sign(pulls[keenest])
        return weights

    def _given(self, penalty: Penalty, signs: Array) -> Array:
        """Solves (RᵀR + l2 I) θ = Rᵀb − l1 signs / 2 for the weights whose sign is not 0."""
        free, weights = np.flatnonzero(signs), np.zeros(len(signs))
        damping = np.hypot(penalty.l2**0.5, NOTHING_NEW * self.spreads[free])  # never 0, so twin columns are solvable
        Q, U = np.linalg.qr(np.vstack([self.R[:, free], np.diag(damping)]))
        tilt = np.linalg.solve(U.T, penalty.l1 * signs[free] / 2)
        weights[free] = np.linalg.solve(U, self.b @ Q[: len(self.b)] - tilt)
        return weights
