"""Thresholds and the ROC curve. The area under it, AUC, judges the ranking whatever the threshold."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.models import Partition
from playground.core.parameters import class_name, column, learners, level
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps
from playground.errors import InputError, Offer
from playground.experiments.diagnostics.roc import captions
from playground.experiments.diagnostics.roc.ranking import Ranking, by_column, by_model, given_scores, unscored
from playground.experiments.shared.examples import patients
from playground.experiments.shared.fold_scoring import open_rows, sealed_rows
from playground.experiments.shared.learner import Learner, indexed
from playground.experiments.shared.trials import parts
from playground.metrics.classification import average_precision, roc_auc
from playground.textbook.arrays import Array
from playground.textbook.diagnostics.roc import Lowered, Ranked, area_under_roc, count_positives, lower_threshold, roc
from playground.wording import listing

LEARNER = {"id": "logistic-regression"}
STRETCH = 1  # the coarser grain
STRETCHES = 10
POSITIVE_NAMES = {"+", "p", "pos", "positive", "yes", "y", "true", "t", "1", "+1"}


@dataclass(frozen=True)
class Parameters:
    positive_class: str | None = class_name(
        "Positive class",
        off="rarest",
        clears=("threshold",),
        help="The class to detect. All others are negative. "
        "With a column of scores, a class named +, P, yes or 1 is the default.",
    )
    threshold: float | None = level(
        "Final threshold",
        limits=(-1e30, 1e30),
        help="Used at the last step. Auto is a probability of 0.5, or a score of 0.",
    )
    scores: str | None = column(
        "Scores",
        off="learner",
        clears=("threshold",),
        help="A column of existing scores or predicted classes to evaluate. No model is trained.",
    )
    learner: tuple[Mapping[str, Any], ...] = learners(
        [LEARNER], "Learner", several=False, when={"scores": (None,)}, help="The classifier that gives the scores."
    )


class Line(Pseudocode):
    TRAIN = "train, then score each test point"
    START = "start with t above every score"
    LOWER = "lower t; predict positive if score ≥ t"
    AREA = "AUC = the area under the ROC curve"
    CHOOSE = "choose the t to use"


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    return Line.texts({Line.TRAIN: "rank the rows by their given scores"} if parameters.scores else None)


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    positive = positive_class(data, parameters)
    if parameters.scores is not None:
        return judge_given_scores(data, parameters, positive, parameters.scores)
    return judge_learner(data, parameters, positive, Learner(Member.of(parameters.learner[0]), rng))


def judge_learner(data: Data, parameters: Parameters, positive: int, learner: Learner) -> Steps:
    trained, judged = split(data, positive)
    ranking, title = (
        unscored(data, positive, judged, next_class(data, parameters, positive)),
        learner.member.algorithm.title,
    )
    roles = parts(data, trained, np.setdiff1d(judged, trained))
    yield Step(captions.tell_task(ranking, title, trained), Line.TRAIN, grain=STRETCH, parts=roles)

    def score(model: Partition, X: Array) -> Array:
        nonlocal ranking
        ranking = by_model(ranking, model, title, parameters.threshold)
        return ranking.chart.scores

    def thresholds(scores: Array) -> list[float]:
        return ranking.chart.thresholds.tolist()

    X, y = indexed(data)[trained], data.y[trained]
    events = roc(X, y, data.X[judged], ranking.is_positive, learner.fit, score, thresholds)
    model, _ = cast(Ranked, next(events))
    yield Step(captions.tell_scores(ranking), Line.TRAIN, model, grain=STRETCH, parts=roles)
    return (yield from trace(ranking, cast(Iterator[Lowered], events), roles, parameters.threshold))


def judge_given_scores(data: Data, parameters: Parameters, positive: int, name: str) -> Steps:
    """Nothing is trained, so every row that has a score is judged."""
    rows, scores = given_scores(data, name, positive)
    ranking = unscored(data, positive, rows, next_class(data, parameters, positive))
    if len(np.unique(ranking.is_positive)) < 2:
        raise InputError(f"A ROC curve needs scores for rows that are {ranking.name} and rows that are not.")
    ranking, roles = by_column(ranking, name, scores), parts(data, rows[:0], rows)
    yield Step(captions.tell_given(ranking), Line.TRAIN, grain=STRETCH, parts=roles)
    yield Step(captions.tell_ranked(ranking), Line.TRAIN, grain=STRETCH, parts=roles)
    events = lower_threshold(ranking.is_positive, scores, ranking.chart.thresholds.tolist())
    return (yield from trace(ranking, events, roles, parameters.threshold))


def trace(ranking: Ranking, events: Iterator[Lowered], roles: Array, chosen: float | None) -> Steps:
    step, is_positive, scores = partial(Step, grain=STRETCH, parts=roles), ranking.is_positive, ranking.chart.scores
    ends_of_stretches = set(np.linspace(0, len(ranking.chart.steps) - 1, STRETCHES + 1).round().tolist())
    for place, (threshold, tp, fp) in enumerate(events):
        line, grain = Line.LOWER if place else Line.START, STRETCH * (place in ends_of_stretches)
        told = captions.tell_threshold(ranking, place, tp, fp)
        yield Step(told, line, ranking.model_at(threshold), grain=grain, parts=roles)

    auc = roc_auc(is_positive, scores)
    metrics = {"auc": auc, "average_precision": average_precision(is_positive, scores)}
    yield step(captions.tell_area(ranking, auc), Line.AREA, ranking.model_at(ranking.usual), metrics)
    chosen = ranking.usual if chosen is None else chosen
    tp, fp = count_positives(is_positive, scores, chosen)
    yield step(captions.tell_choice(ranking, auc, chosen, tp, fp), Line.CHOOSE, ranking.model_at(chosen), metrics)
    return "swept"


def positive_class(data: Data, parameters: Parameters) -> int:
    if not data.classes:
        raise InputError(
            "A ROC curve judges a classifier, and this learner predicts numbers. Choose a classifier as the learner.",
            Offer("Use logistic regression", {"parameters": {"learner": [LEARNER]}}),
        )
    named = [index for index, name in enumerate(data.classes) if name.casefold() in POSITIVE_NAMES]
    if parameters.positive_class is None and parameters.scores and len(named) == 1 and len(data.classes) == 2:
        return named[0]
    if parameters.positive_class is None:  # of equals the last, as the second of two classes is by custom
        return len(data.classes) - 1 - int(np.bincount(data.y)[::-1].argmin())
    if parameters.positive_class not in data.classes:
        raise InputError(
            f"There is no class {parameters.positive_class!r}. These points have {listing(data.classes, 5)}.",
            Offer("Use the rarest", {"parameters": source_of_scores(parameters)}),
        )
    return data.classes.index(parameters.positive_class)


def source_of_scores(parameters: Parameters) -> dict[str, Any]:
    return {"scores": parameters.scores} if parameters.scores else {"learner": parameters.learner}


def next_class(data: Data, parameters: Parameters, positive: int) -> tuple[str, Offer]:
    following = (positive + 1) % len(data.classes)
    changed = source_of_scores(parameters) | {"positive_class": data.classes[following]}
    offer = Offer(f"Find {data.classes[following]} instead", {"parameters": changed})
    return f"Positive: {data.classes[positive]}.", offer


def split(data: Data, positive: int) -> tuple[Array, Array]:
    """The rows to train on and to judge. A curve needs both kinds: if the test rows lack one, training rows serve."""
    trained, tested = open_rows(data), sealed_rows(data)
    if len(np.unique(data.y[tested] == positive)) == 2:
        return trained, tested
    if len(np.unique(data.y[trained] == positive)) < 2:
        raise InputError(f"A ROC curve needs rows that are {data.classes[positive]} and rows that are not. Add points.")
    return trained, trained


ROC = Algorithm(
    id="roc",
    title="Thresholds and ROC",
    task=Task.EVALUATE,
    parameters=Parameters,
    steps=narrate,
    code=(roc, lower_threshold, area_under_roc, count_positives),
    pseudocode=pseudocode,
    grains=("threshold", "stretch"),
    grain_labels={"stretch": "tenth of the curve"},
    metrics={"auc": "AUC", "average_precision": "average precision"},
    uses_distances=False,
    accepts_nominal=True,
    accepts_missing=True,
    given_column="scores",
    column_kinds=("numeric", "nominal", "ordinal"),
    main_picture="ROC",
    canvas_optional=True,
    works=Example(
        partial(patients, seed=2),
        "The model gives most positives a high score. "
        "The ROC curve shows how each threshold trades true against false positives.",
        test_share=0.5,
    ),
    fails=Example(
        "breast-cancer",
        "1-nearest-neighbour gives only scores of 0 or 1. "
        "Its ROC curve has a single corner, so there is no threshold to tune.",
        {"learner": [{"id": "knn", "n_neighbors": 1}]},
    ),
)
