"""Learning rates. Each gives η from the weights θ and the gradient there."""

from collections import deque
from collections.abc import Callable
from itertools import count

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.linear.penalties import Penalty

LearningRate = Callable[[Array, Array], float]
Loss = Callable[[Array], float]


def constant(eta: float) -> LearningRate:
    return lambda theta, gradient: eta


def decaying(eta: float, batches: int) -> LearningRate:
    """Falls after each epoch of so many batches, to let their jitter die down."""
    epochs = (1 + update // batches for update in count())
    return lambda theta, gradient: three_digits(eta / (1 + (next(epochs) / 10) ** 2))


class BarzilaiBorwein:
    """Long steps where the loss curves gently, and short ones where it curves sharply.

    A ceiling, which rises with each step, keeps the first short enough to follow.
    """

    def __init__(self, loss_at: Loss, penalty: Penalty, eta: float) -> None:
        self.loss_at = loss_at
        self.penalty = penalty
        self.eta = self.ceiling = eta
        self.short: deque[float] = deque(maxlen=5)
        self.previous: tuple[Array, Array] | None = None

    def __call__(self, theta: Array, gradient: Array) -> float:
        if self.previous:
            self.adapt(theta - self.previous[0], gradient - self.previous[1])
        else:
            self.loss = self.loss_at(theta)
        self.previous = theta, gradient
        before = self.loss
        for halvings in range(60):  # backtrack until the step lowers the loss
            eta = three_digits(self.eta / 2**halvings)
            trial = self.penalty.shrink(theta - eta * gradient, eta, gradient)
            self.loss = self.loss_at(trial)
            if self.loss <= before:
                break
        return eta

    def adapt(self, step: Array, change: Array) -> None:
        """How much the gradient changed over the last step measures the curvature."""
        change = np.where(step, change, 0)  # weights that L1 holds at 0 say nothing
        along = float(np.vdot(step, change))
        squared = float(np.vdot(change, change))
        eta = 2 * self.eta
        if along > 0 and squared > 0:
            long = float(np.vdot(step, step)) / along
            self.short.append(along / squared)
            eta = long if self.short[-1] > 0.8 * long else min(self.short)
        self.ceiling = min(1.3 * self.ceiling, 1e30)
        self.eta = min(eta, self.ceiling)


def three_digits(eta: float) -> float:
    """So that the rate on screen is the rate that is used."""
    return float(f"{eta:.3g}")
