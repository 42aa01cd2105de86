"""Gradient descent on a linear model's weights: measure the slope of the loss, step downhill, repeat.

θ has one row for each output of the model. Its first column holds the intercepts, which no penalty touches.
"""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, islice, tee

import numpy as np

from playground.errors import InputError
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count as counted

Rows = Array | slice
EVERY_ROW = slice(None)

FLAT = 1e-7  # a slope this small, relative to the data's own scale, counts as the bottom
BLOWN_UP = 1e3  # times the starting loss
AUTOMATIC_EPOCHS, TYPED_EPOCHS, MINI_BATCH_EPOCHS = 3_000, 300, 30
SCOUTING_EPOCHS = 200
LARGEST_START = 1e250  # of the loss


@dataclass(frozen=True)
class Penalty:
    """l1 Σ|θ| + l2 Σθ², added to the mean error."""

    l1: float = 0
    l2: float = 0

    def __bool__(self) -> bool:
        return bool(self.l1 or self.l2)

    def each(self, weights: Array) -> Array:
        return self.l1 * np.abs(weights) + self.l2 * weights**2

    def cost(self, theta: Array) -> float:
        return float(self.each(theta[..., 1:]).sum())

    def shrink(self, theta: Array, rate: float) -> Array:
        """|θ| has no slope at 0, so L1 acts after the step: it pulls each weight towards 0, and stops there."""
        if not self.l1:
            return theta
        pull = theta.clip(-rate * self.l1, rate * self.l1)
        pull[:, 0] = 0
        return theta - pull


@dataclass(frozen=True, eq=False)
class Objective:
    """What is minimised: a model's mean error on X, (n, terms), and Y, (outputs, n), plus a penalty."""

    X: Array
    Y: Array
    penalty: Penalty

    def error(self, theta: Array, rows: Rows = EVERY_ROW) -> tuple[float, Array]:
        """The mean error on these rows, and its gradient."""
        raise NotImplementedError

    def errors_around(self, theta: Array, pair: list[int], across: Array, up: Array) -> Array:
        """The mean error, (len(up), len(across)), when two weights of θ's first row are moved by these amounts."""
        raise NotImplementedError

    @property
    def bend(self) -> float:
        """The most that one point's error can curve as its score changes."""
        raise NotImplementedError

    @property
    def scale(self) -> float:
        """The size of a typical mistake before any training."""
        return 1.0

    @property
    def bottomless(self) -> bool:
        """Whether ever larger weights keep lowering the loss."""
        return False

    @property
    def start(self) -> Array:
        return np.zeros((len(self.Y), self.X.shape[1]))

    def given_start(self, intercepts: Sequence[float], weights: Sequence[float]) -> Array | None:
        """θ from `intercept_init` and `coef_init`. One that is empty is all 0, and None stands for both."""
        theta = self.start
        for name, given, part in (("intercept", intercepts, theta[:, :1]), ("weights", weights, theta[:, 1:])):
            if len(given) not in (0, part.size):
                each = f", {part.shape[1]:,} for each class in turn" * (len(theta) > 1)
                raise InputError(
                    f"This model needs {counted(part.size, 'number')} as its starting {name}{each}, "
                    f"not {len(given):,}. Leave the starting {name} empty to start from 0."
                )
            part.flat[:] = given or 0
        if not self.measure(theta)[0] < LARGEST_START:
            raise InputError("The loss at the starting weights is too large to work with. Start nearer to 0.")
        return theta if theta.any() else None

    @cached_property
    def column_sizes(self) -> Array:
        return np.sqrt((self.X**2).mean(axis=0))

    @cached_property
    def safe_rate(self) -> float:
        """A learning rate that cannot overshoot, however the loss curves."""
        return float(1 / (self.bend * (self.column_sizes**2).sum() + 2 * self.penalty.l2))

    @cached_property
    def bottom(self) -> Array:
        """Where descent is heading, found ahead of the run so that a map of the loss can be laid out."""
        return deque(islice(self.automatic_descent(), SCOUTING_EPOCHS), maxlen=1)[0].after

    def automatic_descent(self) -> "Iterator[Stride]":
        """The descent with every setting on auto. The map's scout and the run share it, so it is worked out once."""
        return tee(self._unread_descent)[1]

    @cached_property
    def _unread_descent(self) -> "Iterator[Stride]":
        return tee(_in_one_batch(self, Plan(None, None)))[0]

    @cached_property
    def gradient_scale(self) -> Array:
        """Of the rounding error in each weight's slope."""
        return max(100 * self.scale, ties.magnitude(self.Y)) * self.column_sizes

    def stepped(self, theta: Array, gradient: Array, rate: float) -> Array:
        return ties.zeroed(self.penalty.shrink(theta - rate * gradient, rate), np.abs(theta))

    def measure(self, theta: Array, rows: Rows = EVERY_ROW) -> tuple[float, Array]:
        """The loss L, and the gradient of all of it but the L1 penalty. Too long a step makes them infinite."""
        with np.errstate(over="ignore", invalid="ignore"):
            error, gradient = self.error(theta, rows)
            gradient[:, 1:] += 2 * self.penalty.l2 * theta[:, 1:]
            return error + self.penalty.cost(theta), ties.zeroed(gradient, self.gradient_scale)

    def is_flat(self, theta: Array, gradient: Array) -> bool:
        slope = gradient.copy()
        if l1 := self.penalty.l1:  # a weight at 0 stays there unless its gradient outweighs the penalty
            slope[:, 1:] += np.where(theta, l1 * np.sign(theta), -gradient.clip(-l1, l1))[:, 1:]
        return bool((np.abs(slope) <= FLAT * self.scale * self.column_sizes).all())


@dataclass(frozen=True, eq=False)
class Plan:
    """None stands for an automatic rate, as many epochs as suit the method, all rows in one batch, and θ = 0."""

    rate: float | None
    epochs: int | None
    batch_size: int | None = None
    start: Array | None = None

    def first(self, objective: Objective) -> Array:
        return objective.start if self.start is None else self.start


@dataclass(frozen=True, eq=False)
class Stride:
    """One update. `trail` is shared by the whole run; its first `number` + 1 weights lead up to `after`."""

    number: int
    epoch: int
    rows: Rows
    gradient: Array
    rate: float
    losses: tuple[float, float]  # on `rows`, before and after
    trail: list[Array] = field(repr=False)
    loss: float | None = None  # on all rows, at the end of an epoch
    outcome: str = ""

    @property
    def before(self) -> Array:
        return self.trail[self.number - 1]

    @property
    def after(self) -> Array:
        return self.trail[self.number]


def descend(objective: Objective, plan: Plan, rng: np.random.Generator | None = None) -> Iterator[Stride]:
    """Every update. The last has an outcome."""
    if rng is not None and plan.batch_size is not None and plan.batch_size < len(objective.X):
        return _in_mini_batches(objective, plan, plan.batch_size, rng)
    automatic = not (plan.rate or plan.epochs) and plan.start is None
    return objective.automatic_descent() if automatic else _in_one_batch(objective, plan)


def _in_one_batch(objective: Objective, plan: Plan) -> Iterator[Stride]:
    epochs = plan.epochs or (TYPED_EPOCHS if plan.rate else AUTOMATIC_EPOCHS)
    theta, pacer = plan.first(objective), Pacer(objective.safe_rate)
    loss, gradient = objective.measure(theta)
    trail, losses = [theta], [loss]
    for epoch in count(1):
        for rate in [plan.rate] if plan.rate else pacer.rates():
            moved = objective.stepped(theta, gradient, rate)
            new_loss, new_gradient = objective.measure(moved)
            if new_loss <= loss:
                break
        losses.append(new_loss)
        if objective.is_flat(moved, new_gradient):
            outcome = "converged"
        elif not plan.rate and (new_loss > loss or np.array_equal(moved, theta)):
            outcome = "stalled"
        else:
            outcome = _verdict(losses, epoch == epochs, may_bounce=(plan.rate or 0) > objective.safe_rate)
        trail.append(moved if math.isfinite(new_loss) else theta)
        shown = new_loss if math.isfinite(new_loss) else loss
        yield Stride(epoch, epoch, EVERY_ROW, gradient, rate, (loss, new_loss), trail, shown, outcome)
        if outcome:
            return
        if not plan.rate:
            pacer.learn(moved - theta, new_gradient - gradient)
        theta, loss, gradient = moved, new_loss, new_gradient


def _in_mini_batches(objective: Objective, plan: Plan, size: int, rng: np.random.Generator) -> Iterator[Stride]:
    theta, total = plan.first(objective), len(objective.X)
    # The jitter may lift the loss above that of a good start, which is no divergence.
    trail, losses = [theta], [max(objective.measure(each)[0] for each in (theta, objective.start))]
    for epoch in count(1):
        # Each batch points a slightly different way, so the automatic rate fades to let the jitter die down.
        rate = plan.rate or _rounded(2 * objective.safe_rate / (1 + (epoch / 10) ** 2))
        order = rng.permutation(total)
        for first in range(0, total, size):
            rows = order[first : first + size]
            before, gradient = objective.measure(theta, rows)
            moved = objective.stepped(theta, gradient, rate)
            after, loss, outcome = objective.measure(moved, rows)[0], None, ""
            theta = moved if math.isfinite(after) else theta
            if first + size >= total or not after <= BLOWN_UP * losses[0]:
                loss = objective.measure(theta)[0]
                losses.append(loss if math.isfinite(after) else after)
                outcome = _verdict(losses, epoch == (plan.epochs or MINI_BATCH_EPOCHS) and first + size >= total)
            trail.append(theta)
            yield Stride(len(trail) - 1, epoch, rows, gradient, rate, (before, after), trail, loss, outcome)
            if outcome:
                return


def _verdict(losses: list[float], last_epoch: bool, may_bounce: bool = False) -> str:
    if not losses[-1] <= BLOWN_UP * losses[0] or (last_epoch and ties.below(losses[0], losses[-1], losses[0])):
        return "diverged"
    if not last_epoch:
        return ""
    # With a small enough rate the loss on all rows can only fall.
    no_better = losses[-1] > min(losses) * (1 + 1e-9) or ties.at_most(losses[0], losses[-1], losses[0])
    return "bouncing" if may_bounce and no_better else "out of epochs"


class Pacer:
    """The automatic learning rate: long steps where the loss curves gently, and short ones where it curves sharply.

    How much the gradient changed over the last step measures that curvature (Barzilai and Borwein's two estimates).
    A ceiling, which rises with each step, keeps the first steps short enough to follow.
    """

    def __init__(self, safe_rate: float) -> None:
        self.rate = self.ceiling = 0.3 * safe_rate
        self.cautious: deque[float] = deque(maxlen=5)

    def rates(self) -> Iterator[float]:
        """To try in turn, until one lowers the loss."""
        return (_rounded(self.rate / 2**halvings) for halvings in range(60))

    def learn(self, step: Array, turn: Array) -> None:
        turn = np.where(step, turn, 0)  # weights that L1 holds at 0 say nothing about the way ahead
        self.ceiling = min(1.3 * self.ceiling, 1e30)
        if (along := float(np.vdot(step, turn))) > 0 and (sharpness := float(np.vdot(turn, turn))) > 0:
            bold = float(np.vdot(step, step)) / along
            self.cautious.append(along / sharpness)
            self.rate = min(self.ceiling, bold if self.cautious[-1] > 0.8 * bold else min(self.cautious))
        else:
            self.rate = min(self.ceiling, 2 * self.rate)


def _rounded(rate: float) -> float:
    """So that the rate on screen is the rate that is used."""
    return float(f"{rate:.3g}")
