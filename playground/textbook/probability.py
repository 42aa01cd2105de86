"""From scores to probabilities, in forms that cannot overflow."""

import numpy as np

from playground.textbook.arrays import Array


def sigmoid(z: Array) -> Array:
    """1 / (1 + e⁻ᶻ)"""
    return 0.5 + 0.5 * np.tanh(z / 2)


def softplus(z: Array) -> Array:
    """ln(1 + eᶻ)"""
    return np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))


def logsumexp(z: Array, axis: int = -1) -> Array:
    """ln Σ eᶻ. The axis is kept, with length 1."""
    top = z.max(axis=axis, keepdims=True)
    return top + np.log(np.exp(z - top).sum(axis=axis, keepdims=True))


def log_softmax(z: Array, axis: int = -1) -> Array:
    shifted = z - z.max(axis=axis, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=axis, keepdims=True))


def softmax(z: Array, axis: int = -1) -> Array:
    """eᶻ / Σ eᶻ"""
    powers = np.exp(z - z.max(axis=axis, keepdims=True))
    return powers / powers.sum(axis=axis, keepdims=True)
