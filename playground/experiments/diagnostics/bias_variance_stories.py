"""What each step of the bias and variance experiment says and shows."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from playground.core.algorithm import Data
from playground.core.charts import Bars, Chart, Curve, Curves, Table
from playground.core.marks import Dots, Mark, Outline, Rings, Segments, Sketch
from playground.core.questions import WhereTo
from playground.core.step import Story, Telling, told_later
from playground.experiments.diagnostics.averages import Average, Votes
from playground.experiments.diagnostics.complexity import Sweep
from playground.experiments.diagnostics.training_set_sampler import Sample, World
from playground.experiments.shared.trials import parts
from playground.printing import arithmetic
from playground.textbook.arrays import Array
from playground.wording import count, num, percent, tex

if TYPE_CHECKING:
    from playground.experiments.diagnostics.bias_variance import Terms, Trial

MOST_CURVES, MOST_BOUNDARIES, MOST_RINGS = 30, 6, 120
NOBODY = np.empty(0, int)


@dataclass(frozen=True, eq=False)
class Study:
    """What stays the same from step to step."""

    data: Data
    world: World
    sweep: Sweep
    resamples: int

    @property
    def bias_name(self) -> str:
        return "bias²" if self.world.fresh else "bias² + noise"

    def metrics(self, terms: Terms) -> dict[str, float]:
        return {"bias" if self.world.fresh else "bias_and_noise": terms.bias, "variance": terms.variance}

    def parts(self, trained: Array | None = None) -> Array:
        """By default every row that a sample may draw counts as trained on. Fresh samples use none of the table."""
        if self.world.tested is None:
            return parts(self.data, NOBODY, NOBODY)
        return parts(self.data, np.arange(len(self.data.X)) if trained is None else trained, self.world.tested)

    def average(self, trial: Trial) -> Average | Votes:
        return Votes(trial.models, self.data.classes) if self.data.classes else Average(trial.models)

    @property
    def curved(self) -> bool:
        return not self.data.classes and len(self.data.features) == 1 and not self.data.features[0].categorical

    def truth(self) -> list[Mark]:
        return [Sketch(self.world.truth, label="truth", role="alert")] if self.world.truth else []

    def sketches(self, models: tuple[Any, ...]) -> list[Mark]:
        shown = models[-(MOST_BOUNDARIES if self.data.classes else MOST_CURVES) :]
        return [Sketch(model, dashed=False, label="other samples", role="faint") for model in shown]

    def rings(self, sizes: Array, label: str) -> list[Mark]:
        """At some of the test spots, where there is no curve to measure from."""
        shown = np.flatnonzero(sizes[:MOST_RINGS] > 0.02 * sizes.max())
        at = self.world.spots[shown] if self.world.tested is None else self.world.tested[shown]
        return [Rings(at, np.sqrt(sizes[shown]), label=label, role="focus")]


def charts(study: Study, trials: tuple[Trial, ...], shown: Trial | None) -> list[Chart]:
    names = {"bias": study.bias_name, "variance": "variance", "noise": "noise", "error": "error"}
    if not study.world.fresh:
        del names["noise"]
    x, steps, sweep = np.array([each.index for each in trials]), [each.step for each in trials], study.sweep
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
        sweep.label or "learner",
        x_ticks=dict(enumerate(sweep.texts)),
        y_range=(0, top),
        y_label=f"cut off at {num(top)}" if max(errors) > top else "",
        spot=None if shown is None else (shown.index, min(shown.terms.error, top)),
    )
    if shown is None:
        return [tradeoff]
    values = [getattr(shown.terms, key) for key in names]
    return [tradeoff, Bars("Terms", list(names.values()), values, sweep.setting(shown.index), [len(names) - 1])]


def the_sum(study: Study, terms: Terms) -> list[str]:
    if study.world.fresh:
        names, values = r"\mathrm{bias}^2 + \mathrm{variance} + \mathrm{noise}", terms[:3]
        return [names, f"= {arithmetic.terms(values, terms.error)}", f"= {tex(terms.error)}"]
    names = r"(\mathrm{bias}^2 + \mathrm{noise}) + \mathrm{variance}"
    return [names, f"= {arithmetic.terms(terms[:2], terms.error)} = {tex(terms.error)}"]


def error_of(study: Study, error: float) -> str:
    return f"{percent(error)} wrong" if study.data.classes else f"a squared error of {num(error)}"


def band(study: Study, trial: Trial) -> list[Mark]:
    predictions = np.array(trial.predictions).clip(-1e100, 1e100)
    if not study.curved or np.isnan(study.world.spots).any():
        return study.rings(predictions.var(axis=0).sum(axis=1), "variance")
    x = np.linspace(study.world.spots.min(), study.world.spots.max(), 150)
    curves = np.array([model.predict(x[:, None]) for model in trial.models]).clip(-1e100, 1e100)
    above, below = (np.column_stack([x, curves.mean(axis=0) + side * curves.std(axis=0)]) for side in (1, -1))
    return [Outline(np.vstack([above, below[::-1]]), label="average ± 1σ", groups=[2])]


@told_later
def tell_start(study: Study, n_values: int | None) -> Telling:
    world, samples = study.world, f"{study.resamples} samples of {count(study.world.size, 'point')}"
    caption = (
        f"The truth is unknown here, so {samples} are drawn from the solid ones, with repeats. "
        "Noise and bias cannot then be told apart."
    )
    if world.fresh:
        caption = f"These points came from a generator, so the truth is known. It will deal {samples}, all new."
    if n_values not in (None, len(study.sweep.members)):
        caption += f" It tries {count(len(study.sweep.members), 'value')}, not {n_values}."
    yield caption
    marks = study.truth() if study.curved else []
    meanings = [("bias²", "average model and truth"), ("variance", "each model and the average")]
    table = Table("Trade-off", ("term", "squared gap between"), [*meanings, ("noise", "data and truth")])
    return Story(caption, marks=marks, charts=[table])


@told_later
def tell_sample(study: Study, trials: tuple[Trial, ...], sample: Sample) -> Telling:
    trial, drawn = trials[-1], sample.data
    number, error = len(trial.models), trial.latest_error(study.world.answers)
    caption = f"With {study.sweep.setting(trial.index)}, sample {number} gives a model with {error_of(study, error)}."
    if number > 1:
        caption += f" The variance of the {number} so far is {num(trial.terms.variance)}."
    yield caption
    marks = [*study.sketches(trial.models[:-1]), *study.truth()]
    story = Story(caption, the_sum(study, trial.terms), marks, charts(study, trials, trial))
    if not study.world.fresh:
        copies = np.maximum(np.bincount(sample.rows, minlength=len(drawn.X)), 1)
        return replace(story, sizes=copies, size_name="times drawn")
    at, groups = (drawn.X, drawn.y) if drawn.classes else (np.column_stack([drawn.X, drawn.y]), None)
    return replace(story, marks=[*marks, Dots(at, label="new sample", groups=groups)])


@told_later
def tell_bias(study: Study, trials: tuple[Trial, ...]) -> Telling:
    trial, world = trials[-1], study.world
    between = f"the mean squared gap between the {len(trial.models)} models' "
    between += "shares of votes" if study.data.classes else "average"
    caption = f"Bias² is the error that they all share: {between} and the truth, {num(trial.terms.bias)}."
    name, target = r"\mathrm{bias}^2", "f"
    if not world.fresh:
        caption = f"Bias² and noise come as one: {between} and the test rows, {num(trial.terms.bias)}."
        name, target = r"\mathrm{bias}^2 + \mathrm{noise}", "y"
    yield caption

    average, truth = np.mean(trial.predictions, axis=0).clip(-1e100, 1e100), world.answers.mean(axis=1)
    squares = ((average - truth) ** 2).sum(axis=1)
    marks, question = study.rings(squares, "bias"), None
    if study.curved:
        shown = world.spots[:, 0].argsort()[:: len(squares) // 60 + 1]
        ends = [np.column_stack([world.spots[shown], values[shown]]) for values in (average, truth)]
        marks = [Segments(ends[0], ends[1], label="bias" if world.fresh else "miss", role="focus"), *study.truth()]
        question = WhereTo("Where will the average miss most?", ends[0][squares[shown].argmax()])
    gap = rf"\|\bar{{p}} - {target}\|^2 / 2" if study.data.classes else rf"(\bar{{y}} - {target})^2"
    mean = arithmetic.quotient(trial.terms.bias * len(squares), len(squares), trial.terms.bias)
    formula = [rf"{name} = \sum {gap} \,/\, n", f"= {mean}"]
    return Story(caption, formula, marks, charts(study, trials, trial), question=question)


@told_later
def tell_variance(study: Study, trials: tuple[Trial, ...]) -> Telling:
    trial, terms = trials[-1], trials[-1].terms
    rest = "bias² and noise" if study.world.fresh else "the rest"
    caption = (
        f"Variance is how far the models scatter around their average: {num(terms.variance)}. "
        f"With {rest}, {study.sweep.setting(trial.index)} makes {error_of(study, terms.error)}."
    )
    yield caption
    marks = [*study.sketches(trial.models), *band(study, trial), *study.truth()]
    return Story(caption, the_sum(study, terms), marks, charts(study, trials, trial))


@told_later
def tell_refusal(study: Study, trials: tuple[Trial, ...], index: int, reason: str) -> Telling:
    caption = f"Leaving out {study.sweep.setting(index)}. {reason}"
    yield caption
    return Story(caption, marks=study.truth(), charts=charts(study, trials, None))


@told_later
def tell_best(study: Study, trials: tuple[Trial, ...], best: Trial) -> Telling:
    terms, most_variable = best.terms, max(trials, key=lambda each: each.terms.variance)
    caption = f"The best is {study.sweep.setting(best.index)}, with {error_of(study, terms.error)}."
    if len(trials) == 1:
        caption = f"With only {study.sweep.setting(best.index)} to try, the result is {error_of(study, terms.error)}."
    elif most_variable is not best:
        caption += f" At {study.sweep.texts[most_variable.index]} the variance is {num(most_variable.terms.variance)}."
    caption += (
        f" No model can get below the noise, {num(terms.noise)}."
        if study.world.fresh
        else " Without the truth, noise and bias cannot be told apart."
    )
    yield caption
    marks = [*study.sketches(best.models), *study.truth()]
    return Story(caption, the_sum(study, terms), marks, charts(study, trials, best))
