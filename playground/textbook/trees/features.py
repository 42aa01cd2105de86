"""Numbers and categories, and where a threshold goes between two values."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from playground.textbook.ties import TOLERANCE


class Kind(NamedTuple):
    levels: int = 0  # how many categories, coded 0, 1, 2…; none for a number
    nominal: bool = False  # whether the categories have no order
    scale: float = 0  # what any scaling took off the values, for telling ties


NUMBER = Kind()
Kinds = Mapping[int, Kind]  # by feature; one that is left out is a NUMBER
ALL_NUMBERS: Kinds = {}


def midpoint(low: float, high: float, kind: Kind = NUMBER) -> float:
    """A hair over halfway, because in floats 0.4 is more than (0.1 + 0.7) / 2."""
    middle = (low + high) / 2
    if kind.levels:
        return math.floor(middle) + 0.5
    scale = max(abs(low), abs(high)) + kind.scale
    middle += min(TOLERANCE * scale, (high - low) / 1000)
    return float(middle if middle < high else low)  # adjacent floats have no middle
