"""The k nearest training points."""

import numpy as np
import scipy

from playground.core.algorithm import Data
from playground.core.marks import Circle, Mark, Places, Segments
from playground.data.dataset import Array
from playground.errors import InputError
from playground.wording import count


class Neighbours:
    """`distances` and `indices`, shape (n, k), are those of the training points, nearest first. None is its own."""

    def __init__(self, data: Data, k: int) -> None:
        n = len(data.X)
        if k >= n:
            raise InputError(
                f"{count(k, 'neighbour')} each need at least {k + 1} points, and there are {n}. Lower k or add some."
            )
        self.k, self._tree = k, scipy.spatial.KDTree(data.X)
        distances, indices = self._tree.query(data.X, k + 1)
        itself = indices == np.arange(n)[:, None]
        itself[~itself.any(axis=1), -1] = True  # among many duplicates, a point may not find itself
        self.distances, self.indices = distances[~itself].reshape(n, k), indices[~itself].reshape(n, k)

    def of(self, X: Array) -> tuple[Array, Array]:
        """The same for new points."""
        distances, indices = self._tree.query(X, self.k)
        return distances.reshape(-1, self.k), indices.reshape(-1, self.k)


def neighbourhood(centre: Places, indices: Array, distances: Array) -> list[Mark]:
    return [
        Circle(centre, distances[-1], label="neighbourhood", role="focus"),
        Segments(centre, indices, label="to a neighbour", role="focus"),
    ]
