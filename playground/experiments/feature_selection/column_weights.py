"""The least-squares problem whose weights choose columns."""

import numpy as np

from playground.core.algorithm import Data
from playground.experiments.feature_selection.columns import learnable
from playground.textbook.arrays import Array

# Shares of the least penalty that keeps every weight at 0. They start close together, where columns come in singly.
PATH = 0.999 * 0.01 ** np.linspace(0, 1, 16) ** 1.5


def linear_problem(data: Data, rows: Array) -> tuple[Array, Array]:
    """Z, (n, d), and the centred targets Y, (n, outputs): +1 for a class and −1 for the rest. Two need one output."""
    y, outputs = data.y[rows, None], np.arange(len(data.classes))[len(data.classes) == 2 :]
    Y = np.where(y == outputs, 1.0, -1.0) if data.classes else y
    return learnable(data, rows), Y - Y.mean(axis=0)


def penalties(Z: Array, Y: Array) -> Array:
    return float(np.abs(Z.T @ Y).max()) / len(Z) * PATH
