"""Thresholds and the ROC curve.

A classifier gives every row a score for the positive class, and calls it positive if that reaches a threshold.
Lowering the threshold finds more of the positives, and raises more false alarms. The ROC curve plots the one
against the other; the area under it, AUC, judges the ranking whatever the threshold.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts.series import Tradeoff
from playground.core.evidence import evidence, has_probabilities
from playground.core.models import Partition
from playground.core.parameters import class_name, level
from playground.core.step import Step, Steps
from playground.errors import InputError, Offer
from playground.experiments.diagnostics.roc_stories import (
    tell_area,
    tell_choice,
    tell_scores,
    tell_task,
    tell_threshold,
)
from playground.experiments.diagnostics.thresholds import Scoring, Thresholded, round_number_between
from playground.experiments.shared.trials import learner_parameter, parts, train
from playground.metrics.classification import average_precision, roc_auc, sweep
from playground.textbook.arrays import Array
from playground.wording import listing

LEARNER = {"id": "logistic-regression"}
STRETCH = 1  # the coarser grain
STRETCHES = 10
MOST_THRESHOLDS = 400
FIRST_THRESHOLD = 2  # the index of its step


@dataclass(frozen=True)
class Parameters:
    positive_class: str | None = class_name(
        "Positive class", off="rarest", clears=("threshold",), help="The class to find. All others are negative."
    )
    threshold: float | None = level(
        "Final threshold",
        limits=(-1e30, 1e30),
        help="Used at the last step. Auto is a probability of 0.5, or a score of 0.",
    )
    learner: tuple[Mapping[str, Any], ...] = learner_parameter(LEARNER)


PSEUDOCODE = (
    "train, then score each row to judge",
    "start with t above every score",
    "lower t; score ≥ t is called positive",
    "AUC = the area under the ROC curve",
    "choose the t to use",
)


@dataclass(frozen=True, eq=False)
class Ranking:
    """The judged rows' scores, and all that the thresholds make of them."""

    data: Data
    parameters: Parameters
    scoring: Scoring
    rows: Array
    chart: Tradeoff

    @property
    def name(self) -> str:
        return self.chart.names[0]

    @property
    def is_positive(self) -> Array:
        return self.chart.groups == self.chart.positive


def roc(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    member, positive = Member.of(parameters.learner[0]), positive_class(data, parameters)
    trained, judged = split(data, positive)
    roles = parts(data, trained, np.setdiff1d(judged, trained))
    yield Step(tell_task(data, parameters, member, positive, trained, judged), 1, grain=STRETCH, parts=roles)

    model = train(member, data, trained, rng)
    assert isinstance(model, Partition)
    each = evidence(model, data.X[judged])
    scores, is_positive = each[:, positive], data.y[judged] == positive
    if not np.isfinite(scores).all():
        raise InputError(f"{member.algorithm.title} gives some rows no score, so they cannot be ranked.")
    scoring = Scoring(model, positive, data.classes, np.array_equal(each, model.scores(data.X[judged])))
    usual = 0.5 if has_probabilities(model) else 0
    chosen = usual if parameters.threshold is None else parameters.threshold
    for line in (usual, chosen):  # so that the chart, too, counts a score that ties with it as reaching it
        scores = np.where(scoring.height(scores, line), scores, line)

    # The counts change only where the threshold passes a score, so one threshold in each gap is all there is to try.
    levels, hits, alarms = sweep(is_positive, scores)
    tried = np.unique(np.linspace(0, len(levels) - 1, MOST_THRESHOLDS).round().astype(int))
    thresholds = thresholds_under(levels, tried, has_probabilities(model))
    names, steps = (data.classes[positive], scoring.others), FIRST_THRESHOLD + np.arange(len(tried))
    chart = Tradeoff(
        "ROC",
        scores,
        data.y[judged],
        positive,
        names,
        scoring.label,
        thresholds,
        hits[tried],
        alarms[tried],
        steps,
        data_rows=judged,
    )
    ranking = Ranking(data, parameters, scoring, judged, chart)
    yield Step(tell_scores(ranking), 1, model, grain=STRETCH, parts=roles)

    ends_of_stretches = set(np.linspace(0, len(tried) - 1, STRETCHES + 1).round().tolist())
    for place, threshold in enumerate(thresholds.tolist()):
        cut, grain = Thresholded(scoring, threshold), STRETCH * (place in ends_of_stretches)
        yield Step(tell_threshold(ranking, place), 3 if place else 2, cut, grain=grain, parts=roles)

    metrics = {"auc": roc_auc(is_positive, scores), "average_precision": average_precision(is_positive, scores)}
    yield Step(tell_area(ranking, metrics["auc"], usual), 4, Thresholded(scoring, usual), metrics, STRETCH, parts=roles)

    yield Step(tell_choice(ranking, chosen), 5, Thresholded(scoring, chosen), metrics, STRETCH, parts=roles)
    return "swept"


def positive_class(data: Data, parameters: Parameters) -> int:
    if not data.classes:
        raise InputError(
            "A ROC curve judges a classifier, and this learner predicts numbers. Choose a classifier as the learner.",
            Offer("Use logistic regression", {"parameters": {"learner": [LEARNER]}}),
        )
    if parameters.positive_class is None:  # of equals the last, as the second of two classes is by custom
        return len(data.classes) - 1 - int(np.bincount(data.y)[::-1].argmin())
    if parameters.positive_class not in data.classes:
        raise InputError(
            f"There is no class {parameters.positive_class!r}. These points have {listing(data.classes, 5)}.",
            Offer("Use the rarest", {"parameters": {"learner": parameters.learner}}),
        )
    return data.classes.index(parameters.positive_class)


def split(data: Data, positive: int) -> tuple[Array, Array]:
    """The rows to train on and to judge. A curve needs both kinds: if the test rows lack one, training rows serve."""
    assert data.held_out is not None
    tested = data.y[data.held_out] == positive
    if tested.any() and not tested.all():
        return np.flatnonzero(~data.held_out), np.flatnonzero(data.held_out)
    trained = np.flatnonzero(~data.held_out)
    if len(np.unique(data.y[trained] == positive)) < 2:
        raise InputError(f"A ROC curve needs rows that are {data.classes[positive]} and rows that are not. Add points.")
    return trained, trained


def thresholds_under(levels: Array, tried: Array, probabilities: bool) -> Array:
    """For each of the falling `levels` that is tried, a round number between it and the next."""
    highest, lowest = levels[1], levels[-1]
    room = max((highest - lowest) / 10, abs(highest) * 1e-6, abs(lowest) * 1e-6) or 1
    ends = np.array([highest + room, *levels[1:], lowest - room])
    if probabilities:
        ends[0] = 1 if highest < 1 else 1.02
    thresholds = np.array([round_number_between(ends[place + 1], ends[place]) for place in tried])
    if probabilities:
        thresholds[-1] = 0
    return thresholds


ROC = Algorithm(
    id="roc",
    title="Thresholds and ROC",
    task=Task.EVALUATE,
    parameters=Parameters,
    steps=roc,
    pseudocode=PSEUDOCODE,
    grains=("threshold", "stretch"),
    metrics={"auc": "AUC", "average_precision": "avg. precision"},
    main_picture="ROC",
    works=Example(
        "breast-cancer", "Scores that rank the rows well: the curve then shows what each further find costs."
    ),
    fails=Example(
        "breast-cancer",
        "A model that is always certain, such as 1-nearest-neighbour: its curve has one corner, and nothing to choose.",
        {"learner": [{"id": "knn", "n_neighbors": 1}]},
    ),
)
