"""A generative adversarial network, drawn over the real points: D's output, a few gradients, and G's points."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.generative.examples import check_variety, ring, six_modes
from playground.algorithms.generative.gan.captions import tell_discriminator, tell_generator, tell_round, tell_start
from playground.algorithms.generative.gan.game import Discriminator, Game
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.parameters import integer, number
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps
from playground.textbook.generative.gan import gan, loss_if_real, noise
from playground.textbook.generative.learner import AdamWithoutMomentum, Learner
from playground.textbook.neural.activations import ACTIVATIONS
from playground.textbook.neural.network import Network, random_weights
from playground.textbook.neural.outputs import SIGMOID
from playground.textbook.probability import sigmoid
from playground.textbook.reduction.autoencoder import untrained

ROUND, MANY_ROUNDS = 1, 2
BATCH_SIZE, SAMPLES = 64, 120
GENERATOR_WIDTHS, DISCRIMINATOR_WIDTHS = (16, 16), (24, 24)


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
