"""How much a learner would like to know a point's label. Each measure takes one row of shares for each point."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from playground.core.models import Partition
from playground.printing import arithmetic
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import tex


def least_confidence(P: Array) -> Array:
    return ties.zeroed(1 - P.max(axis=1), 1)


def margin(P: Array) -> Array:
    """The lead of the likeliest class over the next. The smaller it is, the less sure is the model."""
    *_, second, first = np.sort(P, axis=1).T
    return ties.zeroed(first - second, 1)


def entropy(P: Array) -> Array:
    """In bits."""
    return ties.zeroed(scipy.special.entr(P).sum(axis=1) / np.log(2), 1)


def vote_shares(committee: Sequence[Partition], X: Array, classes: int) -> Array:
    return np.mean([np.eye(classes)[member.predict(X)] for member in committee], axis=0)


def _entropy_working(p: Array) -> list[str]:
    total, terms = entropy(p[None])[0], scipy.special.entr(p[p > 0]) / np.log(2) + 0.0  # adding 0 turns −0 into 0
    added = arithmetic.terms(terms if total else 0 * terms, total)
    return [r"H = \sum p\,\log_2 (1/p)", f"= {added} = {tex(total)}"]


def _margin_working(p: Array) -> list[str]:
    *_, second, first = np.sort(p)
    return [r"\text{margin} = P_{1st} - P_{2nd}", f"= {arithmetic.difference(first, second, margin(p[None])[0])}"]


def _confidence_working(p: Array) -> list[str]:
    return [r"1 - \max P", f"= {arithmetic.difference(1, p.max(), least_confidence(p[None])[0])}"]


@dataclass(frozen=True)
class Measure:
    """`working` is its formula for one point's shares."""

    name: str
    of: Callable[[Array], Array]
    working: Callable[[Array], list[str]]
    lowest_wins: bool = False

    def doubt(self, P: Array) -> Array:
        """0 for a point that is certain, and highest for the one to ask about."""
        return 1 - self.of(P) if self.lowest_wins else self.of(P)


MEASURES = {
    "least-confidence": Measure("1 − max P", least_confidence, _confidence_working),
    "margin": Measure("margin", margin, _margin_working, lowest_wins=True),
    "entropy": Measure("entropy", entropy, _entropy_working),
    "committee": Measure("entropy", entropy, _entropy_working),  # of the votes
}
