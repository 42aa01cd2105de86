"""A GAN's discriminator as a model, and the measures of how well the generator imitates the data."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from playground.algorithms.shared.shown import evenly
from playground.core.algorithm import Data
from playground.core.marks import Segments
from playground.core.models import Scorer
from playground.core.step import Story
from playground.textbook.arrays import Array
from playground.textbook.generative.gan import sample_gradients
from playground.textbook.neural.network import Network, last_layer
from playground.wording import num, vector

MOST_JUDGED = 1000
NEAR, ARROW = 0.25, 0.36  # in standard deviations of the data: how near counts as covered, and an arrow's length


@dataclass(frozen=True, eq=False)
class Discriminator(Scorer):
    network: Network
    label = "discriminator D:"
    diverging = "fake", "real"

    def predict(self, X: Array) -> Array:
        return last_layer(self.network, X).a[:, 0]

    def span(self) -> tuple[float, float]:
        return 0, 1

    def explain(self, x: Array) -> Story:
        slopes, _ = sample_gradients(self.network, x[None])
        return Story(
            f"D gives this spot a probability of {num(self.predict(x[None])[0])} of being real. "
            f"A generated point here is pulled along the gradient of ln D, {vector(-slopes[0] + 0.0)}.",
            marks=[Segments(x, x + arrow_vectors(slopes, 1)[0], arrows=True, role="focus")],
        )


@dataclass(frozen=True, eq=False)
class Game:
    """The same `noise` is drawn at every step, so that each generated point can be followed.

    `verdicts` has a row for the start and one for each round: the mean D of generated points and of real ones.
    """

    data: Data
    noise: Array
    rounds: int
    verdicts: list[tuple[float, float]] = field(default_factory=list)

    @cached_property
    def real(self) -> Array:
        return self.data.X[evenly(len(self.data.X), MOST_JUDGED)]

    @cached_property
    def deviation(self) -> float:
        return float(np.sqrt(self.data.X.var(axis=0).mean()))

    def generated(self, G: Network) -> Array:
        return last_layer(G, self.noise).a

    def precision_and_recall(self, G: Network) -> tuple[float, float]:
        """The share of generated points that are near a real one, and of real points that are near a generated one."""
        gaps = np.array([np.linalg.norm(self.real - point, axis=1) for point in self.generated(G)])
        near = gaps <= NEAR * self.deviation * self.real.shape[1] / 2
        return float(near.any(axis=1).mean()), float(near.any(axis=0).mean())

    def mean_verdicts(self, G: Network, judge: Discriminator) -> tuple[float, float]:
        return float(judge.predict(self.generated(G)).mean()), float(judge.predict(self.real).mean())


def arrow_vectors(slopes: Array, deviation: float) -> Array:
    """Against the gradients of the loss, and all of one length."""
    return -ARROW * deviation * slopes / np.linalg.norm(slopes, axis=1, keepdims=True).clip(1e-300)
