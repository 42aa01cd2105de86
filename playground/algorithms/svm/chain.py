"""The structured SVM's model, which scores a whole labelling: Σ w[yₜ]·xₜ + Σ switches[yₜ₋₁, yₜ]."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.svm.multiclass_svm import ClassScores
from playground.core.marks import Segments
from playground.core.models import Model
from playground.core.step import Story
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.sequences.viterbi import best_path, path_scale
from playground.wording import num


@dataclass(frozen=True, eq=False)
class Chain(Model):
    """It has no regions, since the class of a spot depends on the points before and after it.

    Nor has it `fitted` results. So it is asked about all the table's rows at once, in order, and a held-out point is
    decoded in its place within the stroke. No label is used for that.
    """

    alone: ClassScores
    switches: Array  # (from, to)
    stroke: Array  # the points that are drawn as a line, held-out ones too
    places: Array  # of the training rows within `stroke`
    ordered: bool  # if not, the switches stay 0

    def predict(self, X: Array) -> Array:
        """The rows of X are one sequence."""
        return best_path(self.alone.scores(X), self.switches)

    def score(self, X: Array, labels: Array) -> float:
        own = self.alone.scores(X)[np.arange(len(X)), labels]
        total = own.sum() + self.switches[labels[:-1], labels[1:]].sum()
        return float(ties.zeroed(total, path_scale(own, self.switches)))

    @cached_property
    def decoded(self) -> Array:
        return self.predict(self.stroke)

    def explain(self, x: Array) -> Story:
        """As if the stroke made a detour through x, between the two points in a row that are nearest to it."""
        gaps, names = np.linalg.norm(self.stroke - x, axis=1), self.alone.classes
        t = int(ties.argmin(gaps[:-1] + gaps[1:], ties.magnitude(self.stroke, x)))
        before, after = self.decoded[t : t + 2]
        own = self.alone.scores(x[None])[0]
        total = own + self.switches[before] + self.switches[:, after]
        total = ties.settled(total[None], path_scale(own, self.switches))[0]
        first, second = np.argsort(-own, kind="stable")[:2]
        winner, runner_up = np.argsort(-total, kind="stable")[:2]
        caption = (
            f"Alone, this spot leans to {names[first]} by {num(own[first] - own[second])}. Between neighbours "
            f"labelled {names[before]} and {names[after]}, with the transitions counted, {names[winner]} wins by "
            f"{num(total[winner] - total[runner_up])}."
        )
        neighbours = Segments(x, self.stroke[t : t + 2], dashed=True, label="neighbours", role="focus")
        return Story(caption, marks=[neighbours])
