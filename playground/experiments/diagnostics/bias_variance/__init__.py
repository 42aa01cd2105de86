"""Bias and variance: train the same learner on many samples, and see what its error is made of."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.algorithms.shared.fitting import check_suits
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.models import Model
from playground.core.parameters import integer, setting
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps
from playground.data.dataset import Recipe
from playground.errors import InputError
from playground.experiments.diagnostics.bias_variance import captions
from playground.experiments.diagnostics.bias_variance.complexity import complexities_of
from playground.experiments.diagnostics.bias_variance.study import HUGE, Resampled, Study
from playground.experiments.diagnostics.bias_variance.training_set_sampler import as_vectors, sampler_for
from playground.experiments.shared.learner import Learner, indexed
from playground.experiments.shared.trials import learner_parameter
from playground.textbook.arrays import Array
from playground.textbook.diagnostics.bias_variance import (
    BiasMeasured,
    Trained,
    VarianceMeasured,
    bias_variance,
    least_error,
)

SETTING = 1


class Line(Pseudocode):
    EACH = "for each complexity:"
    TRAIN = "  train on many training sets"
    BIAS = "  bias: mean prediction − truth"
    VARIANCE = "  variance: scatter about that mean"
    PICK = "pick the least bias² + variance + noise"


@dataclass(frozen=True)
class Parameters:
    learner: tuple[dict[str, Any], ...] = learner_parameter({"id": "linear-regression"})
    param_name: str | None = setting(
        "Complexity", help="The learner's hyperparameter to vary, such as the degree or the depth."
    )
    n_values: int = integer(6, "Values to try", 2, 12, limits=(1, 30))
    n_resamples: int = integer(15, "Training sets", 2, 100, limits=(2, 500), log=True)
    train_size: int | None = integer(None, "Training set size", 5, 500, limits=(2, 20_000), log=True, off="all")


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    learner = Member.of(parameters.learner[0])
    sampler = sampler_for(data, parameters.train_size, rng)
    complexities = complexities_of(learner, parameters.param_name, parameters.n_values, sampler.size)
    study = Study(data, sampler, complexities)
    samples = [sampler.draw()]
    check_suits(learner, replace(data, X=samples[0].data.X[samples[0].rows]))

    def training_sets() -> Iterator[tuple[Array, Array]]:
        for number in range(parameters.n_resamples):
            if number == len(samples):  # every setting gets the same samples, so that only the setting differs
                samples.append(sampler.draw())
            source, rows = samples[number]
            yield indexed(source)[rows], source.y[rows]

    def predict(model: Model, X: Array) -> Array:
        return as_vectors(np.asarray(model.predict(X)), data).clip(-HUGE, HUGE)

    step = partial(Step, parts=study.parts())
    asked = None if parameters.n_values == Parameters.n_values else parameters.n_values
    yield step(captions.tell_start(study, parameters.n_resamples, asked), Line.EACH)

    clock = itertools.count(1)
    for index, member in enumerate(complexities.members):
        fit = Learner(member, rng).fit
        models, predictions = [], []
        try:
            for event in bias_variance(training_sets(), sampler.X_test, sampler.Y_test, fit, predict):
                place = next(clock)
                match event:
                    case Trained(model, prediction):
                        models.append(model)
                        predictions.append(prediction)
                        trial = Resampled(index, tuple(models), tuple(predictions), sampler.Y_test, place)
                        sample, metrics = samples[len(models) - 1], study.metrics(trial)
                        told = captions.tell_sample(study.with_trial(trial), *sample)
                        yield Step(told, Line.TRAIN, model, metrics, parts=study.parts(sample.rows))
                    case BiasMeasured():
                        study, average = study.with_trial(replace(trial, step=place + 1)), study.average(trial)
                        yield step(captions.tell_bias(study), Line.BIAS, average, metrics)
                    case VarianceMeasured():
                        yield step(captions.tell_variance(study), Line.VARIANCE, average, metrics, SETTING)
        except InputError as refusal:
            next(clock)
            yield Step(captions.tell_refusal(study, index, str(refusal)), Line.TRAIN, grain=SETTING)

    if not study.trials:
        return "could not train"
    best = study.best()
    yield step(captions.tell_best(study, best), Line.PICK, study.average(best), study.metrics(best))
    return "finished"


BIAS_VARIANCE = Algorithm(
    id="bias-variance",
    title="Bias-variance trade-off",
    task=Task.EVALUATE,
    parameters=Parameters,
    steps=narrate,
    code=(bias_variance, least_error),
    pseudocode=Line.texts(),
    grains=("sample", "setting"),
    grain_labels={"sample": "training set", "setting": "complexity"},
    opening_grain=SETTING,
    main_picture="Trade-off",
    canvas_optional=True,
    metrics={"bias": "bias²", "bias_and_noise": "bias² + noise", "variance": "variance"},
    works=Example(
        Recipe("sine", 45, 0.6),
        "The true function is known, so the error can be split up. "
        "Simple models show high bias, and flexible models show high variance.",
        {"n_values": 8},
        test_share=0,
    ),
    fails=Example(
        "auto-mpg",
        "With real data, the true function is unknown. "
        "The bootstrap estimates the variance, but it cannot separate bias from noise.",
    ),
)
