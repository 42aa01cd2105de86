"""Holdout: train on some of the points and test on the rest. Repeating it shows how much of the score is luck."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Chart, Table
from playground.core.charts.series import Sweep
from playground.core.models import Model
from playground.core.parameters import flag, integer, number
from playground.core.pseudocode import Pseudocode
from playground.core.step import TESTED, Step, Steps, Story, Telling, told_later
from playground.errors import InputError
from playground.experiments.shared import fold_scoring
from playground.experiments.shared.fold_scoring import Measure, Trial
from playground.experiments.shared.learner import Learner, indexed
from playground.experiments.shared.trials import learner_parameter, parts
from playground.textbook.arrays import Array
from playground.textbook.validation.holdout import holdout, random_test_set, stratified_test_set
from playground.textbook.validation.scoring import Averaged, Scored, Split
from playground.wording import count, num, percent

USUAL_SHARE = 0.25
SPLIT = 1


@dataclass(frozen=True)
class Parameters:
    stratify: bool = flag(True, "Stratify by class", help="Give the test set its share of every class.")
    n_splits: int = integer(10, "Splits", 1, 50, limits=(1, 500), help="Each is drawn afresh from all the points.")
    test_size: float | None = number(
        None,
        "Share tested",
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
    SPREAD = "see how far the scores spread"


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    learner = Learner(Member.of(parameters.learner[0]), rng, TESTED)
    measure, total = Measure.of(data), len(data.X)
    if total < 2:
        raise InputError("A split needs at least 2 points: one to train on and one to test. Add some.")
    share = parameters.test_size or 1 - len(fold_scoring.open_rows(data)) / total or USUAL_SHARE
    size = min(max(round(share * total), 1), total - 1)
    draw = partial(stratified_test_set if parameters.stratify and data.classes else random_test_set, data.y, size, rng)

    scores, trials = np.empty(parameters.n_splits), []
    for event in holdout(indexed(data), data.y, parameters.n_splits, draw, learner.fit, learner.score):
        match event:
            case Split(split, train, test):
                yield Step(
                    tell_split(data, test, scores[:split], parameters), Line.DRAW, parts=parts(data, train, test)
                )
                [learner.seed] = fold_scoring.draw_seeds(rng, 1)
            case Scored(split, model, score):
                scores[split] = score
                trials.append(learner.trial)
                metrics = measure.metric("mean", scores[: split + 1].mean())
                told = tell_score(learner.trial, scores[: split + 1], parameters)
                yield Step(told, Line.TEST, model, metrics, SPLIT, parts=learner.trial.parts)
            case Averaged():
                worst, best = trials[measure.worst(scores)], trials[measure.best(scores)]
                told = tell_spread(worst, best.model, scores, parameters)
                yield Step(told, Line.SPREAD, worst.model, metrics, SPLIT, parts=worst.parts)
    return "finished"


def _charts(data: Data, tested: Array, scores: Array, parameters: Parameters, focus: int) -> list[Chart]:
    measure, ticks = Measure.of(data), [str(split + 1) for split in range(parameters.n_splits)]
    series, steps = fold_scoring.running_mean(scores, "each split"), 1 + 2 * np.arange(len(scores))
    splits = Sweep("Splits", ticks, series, "split", f"test {measure.name}", measure.classifies, focus, steps=steps)
    if not data.classes:
        return [splits]
    everywhere, here = np.bincount(data.y), np.bincount(data.y[tested], minlength=len(data.classes))
    rows = [
        (name, f"{whole:,} · {percent(whole / len(data.y))}", f"{part:,} · {percent(part / len(tested))}")
        for name, whole, part in zip(data.classes, everywhere, here, strict=False)
    ]
    return [splits, Table("Shares", ("class", "all points", "tested"), rows, np.flatnonzero(here == 0).tolist())]


@told_later
def tell_split(data: Data, tested: Array, scores: Array, parameters: Parameters) -> Telling:
    how = "class by class" if parameters.stratify and data.classes else "at random"
    caption = f"Split {len(scores) + 1}: draw {len(tested):,} of the {len(data.X):,} points {how} to test on."
    if data.classes:
        sizes = np.bincount(data.y)
        rarest = int(sizes.argmin())
        drawn, due = int((data.y[tested] == rarest).sum()), sizes[rarest] * len(tested) / len(data.X)
        caption += (
            f" Class {data.classes[rarest]} gets {drawn or 'none'}; its fair share is {num(round(due, 1) or due)}."
        )
    yield caption
    charts = _charts(data, tested, scores, parameters, len(scores))
    return Story(caption, marks=fold_scoring.ringed(tested, "drawn"), charts=charts)


@told_later
def tell_score(trial: Trial, scores: Array, parameters: Parameters) -> Telling:
    low, high = Measure.of(trial.data).texts(scores.min(), scores.max())
    caption = f"Split {len(scores)}: trained on {count(len(trial.trained), 'point')}, the model {trial.outcome()}."
    caption += f" Scores so far run from {low} to {high}." if low != high else ""
    yield caption
    return Story(
        caption,
        [trial.formula(), *([fold_scoring.mean_formula(scores)] if len(scores) > 1 else [])],
        fold_scoring.ringed(trial.tested, "drawn"),
        _charts(trial.data, trial.tested, scores, parameters, len(scores) - 1),
        question=trial.question(),
    )


@told_later
def tell_spread(worst: Trial, best: Model, scores: Array, parameters: Parameters) -> Telling:
    measure = Measure.of(worst.data)
    focus, (low, mean, high) = measure.worst(scores), measure.texts(scores.min(), scores.mean(), scores.max())
    if len(scores) == 1:
        caption = f"One split gives {measure.named(scores[0])}, and no idea how much of that is luck. Try more splits."
    elif low == high:
        caption = f"All {len(scores)} splits give {measure.named(scores[0])}: here the draw made no difference."
    else:
        caption = (
            f"One learner, {len(scores)} splits: from {low} to {high}, with a mean of "
            f"{mean}. Only the draw differs. This is the worst, split {focus + 1}."
        )
    yield caption
    return Story(
        caption,
        [fold_scoring.mean_formula(scores), fold_scoring.deviation_formula(scores, measure)],
        [fold_scoring.sketch(best, "best split's model")] if best is not worst.model else [],
        _charts(worst.data, worst.tested, scores, parameters, focus),
    )


HOLDOUT = Algorithm(
    id="holdout",
    title="Holdout",
    task=Task.EVALUATE,
    parameters=Parameters,
    steps=narrate,
    code=(holdout,),
    pseudocode=Line.texts(),
    works=Example(
        "breast-cancer",
        "With over a hundred points to test on, any one split lands near the mean.",
        {"learner": [{"id": "decision-tree", "max_depth": 3}]},
    ),
    fails=Example(
        "spirals",
        "With ten points to test on, each mistake takes 10% off the score, and one split says little.",
        {"test_size": 0.1, "stratify": False},
    ),
    grains=("step", "split"),
    metrics={"mean_accuracy": "mean of splits", "mean_rmse": "mean of splits"},
)
