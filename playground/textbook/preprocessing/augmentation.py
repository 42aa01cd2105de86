"""Augmentation: a new training set, by redrawing, thinning or shaking the rows."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array


class Drawn(NamedTuple):
    sample: Array  # the rows of all the draws
    draw: int  # which of them this is


class Copied(NamedTuple):
    copies: Array  # (n, d) of all the rows
    row: int  # which of them this is


def bootstrap(n: int, rng: np.random.Generator) -> Iterator[Drawn]:
    """n draws from n rows, with replacement."""
    sample = rng.integers(n, size=n)
    for draw in range(n):
        yield Drawn(sample, draw)


def subsample(n: int, share: float, rng: np.random.Generator) -> Iterator[Drawn]:
    """A share of n rows, without replacement."""
    size = max(1, round(share * n))
    sample = rng.permutation(n)[:size]
    for draw in range(size):
        yield Drawn(sample, draw)


def jitter(X: Array, deviations: Array, rng: np.random.Generator) -> Iterator[Copied]:
    """X: (n, d). deviations: (d,) of the noise in each column."""
    noise = deviations * rng.normal(size=X.shape)
    copies = X + noise
    for row in range(len(X)):
        yield Copied(copies, row)
