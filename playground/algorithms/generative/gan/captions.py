"""What each step of a GAN says."""

import numpy as np

from playground.algorithms.generative.gan.game import Discriminator, Game
from playground.algorithms.generative.gan.pictures import picture
from playground.core.step import Telling, told_later
from playground.printing.digits import addition, portion
from playground.textbook.generative.gan import Turn, loss_if_real
from playground.textbook.neural.network import Network
from playground.wording import count, num, tex

MOST = 0.75  # a share of the points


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
