"""A learning curve: the same learner, trained on more and more of the points.

Where the training and validation scores are far apart, the model overfits and more points tend to help. Where they
have met, more points will do little, and only a different model can do better.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Chart
from playground.core.charts.miniature import Miniature
from playground.core.charts.series import Sweep
from playground.core.marks import Sketch
from playground.core.models import Model, Partition, Regressor
from playground.core.parameters import integer, numbers
from playground.core.pseudocode import Pseudocode
from playground.core.step import VALIDATED, Layer, Step, Steps, Story, Telling, told_later
from playground.data.dataset import Recipe
from playground.errors import InputError
from playground.experiments.shared import fold_scoring, pictures
from playground.experiments.shared.fold_scoring import FoldScores, Measure, Trial
from playground.experiments.shared.learner import Learner, indexed
from playground.experiments.shared.trials import folds, learner_parameter, parts
from playground.printing import arithmetic
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.validation.folds import other_folds, random_folds, stratified_folds
from playground.textbook.validation.learning_curve import (
    Plotted,
    Validated,
    generalisation_gap,
    learning_curve,
    stratified_order,
)
from playground.textbook.validation.scoring import Failed, Split
from playground.wording import count, num

SMALLEST, MOST_TYPED = 4, 50
WIDE_GAP = 0.04  # in accuracy
WIDE_RATIO = 1.25  # of validation RMSE to training RMSE
SIZE = 1
OF_ONE_FOLD: tuple[Layer, ...] = ("figures", "residuals")  # they would contradict the folds' mean


@dataclass(frozen=True)
class Parameters:
    n_sizes: int = integer(
        8,
        "Number of sizes",
        2,
        20,
        clears=("train_sizes",),
        help="How many training set sizes to try. They are evenly spaced on a logarithmic scale.",
    )
    train_sizes: tuple[float, ...] = numbers(
        "Training sizes",
        limits=(0, 1e9),
        help="Numbers of training points. If none is above 1, they are fractions of the largest possible training set.",
    )
    cv: int = integer(5, "Folds", 2, 10, limits=(2, 100))
    learner: Sequence[dict[str, Any]] = learner_parameter({"id": "decision-tree"})


class Line(Pseudocode):
    DEAL = "split the points into folds"
    EACH = "for each size n, for each fold:"
    VALIDATE = "    train on n others, validate on it"
    AVERAGE = "  average the folds' scores"
    COMPARE = "compare the two curves"


@dataclass(frozen=True, eq=False)
class CurveScores(FoldScores):
    sizes: list[int]


def training_sizes(data: Data, parameters: Parameters, most: int) -> list[int]:
    typed = np.array(parameters.train_sizes)
    if not len(typed):
        smallest = min(max(SMALLEST, 2 * len(data.classes)), max(most // 2, 1))
        return np.unique(np.geomspace(smallest, most, parameters.n_sizes).round()).astype(int).tolist()
    if len(typed) > MOST_TYPED:
        raise InputError(f"That is {len(typed):,} sizes, and the limit is {MOST_TYPED}. Type fewer.")
    sizes = np.maximum(typed * most + 1e-9, 1) // 1 if typed.max() <= 1 and typed.min() > 0 else typed
    if (wrong := (sizes % 1 > 0) | (sizes < 1) | (sizes > most)).any():
        raise InputError(
            f"With {parameters.cv} folds, a size must be a whole number from 1 to {most:,}, not {num(sizes[wrong][0])}."
        )
    return np.unique(sizes).astype(int).tolist()


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    learner, rows = Learner(Member.of(parameters.learner[0]), rng), fold_scoring.open_rows(data)
    dealt, seeds = folds(data, rows, parameters.cv, rng), fold_scoring.draw_seeds(rng, parameters.cv)
    strata = data.y if data.classes else np.zeros(len(data.y))
    orders = [stratified_order(other_folds(dealt, fold), strata, rng) for fold in range(len(dealt))]
    sizes = training_sizes(data, parameters, min(map(len, orders)))
    shape = len(sizes), len(dealt)
    curve = CurveScores(data, np.empty(shape), np.empty(shape), sizes)
    first_split = parts(data, orders[0][: sizes[0]], dealt[0], VALIDATED)
    yield Step(tell_plan(curve, dealt, orders[0], parameters), Line.DEAL, grain=SIZE, parts=first_split)

    clock, measure = itertools.count(1), Measure.of(data)
    trials: list[Trial] = []  # at the present size
    shown: list[Trial] = []  # the first fold's at each size, so that the canvas follows one model as it grows
    for event in learning_curve(indexed(data), data.y, dealt, orders, sizes, learner.fit, learner.score):
        match event:
            case Split(fold):
                learner.seed = seeds[fold]
            case Validated(fold, train_score, score):
                curve.train_scores[curve.done, fold], curve.scores[curve.done, fold] = train_score, score
                trials = [*trials[:fold], learner.trial]
                next(clock)
                yield Step(tell_fold(curve, trials), Line.VALIDATE, learner.trial.model, parts=learner.trial.parts)
            case Plotted() as last:
                curve = curve.summed_up(next(clock))
                metrics = measure.metric("validation", last.mean)
                told = tell_size(curve, trials[0])
                shown.append(trials[0])
                yield Step(told, Line.AVERAGE, shown[-1].model, metrics, SIZE, parts=shown[-1].parts)
            case Failed():
                split = parts(data, orders[0][: sizes[curve.done]], dealt[0], VALIDATED)
                refusal = fold_scoring.refusal_of(event)
                curve = curve.failed(next(clock))
                yield Step(tell_refusal(curve, refusal), Line.AVERAGE, grain=SIZE, parts=split)
    if not shown:
        raise InputError(f"None of these sizes works. {refusal}")
    told = tell_verdict(curve, shown, measure.merits(generalisation_gap(last, measure.scale)))
    yield Step(told, Line.COMPARE, shown[-1].model, metrics, SIZE, parts=shown[-1].parts)
    return "finished"


def _chart(curve: CurveScores, focus: int | None, *above: Chart) -> Sweep:
    chart = curve.sweep("Curve", [f"{size:,}" for size in curve.sizes], "training set size", focus)
    beside = any(isinstance(each, Miniature) for each in above)
    return replace(chart, above=above, above_share=0.5 if beside else pictures.BAR_SHARE, beside=beside)


def _split(data: Data, trained: Array, validated: Array, fold: int, model: Model | None = None) -> Chart:
    """The points in use and their model; or, if that cannot be seen whole, only how many there are."""
    if not pictures.fits_canvas(data):
        return pictures.bar_of_sets(data, trained, validated)
    rows, title = np.concatenate([trained, validated]), f"fold {fold + 1}: {count(len(trained), 'training point')}"
    shown = pictures.miniature(title, "hollow: validation set", data, rows, model)
    return replace(shown, hollow=np.isin(rows, validated), axes=pictures.numeric_axes(data), classes=data.classes)


def _fit(trial: Trial, fold: int = 0) -> Chart:
    return _split(trial.data, trial.trained, trial.tested, fold, trial.model)


@told_later
def tell_plan(curve: CurveScores, dealt: list[Array], order: Array, parameters: Parameters) -> Telling:
    data, rows, sizes = curve.data, np.concatenate(dealt), curve.sizes
    span = f"{sizes[0]:,} up to {sizes[-1]:,}" if len(sizes) > 1 else f"{sizes[0]:,}"
    caption = f"Does more data help? Train on {span} points, and score each size by {len(dealt)}-fold cross-validation."
    if parameters.n_sizes not in (Parameters.n_sizes, len(sizes)):
        why = "The given list has" if parameters.train_sizes else "There is room for"
        caption += f" {why} {count(len(sizes), 'size')}, not {parameters.n_sizes}."
    caption = f"{caption} {fold_scoring.rare_class(data, rows, len(dealt))}".strip()
    yield caption
    return Story(caption, charts=[_chart(curve, None, _split(data, order[: sizes[0]], dealt[0], 0))])


@told_later
def tell_fold(curve: CurveScores, trials: Sequence[Trial]) -> Telling:
    trial = trials[-1]
    caption = f"Fold {len(trials)}: trained on {count(len(trial.trained), 'point')}, the model {trial.outcome()}."
    yield caption
    chart = _chart(curve, curve.done, _fit(trial, len(trials) - 1))
    return Story(caption, [trial.formula()], charts=[replace(chart, pending=[each.score for each in trials])])


@told_later
def tell_size(curve: CurveScores, trial: Trial) -> Telling:
    measure, place = Measure.of(curve.data), curve.done - 1
    train_scores, scores = curve.train_scores[place], curve.scores[place]
    caption = (
        f"With {count(len(trial.trained), 'point')} to learn from, the folds average "
        f"{measure.named(train_scores.mean())} in training and {measure.text(scores.mean())} in validation. "
        "This is fold 1's model."
    )
    yield caption
    chart = _chart(curve, place, _fit(trial))
    return Story(caption, curve.mean_formulas(place), charts=[chart], question=trial.question(), omits=OF_ONE_FOLD)


@told_later
def tell_refusal(curve: CurveScores, refusal: str) -> Telling:
    place = curve.done - 1
    caption = f"No score with {count(curve.sizes[place], 'point')}. {fold_scoring.reason(refusal)}"
    yield caption
    return Story(caption, charts=[_chart(curve, place)])


def _validation(curve: CurveScores, trial: Trial) -> float:
    return float(curve.scores[curve.sizes.index(len(trial.trained))].mean())


def _first_and_last(shown: Sequence[Trial]) -> Chart:
    """The model of the most points, and faintly that of the fewest."""
    first, chart = shown[0], _fit(shown[-1])
    if len(shown) == 1 or not isinstance(chart, Miniature):
        return chart
    assert isinstance(first.model, Partition | Regressor)
    sketch = Sketch(first.model, dashed=False, label=f"from {count(len(first.trained), 'point')}", role="faint")
    return replace(chart, sketches=[sketch])


@told_later
def tell_verdict(curve: CurveScores, shown: Sequence[Trial], worse_by: float) -> Telling:
    last = shown[-1]
    measure, place = Measure.of(curve.data), curve.sizes.index(len(last.trained))
    training, validation = curve.train_scores[place].mean(), curve.scores[place].mean()
    luck = curve.scores[place].std()  # a smaller gap in accuracy is no more than the folds differ by
    wide = max(WIDE_GAP, luck) if measure.classifies else (WIDE_RATIO - 1) * training
    if ties.below(wide, worse_by, measure.scale):
        advice = "Such a gap is overfitting: more points, or a simpler model, may narrow it."
    elif len(shown) > 1 and ties.below(wide, measure.merits(validation - _validation(curve, shown[-2])), measure.scale):
        advice = "The gap is small, but validation is still improving, so more points may help."
    elif ties.below(worse_by, -wide, measure.scale):
        advice = "Validation does better than training only by luck, so there is no sign of overfitting."
    else:
        advice = "The curves have met, so more data will do little. If the score is poor, that is underfitting."
    caption = (
        f"At {count(len(last.trained), 'point')}, training gives {measure.named(training)} "
        f"and validation {measure.text(validation)}. {advice}"
    )
    yield caption
    gap = arithmetic.difference(max(training, validation), min(training, validation), abs(worse_by))
    chart = _chart(curve, place, _first_and_last(shown))
    return Story(caption, [rf"\text{{gap}} = {gap}"], charts=[chart], omits=OF_ONE_FOLD)


LEARNING_CURVE = Algorithm(
    id="learning-curve",
    title="Learning curve",
    task=Task.EVALUATE,
    parameters=Parameters,
    steps=narrate,
    code=(learning_curve, generalisation_gap, stratified_folds, random_folds),
    pseudocode=Line.texts(),
    main_picture="Curve",
    canvas_optional=True,
    works=Example(
        Recipe("sine", 100, 0.45, seed=20),
        "A flexible model overfits a small training set. "
        "With more data, the training and validation errors meet near the noise level.",
        {"learner": [{"id": "linear-regression", "degree": 7}], "train_sizes": (20, 30, 40, 50, 60, 70)},
        test_share=0,
    ),
    fails=Example(
        "xor",
        "The model is too simple for XOR, so more data does not help. "
        "Both curves stay near the level of random guessing.",
        {"learner": [{"id": "nearest-centroid"}]},
    ),
    grains=("fold", "size"),
    opening_grain=SIZE,
    metrics={"validation_accuracy": "CV accuracy", "validation_rmse": "CV RMSE"},
)
