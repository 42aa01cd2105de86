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
from playground.core.charts import Bars, Chart, Curve, Curves
from playground.core.charts.miniature import Miniature
from playground.core.marks import Dots, Mark, Outline, Rings, Segments, Sketch
from playground.core.models import Model
from playground.core.parameters import integer, setting
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.dataset import Recipe
from playground.errors import InputError
from playground.experiments.diagnostics.averages import Average, Votes
from playground.experiments.diagnostics.complexity import Complexities, complexities_of
from playground.experiments.diagnostics.training_set_sampler import Sampler, as_vectors, sampler_for
from playground.experiments.shared import pictures
from playground.experiments.shared.fold_scoring import NO_ROWS
from playground.experiments.shared.learner import Learner, indexed
from playground.experiments.shared.trials import learner_parameter, parts
from playground.printing import arithmetic
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.diagnostics.bias_variance import (
    BiasMeasured,
    Terms,
    Trained,
    VarianceMeasured,
    bias_variance,
    decompose,
    least_error,
)
from playground.wording import count, num, percent, tex

SETTING = 1
PANELS = 3
MOST_CURVES, MOST_BOUNDARIES, MOST_RINGS = 15, 6, 120
HUGE = 1e100  # a diverged model's predictions could not be squared


class Line(Pseudocode):
    EACH = "for each complexity:"
    TRAIN = "  train on many training sets"
    BIAS = "  bias: mean prediction − truth"
    VARIANCE = "  variance: scatter about that mean"
    PICK = "pick the least bias² + variance + noise"


@dataclass(frozen=True)
class Parameters:
    learner: tuple[dict[str, Any], ...] = learner_parameter({"id": "linear-regression"})
    param_name: str | None = setting("Complexity", help="The hyperparameter to vary, such as its degree or depth.")
    n_values: int = integer(6, "Values to try", 2, 12, limits=(1, 30))
    n_resamples: int = integer(15, "Training sets", 2, 100, limits=(2, 500), log=True)
    train_size: int | None = integer(None, "Training set size", 5, 500, limits=(2, 20_000), log=True, off="all")


@dataclass(frozen=True, eq=False)
class Resampled:
    """The models of one setting so far. `step` is the index of the step that sums them up."""

    index: int
    models: tuple[Any, ...]
    predictions: tuple[Array, ...]  # each (m, width)
    terms: Terms
    step: int


@dataclass(frozen=True, eq=False)
class Study:
    """What stays the same from step to step."""

    data: Data
    sampler: Sampler
    complexities: Complexities
    resamples: int

    @property
    def bias_name(self) -> str:
        return "bias²" if self.sampler.fresh else "bias² + noise"

    def metrics(self, terms: Terms) -> dict[str, float]:
        return {"bias" if self.sampler.fresh else "bias_and_noise": terms.bias, "variance": terms.variance}

    def parts(self, trained: Array | None = None) -> Array:
        """By default every row that a sample may draw counts as trained on. Fresh samples use none of the table."""
        if self.sampler.tested is None:
            return parts(self.data, NO_ROWS, NO_ROWS)
        return parts(self.data, np.arange(len(self.data.X)) if trained is None else trained, self.sampler.tested)

    def average(self, trial: Resampled) -> Average | Votes:
        return Votes(trial.models, self.data.classes) if self.data.classes else Average(trial.models)

    @property
    def curved(self) -> bool:
        return not self.data.classes and len(self.data.features) == 1 and not self.data.features[0].categorical

    def truth(self) -> list[Mark]:
        return [Sketch(self.sampler.truth, label="truth")] if self.sampler.truth else []

    def sketches(self, models: tuple[Any, ...]) -> list[Mark]:
        shown = models[-(MOST_BOUNDARIES if self.data.classes else MOST_CURVES) :]
        return [Sketch(model, dashed=False, label="fits", role="faint") for model in shown]

    def rings(self, sizes: Array, label: str) -> list[Mark]:
        """At some of the test points, where there is no curve to measure from."""
        shown = np.flatnonzero(sizes[:MOST_RINGS] > 0.02 * sizes.max())
        at = self.sampler.X_test[shown] if self.sampler.tested is None else self.sampler.tested[shown]
        return [Rings(at, np.sqrt(sizes[shown]), label=label, role="focus")]


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    learner = Member.of(parameters.learner[0])
    sampler = sampler_for(data, parameters.train_size, rng)
    complexities = complexities_of(learner, parameters.param_name, parameters.n_values, sampler.size)
    study = Study(data, sampler, complexities, parameters.n_resamples)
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
    yield step(tell_start(study, asked), Line.EACH)

    clock = itertools.count(1)
    trials: tuple[Resampled, ...] = ()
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
                        terms = decompose(np.array(predictions), sampler.Y_test)
                        trial = Resampled(index, tuple(models), tuple(predictions), terms, place)
                        sample, metrics = samples[len(models) - 1], study.metrics(terms)
                        told = tell_sample(study, (*trials, trial), *sample)
                        yield Step(told, Line.TRAIN, model, metrics, parts=study.parts(sample.rows))
                    case BiasMeasured():
                        trials = (*trials, replace(trial, step=place + 1))
                        average = study.average(trial)
                        yield step(tell_bias(study, trials), Line.BIAS, average, metrics)
                    case VarianceMeasured():
                        yield step(tell_variance(study, trials), Line.VARIANCE, average, metrics, SETTING)
        except InputError as refusal:
            next(clock)
            yield Step(tell_refusal(study, trials, index, str(refusal)), Line.TRAIN, grain=SETTING)

    if not trials:
        return "could not train"
    best = trials[least_error([each.terms for each in trials], ties.magnitude(sampler.Y_test))]
    yield step(tell_best(study, trials, best), Line.PICK, study.average(best), study.metrics(best.terms))
    return "finished"


def side_by_side(study: Study, trials: tuple[Resampled, ...], decided: bool) -> list[Chart]:
    """The models of the first setting, the best so far and the latest. They get their names once all are `decided`."""
    if not pictures.fits_canvas(study.data):
        return []
    everyone = np.arange(len(study.data.X))
    if not trials:
        return some_training_sets(study)
    best = trials[least_error([each.terms for each in trials], ties.magnitude(study.sampler.Y_test))]

    def miniature(trial: Resampled) -> Miniature:
        title, note = study.complexities.setting(trial.index), ""
        if decided and len(trials) > 1:
            title, note = diagnosis(trial.terms, best.terms) if trial is not best else "best trade-off", title
        points = pictures.miniature(title, note, study.data, NO_ROWS if study.sampler.truth else everyone, None)
        return replace(points, sketches=[*study.sketches(trial.models), *study.truth()])

    between = trials[len(trials) // 2] if best is trials[-1] else best
    shown = dict.fromkeys([trials[0], between, trials[-1]])
    return [*some_training_sets(study)[: PANELS - len(shown)], *map(miniature, shown)]


def some_training_sets(study: Study) -> list[Chart]:
    """To show how samples differ. They are drawn apart from the run's, whose random numbers must stay as they are."""
    if not study.sampler.truth:
        return [pictures.miniature("data", "", study.data, np.arange(len(study.data.X)), None)]
    sampler = sampler_for(study.data, study.sampler.size, np.random.default_rng(0))
    samples = (sampler.draw().data for _ in range(PANELS))
    everyone = np.arange(len(study.data.X))
    return [
        Miniature(title, "", np.column_stack([sample.X, sample.y]), everyone, sketches=study.truth())
        for title, sample in zip(("a training set", "another", "and another"), samples, strict=True)
    ]


def diagnosis(terms: Terms, best: Terms) -> str:
    """By the term that has grown more."""
    return (
        "underfit: high bias" if terms.bias - best.bias > terms.variance - best.variance else "overfit: high variance"
    )


def charts(study: Study, trials: tuple[Resampled, ...], shown: Resampled | None, decided: bool = False) -> list[Chart]:
    names = {"bias": study.bias_name, "variance": "variance", "noise": "noise", "error": "total error"}
    if not study.sampler.fresh:
        del names["noise"]
    complexities = study.complexities
    x, steps = np.array([complexities.places[each.index] for each in trials]), [each.step for each in trials]
    colours = {"bias": 1, "variance": 2, "noise": -1, "error": None}
    curves = [
        Curve(name, x, np.array([getattr(each.terms, key) for each in trials]), key == "noise", colours[key], steps)
        for key, name in names.items()
    ]
    # One wild model must not flatten the rest of the chart.
    errors = [each.terms.error for each in trials] or [1]
    top = 1.05 * min(max(errors), 1.5 * max(errors[0], min(errors))) or 1
    tradeoff = Curves(
        "Trade-off",
        curves,
        complexities.axis_title,
        x_ticks=dict(zip(complexities.places, complexities.texts, strict=True)),
        y_range=(0, top),
        y_label=("error rate" if study.data.classes else "squared error")
        + f", cut off at {num(top)}" * (max(errors) > top),
        spot=(complexities.places[shown.index], shown.terms.error) if shown and shown.terms.error <= top else None,
        above=side_by_side(study, trials, decided),
        above_share=pictures.MINIATURES_SHARE,
        alone=True,
    )
    if shown is None:
        return [tradeoff]
    values = [getattr(shown.terms, key) for key in names]
    return [tradeoff, Bars("Terms", list(names.values()), values, complexities.setting(shown.index), [len(names) - 1])]


def the_sum(study: Study, terms: Terms) -> list[str]:
    if study.sampler.fresh:
        names, values = r"\mathrm{bias}^2 + \mathrm{variance} + \mathrm{noise}", terms[:3]
        return [names, f"= {arithmetic.terms(values, terms.error)}", f"= {tex(terms.error)}"]
    names = r"(\mathrm{bias}^2 + \mathrm{noise}) + \mathrm{variance}"
    return [names, f"= {arithmetic.terms(terms[:2], terms.error)} = {tex(terms.error)}"]


def error_of(study: Study, error: float) -> str:
    return f"{percent(error)} wrong" if study.data.classes else f"a squared error of {num(error)}"


def band(study: Study, trial: Resampled) -> list[Mark]:
    predictions = np.array(trial.predictions)
    if not study.curved or np.isnan(study.sampler.X_test).any():
        return study.rings(predictions.var(axis=0).sum(axis=1), "variance")
    x = np.linspace(study.sampler.X_test.min(), study.sampler.X_test.max(), 150)
    curves = np.array([model.predict(x[:, None]) for model in trial.models]).clip(-HUGE, HUGE)
    above, below = (np.column_stack([x, curves.mean(axis=0) + side * curves.std(axis=0)]) for side in (1, -1))
    return [Outline(np.vstack([above, below[::-1]]), label="mean ± SD", role="focus")]


@told_later
def tell_start(study: Study, n_values: int | None) -> Telling:
    sampler, samples = study.sampler, f"{study.resamples} training sets of {count(study.sampler.size, 'point')}"
    caption = (
        f"The truth is unknown here, so {samples} are drawn by the bootstrap. Noise and bias cannot then be told apart."
    )
    if sampler.fresh:
        caption = f"The truth is known. Fit {samples}: how wrong are the fits on average, and how much do they vary?"
    if n_values not in (None, len(study.complexities.members)):
        caption += f" It tries {count(len(study.complexities.members), 'value')}, not {n_values}."
    yield caption
    marks = study.truth() if study.curved else []
    return Story(caption, marks=marks, charts=charts(study, (), None))


@told_later
def tell_sample(study: Study, trials: tuple[Resampled, ...], drawn: Data, rows: Array) -> Telling:
    trial = trials[-1]
    number, error = len(trial.models), decompose(trial.predictions[-1][None], study.sampler.Y_test).error
    chosen = study.complexities.setting(trial.index)
    caption = f"With {chosen}, training set {number} gives a model with {error_of(study, error)}."
    if number > 1:
        caption += f" The variance of the {number} so far is {num(trial.terms.variance)}."
    yield caption
    marks = [*study.sketches(trial.models[:-1]), *study.truth()]
    story = Story(caption, the_sum(study, trial.terms), marks, charts(study, trials, trial), omits=["mistakes"])
    if not study.sampler.fresh:
        copies = np.maximum(np.bincount(rows, minlength=len(drawn.X)), 1)
        return replace(story, sizes=copies, size_name="times drawn")
    at, groups = (drawn.X, drawn.y) if drawn.classes else (np.column_stack([drawn.X, drawn.y]), None)
    return replace(story, marks=[*marks, Dots(at, label="training set", groups=groups)])


@told_later
def tell_bias(study: Study, trials: tuple[Resampled, ...]) -> Telling:
    trial, sampler = trials[-1], study.sampler
    between = f"the mean squared gap between the {len(trial.models)} models' "
    between += "shares of votes" if study.data.classes else "average"
    caption = f"Bias² is the error that they all share: {between} and the truth, {num(trial.terms.bias)}."
    name, target = r"\mathrm{bias}^2", "f"
    if not sampler.fresh:
        caption = f"Bias² and noise come as one: {between} and the test rows, {num(trial.terms.bias)}."
        name, target = r"\mathrm{bias}^2 + \mathrm{noise}", "y"
    yield caption

    average, truth = np.mean(trial.predictions, axis=0), sampler.Y_test.mean(axis=1)
    squares = ((average - truth) ** 2).sum(axis=1)
    marks, question = study.rings(squares, "bias"), None
    if study.curved:
        shown = sampler.X_test[:, 0].argsort()[:: len(squares) // 60 + 1]
        ends = [np.column_stack([sampler.X_test[shown], values[shown]]) for values in (average, truth)]
        marks = [
            Segments(ends[0], ends[1], label="bias" if sampler.fresh else "residual", role="alert"),
            *study.truth(),
        ]
        question = WhereTo("Where will the average miss most?", ends[0][squares[shown].argmax()])
    gap = rf"\|\bar{{p}} - {target}\|^2 / 2" if study.data.classes else rf"(\bar{{y}} - {target})^2"
    mean = arithmetic.quotient(trial.terms.bias * len(squares), len(squares), trial.terms.bias)
    formula = [rf"{name} = \sum {gap} \,/\, n", f"= {mean}"]
    return Story(caption, formula, marks, charts(study, trials, trial), question=question)


@told_later
def tell_variance(study: Study, trials: tuple[Resampled, ...]) -> Telling:
    trial, terms = trials[-1], trials[-1].terms
    caption = (
        f"With {study.complexities.setting(trial.index)}, the variance of the models about their mean is "
        f"{num(terms.variance)}. The error of that mean, {study.bias_name}, is {num(terms.bias)}."
    )
    yield caption
    marks = [*study.sketches(trial.models), *band(study, trial), *study.truth()]
    return Story(caption, the_sum(study, terms), marks, charts(study, trials, trial))


@told_later
def tell_refusal(study: Study, trials: tuple[Resampled, ...], index: int, reason: str) -> Telling:
    caption = f"Leaving out {study.complexities.setting(index)}. {reason}"
    yield caption
    return Story(caption, marks=study.truth(), charts=charts(study, trials, None))


@told_later
def tell_best(study: Study, trials: tuple[Resampled, ...], best: Resampled) -> Telling:
    terms, most_variable = best.terms, max(trials, key=lambda each: each.terms.variance)
    caption = f"The best is {study.complexities.setting(best.index)}, with {error_of(study, terms.error)}."
    if len(trials) == 1:
        caption = (
            f"With only {study.complexities.setting(best.index)} to try, the result is {error_of(study, terms.error)}."
        )
    elif most_variable is not best:
        caption += (
            f" At {study.complexities.texts[most_variable.index]} the variance is {num(most_variable.terms.variance)}."
        )
    caption += (
        f" No model can get below the noise, {num(terms.noise)}."
        if study.sampler.fresh
        else " Without the truth, noise and bias cannot be told apart."
    )
    yield caption
    marks = [*study.sketches(best.models), *study.truth()]
    return Story(caption, the_sum(study, terms), marks, charts(study, trials, best, decided=True))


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
        "The true function is known: simple models share one mistake, and flexible ones each make their own.",
        {"n_values": 8},
        test_share=0,
    ),
    fails=Example(
        "auto-mpg",
        "Real data, where the truth is unknown: the bootstrap shows the variance, but noise and bias stay one lump.",
    ),
)
