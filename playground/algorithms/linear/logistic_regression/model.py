"""Log-odds that are a weighted sum of terms, and their cross-entropy."""

import math
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from playground.algorithms.linear.descent import in_one_batch
from playground.algorithms.linear.logistic_regression.odds import odds_words, printed_odds
from playground.algorithms.linear.objective import EVERY_ROW, Objective, Rows
from playground.algorithms.linear.polynomial import Basis
from playground.algorithms.shared.dot_products import dot_operands
from playground.core.additive import Additive
from playground.core.marks import Labels
from playground.core.models import Grid
from playground.core.step import Story
from playground.printing.rounding import apart
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.cross_entropy import binary_cross_entropy, softmax_cross_entropy
from playground.textbook.linear.gradient_descent import Descent
from playground.textbook.linear.learning_rates import LearningRate
from playground.textbook.linear.logistic_regression import (
    class_scores,
    log_one_vs_rest,
    logistic_regression,
    row_per_class,
)
from playground.textbook.linear.penalties import Penalty
from playground.textbook.probability import log_softmax, logsumexp, sigmoid, softmax, softplus
from playground.wording import listing, num, percent, vector

LARGEST_SCALE = 1e6  # of the log-odds' rounding error, so that raw powers that cancel hide no real lead
SCOUTING_EPOCHS = 200


@dataclass(frozen=True, eq=False)
class LogOdds(Additive):
    """θ has a row for each class, or for two classes one row: the log-odds of the second."""

    theta: Array
    basis: Basis
    softmax: bool
    sure_at = 3.0  # odds of 20 to 1

    @property
    def affine(self) -> bool:
        return self.basis.degree == 1

    @property
    def adds_up(self) -> bool:
        return self.affine and (self.softmax or len(self.theta) == 1)

    @property
    def rows(self) -> Array:
        return row_per_class(self.theta)

    def scores(self, X: Array) -> Array:
        return self.sums(self.basis.expand(X))

    def sums(self, terms: Array) -> Array:
        scale = 100 * np.abs(terms) @ np.abs(self.theta).max(axis=0)  # θ has gathered error from step to step
        return class_scores(terms, self.theta, scale.clip(max=LARGEST_SCALE)[:, None])

    def terms_of(self, x: Array) -> Array:
        """As they are printed: the z-score of a mean is 0."""
        return ties.zeroed(self.basis.expand(x[None])[0], 100 * self.basis.reach)

    def grid_scores(self, grid: Grid) -> Array:
        across, up = self.basis.expand_only(grid.across, ~grid.vertical), self.basis.expand_only(grid.up, grid.vertical)
        return np.stack([(up * row) @ across.T for row in self.rows], axis=2)

    def log_probabilities(self, X: Array) -> Array:
        link = log_one_vs_rest if not self.softmax and len(self.theta) > 1 else log_softmax
        return link(self.scores(X).T, axis=0).T

    def probabilities(self, X: Array) -> Array:
        return np.exp(self.log_probabilities(X))

    def loss(self, X: Array, y: Array) -> float:
        return -float(self.log_probabilities(X)[np.arange(len(y)), y].mean())

    def explain(self, x: Array) -> Story:
        scores, probabilities = self.scores(x[None])[0], self.probabilities(x[None])[0]
        classes, winner = self.basis.data.classes, int(scores.argmax())
        if len(self.theta) == 1:
            odds = printed_odds(scores[1])
            theta, terms = dot_operands(odds[0], self.theta[0], self.terms_of(x))
            working = f"θ·x = {vector(theta)}·{vector(terms)}: {odds_words(*odds, classes[1])}"
        else:
            listed = listing(
                (f"{name} {num(score)}" for name, score in zip(classes, apart(*scores), strict=True)), most=5
            )
            link = "Softmax turns" if self.softmax else "Sigmoids, rescaled to add up to 1, turn"
            working = f"The scores are {listed}. {link} them into {listing(map(percent, probabilities), most=5)}"
        label = Labels(x, [f"{percent(probabilities[winner])} {classes[winner]}"], role="focus")
        return Story(f"{working}. The class is {classes[winner]}.", marks=[label])


class CrossEntropy(Objective):
    """Y is 1 where a point has that row's class, and 0 elsewhere."""

    def __init__(self, basis: Basis, penalty: Penalty, uses_softmax: bool, reduction: str = "mean") -> None:
        classes = len(basis.data.classes)
        outputs = np.arange(classes) if uses_softmax or classes > 2 else np.array([1])
        super().__init__(basis, (basis.data.y == outputs[:, None]).astype(float), penalty, reduction)
        self.softmax = uses_softmax
        self.link = partial(softmax, axis=0) if uses_softmax else sigmoid
        self.curvature = 0.5 if uses_softmax else 0.25

    def model(self, theta: Array) -> LogOdds:
        return LogOdds(theta, self.basis, self.softmax)

    def descent(self, theta: Array, learning_rate: LearningRate, batches: Iterable[Rows]) -> Descent:
        scale = self.gradient_scale
        return logistic_regression(
            self.X, self.Y, theta, batches, learning_rate, self.link, self.penalty, scale, self.divisor, self.trained
        )

    def point_losses(self, theta: Array, rows: Rows) -> Array:
        cross_entropy = softmax_cross_entropy if self.softmax else binary_cross_entropy
        return cross_entropy(theta @ self.X[rows].T, self.Y[:, rows], axis=0)

    def error(self, theta: Array, rows: Rows = EVERY_ROW) -> float:
        losses = self.point_losses(theta, rows)
        return float(losses.sum()) / self.divisor(len(losses))

    def errors_around(self, theta: Array, pair: list[int], across: Array, up: Array) -> Array:
        z = theta @ self.X.T
        sign = 1 - 2 * self.Y[0]  # only the first row's yes-or-no question depends on its weights
        against = sign * (z[0] - logsumexp(z[1:], axis=0)[0] if self.softmax else z[0])
        first, second = sign * self.X[:, pair].T
        moved = mean_softplus(against + np.outer(across, first), np.outer(up, second))
        return self.error(theta) + self.times_mean() * (moved - float(softplus(against).mean()))

    @cached_property
    def bottom(self) -> Array:
        free = copy(self)
        free.trains_intercept = True  # the map's bottom is the same for a run that cannot reach it
        *_, last = in_one_batch(free, self.zero, None, SCOUTING_EPOCHS)
        return last.theta

    def is_bottomless(self) -> bool:
        # A single point on the wrong side would cost at least ln 2.
        return not any(self.penalty) and self.error(self.bottom) * self.divisor(len(self.X)) < math.log(2)


def mean_softplus(across: Array, up: Array) -> Array:
    """The mean of softplus(a + b) for each row a of `across` and b of `up`, in single precision: enough for a map."""
    across, up = across.astype(np.float32), up.astype(np.float32)
    equally, means = np.full(across.shape[1], 1 / across.shape[1], np.float32), []
    if np.abs(across).max() + np.abs(up).max() < 80:  # exp(a + b) = exp a · exp b, while that cannot overflow
        factors = np.exp(across)
        return np.array([np.log(1 + factors * row) @ equally for row in np.exp(up)], float)
    for row in up:
        z = across + row
        curve = np.log(1 + np.exp(z.clip(-40, 40)))  # beyond that, softplus is 0 or z; log1p is far slower
        means.append(np.maximum(curve, z, out=curve) @ equally)
    return np.array(means, float)
