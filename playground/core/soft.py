"""A model whose groups overlap."""

from playground.core.models import Partition
from playground.textbook.arrays import Array


class SoftPartition(Partition):
    """Every spot belongs to each group in part. The canvas blends the groups' colours in those shares."""

    def probabilities(self, X: Array) -> Array:
        raise NotImplementedError
