"""Mini-batches: the rows behind each update of stochastic gradient descent."""

from playground.textbook.arrays import Array


def mini_batches(order: Array, size: int) -> list[Array]:
    """One epoch. order: (n,) the rows, usually shuffled."""
    return [order[first : first + size] for first in range(0, len(order), size)]
