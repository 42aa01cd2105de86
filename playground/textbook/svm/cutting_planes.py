"""The cutting-plane method (Joachims, 2006), which minimises ½‖w‖² + C Σξ.

A slack ξ is the amount by which one margin is missed. The violators of any one w add
up to a cut: a linear bound on Σξ that holds for every w. The best w under the cuts so
far knows less than the real problem, so its objective is a floor under the real one.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.svm.working_set import ROUNDING, WorkingSet
from playground.textbook.ties import at_most, zeroed

PRECISION = 2e-4  # of w, as a share of its length


class Cut(NamedTuple):
    """Σξ ≥ offset − normal·w, with equality at the w that it was made for."""

    normal: Array
    offset: float

    def slack(self, w: Array) -> float:
        return max(float(zeroed(self.offset - self.normal @ w, self.offset)), 0)


class Fitted(NamedTuple):
    rounds: int
    w: Array
    cut: Cut  # of its violators
    objective: float
    floor: float
    last: bool


class Finished(NamedTuple):
    best: Fitted  # with the last round's number and floor
    converged: bool


Rounds = Iterator[Fitted | Finished]


def cutting_planes(
    violators: Callable[[Array], Cut], C: float, max_rounds: int, scales: Array
) -> Rounds:
    """scales: for each weight, how large its input is."""
    cuts = WorkingSet(len(scales), C)
    best_objective = np.inf
    for rounds in range(max_rounds + 1):
        w, floor = cuts.optimum  # w = 0 while there is no cut
        normal, offset = violators(w)
        cut = Cut(zeroed(normal, scales * offset**0.5), offset)
        objective = float(w @ w / 2 + C * cut.slack(w))
        if at_most(objective, best_objective, objective):
            best_w, best_cut, best_objective = w, cut, objective
        converged = meets_floor(best_w, best_objective, floor)
        last = converged or rounds == max_rounds or not cuts.add(*cut)
        yield Fitted(rounds, w, cut, objective, floor, last)
        if last:
            break
    if not converged and rounds < max_rounds:  # the last cut did not move w
        converged = best_objective - cuts.optimum[1] <= 1e-6 * best_objective
    floor = min(floor, best_objective)
    best = Fitted(rounds, best_w, best_cut, best_objective, floor, last)
    yield Finished(best, converged)


def meets_floor(w: Array, objective: float, floor: float) -> bool:
    """The objective curves like ½‖w‖², so a gap g puts w within √(2g) of the best."""
    return objective - floor <= max(PRECISION**2 * (w @ w) / 2, ROUNDING * objective)


def solved_scale(scores: Array) -> float:
    """For ties, which abound: a solved w puts points exactly on their margins."""
    return 1e4 * float(np.abs(scores).max())
