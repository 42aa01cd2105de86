"""Gradient boosting's model: a partial sum of a growing list of regressors, which all the steps of a run share."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.ensembles.committee import edges_of
from playground.core.marks import Segments
from playground.core.models import Regressor
from playground.core.step import Story
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.ensembles.gradient_boosting import boosted
from playground.wording import count, num

REMEMBERED_INPUTS = 4
MILESTONE = 10


class RunningSums:
    """`start` + `rate` × each of `members` in turn. Members are only ever appended.

    Each frame asks about the same rows and grid as the last, so it carries on from a sum that is remembered.
    """

    def __init__(self, start: float, rate: float, scale: float) -> None:
        self.start, self.rate = start, rate
        self.scale = scale  # of the target, whose rounding error every residual has
        self.members: list[Regressor] = []
        self._remembered: dict[bytes, dict[int, Array]] = {}

    def upto(self, size: int, X: Array) -> Array:
        key = X.tobytes()
        sums = self._remembered.pop(key, None) or {0: np.full(len(X), self.start)}
        for done in range(max(known for known in sums if known <= size), size):
            sums[done + 1] = boosted(X, sums[done], [self.members[done]], self.rate)
        stride = MILESTONE * (len(self.members) // 200 + 1)
        self._remembered[key] = {
            done: total for done, total in sums.items() if done % stride == 0 or abs(size - done) < MILESTONE
        }
        if len(self._remembered) > REMEMBERED_INPUTS:
            del self._remembered[next(iter(self._remembered))]
        return ties.zeroed(sums[size], self.scale)

    def correction(self, member: int, X: Array) -> Array:
        return ties.zeroed(self.members[member].predict(X), self.scale)


@dataclass(frozen=True, eq=False)
class Boosted(Regressor):
    """The mean, plus η times each of the first `size` members."""

    sums: RunningSums
    size: int

    def predict(self, X: Array) -> Array:
        return self.sums.upto(self.size, X)

    def edges(self, feature: int) -> Array | None:
        return edges_of(self.sums.members[: self.size], feature)

    def explain(self, x: Array) -> Story:
        mean, value = self.sums.start, self.predict(x[None])[0]
        if not self.size:
            return Story(f"There is no member yet, so the prediction is the mean, {num(mean)}.")
        last = self.sums.correction(self.size - 1, x[None])[0]
        start, added = operands(value, np.add, mean, ties.zeroed(value - mean, self.sums.scale))
        rate, latest = operands(self.sums.rate * last, np.multiply, self.sums.rate, last)
        caption = (
            f"From the mean, {num(start)}, {count(self.size, 'member adds', 'members add')} {num(added)} to make "
            f"{num(value)}. The latest adds {num(rate)} × {num(latest)} = {num(self.sums.rate * last)}."
        )
        return Story(caption, marks=[Segments([*x, mean], [*x, value], arrows=True, label="added", role="focus")])
