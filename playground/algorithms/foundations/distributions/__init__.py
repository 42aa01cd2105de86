"""Probability on the user's own points: draw them at random and fit a distribution, or count them in two regions.

A point is put back after each draw, so the draws are independent and their distribution is known exactly.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from playground.algorithms.foundations.axes import axes_of, sample_points, slots_of
from playground.algorithms.foundations.distributions import multinomial, normal, regions, sampling
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.parameters import choice, integer, positions
from playground.core.step import Steps
from playground.data.dataset import UNLABELLED, Dataset, drawn
from playground.errors import InputError
from playground.textbook.foundations.distributions import draw, fit_multinomial, fit_normal, standard_error

LAWS = {name.lower(): name for name in ("normal", "Bernoulli", "binomial", "categorical", "multinomial")}
SAMPLING = {"topic": ("samples",)}


@dataclass(frozen=True)
class Parameters:
    topic: str = choice("samples", "Show", {"samples": "sampling", "regions": "two events"})
    law: str = choice(
        "normal",
        "Distribution",
        LAWS,
        help="The normal distribution is fitted to the horizontal axis, and the others to the classes.",
        when=SAMPLING,
    )
    n_samples: int = integer(100, "Samples", 1, 1000, limits=(1, 2000), log=True, when=SAMPLING)
    n_trials: int = integer(
        5, "n · trials", 1, 12, limits=(1, 30), when=SAMPLING | {"law": ("binomial", "multinomial")}
    )
    corners: tuple[tuple[float, ...], ...] = positions("Corners of E and F", when={"topic": ("regions",)})


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    if parameters.topic == "regions":
        return regions.narrate(axes_of(data), parameters.corners)
    if parameters.law == "normal":
        across, _ = slots_of(data)
        if across is None:
            message = "The normal distribution needs a numeric column other than the target on the horizontal axis."
            raise InputError(message, sample_points())
        return normal.narrate(data, across, parameters.n_samples, rng)
    if (data.y == UNLABELLED).all():
        message = f"The {LAWS[parameters.law]} distribution counts classes, and no point has one. Label some points."
        raise InputError(message, sample_points())
    trials = parameters.n_trials if parameters.law in ("binomial", "multinomial") else 1
    return multinomial.narrate(data, parameters.law, parameters.n_samples, trials, rng)


def adults() -> Dataset:
    rng = np.random.default_rng(1)
    heights = 170 + 8 * scipy.special.ndtri(rng.permutation(np.arange(0.5, 200)) / 200)
    weights = 0.8 * heights - 66 + rng.normal(0, 6, len(heights))
    points, tall = np.column_stack([heights, weights]).round(1), (heights > 175).astype(int)
    return drawn("Adults", points, 1 - tall, ("over 175 cm", "shorter"), ("height (cm)", "weight (kg)"))


DISTRIBUTIONS = Algorithm(
    id="distributions",
    title="Probability",
    task=Task.FOUNDATIONS,
    parameters=Parameters,
    steps=narrate,
    code=(fit_normal, fit_multinomial, draw, standard_error, *regions.CODE),
    pseudocode=lambda parameters: (regions.Line if parameters.topic == "regions" else sampling.Line).texts(),
    grains=("sample", "doubling"),
    uses_distances=False,
    accepts_nominal=True,
    grain_labels={"doubling": "key step"},
    opening_grain=sampling.DOUBLING,
    works=Example(
        adults,
        "The heights follow a normal distribution, as the model assumes. "
        "With more samples, the fit gets closer to the true distribution.",
        {"n_samples": 256},
        seed=255,
    ),
    fails=Example(
        "xor",
        "The data has two peaks, but a Gaussian has only one. "
        "The fitted peak lies between them, where there are few points.",
    ),
)
