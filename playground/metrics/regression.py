"""Errors of predicted numbers."""

import numpy as np

from playground.textbook import ties
from playground.textbook.arrays import Array

ERRORS = {"sse": "SSE", "mse": "MSE", "rmse": "RMSE", "mae": "MAE", "r2": "R²"}


def residuals(truth: Array, predicted: Array | float) -> Array:
    """Exactly 0 for a prediction that is off only by rounding."""
    return ties.zeroed(predicted - truth, ties.magnitude(truth))


def regression_errors(truth: Array, predicted: Array) -> dict[str, float]:
    """Those of ERRORS that are defined: R² is not, where the truth is constant."""
    with np.errstate(over="ignore", invalid="ignore"):  # a diverging model's errors may be too large to square
        misses = residuals(truth, predicted)
        sse, spread = float((misses**2).sum()), float((residuals(truth, truth.mean()) ** 2).sum())
    errors = {"sse": sse, "mse": sse / len(truth), "rmse": (sse / len(truth)) ** 0.5}
    errors["mae"] = float(np.abs(misses).mean())
    return errors | ({"r2": ties.zeroed(1 - sse / spread, 1)} if spread else {})
