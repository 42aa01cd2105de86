"""Printing products of probabilities that are held as logarithms."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from playground.core.additive import ENDLESS
from playground.printing.rounding import operands
from playground.textbook.arrays import Array
from playground.wording import num, tex

LARGEST_LOG = 600  # of a number that a float holds with ease


class Power(NamedTuple):
    """A factor: e to the `log`, raised to the `exponent` if it has one."""

    log: float
    exponent: float | None = None


def from_log(log: float, form: Callable[[float], str] = num) -> str:
    """e to this power, even where a float could not hold it."""
    if abs(log) > ENDLESS:
        return form(0 if log < 0 else np.inf)
    return _written(_printed(log), log, form)


def factors_of(product: float, powers: Sequence[Power], form: Callable[[float], str] = num) -> list[str]:
    """Each base, with the digits from which a calculator gets `from_log(product)`. Any other factors are exact."""
    logs = np.array([power.log for power in powers])
    exponents = np.array([1 if power.exponent is None else power.exponent for power in powers])
    if not len(logs) or max(abs(product), np.abs(logs).max()) > ENDLESS:
        return [from_log(log, form) for log in logs]
    plain = np.abs(logs) < LARGEST_LOG

    def multiplied(shown: Array) -> float:
        errors = np.where(plain, np.log(np.abs(shown)), shown) - logs
        return _printed(product + errors @ exponents)

    [shown] = operands(_printed(product), multiplied, list(map(_printed, logs)))
    return [_written(number, log, form) for number, log in zip(shown, logs, strict=True)]


def product_line(c: int, before: float, factor: float) -> str:
    """A formula's line for one class, from the logarithms of two factors."""
    product = r" \cdot ".join(factors_of(before + factor, [Power(before), Power(factor)], tex))
    return rf"c_{{{c + 1}}}\!:\ {product} = {from_log(before + factor, tex)}"


def _printed(log: float) -> float:
    """The number whose digits are seen."""
    return float(np.exp(log)) if abs(log) < LARGEST_LOG else log


def _written(number: float, log: float, form: Callable[[float], str]) -> str:
    if abs(log) < LARGEST_LOG:
        return form(number)
    return f"e^{{{tex(number)}}}" if form is tex else f"e^{num(number)}"
