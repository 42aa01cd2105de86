"""Each strategy's score of a point, as it is shown and worked out."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from playground.printing import arithmetic
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.information import entropy
from playground.textbook.semi_supervised.uncertainty import least_confidence, margin, smallest_margin
from playground.wording import tex


@dataclass(frozen=True)
class Measure:
    """`working` is the formula from one point's probabilities to its score. `best` describes the first in rank."""

    name: str
    score: Callable[[Array], Array]
    uncertainty: Callable[[Array], Array]
    working: Callable[[Array, float], list[str]]
    best: str

    def of(self, P: Array) -> Array:
        return ties.zeroed(self.score(P), 1)


def entropy_working(p: Array, score: float) -> list[str]:
    terms = 0.0 - p[p > 0] * np.log2(p[p > 0])
    return [r"H = \sum p\,\log_2 (1/p)", f"= {arithmetic.terms(terms if score else 0 * terms, score)} = {tex(score)}"]


def margin_working(p: Array, score: float) -> list[str]:
    *_, second, first = np.sort(p)
    return [r"\text{margin} = P_{1st} - P_{2nd}", f"= {arithmetic.difference(first, second, score)}"]


def confidence_working(p: Array, score: float) -> list[str]:
    return [r"1 - \max P", f"= {arithmetic.difference(1, p.max(), score)}"]


MEASURES = {
    "least-confidence": Measure(
        "1 − max P", least_confidence, least_confidence, confidence_working, "least confidence"
    ),
    "margin": Measure("margin", margin, smallest_margin, margin_working, "smallest margin"),
    "entropy": Measure("entropy", entropy, entropy, entropy_working, "highest entropy"),
    "committee": Measure("entropy", entropy, entropy, entropy_working, "most divided vote"),
}
