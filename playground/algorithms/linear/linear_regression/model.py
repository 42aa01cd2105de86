"""A weighted sum of terms, and its squared error."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.linear.objective import EVERY_ROW, Objective, Rows
from playground.algorithms.linear.polynomial import Basis
from playground.core.marks import Labels, Rings
from playground.core.models import Regressor
from playground.core.step import Story
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.linear.gradient_descent import Descent, gradient_descent, mean_squared_error
from playground.textbook.linear.learning_rates import LearningRate
from playground.textbook.linear.least_squares import Added, least_squares
from playground.textbook.linear.penalties import Penalty
from playground.textbook.linear.ridge_and_lasso import penalty_path
from playground.wording import Rounded, listing, num

MOST_TERMS_WRITTEN = 3


@dataclass(frozen=True, eq=False)
class WeightedSum(Regressor):
    theta: Array  # (terms,)
    basis: Basis

    def predict(self, X: Array) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):  # far outside the data, high powers run off the scale
            return np.nan_to_num(self.basis.combine(X, self.theta)).clip(-1e150, 1e150)

    def loss(self, X: Array, y: Array) -> float:
        return float((self.errors(self.predict(X), y) ** 2).mean())

    def errors(self, predictions: Array, y: Array) -> Array:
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
        units = "in the canvas's units"
        if canvas.origin.any():
            units = f"measured from {listing(num(Rounded(each)) for each in canvas.origin)}"
        return explained(x, value, f"Each term times its weight, {units}", weights, inputs)


def explained(x: Array, value: float, rule: str, weights: Array, inputs: Array) -> Story:
    """The prediction at x, which is the `weights` times the `inputs`. The first input is 1."""
    if len(weights) <= 1 + MOST_TERMS_WRITTEN:
        weights, inputs = operands(value, np.dot, weights, inputs)
    working = written_out(weights, [f" × ({num(each)})" if each < 0 else f" × {num(each)}" for each in inputs[1:]])
    spot = np.append(x, value)
    marks = [Rings(spot, label="predicted here", role="focus"), Labels(spot, [num(value)], role="focus")]
    return Story(f"{rule}: {working} = {num(value)}.", marks=marks)


def written_out(weights: Sequence[float] | Array, factors: list[str]) -> str:
    """46.2 − 0.00765 weight. There is a factor for each weight but the first."""
    pairs = zip(weights[1:], factors, strict=True)
    parts = [f"{'+' if weight >= 0 else '−'} {num(abs(weight))}{by}" for weight, by in pairs]
    if len(parts) > MOST_TERMS_WRITTEN:
        parts[MOST_TERMS_WRITTEN - 1 :] = ["+ …"]
    return " ".join([num(weights[0]), *parts])


class SquaredError(Objective):
    curvature = error_slope = 2

    def __init__(self, basis: Basis, penalty: Penalty, reduction: str = "mean") -> None:
        super().__init__(basis, basis.data.y, penalty, reduction)
        self.scale = float(self.Y.std() + 1e-6 * np.abs(self.Y).max())
        self._perfect = float(ties.TOLERANCE * ties.magnitude(self.Y)) ** 2  # an error so small is rounding alone

    def descent(self, theta: Array, learning_rate: LearningRate, batches: Iterable[Rows]) -> Descent:
        scale = self.gradient_scale
        return gradient_descent(
            self.X, self.Y, theta, learning_rate, self.penalty, scale, batches, self.divisor, self.trained
        )

    def error(self, theta: Array, rows: Rows = EVERY_ROW) -> float:
        error = mean_squared_error(self.X[rows], self.Y[rows], theta)
        return 0.0 if error <= self._perfect else error * self.times_mean(rows)

    def errors_around(self, theta: Array, pair: list[int], across: Array, up: Array) -> Array:
        columns, offsets = self.X[:, pair], np.stack(np.meshgrid(across, up), axis=2)
        growth = offsets @ (columns.T @ columns) + 2 * (self.X @ theta - self.Y) @ columns
        return self.error(theta) + (growth * offsets).sum(axis=2) / self.divisor(len(columns))

    @cached_property
    def bottom(self) -> Array:
        if any(self.penalty):
            return [*penalty_path(self.X[:, 1:], self.Y, [self.penalty])][-1].theta
        return [event.theta for event in least_squares(self.X, self.Y) if isinstance(event, Added)][-1]
