"""Zero-R: ignore every feature, and always say the most common class."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array


class Counted(NamedTuple):
    counts: Array  # of the classes so far


class Chosen(NamedTuple):
    majority: int
    counts: Array  # (k,)


def zero_r(y: Array) -> Iterator[Counted | Chosen]:
    """y: (n,) classes, from 0."""
    counts = np.zeros(y.max() + 1, int)
    for c in range(len(counts)):
        counts[c] = np.count_nonzero(y == c)
        yield Counted(counts[: c + 1])
    majority = int(counts.argmax())
    yield Chosen(majority, counts)


def prior_probabilities(counts: Array, X: Array) -> Array:
    """(n, k) the same for every row."""
    return np.tile(counts / counts.sum(), (len(X), 1))
