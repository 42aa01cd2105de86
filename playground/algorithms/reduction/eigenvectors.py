"""Power iteration. Multiplying by a covariance matrix stretches a vector most along the direction of most variance,
so doing it over and over turns any vector that way."""

import numpy as np

from playground.textbook import ties
from playground.textbook.arrays import Array

MOST_ROUNDS = 60
SETTLED = 1e-10
NOTHING_LEFT = 1e-14  # as a share of the total variance, below which only rounding errors remain


def unit(v: Array) -> Array:
    return v / np.linalg.norm(v)


def power_iteration(C: Array, found: Array, rng: np.random.Generator) -> list[Array]:
    """Better and better guesses at the eigenvector that comes after the rows of `found`; the last is the answer.

    Guess r has been multiplied by C 2ʳ − 1 times: squaring the matrix each round copes with near ties.
    """
    across = np.eye(len(C)) - found.T @ found  # removes from a vector whatever lies along those found
    power = across @ C @ across
    guesses = [unit(across @ rng.normal(size=len(C)))]
    for _ in range(MOST_ROUNDS if np.trace(power) > NOTHING_LEFT * np.trace(C) else 0):
        power = power / np.linalg.norm(power)
        guesses.append(unit(across @ power @ guesses[-1]))
        if np.linalg.norm(guesses[-1] - guesses[-2]) < SETTLED:
            break
        power = power @ power
    # v and −v are the same axis. Like scikit-learn, take the one whose first largest entry is positive.
    sign = np.sign(guesses[-1][ties.argmax(np.abs(guesses[-1]), SETTLED / ties.TOLERANCE)])
    return [ties.zeroed(sign * guess, 1) for guess in guesses]


def degrees_between(u: Array, v: Array) -> float:
    """For vectors of length 1."""
    return float(np.degrees(2 * np.arctan2(np.linalg.norm(u - v), np.linalg.norm(u + v))))
