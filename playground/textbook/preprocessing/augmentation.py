"""Augmentation: a new training set, by redrawing, thinning or shaking the rows."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array


class Drawn(NamedTuple):
    sample: Array  # the rows of all the draws
    draw: int  # which of them this is


class Copied(NamedTuple):
    copies: Array  # (n × times, d) of all the rows, in order
    row: int  # whose copies these are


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


def jitter(
    X: Array, deviations: Array, rng: np.random.Generator, times: int = 1
) -> Iterator[Copied]:
    """X: (n, d). deviations: (d,) of the noise in each column."""
    originals = X.repeat(times, axis=0)
    noise = deviations * rng.normal(size=originals.shape)
    copies = originals + noise
    for row in range(len(X)):
        yield Copied(copies, row)
