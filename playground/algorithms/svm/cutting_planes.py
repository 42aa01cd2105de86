"""The cutting-plane method (Joachims, 2006), which trains the multiclass, ordinal and ranking SVMs.

Each minimises ½‖w‖² + C Σξ, where a slack ξ is the amount by which one margin is missed. The violators of any one w
add up to a single linear rule, a *cut*, that holds for every w:  Σξ ≥ demand − pull·w.  So each round makes a cut of
the present violators, and finds the best w under the cuts so far. That small problem knows less than the real one,
so its optimum is a floor under the real objective. When the objective comes down to the floor, no w can be better.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from playground.core.marks import Rings
from playground.core.parameters import integer, number
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count, num, tex

ROUND = 1
GRAINS = ("half-round", "round")
PRECISION = 2e-4  # of w, as a share of its length
ROUNDING = 1e-12
MOST_BOLD_RINGS = 40
NO_SLACK = 1e-6  # a point this close to its margin is on it
SOLVER_ERROR = 1e4  # how many times the rounding error of a sum w may have


def scale_of(scores: Array) -> float:
    """Of the rounding error in a solved w's scores. It puts points exactly on their margins, so ties abound."""
    return SOLVER_ERROR * float(np.abs(scores).max())


def cost(default: float) -> Any:
    advice = "Low: a wide margin with many violators. High: a narrow one with few."
    return number(default, "C · cost of slack", 0.001, 1000, limits=(1e-9, 1e9), log=True, help=advice)


def most_rounds() -> Any:
    return integer(500, "Most rounds", 1, 2000, limits=(1, 5000), log=True)


@dataclass(frozen=True, eq=False)
class Cut:
    """Σξ ≥ demand − pull·w, with equality at the w that it was made for."""

    pull: Array
    demand: float

    def slack(self, w: Array) -> float:
        return max(float(ties.zeroed(self.demand - self.pull @ w, self.demand)), 0)


@dataclass(frozen=True, eq=False)
class Round:
    """`w` is the best under `number` cuts, and `cut` is made of its violators. The last round has an `outcome`."""

    number: int
    w: Array
    cut: Cut
    C: float
    floor: float
    outcome: str = ""

    @property
    def slack(self) -> float:
        return self.cut.slack(self.w)

    @property
    def objective(self) -> float:
        return float(self.w @ self.w / 2 + self.C * self.slack)

    @property
    def metrics(self) -> dict[str, float]:
        return {"objective": self.objective, "floor": self.floor}


METRICS = {"objective": "objective", "floor": "floor"}


def cutting_planes(violators: Callable[[Array], Cut], sizes: Array, C: float, max_iter: int) -> Iterator[Round]:
    """Every round from w = 0, and then the best of them once more, with the outcome.

    `sizes` has the scale of each weight's input.
    """

    def cut_at(w: Array) -> Cut:
        cut = violators(w)
        return Cut(ties.zeroed(cut.pull, sizes * cut.demand**0.5), cut.demand)

    cuts, w = Cuts(len(sizes), C), np.zeros(len(sizes))
    best = latest = Round(0, w, cut_at(w), C, 0)
    yield latest
    while not (outcome := ending(best, latest, max_iter)):
        w, floor = cuts.solved_with(latest.cut)
        if np.array_equal(w, latest.w):  # the new cut was lost in rounding
            outcome = "converged" if best.objective - floor <= 1e-6 * best.objective else "out of digits"
            break
        latest = Round(latest.number + 1, w, cut_at(w), C, floor)
        best = latest if ties.at_most(latest.objective, best.objective, best.objective) else best
        yield latest
    yield replace(best, number=latest.number, floor=min(latest.floor, best.objective), outcome=outcome)


def ending(best: Round, latest: Round, max_iter: int) -> str:
    # The objective curves up at least as fast as ½‖w‖², so a gap of g puts w within √(2g) of the optimum.
    if best.objective - latest.floor <= max(PRECISION**2 * (best.w @ best.w) / 2, ROUNDING * best.objective):
        return "converged"
    return "out of rounds" if latest.number == max_iter else ""


class Cuts:
    """The small problem, solved by an active-set method on its dual: the `binding` cuts share out C, and
    w = Σ share · pull. It starts from the last solution, which scipy's solvers cannot, and so takes few pivots."""

    def __init__(self, width: int, C: float) -> None:
        self.C = C
        self.pulls, self.demands = np.zeros((1, width)), np.zeros(1)  # the first cut is Σξ ≥ 0
        self.binding, self.shares = np.array([0]), np.array([C], float)
        self.w = np.zeros(width)

    def solved_with(self, cut: Cut) -> tuple[Array, float]:
        """The best w once this cut is added, and its objective as far as the cuts know."""
        self.pulls, self.demands = np.vstack([self.pulls, cut.pull]), np.append(self.demands, cut.demand)
        for _ in range(len(self.demands)):
            slacks = self.demands - self.pulls @ self.w
            if slacks.max() <= slacks[self.binding].max() + ROUNDING / 100 * self.demands.max():
                break
            self._bind(int(slacks.argmax()))
        slack = (self.demands - self.pulls @ self.w)[self.binding].min()
        return self._without_dust(self.w), float(self.w @ self.w / 2 + self.C * max(slack, 0))

    def _without_dust(self, w: Array) -> Array:
        """Where the pulls cancel, rounding leaves a weight like 1e-17, which would be drawn as a real direction."""
        sizes = np.abs(self.pulls[self.binding])
        cancelled = np.abs(w) < ROUNDING * (self.shares @ sizes + np.abs(w).max())
        harmless = np.abs(w) * np.abs(self.pulls).max(axis=0) < ROUNDING * self.demands.max()
        return np.where(cancelled & harmless, 0, w)

    def _bind(self, entering: int) -> None:
        """Shifts shares to the entering cut, and lets go of each cut whose share runs out on the way."""
        pulls = self.pulls[self.binding]
        spans, wanted = (pulls[1:] - pulls[0]).T, self.pulls[entering] - pulls[0]
        mix = np.linalg.lstsq(spans, wanted)[0]
        self.binding, self.shares = np.append(self.binding, entering), np.append(self.shares, 0)
        if np.linalg.norm(spans @ mix - wanted) <= 1e-10 * np.linalg.norm(wanted) or len(mix) == len(wanted):
            self._shift(np.r_[mix.sum() - 1, -mix, 1])  # its pull is a mix of theirs, so it replaces one
        while True:
            w, shares = self._balanced()
            if shares.min() >= 0:
                self.w, self.shares = w, shares
                return
            self._shift(shares - self.shares)

    def _shift(self, change: Array) -> None:
        falling = np.flatnonzero(change < -ROUNDING * np.abs(change).max())
        room = self.shares[falling] / -change[falling]
        leaving = falling[room.argmin()]
        self.shares = np.delete(self.shares + room.min() * change, leaving).clip(0)
        self.binding = np.delete(self.binding, leaving)

    def _balanced(self) -> tuple[Array, Array]:
        """The best w that gives all binding cuts the same slack, and their shares, which may be negative."""
        pulls, demands = self.pulls[self.binding], self.demands[self.binding]
        Q, R = np.linalg.qr((pulls[1:] - pulls[0]).T)
        free, fixed = self.C * pulls[0], np.linalg.solve(R.T, demands[1:] - demands[0])
        w = free
        for _ in range(2):  # in raw units, huge pulls all but cancel, and once is not exact enough
            w = w + Q @ (fixed - Q.T @ w)
        shares = np.linalg.solve(R, fixed - Q.T @ free)
        return w, np.append(self.C - shares.sum(), shares)


# What all three say


def violator_rings(rows: Array) -> Rings:
    """Thin where they are many, or they would hide the points."""
    return Rings(rows, label="violator", role="alert" if len(rows) <= MOST_BOLD_RINGS else "faint")


def objective_lines(state: Round) -> list[str]:
    terms = state.w @ state.w / 2, state.C, state.slack
    length, C, slack = operands(state.objective, lambda length, C, slack: length + C * slack, *terms)
    return [
        r"\text{objective} = \|w\|^2 / 2 + C\,\Sigma\xi",
        rf"= {tex(length)} + {tex(C)} \cdot {tex(slack)} = {tex(state.objective)}",
    ]


def refit_words(before: Round, after: Round, subject: str) -> str:
    refit = f"Refitting {subject} to {'both' if after.number == 2 else f'all {after.number}'} cuts"
    if after.number == 1:
        refit = f"The violators add up to one rule, a “cut”. Fitting {subject} to it"
    if num(after.slack) == num(before.slack):
        return f"{refit} leaves the total slack at about {num(after.slack)}."
    change = "raises" if after.slack > before.slack else "lowers"
    return f"{refit} {change} the total slack from {num(before.slack)} to {num(after.slack)}."


def end_words(state: Round, result: str) -> str:
    rounds = count(state.number, "round")
    if state.outcome == "converged" and not state.w.any():
        return f"After {rounds} the optimum turns out to be w = 0: no direction is worth its cost, so all points tie."
    if state.outcome == "converged":
        return f"After {rounds} the objective meets its floor, which no w can beat: the optimum. {result}"
    advice = "Allow more rounds, lower C" if state.outcome == "out of rounds" else "Rounding errors stop it. Lower C"
    return f"This is the best of {rounds}, but not proven the optimum. {advice} or switch on scaling."
