"""The layers of a GAN's picture, and the measures of how well it imitates."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from playground.algorithms.shared.shown import axis_columns, evenly
from playground.core.algorithm import Data
from playground.core.charts import Curve, Curves, Table
from playground.core.charts.adversaries import GENERATED, REAL, Adversaries, Player
from playground.core.marks import Mark, Samples, Segments
from playground.core.models import Scorer
from playground.core.step import Story
from playground.textbook.arrays import Array
from playground.textbook.generative.gan import sample_gradients
from playground.textbook.neural.network import Network, last_layer
from playground.textbook.probability import softplus
from playground.wording import num, vector

MOST_JUDGED, ARROWS, WORKED = 1000, 6, 8
# In standard deviations of the data: how near counts as covered, an arrow's length, and the least gap between two.
NEAR, ARROW, ARROW_GAP = 0.25, 0.36, 0.7
BLOCK = 10  # rounds to a point of the curves
_ROWS = np.stack(np.meshgrid(np.linspace(-1, 1, 41), np.linspace(-1, 1, 9)), axis=-1)
GRID = np.vstack([_ROWS, _ROWS[..., ::-1]])  # (lines, points, 2) across the square of noise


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
            marks=[Segments(x, x + _arrows(slopes, 1)[0], arrows=True, role="focus")],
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


def picture(
    game: Game,
    G: Network,
    judge: Discriminator,
    played: int,
    moving: Player | None,
    caption: str,
    formula: Sequence[str],
) -> Story:
    fake, axes = game.generated(G), axis_columns(game.data)
    warped = last_layer(G, GRID.reshape(-1, 2)).a.reshape(*GRID.shape[:2], -1)
    marks: list[Mark] = [Samples(fake, label="generated G(z)", groups=np.full(len(fake), GENERATED))]
    if played > 1 or moving == "generator":
        tails = _least_real(fake, judge, ARROW_GAP * game.deviation)
        tips = tails + _arrows(sample_gradients(judge.network, tails)[0], game.deviation)
        marks.append(Segments(tails, tips, arrows=True, label="gradient direction"))
    verdicts = game.mean_verdicts(G, judge)
    players = Adversaries(
        "Players", game.noise, GRID, fake[:, axes], warped[..., axes], game.real[:, axes], verdicts, moving
    )
    return Story(
        caption,
        formula,
        marks,
        [players, _verdict_curves(game, played)],
        groups=np.full(len(game.data.X), REAL),
        group_name="real x",
        omits=["classes"] if played else ["classes", "model"],
        working=lambda: [_working(game.noise[:WORKED], fake[:WORKED], judge)],
    )


def _least_real(fake: Array, judge: Discriminator, gap: float) -> Array:
    """A few of the points with the lowest D, at least `gap` apart so that their arrows do not pile up."""
    left, chosen = fake[np.argsort(judge.predict(fake))], list[Array]()
    while len(left) and len(chosen) < ARROWS:
        chosen.append(left[0])
        left = left[np.linalg.norm(left - left[0], axis=1) > gap]
    return np.array(chosen)


def _arrows(slopes: Array, deviation: float) -> Array:
    """Against the gradients of the loss, and all of one length."""
    return -ARROW * deviation * slopes / np.linalg.norm(slopes, axis=1, keepdims=True).clip(1e-300)


def _verdict_curves(game: Game, played: int) -> Curves:
    ends = [*range(0, played, BLOCK), played]
    means = np.array([np.mean(game.verdicts[max(end + 1 - BLOCK, 0) : end + 1], axis=0) for end in ends])
    curves = [
        Curve(label, np.array(ends), means[:, group], group=group, only="line" if played else None)
        for label, group in (("real", REAL), ("generated", GENERATED))
    ]
    span = np.array([0, game.rounds])
    guessing = Curve("guessing", span, np.full(2, 0.5), dashed=True, group=-1, only="line")
    return Curves(
        "Mean D",
        [guessing, *curves],
        "round",
        y_label="mean D",
        x_range=(0, game.rounds),
        y_range=(0, 1),
        on_request=True,
    )


def _working(noise: Array, fake: Array, judge: Discriminator) -> Table:
    slopes, logits = sample_gradients(judge.network, fake)
    rows = [
        [vector(z), vector(x), num(verdict), num(loss), vector(-slope + 0.0)]
        for z, x, verdict, loss, slope in zip(noise, fake, judge.predict(fake), softplus(-logits), slopes, strict=True)
    ]
    return Table("The first generated points", ["z", "G(z)", "D(G(z))", "−ln D", "gradient of ln D"], rows)
