"""The judged rows' scores, from a model or from a column of the table, and the thresholds to try on them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from playground.core.algorithm import Data
from playground.core.charts.series import Tradeoff
from playground.core.evidence import evidence, has_probabilities
from playground.core.models import Partition
from playground.errors import InputError, Offer
from playground.experiments.diagnostics.roc.model import GivenScores, Scoring, Thresholded
from playground.metrics.classification import sweep
from playground.textbook.arrays import Array
from playground.wording import listing

MOST_THRESHOLDS = 400
FIRST_THRESHOLD = 2  # the index of its step


@dataclass(frozen=True, eq=False)
class Ranking:
    """`usual` is the customary threshold. Given scores have no `scoring` unless their column is on the canvas."""

    data: Data
    rows: Array
    chart: Tradeoff
    other_class: tuple[str, Offer]  # to find that instead
    scoring: Scoring | None = None
    usual: float = 0

    @property
    def name(self) -> str:
        return self.chart.names[0]

    @property
    def is_positive(self) -> Array:
        return self.chart.groups == self.chart.positive

    def model_at(self, threshold: float) -> Thresholded | None:
        return Thresholded(self.scoring, threshold) if self.scoring else None


def unscored(data: Data, positive: int, rows: Array, other_class: tuple[str, Offer]) -> Ranking:
    """Only the two ends of its curve are known."""
    y, ends = data.y[rows], np.array([0, 1])
    names = data.classes[positive], data.classes[1 - positive] if len(data.classes) == 2 else "other"
    curve = ends[::-1], ends * (y == positive).sum(), ends * (y != positive).sum(), FIRST_THRESHOLD + ends
    chart = Tradeoff("ROC", np.full(len(rows), np.nan), y, positive, names, "score", *curve, alone=True)
    return Ranking(data, rows, chart, other_class)


def swept(ranking: Ranking, scores: Array, label: str, thresholds_for: Callable[[Array, Array], Array]) -> Tradeoff:
    """The counts change only where the threshold passes a score, so one threshold for each is all there is to try."""
    levels, tp, fp = sweep(ranking.is_positive, scores)
    tried = np.unique(np.linspace(0, len(levels) - 1, MOST_THRESHOLDS).round().astype(int))
    curve = thresholds_for(levels, tried), tp[tried], fp[tried], FIRST_THRESHOLD + np.arange(len(tried))
    groups, positive, names = ranking.chart.groups, ranking.chart.positive, ranking.chart.names
    return Tradeoff("ROC", scores, groups, positive, names, label, *curve, data_rows=ranking.rows, alone=True)


def by_model(ranking: Ranking, model: Partition, title: str, chosen: float | None) -> Ranking:
    X, positive, probabilities = ranking.data.X[ranking.rows], ranking.chart.positive, has_probabilities(model)
    each = evidence(model, X)
    scores = each[:, positive]
    if not np.isfinite(scores).all():
        raise InputError(f"{title} gives some rows no score, so they cannot be ranked.")
    scoring = Scoring(model, positive, ranking.data.classes, np.array_equal(each, model.scores(X)))
    usual = 0.5 if probabilities else 0
    for line in usual, usual if chosen is None else chosen:  # so that a score that ties with it reaches it
        scores = np.where(scoring.height(scores, line), scores, line)
    chart = swept(ranking, scores, scoring.label, partial(thresholds_under, probabilities=probabilities))
    return replace(ranking, chart=chart, scoring=scoring, usual=usual)


def by_column(ranking: Ranking, name: str, scores: Array) -> Ranking:
    data, positive, scoring = ranking.data, ranking.chart.positive, None
    for index, feature in enumerate(data.features):
        if feature.name == name and not feature.categorical:
            scoring = Scoring(GivenScores(index, positive, len(data.classes)), positive, data.classes, False)
    usual = 0.5 if ((scores >= 0) & (scores <= 1)).all() else 0
    return replace(ranking, chart=swept(ranking, scores, "score", thresholds_at), scoring=scoring, usual=usual)


def given_scores(data: Data, name: str, positive: int) -> tuple[Array, Array]:
    """The rows that have a score, and their scores. A predicted class scores 1 if it is the positive one, or else 0."""
    assert data.table is not None
    column = data.table.column(name)
    if name == data.target:
        raise InputError(f"{name!r} holds the true classes, so it cannot be the scores too. Choose another column.")
    values = column.values[data.rows]
    rows = np.flatnonzero(~np.isnan(values))
    if column.kind == "numeric":
        return rows, values[rows]
    if not column.categorical or not {*column.levels} <= {*data.classes}:
        raise InputError(
            f"The scores must be numbers, or predicted classes ({listing(data.classes, 5)}). {name!r} is neither."
        )
    return rows, np.array([column.text(value) == data.classes[positive] for value in values[rows]], float)


def thresholds_at(levels: Array, tried: Array) -> Array:
    """As in the books, each score is a threshold. The first is above them all."""
    return np.append(thresholds_under(levels, tried[:1], False), levels[tried[1:]])


def round_number_between(low: float, high: float) -> float:
    """Above `low` and at most `high`, near the middle and with few digits."""
    middle, gap = low / 2 + high / 2, high - low
    coarsest = -math.floor(math.log10(gap)) - 1
    for digits in range(coarsest, coarsest + 3):
        if low + gap / 10 < (rounded := round(middle, digits)) < high - gap / 10:
            return rounded
    return high


def thresholds_under(levels: Array, tried: Array, probabilities: bool) -> Array:
    """For each of the falling `levels` that is tried, a round number between it and the next."""
    highest, lowest = levels[1], levels[-1]
    room = max((highest - lowest) / 10, abs(highest) * 1e-6, abs(lowest) * 1e-6) or 1
    ends = np.array([highest + room, *levels[1:], lowest - room])
    if probabilities:
        ends[0] = 1 if highest < 1 else 1.02
    thresholds = np.array(list(map(round_number_between, ends[tried + 1].tolist(), ends[tried].tolist())))
    if probabilities:
        thresholds[-1] = 0
    return thresholds
