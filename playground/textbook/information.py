"""How mixed a set is. `counts` is (…, k): how many, or what weight, of each class."""

import numpy as np

from playground.textbook.arrays import Array


def proportions(counts: Array) -> Array:
    totals = counts.sum(axis=-1, keepdims=True)
    return counts / np.maximum(totals, 1e-300)  # an empty set has proportions of 0


def entropy(counts: Array) -> Array:
    """−Σ p log₂ p, in bits, where 0 log 0 is 0."""
    p = proportions(counts)
    logs = np.log2(np.where(p > 0, p, 1))
    return 0.0 - (p * logs).sum(axis=-1)  # a plain minus would give −0


def gini(counts: Array) -> Array:
    """1 − Σ p²"""
    p = proportions(counts)
    return 1 - (p**2).sum(axis=-1)
