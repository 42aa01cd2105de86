"""Many classes from a learner that knows two: one learner for each class against the rest; the highest score wins."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from playground.core.algorithm import Data
from playground.core.models import winners
from playground.core.step import Step, Steps
from playground.printing.rounding import apart
from playground.textbook.arrays import Array
from playground.wording import listing, num

Trained = TypeVar("Trained")
OUTCOMES = ("converged", "out of epochs", "out of pairs", "not separable")  # from best to worst


@dataclass(frozen=True, eq=False)
class BinaryProblem:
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


def binary_problems(data: Data) -> list[BinaryProblem]:
    """Two classes need one learner, with the second class as positive."""
    alone = len(data.classes) == 2
    negative = data.classes[0] if alone else "the rest"
    columns = range(int(alone), len(data.classes))
    return [BinaryProblem(k, np.where(data.y == k, 1.0, -1.0), data.classes[k], negative, alone) for k in columns]


def one_vs_rest(
    data: Data, model: Trained, train: Callable[[BinaryProblem, Trained], Generator[Step, None, tuple[Trained, str]]]
) -> Steps:
    """`train` adds one class to the model. The run's outcome is the worst of theirs."""
    outcomes = []
    for problem in binary_problems(data):
        model, outcome = yield from train(problem, model)
        outcomes.append(outcome)
    return max(outcomes, key=OUTCOMES.index)


def verdict(scores: Array, classes: tuple[str, ...]) -> str:
    """The sentence that turns one spot's scores into its class."""
    winner = classes[winners(scores)]
    if len(classes) == 2:
        return f"That is {'' if scores[1] > 0 else 'not '}above 0, so the class is {winner}."
    listed = listing((f"{name} {num(score)}" for name, score in zip(classes, apart(*scores), strict=True)), most=6)
    rule = "The highest wins" if (scores == scores.max()).sum() == 1 else "Of those that tie, the first wins"
    return f"The scores are {listed}. {rule}: {winner}."
