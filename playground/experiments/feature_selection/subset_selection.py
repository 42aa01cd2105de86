"""Subset selection: judge columns in company, by the cross-validated score of a learner that is trained on them.

A wrapper tries each candidate subset with the learner itself. An embedded method lets a linear model's weights
make the choice (`column_weights.py`), afresh inside each fold, and only then asks the learner. Either way the test
rows stay out of it until the last step.
"""

import math
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import ALL, Algorithm, Data, Example, Task, without_row
from playground.core.parameters import choice, integer
from playground.core.step import VALIDATED, Step, Steps, Teller
from playground.errors import InputError, Offer
from playground.experiments.feature_selection import column_weights, columns
from playground.experiments.feature_selection import subset_stories as stories
from playground.experiments.feature_selection.column_weights import Weighed
from playground.experiments.feature_selection.columns import Columns
from playground.experiments.feature_selection.subset_trials import Bench, Stop, Trial
from playground.experiments.shared.trials import folds, learner_parameter, parts, train
from playground.textbook.arrays import Array

SUBSET, ROUND = 1, 2
MOST_TRIALS = 2_000


@dataclass(frozen=True)
class Parameters:
    search: str = choice(
        "forward",
        "Search",
        {"forward": "forward", "backward": "backward", "best-subset": "best subset (L0)", "l1-path": "L1 path"},
        help="Add one column at a time, drop one at a time, try every subset, or loosen a penalty on the weights.",
    )
    method: str = choice(
        "wrapper",
        "Method",
        {"wrapper": "wrapper", "embedded": "embedded"},
        when={"search": ("forward", "backward")},
        help="A wrapper tries every candidate with the learner. Embedded goes by a linear model's weights.",
    )
    n_features_to_select: int | None = integer(
        2, "Columns to keep", 1, 20, limits=(1, 1000), off="best", help="Best: as many as give the best score."
    )
    cv: int = integer(5, "Folds", 2, 10, limits=(2, 50))
    learner: tuple[Mapping[str, Any], ...] = learner_parameter({"id": "knn"})

    @property
    def embedded(self) -> bool:
        return self.search == "l1-path" or (self.search != "best-subset" and self.method == "embedded")


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    start, each, decide = {
        ("forward", False): ("start with no columns", "cross-validate with each one added", "add the best; repeat"),
        ("backward", False): (
            "start with all columns",
            "cross-validate with each one dropped",
            "drop the least missed; repeat",
        ),
        ("best-subset", False): (
            "for each size, from 1 up:",
            "  cross-validate every subset",
            "  note the best of that size",
        ),
        ("forward", True): (
            "start with no columns",
            "in each fold: choose, train, validate",
            "add the best match to the errors",
        ),
        ("backward", True): (
            "start with all columns",
            "in each fold: choose, train, validate",
            "drop the smallest weight; refit",
        ),
        ("l1-path", True): (
            "start with α so high that all w = 0",
            "in each fold: choose, train, validate",
            "lower α; keep columns with w ≠ 0",
        ),
    }[parameters.search, parameters.embedded]
    return start, each, decide, "train on the choice, and test it"


def subset_selection(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    data = without_row(data)
    rows, test = columns.split(data)
    check(data, parameters, rows)
    tested = folds(data, rows, parameters.cv, rng)
    trained = [np.setdiff1d(rows, fold) for fold in tested]
    splits = [parts(data, own, fold, VALIDATED) for own, fold in zip(trained, tested, strict=True)]
    bench = Bench(data, Member.of(parameters.learner[0]), parameters.search, rows, tested, trained, splits)
    yield Step(stories.tell_start(bench, parameters.embedded, parameters.n_features_to_select), 1, grain=ROUND)

    search, wanted = Search(bench, rng), parameters.n_features_to_select
    yield from (search.by_weights if parameters.embedded else search.by_trying)(last_size(data, parameters))

    settled = [stop.trial for stop in search.stops if stop.trial.columns]
    if wanted and parameters.search in ("forward", "backward"):
        chosen = settled[-1]
    else:
        chosen = bench.best([trial for trial in settled if len(trial.columns) <= (wanted or math.inf)] or settled[:1])
    model = columns.train_on(bench.learner, data, rows, chosen.columns, rng)
    story = stories.tell_end(bench, search.stops, chosen, model, test, parameters.learner[0])
    yield Step(story, 4, model, metrics_of(data, chosen), ROUND, parts=parts(data, rows, test))
    return f"kept {columns.names(data, chosen.columns, 4)}"


class Search:
    def __init__(self, bench: Bench, rng: np.random.Generator) -> None:
        self.bench, self.rng = bench, rng
        self.stops: tuple[Stop, ...] = ()
        self.steps = 1  # how many have been shown, so that a chart can link to them

    def by_trying(self, last: int) -> Iterator[Step]:
        """The wrapper. Each round settles on the best subset of one size."""
        bench, total = self.bench, len(self.bench.data.features)
        current: Columns = ()
        for size in range(total, last - 1, -1) if bench.search == "backward" else range(1, last + 1):
            trials: list[Trial] = []
            leader: list[Trial] = []
            for subset, moved in candidates(bench.search, total, current, size):
                trial = yield from self.cross_validate(subset, moved, [subset] * len(bench.tested))
                trials.append(trial)
                leader = [best := bench.best([*leader, trial])]
                yield self.step(stories.tell_trial(bench, self.stops, trials, len(trials), best), 2, trial, SUBSET)
            current, self.stops = best.columns, (*self.stops, Stop(best, self.steps))
            yield self.settle(stories.tell_round(bench, self.stops, trials), best)

    def by_weights(self, last: int) -> Iterator[Step]:
        """Each fold follows the route on its own training rows: one choice for all would have seen every fold."""
        bench = self.bench
        problems = [column_weights.linear_problem(bench.data, rows) for rows in (bench.rows, *bench.trained)]
        if bench.search == "l1-path":
            alphas = column_weights.penalties(*problems[0])
            routes = [column_weights.lasso_path(Z, Y, alphas) for Z, Y in problems]
        else:
            route = column_weights.forward if bench.search == "forward" else column_weights.backward
            routes = [route(Z, Y) for Z, Y in problems]
        way: tuple[Weighed, ...] = ()
        for overall, *in_folds in zip(*routes, strict=True):
            trial = yield from self.cross_validate(overall.columns, overall.moved, [each.columns for each in in_folds])
            way, self.stops = (*way, overall), (*self.stops, Stop(trial, self.steps))
            yield self.settle(stories.tell_weighed(bench, self.stops, way), trial)
            if len(overall.columns) == last and bench.search != "l1-path":
                break

    def cross_validate(
        self, subset: Columns, moved: int | None, in_folds: Sequence[Columns]
    ) -> Generator[Step, None, Trial]:
        bench, data = self.bench, self.bench.data
        scores: tuple[float, ...] = ()
        misses = []
        for fold, (used, trained, tested) in enumerate(zip(in_folds, bench.trained, bench.tested, strict=True)):
            if used:
                model = train(bench.learner, data, trained, self.rng, np.sort(used))
                misses.append(columns.misses_of(model, data, tested))
            else:
                misses.append(columns.guessing(data, trained, tested))
            scores += (columns.score_of(data, misses[-1]),)
            story = stories.tell_fold(bench, Trial(used, moved, scores, misses[-1]))
            yield replace(self.step(story, 2), parts=bench.parts[fold])
        return Trial(subset, moved, scores, np.concatenate(misses))

    def settle(self, story: Teller, trial: Trial) -> Step:
        bench = self.bench
        model = columns.train_on(bench.learner, bench.data, bench.rows, trial.columns, self.rng)
        return replace(self.step(story, 3, trial, ROUND), model=model)

    def step(self, story: Teller, line: int, trial: Trial | None = None, grain: int = 0) -> Step:
        self.steps += 1
        return Step(story, line, metrics=metrics_of(self.bench.data, trial) if trial else {}, grain=grain)


def candidates(search: str, total: int, current: Columns, size: int) -> list[tuple[Columns, int | None]]:
    """The subsets of this size to try, each with the column that was added or dropped to make it."""
    if search == "forward":
        return [((*current, column), column) for column in range(total) if column not in current]
    if search == "backward" and current:
        return [(tuple(other for other in current if other != column), column) for column in current]
    return [(subset, None) for subset in combinations(range(total), size)]


def last_size(data: Data, parameters: Parameters) -> int:
    total = len(data.features)
    return min(parameters.n_features_to_select or (1 if parameters.search == "backward" else total), total)


def metrics_of(data: Data, trial: Trial) -> dict[str, float]:
    return {"columns": len(trial.columns), f"cv_{columns.measure(data).lower()}": trial.score}


def check(data: Data, parameters: Parameters, rows: Array) -> None:
    def offer(label: str, **changes: Any) -> Offer:
        return Offer(label, {"parameters": asdict(parameters) | changes})

    total, last = len(data.features), last_size(data, parameters)
    if parameters.embedded:
        wrapper = offer("Use a wrapper", search="forward", method="wrapper")
        columns.require_numbers(data, "A linear model", "A wrapper can do without one.", wrapper)
        if len(rows) < 2 or not column_weights.penalties(*column_weights.linear_problem(data, rows))[
            0
        ] > 1e-12 * np.ptp(data.y[rows]):
            raise InputError(
                "No column rises or falls with the target, so a linear model gives none any weight.", wrapper
            )
        return
    trials = {
        "forward": sum(total - size for size in range(last)),
        "backward": 1 + sum(range(last + 1, total + 1)),
        "best-subset": sum(math.comb(total, size) for size in range(1, last + 1)),
    }[parameters.search]
    if trials > MOST_TRIALS:
        amount = f"{trials:,}" if trials < 10**12 else f"over 1e{len(str(trials)) - 1}"
        raise InputError(
            f"With {total} columns this search would cross-validate {amount} subsets; the limit is {MOST_TRIALS:,}.",
            offer("Search forward for 2", search="forward", n_features_to_select=2),
        )


SUBSET_SELECTION = Algorithm(
    id="subset-selection",
    title="Subset selection",
    task=Task.EVALUATE,
    parameters=Parameters,
    steps=subset_selection,
    pseudocode=pseudocode,
    grains=("fold", "subset", "round"),
    opening_grain=SUBSET,
    metrics={"cv_accuracy": "in the folds", "cv_rmse": "folds' RMSE", "columns": "columns"},
    main_picture="Search",
    works=Example(
        "wine",
        "A few columns that complement each other. Each is judged by what it adds, so a mere copy gains little.",
        {"learner": "naive-bayes"},
        ALL,
    ),
    fails=Example(
        "mixed-columns",
        "Columns that only work together. Neither of the XOR pair helps alone, so going forward passes them by.",
    ),
)
