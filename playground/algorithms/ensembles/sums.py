"""The partial sums of a growing list of regressors, which all the steps of a run share."""

import numpy as np

from playground.core.models import Regressor
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.ensembles.gradient_boosting import boosted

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
