"""A generative adversarial network, drawn over the real points: D's output, a few gradients, and G's points."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from playground.algorithms.generative.examples import check_variety, ring, six_modes
from playground.algorithms.shared.shown import axis_columns, evenly
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Curve, Curves, Table
from playground.core.charts.adversaries import GENERATED, REAL, Adversaries, Player
from playground.core.marks import Mark, Samples, Segments
from playground.core.models import Scorer
from playground.core.parameters import integer, number
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.digits import addition, portion
from playground.textbook.arrays import Array
from playground.textbook.generative.gan import Turn, gan, loss_if_real, noise, sample_gradients
from playground.textbook.generative.learner import AdamWithoutMomentum, Learner
from playground.textbook.neural.activations import ACTIVATIONS
from playground.textbook.neural.network import Network, last_layer, random_weights
from playground.textbook.neural.outputs import SIGMOID
from playground.textbook.probability import sigmoid, softplus
from playground.textbook.reduction.autoencoder import untrained
from playground.wording import count, num, tex, vector

ROUND, MANY_ROUNDS = 1, 2
BATCH_SIZE, SAMPLES = 64, 120
GENERATOR_WIDTHS, DISCRIMINATOR_WIDTHS = (16, 16), (24, 24)
MOST = 0.75  # a share of the points
MOST_JUDGED, ARROWS, WORKED = 1000, 6, 8
# In standard deviations of the data: how near counts as covered, an arrow's length, and the least gap between two.
NEAR, ARROW, ARROW_GAP = 0.25, 0.36, 0.7
BLOCK = 10  # rounds to a point of the curves
_ROWS = np.stack(np.meshgrid(np.linspace(-1, 1, 41), np.linspace(-1, 1, 9)), axis=-1)
GRID = np.vstack([_ROWS, _ROWS[..., ::-1]])  # (lines, points, 2) across the square of noise


class Line(Pseudocode):
    GENERATE = "draw noise z; generate points G(z)"
    DISCRIMINATOR = "D's turn: raise D(x), lower D(G(z))"
    GENERATOR = "G's turn: raise D(G(z))"
    REPEAT = "repeat for each round"


@dataclass(frozen=True)
class Parameters:
    discriminator_steps: int = integer(
        1, "Discriminator steps", 1, 10, help="How many gradient steps the discriminator takes in each round."
    )
    generator_steps: int = integer(
        1,
        "Generator steps",
        1,
        10,
        help="How many gradient steps the generator takes in each round. "
        "With many, it learns faster than the discriminator.",
    )
    discriminator_rate: float = number(
        0.01,
        "η · discriminator",
        0.0001,
        0.1,
        log=True,
        help="The discriminator's initial learning rate. It falls linearly towards 0.",
    )
    generator_rate: float = number(
        0.002,
        "η · generator",
        0.0001,
        0.1,
        log=True,
        help="The generator's initial learning rate. It falls linearly towards 0.",
    )
    max_iter: int = integer(
        600,
        "Rounds",
        20,
        3000,
        limits=(1, 5000),
        log=True,
        help="Each round trains both the discriminator and the generator.",
    )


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


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    check_variety(data)
    columns, rounds = data.X.shape[1], parameters.max_iter
    G = untrained([2, *GENERATOR_WIDTHS, columns], ACTIVATIONS["tanh"], rng)
    D = Network(random_weights([columns, *DISCRIMINATOR_WIDTHS, 1], rng), ACTIVATIONS["leaky-relu"], SIGMOID)
    game, judge = Game(data, noise(SAMPLES, rng), rounds), Discriminator(D)
    turns = gan(
        data.X,
        Learner(G, AdamWithoutMomentum(), parameters.generator_rate),
        Learner(D, AdamWithoutMomentum(), parameters.discriminator_rate),
        (parameters.discriminator_steps, parameters.generator_steps),
        rounds,
        BATCH_SIZE,
        rng,
    )
    game.verdicts.append(game.mean_verdicts(G, judge))
    yield Step(tell_start(game, G, judge), Line.GENERATE, judge, grain=MANY_ROUNDS)
    for played in range(1, rounds + 1):
        turn = next(turns)
        judge = Discriminator(turn.network)
        game.verdicts.append((sigmoid(turn.on_fake).mean(), sigmoid(turn.on_real).mean()))
        loss = loss_if_real(turn.on_real) + loss_if_real(-turn.on_fake)
        losses = {"discriminator": loss, "generator": loss_if_real(turn.on_fake)}
        told = tell_discriminator(game, G, judge, turn, played, parameters.discriminator_steps)
        yield Step(told, Line.DISCRIMINATOR, judge, losses, MANY_ROUNDS if played == 1 else 0)

        turn = next(turns)
        G, losses = turn.network, losses | {"generator": loss_if_real(turn.on_fake)}
        if played == rounds or played % stride(played) == 0:
            yield Step(tell_round(game, G, judge, turn, played), Line.REPEAT, judge, losses, MANY_ROUNDS)
        else:
            told = tell_generator(game, G, judge, turn, played, parameters.generator_steps)
            yield Step(told, Line.GENERATOR, judge, losses, MANY_ROUNDS if played == 1 else ROUND)
    return "finished"


def stride(played: int) -> int:
    """Rounds to a click. It grows, because later rounds change less."""
    return 20 if played <= 200 else 50 if played <= 400 else 100


# What each step says and shows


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


@told_later
def tell_start(game: Game, G: Network, judge: Discriminator) -> Telling:
    caption = (
        "The generator G turns a square of random noise z into points. "
        "Can it learn to make points like the real ones, without ever seeing one?"
    )
    yield caption
    formula = [r"z \sim \mathrm{uniform}(-1, 1)^2", r"x' = G(z)", r"D(x) = P(\mathrm{real} \mid x)"]
    return picture(game, G, judge, 0, None, caption, formula)


@told_later
def tell_discriminator(game: Game, G: Network, judge: Discriminator, turn: Turn, played: int, steps: int) -> Telling:
    caption = (
        f"Round {played}, the discriminator's turn: it takes {count(steps, 'step')} towards D = 1 on real points "
        "and D = 0 on generated ones. The generator holds still."
    )
    yield caption
    formula = [
        r"L_D = -\mathrm{mean}\ \ln D(x) - \mathrm{mean}\ \ln (1 - D(G(z)))",
        f"= {addition(np.array([loss_if_real(turn.on_real), loss_if_real(-turn.on_fake)]))}",
    ]
    return picture(game, G, judge, played, "discriminator", caption, formula)


def generator_formula(turn: Turn) -> list[str]:
    return [r"L_G = -\mathrm{mean}\ \ln D(G(z))", f"= {tex(loss_if_real(turn.on_fake))}"]


@told_later
def tell_generator(game: Game, G: Network, judge: Discriminator, turn: Turn, played: int, steps: int) -> Telling:
    caption = (
        f"Round {played}, the generator's turn: in {count(steps, 'step')} the discriminator's gradients pull "
        "the generated points towards where D says real."
    )
    yield caption
    return picture(game, G, judge, played, "generator", caption, generator_formula(turn))


@told_later
def tell_round(game: Game, G: Network, judge: Discriminator, turn: Turn, played: int) -> Telling:
    precision, recall = game.precision_and_recall(G)
    fake, real = map(num, game.mean_verdicts(G, judge))
    reach = f"{portion(precision)} of the generated points lie near real ones, and they cover {portion(recall)} of them"
    if played < game.rounds:
        caption = f"Round {played}: the gradients pull the points to where D says real. {reach}."
    elif recall >= MOST and precision >= MOST:
        caption = f"{reach}. On average D gives real points {real} and generated ones {fake}, where 0.5 is a guess."
    elif precision >= 0.5 and recall < min(precision, MOST):
        caption = (
            f"Mode collapse: {portion(precision)} of the generated points lie among real ones, "
            f"but they cover only {portion(recall)} of them. Different noise gives much the same points."
        )
    else:
        caption = (
            f"{reach}. "
            f"The game has not settled: {'try more rounds or other rates' if game.data.scaler else 'try scaling'}."
        )
    yield caption
    return picture(game, G, judge, played, None, caption, generator_formula(turn))


GAN = Algorithm(
    id="gan",
    title="GAN",
    task=Task.GENERATE,
    parameters=Parameters,
    steps=narrate,
    code=(gan,),
    pseudocode=Line.texts(),
    grains=("turn", "round", "20+ rounds"),
    opening_grain=MANY_ROUNDS,
    setup_stops=3,
    metrics={"discriminator": "discriminator loss", "generator": "generator loss"},
    descends=True,
    works=Example(
        ring,
        "The generator and the discriminator learn at a similar speed, "
        "so the generated points gradually match the ring of real points.",
    ),
    fails=Example(
        six_modes,
        "The generator learns much faster than the discriminator and covers only a few of the six clusters. "
        "This is mode collapse.",
        {"generator_steps": 7, "generator_rate": 0.03, "max_iter": 300},
        seed=3,
    ),
)
