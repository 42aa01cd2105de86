"""What a network is given: features made from the columns, and targets."""

from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ties import magnitude, zeroed


class Inputs(NamedTuple):
    columns: int
    plain: bool = True
    squares: bool = False
    products: bool = False
    sine_frequency: float | None = None

    def of(self, X: Array) -> Array:
        """(n, columns) → (n, inputs)"""
        parts = [X] if self.plain else []
        if self.squares:
            parts.append(X**2)
        if self.products:
            first, second = np.triu_indices(self.columns, 1)
            parts.append(X[:, first] * X[:, second])
        if self.sine_frequency:
            parts.append(np.sin(self.sine_frequency * X))
        return parts[0] if len(parts) == 1 else np.hstack(parts)


def class_targets(y: Array, k: int) -> Array:
    """1 for the true class, and 0 for the others. Two classes share one output."""
    return y[:, None].astype(float) if k == 2 else np.eye(k)[y]


def standardised_targets(y: Array) -> tuple[Array, float, float]:
    """(n, 1) z-scores, then the mean and deviation that turn outputs back into y."""
    mean = float(zeroed(y.mean(), magnitude(y)))
    deviation = float(y.std()) if np.ptp(y) else 1.0
    return zeroed(y[:, None] - mean, abs(mean)) / deviation, mean, deviation
