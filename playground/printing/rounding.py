"""Rounding that keeps a printed statement true. Each function gives numbers that `num` and `tex` print in full."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from playground.textbook.arrays import Array
from playground.wording import Rounded, significant_digits

ALL_DIGITS = 17  # of a float


def rounded(value: float, extra: int = 0) -> Rounded:
    """As `num` prints it, or with `extra` more significant digits."""
    return Rounded(f"{value:.{min(significant_digits(value) + extra, ALL_DIGITS)}g}")


def operands(result: Any, compute: Callable[..., Any], *values: Any) -> list[Any]:
    """The values, with the fewest digits from which a calculator gets the result as it is printed.

    `compute` is the printed arithmetic. The result and each value is a number or a sequence of numbers; a sequence
    reaches `compute` as an array, and comes back as a list. In a chain of equations, work back from the last, so
    that each result is the next one's operand.
    """
    results = list(result) if np.ndim(result) else [result]
    printed = np.array([rounded(each) for each in results])
    allowed = np.array([_half_unit(each) for each in results])
    for shown in _finer(values):
        with np.errstate(all="ignore"):
            computed = compute(*(np.array(each) if isinstance(each, list) else np.float64(each) for each in shown))
            if (np.abs(computed - printed) <= allowed).all():
                return shown
    return next(_finer(values))  # no digits would do, as for an infinite result


def apart(*values: float) -> list[Rounded]:
    """With enough digits that those which differ look different, so that a printed < or > holds."""
    return next(shown for shown in _finer(values) if np.array_equal(_order(shown), _order(values)))


def threshold(value: float, among: Any) -> Rounded:
    """With enough digits that each number `among` is on the same side of it as of the value itself."""
    others = np.asarray(among, float)
    sides = np.sign(others - value)
    return next(shown for [shown] in _finer([value]) if np.array_equal(np.sign(others - shown), sides, equal_nan=True))


def to_within(value: float, error: float) -> Rounded:
    """With enough digits to miss by no more than `error`, as a mean of 2005.37 needs among values from 2005 to 2006."""
    for extra in range(ALL_DIGITS):
        if abs((shown := rounded(value, extra)) - value) <= error:
            return shown
    return rounded(value)


def _order(values: Any) -> Array:
    return np.greater.outer(values, values)


def _finer(values: Any) -> Iterator[list[Any]]:
    for extra in range(ALL_DIGITS):
        yield [
            [rounded(each, extra) for each in value] if np.ndim(value) else rounded(value, extra) for value in values
        ]


def _half_unit(value: float) -> float:
    """Of the last digit that is printed, counting the trailing zeros that are dropped."""
    exponent = f"{value:.{significant_digits(value) - 1}e}".partition("e")[2] or 0
    return 0.5 * 10.0 ** (int(exponent) - significant_digits(value) + 1) * (1 + 1e-9)
