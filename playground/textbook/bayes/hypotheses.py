"""Random hypotheses: each has a centre for each class, and says the nearest."""

from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array

SCATTER = 0.25  # of a centre around the point it is drawn from, in standard deviations


class Hypotheses(NamedTuple):
    """The nearest centre is the one with the highest slope · (x − origin) + bias."""

    origin: Array  # (d,)
    slopes: Array  # (k, hypotheses, d)
    biases: Array  # (k, hypotheses)

    def predict(self, X: Array) -> Array:
        """(n, hypotheses) the class that each says of each point."""
        X = X - self.origin
        best = X @ self.slopes[0].T + self.biases[0]
        said = np.zeros(best.shape, np.int8)
        for c in range(1, len(self.biases)):
            scores = X @ self.slopes[c].T + self.biases[c]
            np.maximum(said, (scores > best) * np.int8(c), out=said)
            np.maximum(best, scores, out=best)
        return said


def draw_hypotheses(
    X: Array, k: int, size: int, rng: np.random.Generator
) -> Hypotheses:
    """Centres are scattered where the points are, without a look at any label."""
    origin = X.mean(axis=0)
    unit = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
    centres = (X[rng.integers(len(X), size=(k, size))] - origin) / unit
    centres += rng.normal(0, SCATTER, centres.shape)
    return Hypotheses(origin, centres / unit, -(centres**2).sum(axis=2) / 2)
