"""Means, spreads and other results, for a sentence that calculates nothing from them."""

import math

from playground.printing.rounding import ALL_DIGITS
from playground.wording import Rounded, significant_digits

LONGEST_EXACT = 5  # significant digits, so that a half such as 18.375 is rounded neither way


def estimate(value: float, error: float = math.inf) -> Rounded:
    """As `num` prints it, or finer to miss by no more than `error`; but 0.6730115 is rounded though it is exact."""
    fewest = significant_digits(value)
    if fewest > LONGEST_EXACT:
        fewest = max(4, len(f"{abs(value):.0f}"))
    finer = (Rounded(f"{value:.{digits}g}") for digits in range(fewest, ALL_DIGITS))
    return next((shown for shown in finer if abs(shown - value) <= error), Rounded(value))
