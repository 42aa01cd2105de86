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
from playground.core.charts.series import Sweep
from playground.core.parameters import integer, numbers
from playground.core.step import VALIDATED, Step, Steps, Story, Telling, told_later
from playground.errors import InputError
from playground.experiments.shared import fold_scoring
from playground.experiments.shared.fold_scoring import NO_ROWS, FoldScores, Measure, Trial
from playground.experiments.shared.trials import folds, learner_parameter, parts
from playground.printing import arithmetic
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count, num

SMALLEST, MOST_TYPED = 4, 50
WIDE_GAP = 0.04  # in accuracy
WIDE_RATIO = 1.25  # of validation RMSE to training RMSE
SIZE = 1


@dataclass(frozen=True)
class Parameters:
    n_sizes: int = integer(8, "Sizes", 2, 20, clears=("train_sizes",), help="Each a like multiple of the one before.")
    train_sizes: tuple[float, ...] = numbers(
        "Or these", limits=(0, 1e9), help="Numbers of points or, if none is above 1, shares of the most there can be."
    )
    cv: int = integer(5, "Folds", 2, 10, limits=(2, 100))
    learner: Sequence[dict[str, Any]] = learner_parameter({"id": "decision-tree"})


PSEUDOCODE = (
    "deal the points into folds",
    "for each size n, for each fold:",
    "    train on n others, validate on it",
    "  average the folds' scores",
    "compare the two curves",
)


@dataclass(frozen=True, eq=False)
class Growth(FoldScores):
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


def queue(data: Data, rows: Array, rng: np.random.Generator) -> Array:
    """`rows` in a random order whose every beginning has about its share of each class."""
    shuffled = rng.permutation(rows)
    turn = np.zeros(len(rows))
    for label in range(len(data.classes)):
        own = data.y[shuffled] == label
        turn[own] = np.linspace(0, 1, own.sum(), endpoint=False)
    return shuffled[np.argsort(turn, kind="stable")]


def grow(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    member, measure, rows = Member.of(parameters.learner[0]), Measure.of(data), fold_scoring.open_rows(data)
    dealt, seeds = folds(data, rows, parameters.cv, rng), fold_scoring.draw_seeds(rng, parameters.cv)
    queues = [queue(data, np.setdiff1d(rows, tested), rng) for tested in dealt]
    sizes = training_sizes(data, parameters, min(map(len, queues)))
    shape = len(sizes), len(dealt)
    growth = Growth(data, np.empty(shape), np.empty(shape), sizes)
    yield Step(tell_plan(growth, dealt, parameters), 1, grain=SIZE, parts=parts(data, rows, NO_ROWS))

    clock, refusal = itertools.count(1), ""
    shown: list[Trial] = []  # the first fold's at each size, so that the canvas follows one model as it grows
    for place, size in enumerate(sizes):
        trials = []
        try:
            for fold, tested in enumerate(dealt):
                trials.append(trial := Trial.run(member, data, np.sort(queues[fold][:size]), tested, seeds[fold]))
                growth.train_scores[place, fold], growth.scores[place, fold] = trial.train_score, trial.score
                next(clock)
                yield Step(tell_fold(growth, tuple(trials)), 3, trial.model, parts=trial.parts)
        except InputError as error:  # too few points for this learner
            trials, refusal = [], str(error)
            growth.train_scores[place] = growth.scores[place] = np.nan
        growth = replace(growth, steps=(*growth.steps, next(clock)))
        if not trials:
            yield Step(
                tell_refusal(growth, refusal), 4, grain=SIZE, parts=parts(data, queues[0][:size], dealt[0], VALIDATED)
            )
            continue
        metrics = measure.metric("validation", growth.scores[place].mean())
        told = tell_size(growth, trials[0], shown[-1].trained if shown else NO_ROWS)
        shown.append(trials[0])
        yield Step(told, 4, shown[-1].model, metrics, SIZE, parts=shown[-1].parts)
    if not shown:
        raise InputError(f"None of these sizes works. {refusal}")
    yield Step(tell_verdict(growth, shown[0], shown[-1]), 5, shown[-1].model, metrics, SIZE, parts=shown[-1].parts)
    return "finished"


# What each step says and shows


def _chart(growth: Growth, focus: int | None) -> Sweep:
    measure, ticks = Measure.of(growth.data), [f"{size:,}" for size in growth.sizes]
    series = growth.series()
    return Sweep("Curve", ticks, series, "training size", measure.name, measure.classifies, focus, steps=growth.steps)


@told_later
def tell_plan(growth: Growth, dealt: list[Array], parameters: Parameters) -> Telling:
    data, rows, sizes = growth.data, np.concatenate(dealt), growth.sizes
    span = f"{sizes[0]:,} up to {sizes[-1]:,}" if len(sizes) > 1 else f"{sizes[0]:,}"
    caption = f"Deal {len(rows):,} points into {len(dealt)} folds. Each validates models trained on {span} of the rest."
    if parameters.n_sizes not in (Parameters.n_sizes, len(sizes)):
        why = (
            f"You typed {count(len(sizes), 'size')}"
            if parameters.train_sizes
            else f"There is room for {count(len(sizes), 'size')}"
        )
        caption += f" {why}, not {parameters.n_sizes}."
    caption = f"{caption} {fold_scoring.rare_class(data, rows, len(dealt))}".strip()
    yield caption
    return Story(
        caption,
        charts=[_chart(growth, None)],
        groups=fold_scoring.fold_colours(data, dealt),
        group_name="fold",
    )


@told_later
def tell_fold(growth: Growth, trials: Sequence[Trial]) -> Telling:
    trial = trials[-1]
    caption = f"Fold {len(trials)}: trained on {count(len(trial.trained), 'point')}, the model {trial.outcome()}."
    yield caption
    return Story(
        caption,
        [trial.formula()],
        fold_scoring.ringed(trial.trained, "trained on"),
        [replace(_chart(growth, growth.done), pending=[each.score for each in trials])],
    )


@told_later
def tell_size(growth: Growth, trial: Trial, before: Array) -> Telling:
    measure, place = Measure.of(growth.data), growth.done - 1
    train_scores, scores = growth.train_scores[place], growth.scores[place]
    caption = (
        f"With {count(len(trial.trained), 'point')} to learn from, the folds average "
        f"{measure.named(train_scores.mean())} in training and {measure.text(scores.mean())} in validation. "
        "This is fold 1's model."
    )
    yield caption
    return Story(
        caption,
        growth.mean_formulas(place),
        fold_scoring.ringed(np.setdiff1d(trial.trained, before), "just added"),
        [_chart(growth, place)],
        question=trial.question(),
    )


@told_later
def tell_refusal(growth: Growth, refusal: str) -> Telling:
    place = growth.done - 1
    caption = f"No score with {count(growth.sizes[place], 'point')}. {fold_scoring.reason(refusal)}"
    yield caption
    return Story(caption, charts=[_chart(growth, place)])


@told_later
def tell_verdict(growth: Growth, first: Trial, last: Trial) -> Telling:
    measure, place = Measure.of(growth.data), growth.sizes.index(len(last.trained))
    training, validation = growth.train_scores[place].mean(), growth.scores[place].mean()
    worse_by = ties.zeroed(training - validation if measure.classifies else validation - training, measure.scale)
    wide = WIDE_GAP if measure.classifies else (WIDE_RATIO - 1) * training
    if ties.below(wide, worse_by, measure.scale):
        advice = "Such a gap is overfitting: more points, or a simpler model, may narrow it."
    elif ties.below(worse_by, -wide, measure.scale):
        advice = "Validation does better than training only by luck, so there is no sign of overfitting."
    else:
        advice = "They are close, so more points will do little. If the score is poor, change the model."
    caption = (
        f"At {count(len(last.trained), 'point')}, training gives {measure.named(training)} "
        f"and validation {measure.text(validation)}. {advice}"
    )
    yield caption
    gap = arithmetic.difference(max(training, validation), min(training, validation), abs(worse_by))
    return Story(
        caption,
        [rf"\text{{gap}} = {gap}"],
        [fold_scoring.sketch(first.model, f"trained on {len(first.trained):,}")] if first is not last else [],
        [_chart(growth, None)],
    )


LEARNING_CURVE = Algorithm(
    id="learning-curve",
    title="Learning curve",
    task=Task.EVALUATE,
    parameters=Parameters,
    steps=grow,
    pseudocode=PSEUDOCODE,
    main_picture="Curve",
    works=Example("circles", "A tree fits any sample perfectly, and its validation score climbs as the sample grows."),
    fails=Example(
        "xor",
        "More points do not help a model that is too simple: both curves settle together, near guessing.",
        {"learner": [{"id": "nearest-centroid"}]},
    ),
    grains=("fold", "size"),
    opening_grain=SIZE,
    metrics={"validation_accuracy": "mean validation", "validation_rmse": "mean validation"},
)
