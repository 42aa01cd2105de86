"""Positions, shares and short sums, printed with as many digits as it takes for them to be true."""

import operator
from collections.abc import Sequence
from decimal import ROUND_FLOOR, Context

import numpy as np

from playground.printing.arithmetic import tex_addends
from playground.printing.rounding import ALL_DIGITS, operands, rounded, to_within
from playground.textbook.arrays import Array
from playground.textbook.ties import TOLERANCE
from playground.wording import Rounded, num, percent, significant_digits, tex, tex_vector


def vector_quotient(top: Array, bottom: float, result: Sequence[float]) -> str:
    """(a, b) / c, for a result that is printed elsewhere."""
    shown, divisor = operands(result, operator.truediv, top, bottom)
    return f"{tex_vector(shown)} / {tex(divisor)}"


def addition(terms: Array) -> str:
    """a + b + … = c."""
    return f"{tex_addends(terms, terms.sum())} = {tex(terms.sum())}"


def resolved(value: float, spread: float) -> Rounded:
    """With the digits to place it among numbers that spread so much: 2005.3 among years, not 2005."""
    return to_within(value, max(spread / 50, TOLERANCE * abs(value))) if spread else rounded(value)


def spreads_of(X: Array) -> Array:
    """Each column's standard deviation: exactly 0 if it is constant."""
    columns = np.ascontiguousarray(X.T)  # numpy is slow to reduce a long, narrow array
    return np.asarray((columns - columns[:, :1]).std(axis=1))


def position(values: Array, spreads: Array) -> list[Rounded]:
    return [resolved(value, spread) for value, spread in zip(values, spreads, strict=True)]


def ends(values: Array, among: Array) -> tuple[Rounded, Rounded]:
    """A range that holds all the values and, beyond their own range, none of the numbers `among`."""

    def lower(least: float, others: Array) -> Rounded:
        outside = others[others < least].max(initial=-np.inf)
        for digits in range(significant_digits(least), ALL_DIGITS):
            if (end := float(Context(digits, ROUND_FLOOR).create_decimal(repr(least)))) > outside:
                return Rounded(end)
        return Rounded(least)

    return lower(float(values.min()), among), -lower(-float(values.max()), -among)


def portion(share: float) -> str:
    """`percent`, which would call 0.02% one per cent."""
    return "under 1%" if 0 < share < 0.005 else "over 99%" if 0.995 <= share < 1 else percent(share)


def exact_percent(share: float) -> str:
    """For a limit that the user set: 12.5%."""
    return f"{num(Rounded(round(100 * share, 12)))}%"
