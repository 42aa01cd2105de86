"""What the steps share, whichever distribution is fitted."""

from collections.abc import Sequence

import numpy as np

from playground.core.charts import Curve, Curves
from playground.core.pseudocode import Pseudocode
from playground.textbook.arrays import Array

DOUBLING = 1


class Line(Pseudocode):
    START = "every point is equally likely"
    DRAW = "draw a sample, put it back, refit"
    COMPARE = "compare the law with all the points"


def grain_of(seen: int) -> int:
    return DOUBLING if seen.bit_count() == 1 else 0


def estimates(running: dict[str, Array], truths: Sequence[float] | Array, groups: Sequence[int]) -> Curves:
    """Each estimate after each sample, and dashed, the value for all the points."""
    curves = []
    for (name, values), truth, group in zip(running.items(), truths, groups, strict=False):
        curves.append(Curve(name, np.arange(1, len(values) + 1), values, group=group))
        curves.append(Curve("", np.array([1, max(len(values), 2)]), np.full(2, truth), dashed=True, group=group))
    return Curves("Estimate", curves, "samples", y_label="dashed: all the points")
