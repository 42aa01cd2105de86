"""A model that scores a whole labelling of a sequence, and Viterbi's way to find the best one.

    score(y) = Σ w[yₜ]·xₜ + Σ switches[yₜ₋₁, yₜ]

Staying in a class scores 0, so a negative weight in `switches` is the price of changing class.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.svm.multiclass_svm import Rivals
from playground.core.marks import Segments
from playground.core.models import Model
from playground.core.step import Story
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import num


def scale_of(scores: Array, switches: Array) -> float:
    """Of the rounding error in a labelling's score, with weights that were solved for."""
    return 100 * len(scores) * ties.magnitude(scores, switches)


def forward(scores: Array, switches: Array) -> tuple[Array, Array]:
    """For each point and class: the best score of any labelling that ends there, and the class it came from."""
    best, came_from = scores.copy(), np.zeros(scores.shape, int)
    for t in range(1, len(scores)):
        best[t] += np.maximum.reduce(best[t - 1, :, None] + switches)
    scale = scale_of(scores, switches)
    came_from[1:] = ties.argmax(best[:-1, :, None] + switches, scale, axis=1)
    return ties.settled(best, scale), came_from


def backward(best: Array, came_from: Array) -> Array:
    """From the best class of the last point, back along the way that led to it."""
    labels = [int(best[-1].argmax())]
    for sources in came_from[:0:-1].tolist():
        labels.append(sources[labels[-1]])
    return np.array(labels[::-1])


def viterbi(scores: Array, switches: Array) -> Array:
    """The best of all kⁿ labellings, in n·k² additions. `scores` is (points, classes)."""
    return backward(*forward(scores, switches)) if switches.any() else ties.argmax(scores, scale_of(scores, switches))


@dataclass(frozen=True, eq=False)
class Chain(Model):
    """It has no regions, since the class of a spot depends on the points before and after it.

    Nor has it `fitted` results. So it is asked about all the table's rows at once, in order, and a held-out point is
    decoded in its place within the stroke. No label is used for that.
    """

    alone: Rivals
    switches: Array  # (from, to)
    stroke: Array  # the points that are drawn as a line

    def predict(self, X: Array) -> Array:
        """The rows of X are one sequence."""
        return viterbi(self.alone.scores(X), self.switches)

    def score(self, X: Array, labels: Array) -> float:
        own = self.alone.scores(X)[np.arange(len(X)), labels]
        return float(
            ties.zeroed(own.sum() + self.switches[labels[:-1], labels[1:]].sum(), scale_of(own, self.switches))
        )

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
        total = ties.settled(total[None], scale_of(own, self.switches))[0]
        first, second = np.argsort(-own, kind="stable")[:2]
        winner, runner_up = np.argsort(-total, kind="stable")[:2]
        caption = (
            f"Alone, this spot leans to {names[first]} by {num(own[first] - own[second])}. Between neighbours "
            f"labelled {names[before]} and {names[after]}, with the switches counted, {names[winner]} wins by "
            f"{num(total[winner] - total[runner_up])}."
        )
        return Story(
            caption, marks=[Segments(x, self.stroke[t : t + 2], dashed=True, label="neighbours", role="focus")]
        )
