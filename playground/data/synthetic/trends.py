"""Synthetic data for regression: inputs, shape (n, 1) or (n, 2), and the values observed there."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from playground.textbook.arrays import Array

Trend = tuple[Array, Array]

# Each generator's values without their noise, which is as likely to add an amount as to take it away.
TRUTHS: dict[str, Callable[[Array], Array]] = {
    "line": lambda X: 0.6 * X[:, 0] + 0.5,
    "sine": lambda X: 1.5 * np.sin(1.3 * X[:, 0]),
    "steps": lambda X: np.array([-1.5, 0.5, -0.5, 1.5])[np.digitize(X[:, 0], [-1.5, 0, 1.5])],
    "uneven-noise": lambda X: 0.5 * X[:, 0],
    "surface": lambda X: 1.5 * np.sin(X[:, 0]) + 0.6 * X[:, 1],
}


def _inputs(size: int, rng: Generator) -> Array:
    """One in each equal stretch, so that a small sample leaves no long gap."""
    return (-3 + 6 * (np.arange(size) + rng.uniform(size=size)) / size)[:, None]


def line(size: int, noise: float, rng: Generator) -> Trend:
    x = _inputs(size, rng)
    return x, TRUTHS["line"](x) + rng.normal(0, 1.2 * noise, size)


def sine(size: int, noise: float, rng: Generator) -> Trend:
    x = _inputs(size, rng)
    return x, TRUTHS["sine"](x) + rng.normal(0, noise, size)


def steps(size: int, noise: float, rng: Generator) -> Trend:
    x = _inputs(size, rng)
    return x, TRUTHS["steps"](x) + rng.normal(0, noise / 2, size)


def uneven_noise(size: int, noise: float, rng: Generator) -> Trend:
    x = _inputs(size, rng)
    return x, TRUTHS["uneven-noise"](x) + noise * (0.1 + 0.55 * (x[:, 0] + 3)) * rng.normal(size=size)


def line_with_outliers(size: int, noise: float, rng: Generator) -> Trend:
    inputs, values = line(size, noise / 2, rng)
    strays = size - 1 - 3 * np.arange(min(size // 20 + 1, size // 3))
    values[strays] -= rng.uniform(3, 4.5, len(strays))
    return inputs, values


def surface(size: int, noise: float, rng: Generator) -> Trend:
    inputs = rng.uniform(-1, 1, (size, 2)) * [3, 2.2]
    return inputs, TRUTHS["surface"](inputs) + rng.normal(0, noise, size)
