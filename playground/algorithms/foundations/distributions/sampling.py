"""What the steps share, whichever distribution is fitted."""

from playground.core.pseudocode import Pseudocode

DOUBLING = 1


class Line(Pseudocode):
    START = "every point is equally likely"
    DRAW = "sample with replacement; refit"
    COMPARE = "compare the fit with the population"


def grain_of(seen: int) -> int:
    return DOUBLING if seen.bit_count() == 1 else 0
