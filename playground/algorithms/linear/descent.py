"""Follows a linear model's gradient descent, keeps a record of each update, and decides when and how it ends."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from playground.algorithms.linear.descent_parameters import Line, has_given_start, trains_intercept
from playground.algorithms.linear.objective import EVERY_ROW, Objective, Rows
from playground.algorithms.shared.overflow import quietly
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.batches import mini_batches
from playground.textbook.linear.gradient_descent import FULL_BATCHES, Differentiated, Predicted, Started, Updated
from playground.textbook.linear.learning_rates import BarzilaiBorwein, constant, decaying

BLOWN_UP = 1e3  # times the starting loss
AUTOMATIC_EPOCHS, TYPED_EPOCHS, MINI_BATCH_EPOCHS = 3_000, 300, 30
Loss = TypeVar("Loss", bound=Objective)


@dataclass(eq=False)
class GradientStep:
    """One update, filled in as its events arrive. Number 0 is the start. The whole run shares `trail`."""

    number: int
    epoch: int
    rows: Rows
    trail: list[Array] = field(repr=False)
    gradient: Array = field(init=False)
    rate: float = 0
    losses: tuple[float, float] = (0, 0)  # on `rows`, before and after
    loss: float | None = None  # on all rows, at the end of an epoch
    outcome: str = ""

    @property
    def before(self) -> Array:
        return self.trail[self.number - 1]

    @property
    def after(self) -> Array:
        return self.trail[self.number]

    def arrive(self, theta: Array, before: float, after: float) -> None:
        """A step that overflows is not shown as taken."""
        self.losses = before, after
        self.trail.append(theta if math.isfinite(after) else self.before)


class State(NamedTuple, Generic[Loss]):
    """One line of the pseudocode, within an update."""

    objective: Loss
    step: GradientStep
    line: Line

    @property
    def is_pending(self) -> bool:
        """Whether the update is yet to be made."""
        return self.line in (Line.PREDICT, Line.GRADIENT)

    @property
    def theta(self) -> Array:
        return self.step.before if self.is_pending else self.step.after


def descend(objective: Loss, parameters: Any, rng: np.random.Generator) -> Iterator[State[Loss]]:
    start = objective.start(parameters.intercept_init, parameters.coef_init)
    objective.given_start, objective.trains_intercept = has_given_start(parameters), trains_intercept(parameters)
    objective.descends = True
    size = 1 if parameters.mode == "stochastic" else parameters.batch_size
    if parameters.mode == "batch" or size >= len(objective.X):
        return in_one_batch(objective, start, parameters.eta0, parameters.max_iter)
    order = rng.permutation if parameters.shuffle else np.arange
    return in_mini_batches(objective, start, parameters.eta0, parameters.max_iter, size, order)


def in_one_batch(objective: Loss, theta: Array, eta: float | None, epochs: int | None) -> Iterator[State[Loss]]:
    epochs = epochs or (TYPED_EPOCHS if eta else AUTOMATIC_EPOCHS)
    automatic = BarzilaiBorwein(objective.loss, objective.penalty, 0.3 * objective.safe_rate)
    losses = [objective.loss(theta)]
    step = GradientStep(0, 0, EVERY_ROW, [theta], loss=losses[0])
    for event in quietly(objective.descent(theta, constant(eta) if eta else automatic, FULL_BATCHES)):
        if isinstance(event, Started):
            yield State(objective, step, Line.START)
        elif isinstance(event, Predicted):
            if step.number and objective.is_flat(theta, event.errors):
                step.outcome = "converged"
            if step.outcome:
                break
            step = GradientStep(step.number + 1, step.epoch + 1, EVERY_ROW, step.trail)
            yield State(objective, step, Line.PREDICT)
        elif isinstance(event, Differentiated):
            step.gradient, step.rate = event
            yield State(objective, step, Line.GRADIENT)
        else:
            theta = event.theta
            losses.append(objective.loss(theta) if eta else automatic.loss)
            before, after = losses[-2:]
            step.arrive(theta, before, after)
            step.loss = after if math.isfinite(after) else before
            step.outcome = verdict(losses, step.epoch == epochs, may_bounce=(eta or 0) > objective.safe_rate)
            if not eta and (after > before or (after == before and np.array_equal(theta, step.before))):
                step.outcome = "stalled"
            yield State(objective, step, Line.UPDATE)
    yield State(objective, step, Line.REPEAT)


def in_mini_batches(
    objective: Loss, theta: Array, eta: float | None, epochs: int | None, size: int, order: Callable[[int], Array]
) -> Iterator[State[Loss]]:
    def batches() -> Iterator[Array]:
        for _ in count():
            for rows in mini_batches(order(len(objective.X)), size):
                yield rows
                if step.outcome:
                    return

    per_epoch = math.ceil(len(objective.X) / size)
    learning_rate = constant(eta) if eta else decaying(2 * objective.safe_rate, per_epoch)
    # The jitter may lift the loss above that of a good start, which is no divergence.
    losses = [max(objective.loss(theta), objective.loss(objective.zero))]
    step = GradientStep(0, 0, EVERY_ROW, [theta], loss=objective.loss(theta))
    for event in quietly(objective.descent(theta, learning_rate, batches())):
        match event:
            case Started():
                yield State(objective, step, Line.START)
            case Predicted(batch=rows):
                step = GradientStep(step.number + 1, step.number // per_epoch + 1, rows, step.trail)
                yield State(objective, step, Line.PREDICT)
            case Differentiated():
                step.gradient, step.rate = event
                yield State(objective, step, Line.GRADIENT)
            case Updated(theta):
                after = objective.loss(theta, step.rows)
                step.arrive(theta, objective.loss(step.before, step.rows), after)
                if step.number % per_epoch == 0 or not after <= BLOWN_UP * losses[0]:
                    step.loss = objective.loss(step.after)
                    losses.append(step.loss if math.isfinite(after) else after)
                    step.outcome = verdict(losses, step.number == per_epoch * (epochs or MINI_BATCH_EPOCHS))
                yield State(objective, step, Line.UPDATE)
    yield State(objective, step, Line.REPEAT)


def verdict(losses: list[float], last_epoch: bool, may_bounce: bool = False) -> str:
    if not losses[-1] <= BLOWN_UP * losses[0] or (last_epoch and ties.below(losses[0], losses[-1], losses[0])):
        return "diverged"
    if not last_epoch:
        return ""
    # With a small enough rate the loss on all rows can only fall.
    no_better = losses[-1] > min(losses) * (1 + 1e-9) or ties.at_most(losses[0], losses[-1], losses[0])
    return "bouncing" if may_bounce and no_better else "out of epochs"
