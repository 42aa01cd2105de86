"""What a leaf predicts: a mean in a regression tree, a line in a model tree."""

from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ties import magnitude, zeroed


class Fit(NamedTuple):
    size: int
    mean: float  # of y
    centre: Array  # (d,) the mean of X
    slopes: Array | None = None  # (d,)
    ends: Array | None = None  # (2, d) the rows where the line is lowest and highest

    def predict(self, X: Array) -> Array:
        if self.slopes is None:
            return np.full(len(X), self.mean)
        return zeroed(self.mean + (X - self.centre) @ self.slopes, self.scale)

    @property
    def scale(self) -> float:
        """Of a prediction's rounding error."""
        rise = 0 if self.slopes is None else np.abs(self.centre) @ np.abs(self.slopes)
        return abs(self.mean) + float(rise)


def fit_mean(X: Array, y: Array) -> Fit:
    """X: (n, d). y: (n,)."""
    return Fit(len(y), float(zeroed(y.mean(), np.abs(y).mean())), X.mean(axis=0))


def fit_line(X: Array, y: Array, sloping: Array | bool = True) -> Fit:
    """By least squares. sloping: (d,) the features that the line may run along."""
    flat, spans = fit_mean(X, y), np.ptp(X, axis=0)
    used = sloping & (spans > 0)
    if not used.any():
        return flat
    # In units of each column's span, so that no column is too small to count.
    Z = (X - flat.centre)[:, used] / spans[used]
    rises = np.linalg.lstsq(Z, y - y.mean(), rcond=1e-9)[0]
    scale = magnitude(y) + np.ptp(y) * (np.abs(flat.centre[used]) / spans[used]).sum()
    slopes = np.zeros(X.shape[1])
    slopes[used] = zeroed(rises, scale) / spans[used]
    heights = X @ slopes
    return flat._replace(slopes=slopes, ends=X[[heights.argmin(), heights.argmax()]])


def leaf_residuals(y: Array, predicted: Array, scale: float) -> Array:
    """Exactly 0 where the fit is exact by hand."""
    return zeroed(y - predicted, 10 * magnitude(y) + scale)
