"""Working that recurs in formulas, with operands from which a calculator gets the result as it is printed."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from playground.printing.rounding import operands
from playground.textbook.arrays import Array
from playground.textbook.ties import zeroed
from playground.wording import factor, shortened, tex, tex_sum


def average(values: Array) -> Array:
    """Along the first axis. That of 0.1, 0.2 and −0.3 is 0."""
    return zeroed(values.mean(axis=0), np.abs(values).mean(axis=0))


def tex_quotient(part: float, whole: float, result: float | None = None) -> str:
    """As in 2.5 / 4 = 0.625."""
    result = part / whole if result is None else result
    part, whole = operands(result, np.divide, part, whole)
    return f"{tex(part)} / {tex(whole)} = {tex(result)}"


def tex_addends(values: Array, total: float) -> str:
    """As in 0.25 + 0.5, for a total that is printed elsewhere."""
    [shown] = operands(total, np.sum, values) if len(values) <= 4 else [values]
    return tex_sum(shown)


def products(
    weights: Sequence[float] | Array, values: Sequence[float] | Array, total: float, write: Callable[[float], str]
) -> list[tuple[str, str]]:
    """The two factors of each term of Σ weight · value."""
    pairs = zip(*operands(total, np.dot, weights, values), strict=True)
    return [(write(weight), write(value)) for weight, value in pairs]


def tex_products(weights: Sequence[float] | Array, values: Sequence[float] | Array, total: float, most: int = 3) -> str:
    """As in 2 · 0.25 + 1 · 0.5, for a total that is printed elsewhere. A longer sum is cut short."""
    if len(values) <= most:
        weights, values = operands(total, np.dot, weights, values)
    return tex_terms(weights, values, most)


def tex_terms(weights: Sequence[float] | Array, values: Sequence[float] | Array, most: int = 3) -> str:
    """The same, of factors that are rounded already."""
    terms = (rf"{factor(weight)} \cdot {factor(value)}" for weight, value in zip(weights, values, strict=True))
    return " + ".join(shortened(terms, r"\cdots", most))


def tex_weighted_mean(sizes: Array, values: Array, mean: float) -> str:
    """As in 2/6 · 0.5 + 4/6 · 0.25, for a mean that is printed elsewhere."""
    parts, whole, shown = operands(mean, lambda parts, whole, shown: parts @ shown / whole, sizes, sizes.sum(), values)
    terms = (
        rf"\frac{{{tex(part)}}}{{{tex(whole)}}} \cdot {tex(value)}" for part, value in zip(parts, shown, strict=True)
    )
    return " + ".join(shortened(terms, r"\cdots", most=3))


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
