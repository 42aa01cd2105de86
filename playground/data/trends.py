"""Synthetic data for regression: inputs, shape (n, 1) or (n, 2), and the values observed there."""

import numpy as np
from numpy.random import Generator

from playground.data.dataset import Array

Trend = tuple[Array, Array]


def _inputs(size: int, rng: Generator) -> Array:
    """One in each equal stretch, so that a small sample leaves no long gap."""
    return -3 + 6 * (np.arange(size) + rng.uniform(size=size)) / size


def line(size: int, noise: float, rng: Generator) -> Trend:
    x = _inputs(size, rng)
    return x[:, None], 0.6 * x + 0.5 + rng.normal(0, 1.2 * noise, size)


def sine(size: int, noise: float, rng: Generator) -> Trend:
    x = _inputs(size, rng)
    return x[:, None], 1.5 * np.sin(1.3 * x) + rng.normal(0, noise, size)


def steps(size: int, noise: float, rng: Generator) -> Trend:
    x = _inputs(size, rng)
    return x[:, None], np.array([-1.5, 0.5, -0.5, 1.5])[np.digitize(x, [-1.5, 0, 1.5])] + rng.normal(0, noise / 2, size)


def uneven_noise(size: int, noise: float, rng: Generator) -> Trend:
    x = _inputs(size, rng)
    return x[:, None], 0.5 * x + noise * (0.1 + 0.55 * (x + 3)) * rng.normal(size=size)


def line_with_outliers(size: int, noise: float, rng: Generator) -> Trend:
    inputs, values = line(size, noise / 2, rng)
    strays = size - 1 - 3 * np.arange(min(size // 20 + 1, size // 3))
    values[strays] -= rng.uniform(3, 4.5, len(strays))
    return inputs, values


def surface(size: int, noise: float, rng: Generator) -> Trend:
    inputs = rng.uniform(-1, 1, (size, 2)) * [3, 2.2]
    return inputs, 1.5 * np.sin(inputs[:, 0]) + 0.6 * inputs[:, 1] + rng.normal(0, noise, size)
