"""Filter selection: score each column by itself, and keep the k best."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ties import argsort
from playground.textbook.validation.scoring import Fit

SLACK = 1e4  # for ties: centring a column of years costs a score about four digits


class Rated(NamedTuple):
    column: int
    score: float


class Kept(NamedTuple):
    columns: tuple[int, ...]


class Trained(NamedTuple):
    model: Any


def select_k_best(
    X: Array, y: Array, k: int, fit: Fit, score: Callable[[Array, Array], float]
) -> Iterator[Rated | Kept | Trained]:
    """X: (n, d). y: (n,). score: how much one column, (n,), says about y."""
    scores = np.zeros(X.shape[1])
    for column in range(X.shape[1]):
        scores[column] = score(X[:, column], y)
        yield Rated(column, scores[column])

    kept = strongest(scores, k)
    yield Kept(kept)
    model = fit(X[:, kept], y)
    yield Trained(model)


def strongest(scores: Array, k: int) -> tuple[int, ...]:
    """Best first; the earlier column wins a tie."""
    scale = SLACK * np.abs(np.sort(-scores)[1:])
    return tuple(argsort(-scores, scale)[:k].tolist())
