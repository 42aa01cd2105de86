"""Cross-validation: every point is predicted once, by a model that never saw it.

The points are dealt into folds. Each fold in turn is set aside while the learner and its preparation stages are
fitted to the others. The mean of the folds' scores estimates how a model of all the points will do on new ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Chart, Matrix
from playground.core.marks import Rings
from playground.core.parameters import choice, flag, integer
from playground.core.pseudocode import Pseudocode
from playground.core.step import TESTED, TRAINED, VALIDATED, Step, Steps, Story, Telling, told_later
from playground.errors import InputError, Offer
from playground.experiments.shared import fold_scoring, pictures
from playground.experiments.shared.examples import students
from playground.experiments.shared.fold_scoring import NO_ROWS, Measure, Trial
from playground.experiments.shared.learner import Learner, indexed
from playground.experiments.shared.trials import folds, learner_parameter, parts, train
from playground.experiments.validation.cross_validation_working import folds_table, predictions_table
from playground.metrics.classification import confusion
from playground.textbook.arrays import Array
from playground.textbook.validation.cross_validation import cross_validate
from playground.textbook.validation.folds import leave_one_out, random_folds, stratified_folds, unshuffled
from playground.textbook.validation.scoring import Averaged, Scored, Split
from playground.wording import count

MOST_LEFT_OUT = 2_000  # each is a model to fit and to keep
FOLD = 1
IN_FOLDS = {"method": ("stratified", "k-fold")}


@dataclass(frozen=True)
class Parameters:
    method: str = choice(
        "stratified",
        "Method",
        {"stratified": "stratified", "k-fold": "plain k-fold", "leave-one-out": "leave-one-out"},
        help="Stratified folds keep the class proportions of the data. Regression always uses plain folds.",
    )
    n_splits: int = integer(5, "k · folds", 2, 20, limits=(2, 100), when=IN_FOLDS)
    shuffle: bool = flag(
        True, "Shuffle", when=IN_FOLDS, help="If not, the folds take the rows in the order of the table."
    )
    learner: Sequence[dict[str, Any]] = learner_parameter({"id": "decision-tree"})


class Line(Pseudocode):
    DEAL = "split the points into k folds"
    SET_ASIDE = "for each fold: hold it out,"
    VALIDATE = "    train on the rest, validate on it"
    REPORT = "report the mean; train on all"


def deal(data: Data, rows: Array, parameters: Parameters, rng: np.random.Generator) -> list[Array]:
    if parameters.method != "leave-one-out":
        stratified = parameters.method == "stratified" and bool(data.classes)
        dealt = folds(data, rows, parameters.n_splits, rng, stratified)
        return dealt if parameters.shuffle else unshuffled(dealt, data.y if stratified else np.zeros(len(data.y)))
    if len(rows) < 2:
        raise InputError("Leaving one out needs at least 2 points. Add some.")
    if len(rows) > MOST_LEFT_OUT:
        raise InputError(
            f"Leaving one out would train {len(rows):,} models, and the limit is {MOST_LEFT_OUT:,}. Use k folds.",
            Offer("Use a sample of 500", {"sample": 500}),
        )
    return leave_one_out(rows)


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    learner, rows = Learner(Member.of(parameters.learner[0]), rng), fold_scoring.open_rows(data)
    dealt = deal(data, rows, parameters, rng)
    seeds, unsplit = fold_scoring.draw_seeds(rng, len(dealt)), parts(data, rows, NO_ROWS)
    yield Step(tell_deal(data, dealt, parameters), Line.DEAL, grain=FOLD, parts=unsplit)

    scores, predicted = np.empty(len(dealt)), np.zeros_like(data.y)
    for event in cross_validate(indexed(data), data.y, dealt, learner.fit, learner.score):
        match event:
            case Split(fold, trained, validation):
                learner.seed = seeds[fold]
                told = tell_aside(data, dealt, scores[:fold], len(trained))
                yield Step(told, Line.SET_ASIDE, parts=parts(data, trained, validation, VALIDATED))
            case Scored(fold, model, score):
                trial, so_far = learner.trial, scores[: fold + 1]
                scores[fold], predicted[trial.tested] = score, trial.predicted
                metrics = Measure.of(data).metric("mean", so_far.mean())
                yield Step(tell_fold(trial, dealt, so_far), Line.VALIDATE, model, metrics, FOLD, parts=trial.parts)
            case Averaged():
                model = train(learner.member, data, rows, rng)
                yield Step(tell_mean(data, dealt, scores, predicted), Line.REPORT, model, metrics, FOLD, parts=unsplit)
    return "finished"


def _singly(dealt: list[Array]) -> bool:
    return len(dealt[0]) == 1


def _hides_a_class(data: Data, dealt: list[Array]) -> bool:
    """Whether some class is in only one fold."""
    return bool(data.classes) and 1 in np.bincount(np.concatenate([np.unique(data.y[rows]) for rows in dealt]))


def _charts(data: Data, dealt: list[Array], scores: Array, focus: int | None) -> list[Chart]:
    measure = Measure.of(data)
    name = "absolute error" if _singly(dealt) and not measure.classifies else f"validation {measure.name}"
    sweep = pictures.running_mean(data, scores, len(dealt), "fold", name, focus)
    sweep = replace(sweep, steps=2 + 2 * np.arange(len(scores)))

    # The folds that have no round in sight share a block.
    shown = pictures.rounds_in_sight(len(dealt), focus)
    others = np.setdiff1d(np.concatenate(dealt), np.concatenate([dealt[fold] for fold in shown]))
    blocks = [(f"fold {fold + 1}", VALIDATED if fold == focus else TRAINED, dealt[fold]) for fold in shown]
    blocks += [("other folds", TRAINED, others), ("test set", TESTED, fold_scoring.sealed_rows(data))]
    bar = pictures.split_bar(data, blocks, "Folds")
    rounds = {fold: pictures.holding_out(bar, place) for place, fold in enumerate(shown)}
    return [pictures.with_rounds(bar, "model", rounds, [block.size for block in bar.blocks], sweep), sweep]


def picture(data: Data, dealt: list[Array], scores: Array, focus: int | None, caption: str, *formula: str) -> Story:
    """`scores` are those of the folds so far. A fold of one point is ringed, since one hollow point is hard to find."""
    held_out = NO_ROWS if focus is None else dealt[focus]
    marks = [Rings(held_out, label="left out", role="focus")] if len(held_out) == 1 else []
    charts = _charts(data, dealt, scores, focus)
    return Story(caption, formula, marks, charts, working=lambda: [folds_table(data, dealt, scores, focus)])


@told_later
def tell_deal(data: Data, dealt: list[Array], parameters: Parameters) -> Telling:
    rows = np.concatenate(dealt)
    if parameters.method == "leave-one-out":
        caption = f"Each of the {len(rows):,} points is a fold of its own, so {len(rows):,} models will be trained."
    else:
        smallest, largest = len(dealt[-1]), len(dealt[0])
        size = f"{smallest:,}" if smallest == largest else f"{smallest:,} or {largest:,}"
        how = "at random" if parameters.shuffle else "in the table's order"
        kind = "stratified folds" if parameters.method == "stratified" and data.classes else "folds"
        caption = f"Split {len(rows):,} points {how} into {len(dealt)} {kind} of {size}."
    usual = "Each fold will be the validation set once." + " The test set takes no part." * (len(rows) < len(data.X))
    rare = fold_scoring.rare_class(data, rows, 2 if parameters.method == "leave-one-out" else len(dealt))
    caption = f"{caption} {rare or usual}"
    yield caption
    return picture(data, dealt, np.empty(0), None, caption)


@told_later
def tell_aside(data: Data, dealt: list[Array], scores: Array, others: int) -> Telling:
    fold = len(scores)
    tested = dealt[fold]
    what = data.name(tested[0]) if len(tested) == 1 else f"its {len(tested):,} points"
    caption = (
        f"Fold {fold + 1} of {len(dealt):,}: hold out {what} for validation. "
        f"A new model will learn from the other {others:,} alone."
    )
    yield caption
    return picture(data, dealt, scores, fold, caption)


@told_later
def tell_fold(trial: Trial, dealt: list[Array], scores: Array) -> Telling:
    data, fold = trial.data, len(scores) - 1
    mean = f" The mean of {len(scores):,} folds is {Measure.of(data).text(scores.mean())}." if fold else ""
    others = count(len(trial.trained), "other point")
    caption = f"Fold {fold + 1}: trained on {others}, the model {trial.outcome()}.{mean}"
    yield caption
    formula = [trial.formula(), fold_scoring.mean_formula(scores)] if fold else [trial.formula()]
    story = picture(data, dealt, scores, fold, caption, *formula)
    story = replace(story, working=lambda: [predictions_table(trial), folds_table(data, dealt, scores, fold)])
    return replace(story, question=trial.question())


@told_later
def tell_mean(data: Data, dealt: list[Array], scores: Array, predicted: Array) -> Telling:
    measure, rows = Measure.of(data), np.concatenate(dealt)
    estimate = measure.named(scores.mean())
    if not _singly(dealt):
        estimate += f", with a standard deviation of {measure.text(measure.deviation(scores))}"
    elif not measure.classifies:  # the RMSE of one point is just the size of its error
        estimate = f"an error of {measure.text(scores.mean())}"
    meaning = f"That estimates how this model, trained on all {len(rows):,} points, will generalise."
    if _hides_a_class(data, dealt):
        meaning = "That may be pessimistic: a fold held the whole of a class, which its model never saw."
    caption = f"The {len(dealt):,} folds average {estimate}. {meaning}"
    yield caption

    formula = [fold_scoring.mean_formula(scores)]
    if not _singly(dealt):
        formula.append(fold_scoring.deviation_formula(scores, measure))
    story = replace(picture(data, dealt, scores, None, caption, *formula), omits=["figures", "mistakes"])
    return replace(story, charts=[*story.charts, _pooled(data, rows, predicted)]) if measure.classifies else story


def _pooled(data: Data, rows: Array, predicted: Array) -> Matrix:
    assert data.table
    counts = confusion(data.y[rows], predicted[rows], len(data.classes))
    groups = list(map(data.table.classes.index, data.classes))
    cells = (data.y * len(counts) + predicted)[rows].astype(int)
    return Matrix("Pooled", counts, data.classes, groups, "true", "predicted", cells=cells, data_rows=rows)


CROSS_VALIDATION = Algorithm(
    id="cross-validation",
    title="Cross-validation",
    task=Task.EVALUATE,
    parameters=Parameters,
    steps=narrate,
    code=(cross_validate, stratified_folds, random_folds, unshuffled, leave_one_out),
    pseudocode=Line.texts(),
    works=Example(
        partial(students, 50),
        "The data set is small. "
        "Every point is used for validation once, "
        "so the mean score is more reliable than the score of one split.",
        {"learner": "naive-bayes"},
        test_share=0,
    ),
    fails=Example(
        "iris",
        "The rows are sorted by species and not shuffled. "
        "Each of the three folds holds a species that is missing from its training set.",
        {"method": "k-fold", "n_splits": 3, "shuffle": False},
        test_share=0,
    ),
    grains=("step", "fold"),
    main_picture="Folds",
    metrics={"mean_accuracy": "mean CV accuracy", "mean_rmse": "mean CV RMSE"},
)
