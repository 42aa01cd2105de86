"""Filter selection: score each column by itself, and keep the k best. No model has a say in the choice.

That makes it fast, and blind in two ways: it keeps a column that only repeats another, and it drops columns that
only work together. The scores are in `column_scores.py`.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import ALL, Algorithm, Data, Example, Task, without_row
from playground.core.parameters import choice, integer
from playground.core.step import Step, Steps
from playground.errors import Offer
from playground.experiments.feature_selection import columns
from playground.experiments.feature_selection.column_scores import (
    SCORES,
    Evidence,
    Score,
    binned,
    entropy,
)
from playground.experiments.feature_selection.columns import Columns, names, strongest
from playground.experiments.feature_selection.filter_selection_stories import (
    tell_baseline,
    tell_column,
    tell_kept,
    tell_missed,
    tell_start,
    tell_trained,
)
from playground.experiments.shared.trials import learner_parameter, parts
from playground.textbook import ties
from playground.textbook.arrays import Array

STAGE = 1
MOST_PAIRED = 40
LEAST_SYNERGY, LEAST_PAIRED_ROWS = 0.3, 30  # bits; and fewer rows than this show such a gain by luck


@dataclass(frozen=True)
class Parameters:
    score_func: str = choice(
        "mutual-information",
        "Score",
        {name: score.label for name, score in SCORES.items()},
        help="The first two count rows in bins, and see any shape. The others compare means.",
    )
    k: int = integer(2, "k · columns to keep", 1, 20, limits=(1, 1000))
    n_bins: int = integer(
        4,
        "Bins",
        2,
        10,
        limits=(2, 30),
        when={"score_func": ("mutual-information", "chi2")},
        help="A numeric column is cut into bins of equally many rows.",
    )
    learner: tuple[Mapping[str, Any], ...] = learner_parameter({"id": "knn"})


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    return (
        "for each column, by itself:",
        f"  {SCORES[parameters.score_func].recipe}",
        "keep the k highest scores",
        "train the learner on those columns",
    )


@dataclass(frozen=True, eq=False)
class Survey:
    """The training rows, ready to be looked at a column at a time."""

    data: Data
    rows: Array
    groups: Array
    group_names: tuple[str, ...]
    score: Score
    n_bins: int
    learner: Member

    def evidence(self, column: int) -> Evidence:
        data, present = self.data, ~np.isnan(self.data.X[self.rows, column])
        values, target = data.X[self.rows[present], column], None if data.classes else data.y[self.rows[present]]
        bins, bin_names = binned(values, data.features[column], self.n_bins)
        return Evidence(values, self.groups[present], bins, bin_names, self.group_names, target)


def filter_selection(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    data = without_row(data)
    score, learner = SCORES[parameters.score_func], Member.of(parameters.learner[0])
    if not score.counts:
        counting = Offer(
            "Use mutual information", {"parameters": asdict(parameters) | {"score_func": Parameters.score_func}}
        )
        columns.require_numbers(data, f"The score by {score.label}", "Use a score that counts rows.", counting)
    rows, test = columns.split(data)
    # A numeric target's lower and upper half stand in for classes.
    groups, group_names = (data.y[rows], data.classes) if data.classes else binned(data.y[rows], None, 2)
    survey = Survey(data, rows, groups, group_names, score, parameters.n_bins, learner)
    yield Step(tell_start(survey, parameters.n_bins != Parameters.n_bins), 1, grain=STAGE)

    scores = np.zeros(len(data.features))
    for column in range(len(scores)):
        evidence = survey.evidence(column)
        scores[column], working = (0, list) if evidence.says_nothing else score.of(evidence)
        yield Step(tell_column(survey, scores[: column + 1], working), 2, metrics={"score": scores[column]})

    kept = strongest(scores, parameters.k)
    yield Step(tell_kept(survey, scores, kept), 3, grain=STAGE)
    if missed := missed_pair(survey, kept):
        yield Step(tell_missed(survey, scores, kept, *missed), 3, grain=STAGE)

    split, judged = parts(data, rows, test), test if len(test) else rows
    with_all = None
    if len(kept) < len(scores):
        model = columns.train_on(learner, data, rows, range(len(scores)), rng)
        with_all = columns.score_of(data, columns.misses_of(model, data, judged))
        yield Step(tell_baseline(survey, scores, kept, model, judged), 4, model, grain=STAGE, parts=split)
    model = columns.train_on(learner, data, rows, kept, rng)
    story = tell_trained(survey, scores, kept, model, judged, with_all, parameters.learner[0])
    yield Step(story, 4, model, grain=STAGE, parts=split)
    return f"kept {names(data, kept, 4)}"


def missed_pair(survey: Survey, kept: Columns) -> tuple[Columns, float, float] | None:
    """Two columns that were not both kept, the bits that they tell together, and the far fewer that they tell apart.

    This is no part of the method. It is here to show the class what the method overlooked.
    """
    data, rows, classes = survey.data, survey.rows, len(survey.group_names)
    if len(data.features) > MOST_PAIRED or len(rows) < LEAST_PAIRED_ROWS * (classes - 1):
        return None
    high = ties.below(0, columns.z_scores(data.X, rows)[rows], columns.SLACK).astype(int)

    def bits(cells: Array) -> float:
        counts = np.bincount(cells * classes + survey.groups, minlength=4 * classes).reshape(4, classes)
        return entropy(counts.sum(axis=0)) + entropy(counts.sum(axis=1)) - entropy(counts.ravel())

    alone = [ties.zeroed(bits(column), 10) for column in high.T]
    pairs = (pair for pair in combinations(range(len(alone)), 2) if not set(pair) <= set(kept))
    found = [((a, b), bits(2 * high[:, a] + high[:, b]), alone[a] + alone[b]) for a, b in pairs]
    gains = np.array([together - apart for _, together, apart in found])
    return found[strongest(gains, 1)[0]] if found and gains.max() >= LEAST_SYNERGY else None


FILTER_SELECTION = Algorithm(
    id="filter-selection",
    title="Filter selection",
    task=Task.EVALUATE,
    parameters=Parameters,
    steps=filter_selection,
    pseudocode=pseudocode,
    grains=("column", "stage"),
    metrics={"score": "this column's score"},
    main_picture="Ranking",
    works=Example(
        "wine",
        "Columns that each say something by themselves. One look at each is enough, however many there are.",
        {"score_func": "anova-f", "k": 6, "learner": "naive-bayes"},
        ALL,
    ),
    fails=Example(
        "mixed-columns",
        "Columns that repeat each other are both kept, and an XOR pair, which only works together, is dropped.",
    ),
)
