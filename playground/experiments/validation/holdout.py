"""Holdout: train on some of the points and test on the rest. Repeating it shows how much of the score is luck."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Chart, Table
from playground.core.charts.series import Sweep
from playground.core.charts.splits import SplitBars
from playground.core.parameters import flag, integer, number
from playground.core.pseudocode import Pseudocode
from playground.core.step import TESTED, TRAINED, Step, Steps, Story, Telling, told_later
from playground.errors import InputError
from playground.experiments.shared import fold_scoring, pictures
from playground.experiments.shared.examples import spaced_students
from playground.experiments.shared.fold_scoring import NO_ROWS, Measure, Trial
from playground.experiments.shared.learner import Learner, indexed
from playground.experiments.shared.trials import learner_parameter, parts
from playground.textbook.arrays import Array
from playground.textbook.validation.holdout import holdout, random_test_set, stratified_test_set
from playground.textbook.validation.scoring import Averaged, Scored, Split
from playground.wording import count, num, percent

USUAL_SHARE = 0.25
SPLIT = 1
MOST_CELLS = 120  # points that a split's bar can show one by one


@dataclass(frozen=True)
class Parameters:
    stratify: bool = flag(True, "Stratified", help="Keep the class proportions of the data in the test set.")
    n_splits: int = integer(
        10,
        "Splits",
        1,
        50,
        limits=(1, 500),
        help="How many random splits are made. Each one is drawn from all the points.",
    )
    test_size: float | None = number(
        None,
        "Test size",
        0.05,
        0.9,
        percent=True,
        off="auto",
        help="Auto is the share that is held out for testing, or 25% if none is.",
    )
    learner: Sequence[dict[str, Any]] = learner_parameter({"id": "decision-tree"})


class Line(Pseudocode):
    DRAW = "repeat: draw a test set at random"
    TEST = "    train on the rest, test on it"
    SPREAD = "report the mean and standard deviation"


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    learner = Learner(Member.of(parameters.learner[0]), rng, TESTED)
    measure, total = Measure.of(data), len(data.X)
    if total < 2:
        raise InputError("A split needs at least 2 points: one to train on and one to test. Add some.")
    share = parameters.test_size or 1 - len(fold_scoring.open_rows(data)) / total or USUAL_SHARE
    size = min(max(round(share * total), 1), total - 1)
    draw = partial(stratified_test_set if parameters.stratify and data.classes else random_test_set, data.y, size, rng)

    scores = np.empty(parameters.n_splits)
    trials: tuple[Trial, ...] = ()
    for event in holdout(indexed(data), data.y, parameters.n_splits, draw, learner.fit, learner.score):
        match event:
            case Split(split, train, test):
                yield Step(tell_split(data, trials, test, parameters), Line.DRAW, parts=parts(data, train, test))
                [learner.seed] = fold_scoring.draw_seeds(rng, 1)
            case Scored(split, model, score):
                scores[split] = score
                trials = (*trials, learner.trial)
                metrics = measure.metric("mean", scores[: split + 1].mean())
                told = tell_score(trials, parameters)
                yield Step(told, Line.TEST, model, metrics, SPLIT, parts=learner.trial.parts)
            case Averaged():
                worst = trials[measure.worst(scores)]
                yield Step(tell_spread(trials, parameters), Line.SPREAD, worst.model, metrics, SPLIT, parts=worst.parts)
    return "finished"


def _scores(trials: Sequence[Trial]) -> Array:
    return np.array([trial.score for trial in trials])


def _bars(data: Data, trials: Sequence[Trial], tested: Array, sweep: Sweep, remark: str) -> SplitBars:
    """Which points each split so far has tested, in the order of their classes; of many points, only how many."""
    everyone = np.arange(len(data.X))
    trained = np.setdiff1d(everyone, tested)
    bar = pictures.split_bar(data, [("training set", TRAINED, trained), ("test set", TESTED, tested)], "Splits")
    singly = len(everyone) <= MOST_CELLS
    groups = data.y if data.classes else np.zeros(len(everyone), int)
    by_class = groups.argsort(kind="stable")

    def cells(split: int) -> Array:
        if not singly:
            return np.array([TRAINED, TESTED])
        own = trials[split].tested if split < len(trials) else tested if split == sweep.focus else NO_ROWS
        return np.where(np.isin(by_class, own), TESTED, TRAINED)

    rounds = {split: cells(split) for split in pictures.rounds_in_sight(len(sweep.ticks), sweep.focus)}
    sizes = [1] * len(everyone) if singly else [len(trained), len(tested)]
    return pictures.with_rounds(replace(bar, keyed=singly), "split", rounds, sizes, sweep, remark)


def _charts(
    data: Data, trials: Sequence[Trial], tested: Array, parameters: Parameters, focus: int, remark: str = ""
) -> list[Chart]:
    name = f"test {Measure.of(data).name}"
    sweep = pictures.running_mean(data, _scores(trials), parameters.n_splits, "split", name, focus)
    sweep = replace(sweep, steps=1 + 2 * np.arange(len(trials)))
    charts: list[Chart] = [_bars(data, trials, tested, sweep, remark), sweep]
    if not data.classes:
        return charts
    everywhere, here = np.bincount(data.y), np.bincount(data.y[tested], minlength=len(data.classes))
    rows = [
        (name, f"{whole:,} · {percent(whole / len(data.y))}", f"{part:,} · {percent(part / len(tested))}")
        for name, whole, part in zip(data.classes, everywhere, here, strict=False)
    ]
    return [*charts, Table("Shares", ("class", "all points", "test set"), rows, np.flatnonzero(here == 0).tolist())]


@told_later
def tell_split(data: Data, trials: Sequence[Trial], tested: Array, parameters: Parameters) -> Telling:
    kind = "stratified" if parameters.stratify and data.classes else "random"
    caption = f"Split {len(trials) + 1}: hold out a {kind} test set, {len(tested):,} of the {len(data.X):,} points."
    remark = "How different will the score be?" if trials else "How will a model do on points that it never saw?"
    if data.classes and not parameters.stratify:
        sizes = np.bincount(data.y)
        rarest = int(sizes.argmin())
        drawn, due = int((data.y[tested] == rarest).sum()), sizes[rarest] * len(tested) / len(data.X)
        remark = f"Class {data.classes[rarest]} gets {drawn or 'none'}; its fair share is {num(round(due, 1) or due)}."
    caption = f"{caption} {remark}"
    yield caption
    return Story(caption, charts=_charts(data, trials, tested, parameters, len(trials)))


@told_later
def tell_score(trials: Sequence[Trial], parameters: Parameters) -> Telling:
    trial, scores = trials[-1], _scores(trials)
    low, high = Measure.of(trial.data).texts(scores.min(), scores.max())
    caption = f"Split {len(scores)}: trained on {count(len(trial.trained), 'point')}, the model {trial.outcome()}."
    caption += f" Scores so far run from {low} to {high}." if low != high else ""
    yield caption
    formula = [trial.formula(), fold_scoring.mean_formula(scores)] if len(scores) > 1 else [trial.formula()]
    charts = _charts(trial.data, trials, trial.tested, parameters, len(trials) - 1)
    return Story(caption, formula, charts=charts, question=trial.question())


@told_later
def tell_spread(trials: Sequence[Trial], parameters: Parameters) -> Telling:
    data, scores = trials[0].data, _scores(trials)
    measure = Measure.of(data)
    worst = measure.worst(scores)
    low, mean, high = measure.texts(scores.min(), scores.mean(), scores.max())
    if len(scores) == 1:
        caption = f"One split gives {measure.named(scores[0])}, and no idea how much of that is luck. Try more splits."
    elif low == high:
        caption = f"All {len(scores)} splits give {measure.named(scores[0])}: here the split made no difference."
    else:
        caption = (
            f"One learner, {len(scores)} splits: from {low} to {high}, with a mean of "
            f"{mean}. Only the split differs. This is the worst, split {worst + 1}."
        )
    yield caption
    formula = [fold_scoring.mean_formula(scores), fold_scoring.deviation_formula(scores, measure)]
    charts = _charts(data, trials, trials[worst].tested, parameters, worst, "worst" * (low != high))
    return Story(caption, formula, charts=charts, omits=["figures"])


HOLDOUT = Algorithm(
    id="holdout",
    title="Holdout",
    task=Task.EVALUATE,
    parameters=Parameters,
    steps=narrate,
    code=(holdout,),
    pseudocode=Line.texts(),
    works=Example(
        spaced_students,
        "The model is scored on points that it was not trained on. "
        "The score varies between splits, so the mean of several is more reliable.",
        {"test_size": 0.33, "n_splits": 8},
        test_share=0,
    ),
    fails=Example(
        "spirals",
        "The test set has only ten points. "
        "Each mistake lowers the accuracy by 10 percentage points, so one split is unreliable.",
        {"test_size": 0.1, "stratify": False},
    ),
    grains=("step", "split"),
    main_picture="Splits",
    metrics={"mean_accuracy": "mean test accuracy", "mean_rmse": "mean test RMSE"},
)
