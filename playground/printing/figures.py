"""Figures for a sentence that compares them, or that places them among the values of a column."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from playground.printing.rounding import ALL_DIGITS, apart, to_within
from playground.textbook import ties
from playground.wording import Rounded, num, percent

FINE_ENOUGH = 0.005  # of a spread


def equalised(values: Sequence[float], scale: float) -> list[float]:
    """With each that ties with an earlier one made equal to it."""
    return [next((first for first in values if not ties.zeroed(first - each, scale)), each) for each in values]


def numbers_apart(*values: float, scale: float) -> list[str]:
    """They read alike only if they tie."""
    return list(map(num, apart(*equalised(values, scale))))


def percents_apart(*shares: float, decimals: int = 0) -> list[str]:
    """They read alike only if they tie, and as 0% or 100% only if they are that."""
    values = equalised([0, 1, *map(float, shares)], 1)
    for places in range(decimals, ALL_DIGITS):
        texts = [
            f"{100 * each:.{places}f}".rstrip("0").rstrip(".") + "%" if places else percent(each) for each in values
        ]
        pairs = combinations(zip(values, texts, strict=True), 2)
        if all(one == other or text != other_text for (one, text), (other, other_text) in pairs):
            break
    return texts[2:]


def to_scale(value: float, spread: float) -> Rounded:
    """With the digits that show where it lies in a spread this wide: among years, 2004.7 and not 2005."""
    return to_within(value, FINE_ENOUGH * spread or np.inf)
