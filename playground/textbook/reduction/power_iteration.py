"""Multiplying by a covariance matrix stretches a vector most along the direction of
most variance, so doing it over and over turns any vector that way."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ties import zeroed

MOST_ROUNDS = 60
SETTLED = 1e-10
NOTHING_LEFT = 1e-14  # of the total variance: any less is rounding error


class Guessed(NamedTuple):
    v: Array  # (d,)


class Multiplied(NamedTuple):
    v: Array  # (d,)
    previous: Array  # (d,)
    times: int


def power_iteration(
    C: Array, found: Array, start: Array
) -> Generator[Guessed | Multiplied, None, Array]:
    """The eigenvector of C, (d, d), that comes next after the rows of `found`."""
    deflate = np.eye(len(C)) - found.T @ found  # removes what lies along those found
    power = deflate @ C @ deflate
    v = unit(deflate @ start)
    yield Guessed(v)

    if np.trace(power) > NOTHING_LEFT * np.trace(C):
        for squarings in range(MOST_ROUNDS):
            previous = v
            power = unit(power)
            v = unit(deflate @ power @ v)
            yield Multiplied(v, previous, times=2**squarings)
            if np.linalg.norm(v - previous) < SETTLED:
                break
            power = power @ power  # C, C², C⁴, … settle even a near tie quickly
    return zeroed(v, 1)


def unit(v: Array) -> Array:
    return v / np.linalg.norm(v)
