"""The sums that preparing and scoring keep showing, as LaTeX that holds on a calculator. Each ends in its result."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from playground.core.rounding import operands
from playground.wording import factor, shortened, tex


def quotient(total: float, size: int, result: float) -> str:
    [total] = operands(result, lambda total: total / size, total)
    return f"{tex(total)} / {size} = {tex(result)}"


def root_of_mean(size: int, result: float) -> str:
    """From the sum of `size` squares."""
    [total] = operands(result, lambda total: np.sqrt(total / size), result * result * size)
    return rf"\sqrt{{{tex(total)} / {size}}} = {tex(result)}"


def difference(first: float, second: float, result: float) -> str:
    first, second = operands(result, operator.sub, first, second)
    return f"{tex(first)} - {factor(second)} = {tex(result)}"


def terms(values: Sequence[float] | Any, result: float, divisor: int = 1, most: int = 4) -> str:
    """Only the sum that gives `result` once it is divided by `divisor`, with a gap beyond `most` terms."""
    [shown] = operands(result, lambda values: values.sum() / divisor, list(values))
    return " + ".join(shortened(map(factor, shown), r"\cdots", most))
