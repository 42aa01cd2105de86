"""What the learners from few labels are handed."""

from collections.abc import Callable
from typing import Any, NamedTuple

from playground.textbook.arrays import Array

UNLABELLED = -1
Classifier = Any  # with predict(X), (n,), and probabilities(X), (n, k)
Fit = Callable[[Array, Array], Classifier]  # from row numbers and their labels


class Trained(NamedTuple):
    model: Classifier
    labels: Array  # (n,)
