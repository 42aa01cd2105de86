"""What each step says."""

from dataclasses import replace

import numpy as np

from playground.core.algorithm import Data
from playground.core.marks import Dots, Segments
from playground.core.questions import WhereTo
from playground.core.step import Story, Telling, told_later
from playground.experiments.diagnostics.bias_variance.pictures import band, charts, fits, rings, truth
from playground.experiments.diagnostics.bias_variance.study import Resampled, Study
from playground.printing import arithmetic
from playground.textbook.arrays import Array
from playground.textbook.diagnostics.bias_variance import (
    Terms,
    decompose,
)
from playground.wording import count, num, percent, tex


def the_sum(study: Study, terms: Terms) -> list[str]:
    if study.sampler.fresh:
        names, values = r"\mathrm{bias}^2 + \mathrm{variance} + \mathrm{noise}", terms[:3]
        return [names, f"= {arithmetic.terms(values, terms.error)}", f"= {tex(terms.error)}"]
    names = r"(\mathrm{bias}^2 + \mathrm{noise}) + \mathrm{variance}"
    return [names, f"= {arithmetic.terms(terms[:2], terms.error)} = {tex(terms.error)}"]


def error_of(study: Study, error: float) -> str:
    return f"{percent(error)} wrong" if study.data.classes else f"a squared error of {num(error)}"


@told_later
def tell_start(study: Study, n_resamples: int, n_values: int | None) -> Telling:
    sampler, samples = study.sampler, f"{n_resamples} training sets of {count(study.sampler.size, 'point')}"
    caption = (
        f"The truth is unknown here, so {samples} are drawn by the bootstrap. Noise and bias cannot then be told apart."
    )
    if sampler.fresh:
        caption = f"The truth is known. Fit {samples}: how wrong are the fits on average, and how much do they vary?"
    if n_values not in (None, len(study.complexities.members)):
        caption += f" It tries {count(len(study.complexities.members), 'value')}, not {n_values}."
    yield caption
    marks = truth(study) if study.curved else []
    return Story(caption, marks=marks, charts=charts(study, None))


@told_later
def tell_sample(study: Study, drawn: Data, rows: Array) -> Telling:
    trial = study.trials[-1]
    number, error = len(trial.models), decompose(trial.predictions[-1][None], study.sampler.Y_test).error
    chosen = study.complexities.setting(trial.index)
    caption = f"With {chosen}, training set {number} gives a model with {error_of(study, error)}."
    if number > 1:
        caption += f" The variance of the {number} so far is {num(trial.terms.variance)}."
    yield caption
    marks = [*fits(study, trial.models[:-1]), *truth(study)]
    story = Story(caption, the_sum(study, trial.terms), marks, charts(study, trial), omits=["mistakes"])
    if not study.sampler.fresh:
        copies = np.maximum(np.bincount(rows, minlength=len(drawn.X)), 1)
        return replace(story, sizes=copies, size_name="times drawn")
    at, groups = (drawn.X, drawn.y) if drawn.classes else (np.column_stack([drawn.X, drawn.y]), None)
    return replace(story, marks=[*marks, Dots(at, label="training set", groups=groups)])


@told_later
def tell_bias(study: Study) -> Telling:
    trial, sampler = study.trials[-1], study.sampler
    between = f"the mean squared gap between the {len(trial.models)} models' "
    between += "shares of votes" if study.data.classes else "average"
    caption = f"Bias² is the error that they all share: {between} and the truth, {num(trial.terms.bias)}."
    name, target = r"\mathrm{bias}^2", "f"
    if not sampler.fresh:
        caption = f"Bias² and noise come as one: {between} and the test rows, {num(trial.terms.bias)}."
        name, target = r"\mathrm{bias}^2 + \mathrm{noise}", "y"
    yield caption

    average, targets = np.mean(trial.predictions, axis=0), sampler.Y_test.mean(axis=1)
    squares = ((average - targets) ** 2).sum(axis=1)
    marks, question = rings(study.sampler, squares, "bias"), None
    if study.curved:
        shown = sampler.X_test[:, 0].argsort()[:: len(squares) // 60 + 1]
        ends = [np.column_stack([sampler.X_test[shown], values[shown]]) for values in (average, targets)]
        marks = [Segments(ends[0], ends[1], label="bias" if sampler.fresh else "residual", role="alert"), *truth(study)]
        question = WhereTo("Where will the average miss most?", ends[0][squares[shown].argmax()])
    gap = rf"\|\bar{{p}} - {target}\|^2 / 2" if study.data.classes else rf"(\bar{{y}} - {target})^2"
    mean = arithmetic.tex_quotient(trial.terms.bias * len(squares), len(squares), trial.terms.bias)
    formula = [rf"{name} = \sum {gap} \,/\, n", f"= {mean}"]
    return Story(caption, formula, marks, charts(study, trial), question=question)


@told_later
def tell_variance(study: Study) -> Telling:
    trial, terms = study.trials[-1], study.trials[-1].terms
    caption = (
        f"With {study.complexities.setting(trial.index)}, the variance of the models about their mean is "
        f"{num(terms.variance)}. The error of that mean, {study.bias_name}, is {num(terms.bias)}."
    )
    yield caption
    marks = [*fits(study, trial.models), *band(study, trial), *truth(study)]
    return Story(caption, the_sum(study, terms), marks, charts(study, trial))


@told_later
def tell_refusal(study: Study, index: int, reason: str) -> Telling:
    caption = f"Leaving out {study.complexities.setting(index)}. {reason}"
    yield caption
    return Story(caption, marks=truth(study), charts=charts(study, None))


@told_later
def tell_best(study: Study, best: Resampled) -> Telling:
    terms, wildest = best.terms, max(study.trials, key=lambda each: each.terms.variance)
    chosen, error = study.complexities.setting(best.index), error_of(study, terms.error)
    caption = f"The best is {chosen}, with {error}."
    if len(study.trials) == 1:
        caption = f"With only {chosen} to try, the result is {error}."
    elif wildest is not best:
        caption += f" At {study.complexities.texts[wildest.index]} the variance is {num(wildest.terms.variance)}."
    caption += (
        f" No model can get below the noise, {num(terms.noise)}."
        if study.sampler.fresh
        else " Without the truth, noise and bias cannot be told apart."
    )
    yield caption
    marks = [*fits(study, best.models), *truth(study)]
    return Story(caption, the_sum(study, terms), marks, charts(study, best, decided=True))
