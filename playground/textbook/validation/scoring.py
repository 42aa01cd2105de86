"""What an experiment is handed, and what it reports. With scikit-learn:

fit = lambda X, y, **setting: SVC(**setting).fit(X, y)
score = SVC.score, or get_scorer("accuracy")
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ties import argmax

Fit = Callable[..., Any]  # X, y → a new model
Score = Callable[[Any, Array, Array], float]  # model, X, y → higher is better
Predict = Callable[[Any, Array], Array]  # model, X → something for each row


class Split(NamedTuple):
    number: int  # from 0
    train: Array
    held_out: Array


class Scored(NamedTuple):
    number: int
    model: Any
    score: float


class Averaged(NamedTuple):
    mean: float


class Failed(NamedTuple):
    error: ValueError


def first_best(scores: Array, scale: float = 1) -> int:
    """The arg max. A failure, which is NaN, is the worst."""
    return int(argmax(np.where(np.isnan(scores), -np.inf, scores), scale))
