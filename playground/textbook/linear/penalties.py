"""Regularisation: a price on large weights. θ[..., 0], the intercept, goes free."""

from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ties import zeroed


class Penalty(NamedTuple):
    """l1 Σ|θ| + l2 Σθ², added to the mean error."""

    l1: float = 0
    l2: float = 0

    def each(self, weights: Array) -> Array:
        return self.l1 * abs(weights) + self.l2 * weights**2

    def cost(self, theta: Array) -> float:
        return float(self.each(theta[..., 1:]).sum())

    def gradient(self, theta: Array) -> Array:
        """Of the L2 part. |θ| has no slope at 0, so L1 acts in `shrink` instead."""
        gradient = 2 * self.l2 * theta
        gradient[..., 0] = 0
        return gradient

    def shrink(self, theta: Array, eta: float, scale: Array | float = 0) -> Array:
        """Soft thresholding: L1 pulls each weight towards 0, and stops there."""
        if self.l1:
            pull = theta.clip(-eta * self.l1, eta * self.l1)
            pull[..., 0] = 0
            theta = zeroed(theta - pull, eta * self.l1)
        return zeroed(theta, eta * np.abs(scale))


NO_PENALTY = Penalty()
