"""A line for each class, and one of them in training."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from playground.algorithms.linear.perceptron.parameters import Parameters
from playground.algorithms.shared import dot_products
from playground.algorithms.shared.one_vs_rest import BinaryProblem, verdict
from playground.core.algorithm import Data
from playground.core.models import Grid, Partition
from playground.core.step import Story
from playground.textbook.arrays import Array
from playground.textbook.linear import perceptron as textbook


@dataclass(frozen=True, eq=False, slots=True)
class Hyperplanes(Partition):
    theta: Array  # (classes, 1 + d); with two classes the first row stays 0
    classes: tuple[str, ...]
    scales: Array  # (1 + d,) of the weights' rounding errors
    zero_scores: int = 0  # met in training
    includes_zero: bool = False  # whether the second of two classes has the line itself
    affine = True

    @property
    def drawable(self) -> "Hyperplanes | None":
        """While every weight is 0, there is no line to speak of."""
        return self if self.theta.any() else None

    def predict(self, X: Array) -> Array:
        if self.includes_zero and len(self.classes) == 2:
            return (self.scores(X)[:, 1] >= 0).astype(int)
        return Partition.predict(self, X)

    def scores(self, X: Array) -> Array:
        return textbook.perceptron_scores(X, self.theta, self.scales)

    def grid_scores(self, grid: Grid) -> Array:
        return (self.theta[:, 0] + grid.points() @ self.theta[:, 1:].T).reshape(*grid.shape, -1)

    def with_row(self, column: int, theta: Array, scales: Array) -> "Hyperplanes":
        rows = self.theta.copy()
        rows[column] = theta
        return Hyperplanes(rows, self.classes, np.maximum(self.scales, scales), 0, self.includes_zero)

    def explain(self, x: Array) -> Story:
        scores, working = self.scores(x[None])[0], ""
        if len(scores) == 2:
            working = f"θ·x = {dot_products.dot_words(scores[1], self.theta[1], np.append(1, x))}. "
            if self.includes_zero and not scores[1]:
                return Story(f"{working}That counts as positive, so the class is {self.classes[1]}.")
        return Story(working + verdict(scores, self.classes))


class Visit(NamedTuple):
    scored: textbook.Scored
    theta: Array  # that it was scored with


class State(NamedTuple):
    data: Data
    parameters: Parameters
    problem: BinaryProblem
    model: Hyperplanes
    mistakes: list[int]  # by epoch; shared by all of this perceptron's steps, and so may run ahead
    epochs: int
    visits: list[Visit]  # of this epoch, on few points; it too may run ahead

    @property
    def theta(self) -> Array:
        return self.model.theta[self.problem.column]

    @property
    def scores(self) -> Array:
        return self.model.scores(self.data.X)[:, self.problem.column]
