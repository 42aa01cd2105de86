"""How far each row of X, (n, d), is from the point x, (d,)."""

import numpy as np

from playground.textbook.arrays import Array


def minkowski(X: Array, x: Array, p: float = 2) -> Array:
    """Euclidean for p = 2, Manhattan for p = 1."""
    gaps = np.abs(X - x)
    return np.einsum("nd->n", gaps**p) ** (1 / p)


def cosine(X: Array, x: Array) -> Array:
    """1 − cos θ between `unit_vectors`, in a form that is precise at small angles."""
    return ((X - x) ** 2).sum(axis=1) / 2


def hamming(X: Array, x: Array, weights: Array | float = 1) -> Array:
    """How many columns differ."""
    return (weights * np.not_equal(X, x)).sum(axis=1)


def jaccard(X: Array, x: Array, weights: Array | float = 1) -> Array:
    """1 − |A ∩ B| / |A ∪ B|, where a row of booleans is a set."""
    both = (weights * (X & x)).sum(axis=1)
    either = (weights * (X | x)).sum(axis=1)
    return (either - both) / np.where(either > 0, either, 1)


def unit_vectors(X: Array) -> Array:
    """(n, d + 1). The origin gets a direction of its own, at right angles to all."""
    lengths = np.linalg.norm(X, axis=1, keepdims=True)
    return np.hstack([X / np.where(lengths > 0, lengths, 1), lengths == 0])


def normalised_ranks(values: Array, known: Array) -> Array:
    """From 0 to 1 along the ascending `known`. New values fall between or beyond."""
    beyond = (values - values.clip(known[0], known[-1])) / (np.ptp(known) or 1)
    return np.interp(values, known, np.linspace(0, 1, len(known))) + beyond
