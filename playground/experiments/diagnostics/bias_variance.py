"""Bias and variance: train the same learner on many samples, and see what its error is made of.

error = bias² + variance + noise. Bias is how far the average model is from the truth, variance how far the models
are from their average, and noise how far the data is from the truth. With classes written as vectors (see
`worlds.py`) the same sum gives the share misclassified, which is Kohavi and Wolpert's decomposition.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from playground.algorithms.members import Member
from playground.algorithms.shared.fitting import check_suits
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.parameters import integer, setting
from playground.core.step import Step, Steps
from playground.errors import InputError
from playground.experiments.diagnostics.bias_variance_stories import (
    Study,
    tell_best,
    tell_bias,
    tell_refusal,
    tell_sample,
    tell_start,
    tell_variance,
)
from playground.experiments.diagnostics.complexity import sweep_of
from playground.experiments.diagnostics.training_set_sampler import as_answers, world_of
from playground.experiments.shared.trials import learner_parameter, train
from playground.textbook import ties
from playground.textbook.arrays import Array

PSEUDOCODE = (
    "for each complexity:",
    "  train on one sample after another",
    "  bias: the average's miss of the truth",
    "  variance: the models' scatter",
    "pick the least bias² + variance + noise",
)
SETTING = 1


@dataclass(frozen=True)
class Parameters:
    learner: tuple[dict[str, Any], ...] = learner_parameter({"id": "linear-regression"})
    param_name: str | None = setting("Complexity", help="The learner's setting to vary, such as its degree or depth.")
    n_values: int = integer(6, "Values to try", 2, 12, limits=(1, 30))
    n_resamples: int = integer(15, "Samples for each", 2, 100, limits=(2, 500), log=True)
    train_size: int | None = integer(None, "Sample size", 5, 500, limits=(2, 20_000), log=True, off="all")


class Terms(NamedTuple):
    """Means over the test spots. `error` is measured by itself, and comes to the sum of the others."""

    bias: float  # squared
    variance: float
    noise: float
    error: float


@dataclass(frozen=True, eq=False)
class Trial:
    """The models of one setting so far. `step` is the index of the step that sums them up."""

    index: int
    models: tuple[Any, ...]
    predictions: tuple[Array, ...]  # each (spots, width)
    terms: Terms
    step: int

    def latest_error(self, answers: Array) -> float:
        return decomposed(self.predictions[-1][None], answers).error


def bias_variance(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    learner = Member.of(parameters.learner[0])
    world = world_of(data, parameters.train_size, rng)
    sweep = sweep_of(learner, parameters.param_name, parameters.n_values, world.size)
    samples = [world.draw()]
    check_suits(learner, replace(data, X=samples[0].data.X[samples[0].rows]))
    study, trials, steps = Study(data, world, sweep, parameters.n_resamples), list[Trial](), 1
    yield Step(
        tell_start(study, None if parameters.n_values == Parameters.n_values else parameters.n_values),
        1,
        parts=study.parts(),
    )

    for index, member in enumerate(sweep.members):
        models, predictions = [], []
        try:
            for number in range(parameters.n_resamples):
                if number == len(samples):  # every setting gets the same samples, so that only the setting differs
                    samples.append(world.draw())
                sample = samples[number]
                models.append(model := train(member, sample.data, sample.rows, rng))
                predictions.append(as_answers(np.asarray(model.predict(world.spots)), data))
                terms = decomposed(np.array(predictions), world.answers)
                trial = Trial(index, tuple(models), tuple(predictions), terms, steps)
                story = tell_sample(study, (*trials, trial), sample)
                yield Step(story, 2, model, study.metrics(terms), parts=study.parts(sample.rows))
                steps += 1
        except InputError as refusal:
            yield Step(tell_refusal(study, tuple(trials), index, str(refusal)), 2, grain=SETTING)
            steps += 1
            continue
        trials.append(replace(trial, step=steps + 1))
        average, metrics, split = study.average(trial), study.metrics(terms), study.parts()
        yield Step(tell_bias(study, tuple(trials)), 3, average, metrics, parts=split)
        yield Step(tell_variance(study, tuple(trials)), 4, average, metrics, SETTING, parts=split)
        steps += 2

    if not trials:
        return "could not train"
    best = trials[ties.argmin(np.sqrt([each.terms.error for each in trials]), ties.magnitude(world.answers))]
    yield Step(tell_best(study, tuple(trials), best), 5, study.average(best), study.metrics(best.terms), parts=split)
    return "finished"


def decomposed(predictions: Array, answers: Array) -> Terms:
    """From each model's predictions, (models, spots, width), and each spot's answers, (spots, repeats, width)."""
    predictions = predictions.clip(-1e100, 1e100)  # a diverged model's could not be squared
    average, truth = predictions.mean(axis=0), answers.mean(axis=1)
    scale = ties.magnitude(answers)
    return Terms(
        bias=mean_square(average - truth, scale),
        variance=mean_square(predictions - average, scale),
        noise=mean_square(answers - truth[:, None], scale),
        error=mean_square(predictions[:, :, None] - answers, scale),
    )


def mean_square(gaps: Array, scale: float) -> float:
    """Exactly 0 if the gaps are only the rounding of numbers of this `scale`."""
    square = float(np.vdot(gaps, gaps) * gaps.shape[-1] / gaps.size)
    return square if ties.zeroed(square**0.5, scale) else 0


BIAS_VARIANCE = Algorithm(
    id="bias-variance",
    title="Bias and variance",
    task=Task.EVALUATE,
    parameters=Parameters,
    steps=bias_variance,
    pseudocode=PSEUDOCODE,
    grains=("sample", "setting"),
    metrics={"bias": "bias²", "bias_and_noise": "bias² + noise", "variance": "variance"},
    works=Example(
        "sine",
        "Generated data, whose truth is known: stiff models share one mistake, and supple ones each make their own.",
        {"train_size": 25},
    ),
    fails=Example(
        "auto-mpg",
        "Real data, where the truth is unknown: the bootstrap shows the variance, but noise and bias stay one lump.",
    ),
)
