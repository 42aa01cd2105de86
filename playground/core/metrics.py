"""Scores of predictions."""

import numpy as np

from playground.data.dataset import Array

ERRORS = {"sse": "SSE", "mse": "MSE", "rmse": "RMSE", "mae": "MAE", "r2": "R²"}


def regression_errors(truth: Array, predicted: Array) -> dict[str, float]:
    """Those of ERRORS that are defined: R² is not, where the truth is constant."""
    with np.errstate(over="ignore", invalid="ignore"):  # a diverging model's errors may be too large to square
        sse, spread = float(((truth - predicted) ** 2).sum()), float(((truth - truth.mean()) ** 2).sum())
    errors = {"sse": sse, "mse": sse / len(truth), "rmse": (sse / len(truth)) ** 0.5}
    return errors | {"mae": float(np.abs(truth - predicted).mean())} | ({"r2": 1 - sse / spread} if spread else {})


def confusion(truth: Array, predicted: Array, classes: int) -> Array:
    """Counts with the true class down and the predicted class across."""
    return np.bincount(truth.astype(int) * classes + predicted.astype(int), minlength=classes**2).reshape(classes, -1)
