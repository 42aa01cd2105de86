"""Synthetic points that lie along a curve, which one number describes and no straight axis follows."""

import numpy as np
from numpy.random import Generator

from playground.textbook.arrays import Array


def arch(size: int, noise: float, rng: Generator) -> tuple[Array, Array]:
    """Three classes follow one another along it. It leans, so that its longest axis is clear even once scaled."""
    along = (np.arange(size) + rng.uniform(size=size)) / size
    x = 5 * along - 2.5
    positions = np.column_stack([x, 1.2 + 0.3 * x - 0.42 * x**2])
    return positions + rng.normal(0, 0.45 * noise, (size, 2)), np.arange(size) * 3 // size
