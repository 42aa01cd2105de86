"""Distributions, each fitted to samples by maximum likelihood. With one trial the
multinomial is categorical, with two outcomes binomial, and with both Bernoulli."""

from math import factorial, prod

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ties import zeroed


def draw(rows: Array, n_samples: int, n_trials: int, rng: np.random.Generator) -> Array:
    """Each row is put back after its draw, so the draws are independent."""
    return rng.choice(rows, size=(n_samples, n_trials), replace=True)


def fit_normal(samples: Array) -> tuple[float, float]:
    """The mean and the standard deviation of (n,) samples."""
    n = len(samples)
    mean = zeroed(samples.sum(), scale=abs(samples).sum()) / n
    variance = ((samples - mean) ** 2).sum() / n if np.ptp(samples) else 0
    return float(mean), float(np.sqrt(variance))


def normal_density(x: Array, mean: float, deviation: float) -> Array:
    z = (x - mean) / deviation
    return np.exp(-(z**2) / 2) / (deviation * np.sqrt(2 * np.pi))


def fit_multinomial(counts: Array) -> Array:
    """Each outcome's probability, from (samples, outcomes) counts."""
    totals = counts.sum(axis=0)
    return totals / totals.sum()


def multinomial_probability(counts: Array, p: Array) -> float:
    return multinomial_coefficient(counts) * float(np.prod(p**counts))


def multinomial_coefficient(counts: Array) -> int:
    """In how many orders the trials can give these counts."""
    return factorial(counts.sum()) // prod(map(factorial, counts))


def standard_error(p: float, draws: int) -> float:
    return float(np.sqrt(p * (1 - p) / draws))
