"""How much a learner would like to know a point's label. Each measure takes one row of shares for each point."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from playground.core.models import Partition
from playground.data.dataset import Array
from playground.wording import shortened, tex


def least_confidence(P: Array) -> Array:
    return 1 - P.max(axis=1)


def margin(P: Array) -> Array:
    """The lead of the likeliest class over the next. The smaller it is, the less sure is the model."""
    *_, second, first = np.sort(P, axis=1).T
    return first - second


def entropy(P: Array) -> Array:
    """In bits."""
    return scipy.special.entr(P).sum(axis=1) / np.log(2) + 0.0  # adding 0 turns −0 into 0


def vote_shares(committee: Sequence[Partition], X: Array, classes: int) -> Array:
    return np.mean([np.eye(classes)[member.predict(X)] for member in committee], axis=0)


def _entropy_working(p: Array) -> list[str]:
    terms = shortened((tex(term) for term in entropy(p[p > 0, None])), r"\cdots", most=4)
    return [r"H = \sum p\,\log_2 (1/p)", f"= {' + '.join(terms)} = {tex(entropy(p[None])[0])}"]


def _margin_working(p: Array) -> list[str]:
    *_, second, first = np.sort(p)
    return [rf"P_{{1st}} - P_{{2nd}} = {tex(first)} - {tex(second)}", f"= {tex(first - second)}"]


def _confidence_working(p: Array) -> list[str]:
    return [rf"1 - \max P = 1 - {tex(p.max())} = {tex(1 - p.max())}"]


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
