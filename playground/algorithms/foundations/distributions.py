"""Probability on the user's own points: draw them at random and fit a law, or count them in two regions.

A point is put back after each draw, so the draws are independent and the law that they follow is known exactly.
"""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.foundations import law_stories as tell
from playground.algorithms.foundations.events import count_events
from playground.algorithms.foundations.laws import Multinomial, Normal
from playground.algorithms.foundations.paper import column_names, paper_of, sample_points
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.parameters import choice, integer, positions
from playground.core.step import Step, Steps
from playground.data.dataset import UNLABELLED
from playground.errors import InputError

PSEUDOCODE = {
    "samples": (
        "every point is equally likely",
        "draw a sample, put it back, refit",
        "compare the law with all the points",
    ),
    "regions": (
        "P(E) = points in E / all points",
        "joint: count those in both regions",
        "conditional: count within one only",
        "Bayes' rule turns the condition round",
        "independent if P(E | F) = P(E)",
    ),
}
LAWS = {
    "normal": "normal",
    "bernoulli": "Bernoulli",
    "binomial": "binomial",
    "categorical": "categorical",
    "multinomial": "multinomial",
}
SAMPLING = {"topic": ("samples",)}
DOUBLING = 1


@dataclass(frozen=True)
class Parameters:
    topic: str = choice("samples", "Show", {"samples": "samples and a law", "regions": "two regions"})
    law: str = choice(
        "normal",
        "Law",
        LAWS,
        help="The normal law is fitted to the horizontal axis, and the others to the classes.",
        when=SAMPLING,
    )
    n_samples: int = integer(100, "Samples", 1, 1000, limits=(1, 2000), log=True, when=SAMPLING)
    n_trials: int = integer(
        5, "n · points a sample", 1, 12, limits=(1, 30), when=SAMPLING | {"law": ("binomial", "multinomial")}
    )
    corners: tuple[tuple[float, ...], ...] = positions("Corners of E and F", when={"topic": ("regions",)})


def distributions(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    if parameters.topic == "regions":
        return count_events(paper_of(data), parameters.corners)
    return (sample_values if parameters.law == "normal" else sample_classes)(data, parameters, rng)


def sample_values(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    feature = horizontal(data)
    drawn = rng.integers(len(data.X), size=parameters.n_samples)
    yield Step(tell.values_waiting(data, feature), 1, grain=DOUBLING)
    for seen in range(1, len(drawn) + 1):
        law = Normal.fit(feature, data.X[drawn[:seen], feature])
        yield Step(tell.value_drawn(data, drawn[:seen], law), 2, law, grain=grain_of(seen))
    yield Step(tell.values_compared(data, drawn, law), 3, law, grain=DOUBLING)
    return None


def sample_classes(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    labelled = np.flatnonzero(data.y != UNLABELLED)
    if not len(labelled):
        message = f"The {LAWS[parameters.law]} law counts classes, and no point has one. Label some points."
        raise InputError(message, sample_points())
    trials = parameters.n_trials if parameters.law in ("binomial", "multinomial") else 1
    outcomes, names = data.y, data.classes
    if parameters.law in ("bernoulli", "binomial"):  # the first class that occurs, or not
        success = data.y[labelled].min()
        outcomes, names = (data.y != success).astype(int), (names[success], f"not {names[success]}")

    drawn = rng.choice(labelled, (parameters.n_samples, trials))
    counts = np.array([np.bincount(outcomes[sample], minlength=len(names)) for sample in drawn])
    truth = np.bincount(outcomes[labelled], minlength=len(names)) / len(labelled)
    urn = tell.Urn(data, parameters.law, names, drawn, counts, truth)
    yield Step(tell.classes_waiting(urn), 1, grain=DOUBLING)
    for seen in range(1, len(drawn) + 1):
        law = Multinomial.fit(counts[:seen])
        yield Step(tell.classes_drawn(urn, seen, law), 2, law, grain=grain_of(seen))
    yield Step(tell.classes_compared(urn, law), 3, law, grain=DOUBLING)
    return None


def horizontal(data: Data) -> int:
    """The feature on the horizontal axis."""
    names = column_names(data)
    across = data.table.axes[0] if data.table else names[0]
    if across not in names or (data.table and data.table.column(across).categorical):
        message = "The normal law needs numbers. Put a numeric column other than the target on the horizontal axis."
        raise InputError(message, sample_points())
    return names.index(across)


def grain_of(seen: int) -> int:
    return DOUBLING if seen.bit_count() == 1 else 0


DISTRIBUTIONS = Algorithm(
    id="distributions",
    title="Probability",
    task=Task.FOUNDATIONS,
    parameters=Parameters,
    steps=distributions,
    pseudocode=lambda parameters: PSEUDOCODE[parameters.topic],
    grains=("sample", "doubling"),
    uses_distances=False,
    accepts_nominal=True,
    works=Example("stretched", "When the law has the data's shape, more samples bring it ever closer to the truth."),
    fails=Example(
        "xor", "A law of the wrong shape stays wrong: one bell over two humps peaks where hardly a point is."
    ),
)
