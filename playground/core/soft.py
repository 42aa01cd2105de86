"""A model whose groups overlap."""

from playground.core.models import Partition
from playground.textbook.arrays import Array

MOST_PIES = 200  # up to so many points that show no class are drawn as pies of their memberships


class SoftPartition(Partition):
    """Every spot belongs to each group in part. The canvas blends the groups' colours in those shares."""

    def probabilities(self, X: Array) -> Array:
        raise NotImplementedError
