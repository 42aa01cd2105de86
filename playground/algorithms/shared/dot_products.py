"""Sums of weights times inputs: the scale of their rounding errors, and the digits that keep them true in print."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from playground.core.algorithm import Data
from playground.core.charts.distributions import Divider, Strips
from playground.printing.rounding import apart, operands, to_within
from playground.textbook.arrays import Array
from playground.wording import Rounded, num, tex_vector, vector

LONGEST_WHOLE = 5  # a longer vector is printed with a gap, so nobody can work with it
FAITHFUL = 1e-4  # how far printed weights may move a model's output, as a share of the outputs' range


def input_sizes(data: Data) -> Array:
    """The scale of each feature's rounding error. A scaled year has lost as many digits as the year."""
    offsets = np.abs(data.scaler.origin / data.scaler.unit) if data.scaler else 0
    return np.abs(data.X).max(axis=0) + offsets


def dot_operands(result: float, a: Array, b: Array, most: int = LONGEST_WHOLE) -> list[Any]:
    return [a, b] if len(a) > most else operands(result, np.dot, a, b)


def dot_words(result: float, a: Array, b: Array) -> str:
    """(1, 2)·(3, 4) = 11."""
    a, b = dot_operands(result, a, b)
    return f"{vector(a)}·{vector(b)} = {num(result)}"


def step_operands(after: Array, before: Array, rate: float, direction: Array, most: int = LONGEST_WHOLE) -> list[Any]:
    """Of after = before + rate · direction."""
    if len(after) > most:
        return [before, rate, direction]
    return operands(after, lambda start, times, way: start + times * way, before, rate, direction)


def dot_lines(name: str, result: str, a: Sequence[float], b: Sequence[float]) -> list[str]:
    return [f"{name} = {tex_vector(a)}", rf"\cdot\ {tex_vector(b)} = {result}"]


def from_to(before: float, after: float) -> str:
    """With enough digits to show that there was a change."""
    if num(before) == num(after):
        before, after = apart(before, after)
    return f"from {num(before)} to {num(after)}"


def printed_weights(weights: Array, reach: Array, error: float) -> list[Rounded]:
    """Rounded so that weights·x moves by no more than `error`, for any x with |x| ≤ `reach`."""
    allowed = error / max(int(np.count_nonzero(weights)), 1) / np.maximum(reach, 1e-150)
    return list(map(to_within, weights.tolist(), allowed.tolist()))


def harmless_error(scores: Array) -> float:
    """An error in these scores that does not show in their digits, and changes none's sign."""
    sizes = np.abs(scores)
    nearest = float(np.where(sizes > 0, sizes, np.inf).min())
    return min(FAITHFUL * float(np.ptp(scores) or sizes.max()), nearest / 2)


def printed_hyperplane(theta: Array, X: Array, error: float) -> list[Rounded]:
    """The bias and then the weights, for points such as X."""
    return printed_weights(theta, np.append(1, np.abs(X).max(axis=0)), error)


def score_strips(
    data: Data, title: str, scores: Array, label: str, dividers: list[Divider], focus: Sequence[int]
) -> Strips:
    """The training rows along their scores, with a strip for each class."""
    return Strips(title, scores, data.y, data.classes, label, dividers, focus, data_rows=np.arange(len(scores)))
