"""Naive Bayes for counts, as of words: each occurrence of word j multiplies by θⱼ."""

from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.bayes.categorical import smoothed
from playground.textbook.bayes.logarithms import safe_log


class WordTable(NamedTuple):
    counts: Array  # (k, d) like the others
    theta: Array
    log_factors: Array  # for one occurrence


def learn_multinomial(X: Array, y: Array, alpha: float, epsilon: float) -> WordTable:
    """X: (n, d) counts. θ is each word's share of its class's counts."""
    in_class = np.unique(y)[:, None] == y
    counts = in_class @ np.nan_to_num(X)
    theta = smoothed(counts, alpha, epsilon)
    return WordTable(counts, theta, safe_log(theta))


def learn_complement(X: Array, y: Array, alpha: float, epsilon: float) -> WordTable:
    """θ is the word's share in all other classes, and an occurrence divides by it."""
    outside_class = np.unique(y)[:, None] != y
    counts = outside_class @ np.nan_to_num(X)
    theta = smoothed(counts, alpha, epsilon)
    return WordTable(counts, theta, -safe_log(theta))


def log_likelihood_of_counts(X: Array, log_factors: Array) -> Array:
    """(…, k) Σⱼ xⱼ ln θⱼ. A missing count is 0."""
    return np.fmax(X, 0) @ log_factors.T


def generate_counts(
    X: Array, y: Array, theta: Array, size: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """New rows and their classes. Each is as long as some real row of its class."""
    rows = rng.integers(len(y), size=size)
    classes = y[rows]
    lengths = np.nansum(X[rows], axis=1).round().clip(max=1e18).astype(np.int64)
    probabilities = theta / theta.sum(axis=1, keepdims=True)
    return rng.multinomial(lengths, probabilities[classes]).astype(float), classes
