"""Filter selection: score each column by itself, and keep the k best. No model has a say in the choice.

That makes it fast, and blind in two ways: it keeps a column that only repeats another, and it drops columns that
only work together.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import lru_cache, partial
from itertools import combinations
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Algorithm, Data, Example, Task, without_row
from playground.core.binning import names_of_bins
from playground.core.parameters import choice, integer
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps
from playground.errors import Offer
from playground.experiments.feature_selection import columns
from playground.experiments.feature_selection.columns import names
from playground.experiments.feature_selection.filter_selection import captions
from playground.experiments.feature_selection.filter_selection.captions import Survey
from playground.experiments.feature_selection.filter_selection.criteria import CRITERIA, edges_of
from playground.experiments.shared.examples import students
from playground.experiments.shared.fold_scoring import Trial, open_rows, sealed_rows
from playground.experiments.shared.learner import Learner, indexed
from playground.experiments.shared.trials import learner_parameter, parts
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.feature_selection.column_scores import best_class
from playground.textbook.feature_selection.filters import SLACK, Kept, Rated, Trained, select_k_best, strongest
from playground.textbook.feature_selection.wrappers import Columns
from playground.textbook.information import entropy
from playground.textbook.preprocessing.binning import bin_of

STAGE = 1
MOST_PAIRED = 40
LEAST_SYNERGY, LEAST_PAIRED_ROWS = 0.3, 30  # bits; and fewer rows than this show such a gain by luck


@dataclass(frozen=True)
class Parameters:
    score_func: str = choice(
        "mutual-information",
        "Scoring function",
        {name: criterion.label for name, criterion in CRITERIA.items()},
        help="Mutual information and χ² count rows in bins, so they detect non-linear relationships. "
        "The others compare means.",
    )
    k: int = integer(2, "k · features to keep", 1, 20, limits=(1, 1000))
    n_bins: int = integer(
        4,
        "Bins",
        2,
        10,
        limits=(2, 30),
        when={"score_func": ("mutual-information", "chi2")},
        help="A numeric feature is cut into this many bins, each with the same number of rows.",
    )
    learner: tuple[Mapping[str, Any], ...] = learner_parameter({"id": "knn"})


class Line(Pseudocode):
    EACH = "for each feature, by itself:"
    SCORE = "  score = "
    KEEP = "keep the k highest scores"
    TRAIN = "train the learner on those features"


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    return Line.texts({Line.SCORE: Line.SCORE.text + CRITERIA[parameters.score_func].recipe})


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    data = without_row(data)
    criterion, learner = CRITERIA[parameters.score_func], Learner(Member.of(parameters.learner[0]), rng)
    if not criterion.counts:
        changed = asdict(parameters) | {"score_func": Parameters.score_func}
        counting = Offer("Use mutual information", {"parameters": changed})
        columns.require_numbers(data, f"The score by {criterion.label}", "Use a score that counts rows.", counting)
    rows, test = open_rows(data), sealed_rows(data)
    X, y = indexed(data)[rows], data.y[rows]
    groups, group_names = y, data.classes
    if not data.classes:  # a numeric target's lower and upper half stand in for classes
        halves = edges_of(y, 2)
        groups, group_names = bin_of(y, halves).astype(int), names_of_bins(halves, y)
    survey = Survey(data, rows, groups, group_names, criterion, parameters.n_bins, learner.member)
    yield Step(captions.tell_start(survey, parameters.n_bins != Parameters.n_bins), Line.EACH, grain=STAGE)

    observed = lru_cache(1)(survey.observed)

    def score(x: Any, y: Array) -> float:
        return criterion.rate(observed(int(x.columns))).score

    scores = np.zeros(len(data.features))
    step = partial(Step, grain=STAGE, parts=parts(data, rows, test))
    judged, with_all = test if len(test) else rows, None
    for event in select_k_best(X, y, parameters.k, learner.fit, score):
        match event:
            case Rated(column):
                scores[column] = event.score
                rating = criterion.rate(observed(column))  # for the working, which the Code view then shows too
                told = captions.tell_column(survey, scores[: column + 1], rating)
                yield Step(told, Line.SCORE, metrics={"score": event.score})
            case Kept(kept):
                yield Step(captions.tell_kept(survey, scores, kept), Line.KEEP, grain=STAGE)
                if missed := missed_pair(survey, kept):
                    yield Step(captions.tell_missed(survey, scores, *missed), Line.KEEP, grain=STAGE)
                if len(kept) < len(scores):
                    model = columns.as_shown(learner.fit(X[:, :], y), data, range(len(scores)))
                    trial = Trial.of(model, data, rows, judged)
                    with_all = trial.score
                    yield step(captions.tell_baseline(survey, scores, kept, trial), Line.TRAIN, model)
            case Trained(model):
                trial = Trial.of(columns.as_shown(model, data, kept), data, rows, judged)
                told = captions.tell_trained(survey, scores, kept, trial, with_all, parameters.learner[0])
                yield step(told, Line.TRAIN, trial.model)
    return f"kept {names(data, kept, 4)}"


def missed_pair(survey: Survey, kept: Columns) -> tuple[Columns, float, float] | None:
    """Two columns that were not both kept, the bits that they tell together, and the far fewer that they tell apart.

    This is no part of the method. It is here to show the class what the method overlooked.
    """
    data, rows, classes = survey.data, survey.rows, len(survey.group_names)
    if len(data.features) > MOST_PAIRED or len(rows) < LEAST_PAIRED_ROWS * (classes - 1):
        return None
    high = ties.below(0, columns.z_scores(data.X, rows)[rows], SLACK).astype(int)

    def bits(cells: list[Array]) -> Array:
        flat = [np.bincount(each * classes + survey.groups, minlength=4 * classes) for each in cells]
        counts = np.reshape(flat, (-1, 4, classes))
        return entropy(counts.sum(axis=1)) + entropy(counts.sum(axis=2)) - entropy(np.array(flat))

    pairs = [pair for pair in combinations(range(high.shape[1]), 2) if not set(pair) <= set(kept)]
    if not pairs:
        return None
    apart = ties.zeroed(bits(list(high.T)), 10)[np.array(pairs)].sum(axis=1)
    together = bits([2 * high[:, a] + high[:, b] for a, b in pairs])
    [best] = strongest(together - apart, 1)
    return (pairs[best], together[best], apart[best]) if (together - apart).max() >= LEAST_SYNERGY else None


FILTER_SELECTION = Algorithm(
    id="filter-selection",
    title="Filter feature selection",
    task=Task.EVALUATE,
    parameters=Parameters,
    steps=narrate,
    code=(select_k_best, best_class, *(criterion.function for criterion in CRITERIA.values())),
    pseudocode=pseudocode,
    grains=("column", "stage"),
    grain_labels={"column": "feature", "stage": "ranking"},
    metrics={"score": "feature's score"},
    plotted_only=("score",),
    main_picture="Ranking",
    canvas_optional=True,
    works=Example(
        partial(students, 130, ("shoe size", "height (cm)", "commute (min)"), seed=2),
        "Each useful feature predicts the class on its own, "
        "so scoring the features one at a time finds the right ones.",
        {"score_func": "anova-f", "learner": "naive-bayes"},
        test_share=0.25,
    ),
    fails=Example(
        "mixed-columns",
        "The filter scores each feature alone. "
        "It keeps two near copies and drops an XOR pair, which is useful only together.",
    ),
)
