"""Cross-entropy, −ln P(true class), from the scores z so that it cannot overflow."""

from playground.textbook.arrays import Array
from playground.textbook.probability import log_softmax, softplus


def binary_cross_entropy(z: Array, y: Array, axis: int = -1) -> Array:
    """−y ln σ(z) − (1 − y) ln(1 − σ(z)), summed over the outputs. y is 0 or 1."""
    return softplus((1 - 2 * y) * z).sum(axis=axis)


def softmax_cross_entropy(z: Array, y: Array, axis: int = -1) -> Array:
    """−Σ y ln softmax(z), over the classes. y is 1 for the true class, else 0."""
    return -(y * log_softmax(z, axis)).sum(axis=axis)
