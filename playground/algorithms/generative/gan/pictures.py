"""A GAN's canvas, charts and table of working."""

from collections.abc import Sequence

import numpy as np

from playground.algorithms.generative.gan.game import Discriminator, Game, arrow_vectors
from playground.algorithms.shared.shown import axis_columns
from playground.core.charts import Curve, Curves, Table
from playground.core.charts.adversaries import GENERATED, REAL, Adversaries, Player
from playground.core.marks import Mark, Samples, Segments
from playground.core.step import Story
from playground.textbook.arrays import Array
from playground.textbook.generative.gan import sample_gradients
from playground.textbook.neural.network import Network, last_layer
from playground.textbook.probability import softplus
from playground.wording import num, vector

ARROWS, WORKED = 6, 8
ARROW_GAP = 0.7  # the least between two arrows, in standard deviations of the data
BLOCK = 10  # rounds to a point of the curves
_ROWS = np.stack(np.meshgrid(np.linspace(-1, 1, 41), np.linspace(-1, 1, 9)), axis=-1)
GRID = np.vstack([_ROWS, _ROWS[..., ::-1]])  # (lines, points, 2) across the square of noise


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
        tips = tails + arrow_vectors(sample_gradients(judge.network, tails)[0], game.deviation)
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
