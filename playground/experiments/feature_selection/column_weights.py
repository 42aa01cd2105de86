"""Embedded selection: a linear model's own weights say which columns matter.

The model is least squares on z-scores, so that weights can be compared. For classes it predicts +1 for a class and
−1 for the rest. Each route yields one choice of columns after another.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from playground.algorithms.linear.descent import Penalty
from playground.algorithms.linear.least_squares import Shrinker
from playground.core.algorithm import Data
from playground.experiments.feature_selection.columns import SLACK, Columns, learnable, strongest
from playground.textbook import ties
from playground.textbook.arrays import Array

RIDGE = 1.0  # a slight penalty, so that copies of a column share its weight instead of fighting over it
# Shares of the least penalty that keeps every weight at 0. They start close together, where columns come in singly.
PATH = 0.999 * 0.01 ** np.linspace(0, 1, 16) ** 1.5


@dataclass(frozen=True, eq=False)
class Weighed:
    """`merits` are what decided, for each of the `candidates`. `moved` was added or dropped."""

    columns: Columns
    candidates: Columns
    merits: Array
    moved: int | None = None
    alpha: float = 0


def linear_problem(data: Data, rows: Array) -> tuple[Array, Array]:
    """Z, (n, d), and the centred targets Y, (n, outputs). Two classes need only one output."""
    y, outputs = data.y[rows, None], np.arange(len(data.classes))[len(data.classes) == 2 :]
    Y = np.where(y == outputs, 1.0, -1.0) if data.classes else y
    return learnable(data, rows), Y - Y.mean(axis=0)


def sizes(weights: Array) -> Array:
    """One number for each column, from its weight in each output."""
    return np.linalg.norm(weights, axis=1)


def ridge(Z: Array, Y: Array) -> Array:
    """Both formulas give the same weights; the one with the smaller matrix is the faster."""
    rows, width = Z.shape
    if width <= rows:
        return np.linalg.solve(Z.T @ Z + RIDGE * np.eye(width), Z.T @ Y)
    return Z.T @ np.linalg.solve(Z @ Z.T + RIDGE * np.eye(rows), Y)


def ridge_sizes(Z: Array, Y: Array) -> Array:
    return ties.zeroed(sizes(ridge(Z, Y)), SLACK * ties.magnitude(Y))


def forward(Z: Array, Y: Array) -> Iterator[Weighed]:
    """Orthogonal matching pursuit: add the column that best matches what the model still gets wrong."""
    chosen: Columns = ()
    residuals = Y
    while others := tuple(column for column in range(Z.shape[1]) if column not in chosen):
        pulls = ties.zeroed(sizes(Z[:, others].T @ residuals) / len(Z), SLACK * ties.magnitude(Y))
        chosen += (others[strongest(pulls, 1)[0]],)
        yield Weighed(chosen, others, pulls, chosen[-1])
        residuals = Y - Z[:, chosen] @ np.linalg.lstsq(Z[:, chosen], Y, rcond=None)[0]


def backward(Z: Array, Y: Array) -> Iterator[Weighed]:
    """Recursive feature elimination: drop the column with the smallest weight, and fit again."""
    kept, weights = tuple(range(Z.shape[1])), ridge_sizes(Z, Y)
    yield Weighed(kept, kept, weights)
    while len(kept) > 1:
        weakest = strongest(-weights, 1)[0]
        before, kept = kept, kept[:weakest] + kept[weakest + 1 :]
        yield Weighed(kept, before, weights, before[weakest])
        weights = ridge_sizes(Z[:, kept], Y)


def penalties(Z: Array, Y: Array) -> Array:
    return float(np.abs(Z.T @ Y).max()) / len(Z) * PATH


def lasso_path(Z: Array, Y: Array, alphas: Array) -> Iterator[Weighed]:
    """The least of ½ mean squared error + α Σ|w|, for a falling α. A column is in while its weight is not 0."""
    with_intercept = np.column_stack([np.ones(len(Z)), Z])
    outputs = [Shrinker(with_intercept, y) for y in Y.T]
    thetas = np.zeros((len(outputs), Z.shape[1] + 1))
    for alpha in alphas.tolist():
        penalty = Penalty(l1=2 * alpha)  # the solver's error has no ½
        thetas = np.array([output.solve(penalty, theta) for output, theta in zip(outputs, thetas, strict=True)])
        weights = sizes(thetas[:, 1:].T)
        yield Weighed(strongest(weights, int((weights > 0).sum())), tuple(range(len(weights))), weights, alpha=alpha)
