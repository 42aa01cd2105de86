"""What the steps share, whichever distribution is fitted."""

from collections.abc import Sequence

import numpy as np

from playground.core.charts import Curve, Curves
from playground.core.pseudocode import Pseudocode
from playground.textbook.arrays import Array

DOUBLING = 1


class Line(Pseudocode):
    START = "every point is equally likely"
    DRAW = "sample with replacement; refit"
    COMPARE = "compare the fit with the population"


def grain_of(seen: int) -> int:
    return DOUBLING if seen.bit_count() == 1 else 0


def estimates(running: dict[str, Array], truths: Sequence[float] | Array, groups: Sequence[int]) -> Curves:
    """Each estimate after each sample, and dashed, the population's value."""
    curves = []
    for (name, values), truth, group in zip(running.items(), truths, groups, strict=False):
        curves.append(Curve(name, np.arange(1, len(values) + 1), values, group=group))
        curves.append(Curve("", np.array([1, max(len(values), 2)]), np.full(2, truth), dashed=True, group=group))
    return Curves("Estimate", curves, "samples", y_label="dashed: population")
