"""What a linear model minimises, with all that its narrator needs to know of it besides the loss."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from playground.algorithms.linear.polynomial import Basis
from playground.core.charts.loss_surface import Terrain
from playground.errors import InputError
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.linear.gradient_descent import DIVISORS, Descent
from playground.textbook.linear.learning_rates import LearningRate
from playground.textbook.linear.penalties import Penalty
from playground.wording import count

Rows = Array | slice
EVERY_ROW = slice(None)
FLAT = 1e-7  # a slope this small, relative to the data's own scale, counts as the bottom
LARGEST_START = 1e250  # of the loss


class Objective:
    """An error on X, (n, terms), plus a penalty. Y is (n,) and θ is (terms,), or both have a row per output.

    The `reduction` says whether the points' errors are averaged or summed. Only their mean may have a penalty.
    """

    curvature: float  # the most that one point's error can curve as its score changes
    error_slope = 1  # of a point's error, per unit by which its prediction is off
    scale = 1.0  # the size of a typical mistake before any training
    given_start = False  # whether the run starts from weights in the table's units
    trains_intercept = True
    descends = False  # if not, it is solved in closed form

    def __init__(self, basis: Basis, Y: Array, penalty: Penalty, reduction: str) -> None:
        self.basis, self.data = basis, basis.data
        self.X, self.Y = basis.expand(basis.data.X), Y
        self.penalty = penalty
        self.reduction, self.divisor = reduction, DIVISORS[reduction]
        self.zero = np.zeros((*Y.shape[:-1], len(basis.terms)))
        self.column_sizes = np.sqrt((self.X**2).mean(axis=0))
        self.terrains: dict[int, Terrain] = {}  # the maps of the loss that have been drawn

    def descent(self, theta: Array, learning_rate: LearningRate, batches: Iterable[Rows]) -> Descent:
        raise NotImplementedError

    def error(self, theta: Array, rows: Rows = EVERY_ROW) -> float:
        raise NotImplementedError

    def errors_around(self, theta: Array, pair: list[int], across: Array, up: Array) -> Array:
        """The error, (len(up), len(across)), when two weights of θ's first row are moved by these amounts."""
        raise NotImplementedError

    @cached_property
    def bottom(self) -> Array:
        """Where descent is heading, found ahead of the run so that a map of the loss can be laid out."""
        raise NotImplementedError

    @property
    def trained(self) -> Array | float:
        """1 for each weight that descent moves, and 0 for the others."""
        return 1.0 if self.trains_intercept else 1.0 * (np.arange(self.X.shape[1]) > 0)

    def times_mean(self, rows: Rows = EVERY_ROW) -> float:
        """How many times their mean error the error of these rows is."""
        size = len(self.X) if isinstance(rows, slice) else len(rows)
        return size / self.divisor(size)

    def is_bottomless(self) -> bool:
        """Whether ever larger weights keep lowering the loss."""
        return False

    @np.errstate(over="ignore", invalid="ignore")
    def loss(self, theta: Array, rows: Rows = EVERY_ROW) -> float:
        return self.error(theta, rows) + self.penalty.cost(theta)

    def start(self, intercepts: Sequence[float], weights: Sequence[float]) -> Array:
        """θ from `intercept_init` and `coef_init`. One that is empty is all 0."""
        theta = np.atleast_2d(self.zero.copy())
        for name, given, part in (("intercept", intercepts, theta[:, :1]), ("weights", weights, theta[:, 1:])):
            if len(given) not in (0, part.size):
                each = f", {part.shape[1]:,} for each class in turn" * (len(theta) > 1)
                raise InputError(
                    f"This model needs {count(part.size, 'number')} as its initial {name}{each}, "
                    f"not {len(given):,}. Leave the initial {name} empty to start from 0."
                )
            part.flat[:] = given or 0
        if not self.loss(theta := theta.reshape(self.zero.shape)) < LARGEST_START:
            raise InputError("The loss at the initial weights is too large to work with. Start nearer to 0.")
        return theta

    @cached_property
    def safe_rate(self) -> float:
        """A learning rate that cannot overshoot, however the loss curves."""
        return float(1 / (self.times_mean() * self.curvature * (self.column_sizes**2).sum() + 2 * self.penalty.l2))

    @cached_property
    def gradient_scale(self) -> Array:
        """Of the rounding error in each weight's slope."""
        return max(100 * self.scale, ties.magnitude(self.Y)) * self.column_sizes

    @np.errstate(over="ignore", invalid="ignore")
    def is_flat(self, theta: Array, errors: Array) -> bool:
        """Looks ahead to the next gradient, so that a run ends without half an epoch more."""
        slope = errors @ self.X * (self.trained * self.error_slope / len(self.X))
        if abs(slope.flat[0]) > FLAT * self.scale:  # the intercept's, which settles most cases
            return False
        slope += self.penalty.gradient(theta)
        if l1 := self.penalty.l1:  # a weight at 0 stays there unless its gradient outweighs the penalty
            slope[..., 1:] += np.where(theta, l1 * np.sign(theta), -slope.clip(-l1, l1))[..., 1:]
        return bool((np.abs(slope) <= FLAT * self.scale * self.column_sizes).all())
