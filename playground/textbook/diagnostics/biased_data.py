"""A fair split, and ways in which bias gets into it. `strength` is from 0 to 1."""

import numpy as np
from numpy.random import Generator

from playground.textbook.arrays import Array

NOISIEST = 2  # measurement error at full strength, in standard deviations


def split_by_group(
    groups: Array, y: Array, test_size: float, rng: Generator
) -> tuple[Array, Array]:
    """The same share of each class of each group is tested, leaving one to train on."""
    cells = groups * (y.max() + 1) + y
    tested = np.zeros(len(y), bool)
    for cell in np.unique(cells):
        tested[draw_share(np.flatnonzero(cells == cell), test_size, rng, spare=1)] = (
            True
        )
    return np.flatnonzero(~tested), np.flatnonzero(tested)


def draw_share(rows: Array, share: float, rng: Generator, spare: int = 0) -> Array:
    """Left out of training, these are sampling bias; of the test, evaluation bias."""
    size = min(round(share * len(rows)), len(rows) - spare)
    return np.sort(rng.permutation(rows)[:size])


def historical_bias(
    y: Array, rows: Array, positive: int, negative: int, strength: float, rng: Generator
) -> Array:
    """Past decisions, which are the labels, turned down some deserving `rows`."""
    deserving = rows[y[rows] == positive]
    recorded = y.copy()
    recorded[draw_share(deserving, strength, rng)] = negative
    return recorded


def noisy_numbers(x: Array, known: Array, strength: float, rng: Generator) -> Array:
    """Measurement bias. known: the column's values in training, which set the scale."""
    return x + NOISIEST * strength * known.std() * rng.normal(size=len(x))


def noisy_categories(x: Array, known: Array, strength: float, rng: Generator) -> Array:
    mixed_up = rng.random(len(x)) < strength
    recorded = x.copy()
    recorded[mixed_up] = rng.choice(known, mixed_up.sum())
    return recorded
