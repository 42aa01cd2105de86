"""Points whose order in the table means something."""

import numpy as np
from numpy.random import Generator

from playground.data.dataset import Dataset, drawn

RUNS = 5


def noisy_stroke(size: int, noise: float, rng: Generator) -> Dataset:
    """A shaky line from left to right, which runs high for class A and low for class B, by turns."""
    along = (np.arange(size) + 0.5) / size
    lengths = rng.uniform(0.7, 1.3, RUNS)
    labels = np.searchsorted(lengths.cumsum() / lengths.sum(), along) % 2
    height = 0.6 - 1.2 * labels + rng.normal(0, 2 * noise, size)
    return drawn("Noisy stroke", np.column_stack([8 * along - 4, height]).round(3), labels)
