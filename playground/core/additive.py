"""Classifiers whose verdict can be taken apart exactly."""

from playground.core.models import Partition
from playground.textbook.arrays import Array

ENDLESS = 1e150  # a sum of logarithms beyond this holds the logarithm of 0


class Additive(Partition):
    """The log-odds of one class against another are a constant plus one term for each feature."""

    @property
    def adds_up(self) -> bool:
        """False where its settings make that untrue."""
        return True

    def log_joint(self, X: Array) -> Array:
        """Shape (len(X), classes). The difference between two columns is their log-odds."""
        return self.scores(X)
