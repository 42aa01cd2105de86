"""Embedded selection: a linear model's own weights say which columns matter.

Z: (n, d) z-scores, so that weights can be compared. Y: (n, outputs), centred.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.feature_selection.filters import SLACK, strongest
from playground.textbook.linear.least_squares import normal_equations
from playground.textbook.linear.penalties import Penalty
from playground.textbook.linear.ridge_and_lasso import penalty_path
from playground.textbook.ties import magnitude, zeroed


class Weighed(NamedTuple):
    columns: tuple[int, ...]
    candidates: tuple[int, ...]
    merits: Array  # what decided, for each candidate
    moved: int | None = None  # the column that was added or dropped
    alpha: float = 0


def matching_pursuit(Z: Array, Y: Array) -> Iterator[Weighed]:
    """Add the column that best matches what the model still gets wrong."""
    chosen: tuple[int, ...] = ()
    residuals = Y
    while others := tuple(j for j in range(Z.shape[1]) if j not in chosen):
        matches = np.linalg.norm(Z[:, others].T @ residuals, axis=1) / len(Z)
        matches = zeroed(matches, SLACK * magnitude(Y))
        chosen += (others[strongest(matches, 1)[0]],)
        yield Weighed(chosen, others, matches, chosen[-1])
        weights = np.linalg.lstsq(Z[:, chosen], Y, rcond=None)[0]
        residuals = Y - Z[:, chosen] @ weights


def recursive_elimination(Z: Array, Y: Array) -> Iterator[Weighed]:
    """Drop the column with the smallest weight, and fit again."""
    kept = tuple(range(Z.shape[1]))
    sizes = weight_sizes(Z, Y)
    yield Weighed(kept, kept, sizes)
    while len(kept) > 1:
        candidates = kept
        weakest = candidates[strongest(-sizes, 1)[0]]
        kept = tuple(j for j in candidates if j != weakest)
        yield Weighed(kept, candidates, sizes, weakest)
        sizes = weight_sizes(Z[:, kept], Y)


def lasso_selection(Z: Array, Y: Array, alphas: Array) -> Iterator[Weighed]:
    """The least ½ MSE + α Σ|w|, as α falls. A column is in if its weight is not 0."""
    penalties = [Penalty(l1=2 * alpha) for alpha in alphas]  # the solver's MSE has no ½
    paths = zip(*(penalty_path(Z, y, penalties) for y in Y.T), strict=True)
    next(paths)  # an infinite penalty keeps no column
    for alpha, solutions in zip(alphas, paths, strict=True):
        sizes = np.linalg.norm([each.theta[1:] for each in solutions], axis=0)
        chosen = strongest(sizes, int(np.count_nonzero(sizes)))
        yield Weighed(chosen, tuple(range(len(sizes))), sizes, alpha=alpha)


def weight_sizes(Z: Array, Y: Array) -> Array:
    return zeroed(np.linalg.norm(ridge_weights(Z, Y), axis=1), SLACK * magnitude(Y))


def ridge_weights(Z: Array, Y: Array, alpha: float = 1) -> Array:
    """A slight penalty makes copies of a column share its weight."""
    n, d = Z.shape
    if d <= n:
        return normal_equations(Z, Y, alpha)
    return Z.T @ np.linalg.solve(Z @ Z.T + alpha * np.eye(n), Y)  # the same, faster
