"""Many classes from a learner that knows two: one learner for each class against the rest; the highest score wins."""

from dataclasses import dataclass

import numpy as np

from playground.core.algorithm import Data
from playground.core.models import winners
from playground.printing.rounding import apart
from playground.textbook.arrays import Array
from playground.wording import listing, num


@dataclass(frozen=True, eq=False)
class Duel:
    """One two-class problem. `column` is the positive class, and `y` is ±1."""

    column: int
    y: Array
    positive: str
    negative: str
    alone: bool

    @property
    def heading(self) -> str:
        return "" if self.alone else f"{self.positive} against the rest: "

    def side(self, sign: float) -> str:
        return self.positive if sign > 0 else self.negative


def duels(data: Data) -> list[Duel]:
    """Two classes need one learner, with the second class as positive."""
    if len(data.classes) == 2:
        return [Duel(1, np.where(data.y == 1, 1.0, -1.0), data.classes[1], data.classes[0], alone=True)]
    return [
        Duel(column, np.where(data.y == column, 1.0, -1.0), name, "the rest", alone=False)
        for column, name in enumerate(data.classes)
    ]


def verdict(scores: Array, classes: tuple[str, ...]) -> str:
    """The sentence that turns one spot's scores into its class."""
    winner = classes[winners(scores)]
    if len(classes) == 2:
        return f"That is {'' if scores[1] > 0 else 'not '}above 0, so the class is {winner}."
    listed = listing((f"{name} {num(score)}" for name, score in zip(classes, apart(*scores), strict=True)), most=6)
    rule = "The highest wins" if (scores == scores.max()).sum() == 1 else "Of those that tie, the first wins"
    return f"The scores are {listed}. {rule}: {winner}."
