"""Subset selection: judge columns in company, by the cross-validated score of a learner that is trained on them.

A wrapper tries each candidate subset with the learner itself. An embedded method lets a linear model's weights
make the choice, afresh inside each fold, and only then asks the learner. Either way the test
rows stay out of it until the last step.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Algorithm, Data, Example, Task, without_row
from playground.core.models import Model
from playground.core.parameters import choice, integer
from playground.core.pseudocode import Pseudocode
from playground.core.step import VALIDATED, Step, Steps, Teller
from playground.errors import InputError, Offer
from playground.experiments.feature_selection import column_weights, columns
from playground.experiments.feature_selection.subset_selection import captions
from playground.experiments.feature_selection.subset_selection.records import Round, Setup, Subset
from playground.experiments.shared.examples import students
from playground.experiments.shared.fold_scoring import Trial, open_rows, sealed_rows
from playground.experiments.shared.learner import Learner, indexed
from playground.experiments.shared.trials import folds, learner_parameter, parts
from playground.textbook.arrays import Array
from playground.textbook.feature_selection.embedded import (
    Weighed,
    lasso_selection,
    matching_pursuit,
    recursive_elimination,
)
from playground.textbook.feature_selection.wrappers import (
    Columns,
    Selected,
    Tried,
    backward_elimination,
    best_subset,
    exhaustive_search,
    forward_selection,
    refit,
)
from playground.textbook.validation.cross_validation import cross_validate
from playground.textbook.validation.folds import other_folds, random_folds, stratified_folds
from playground.textbook.validation.scoring import Scored, Split

SUBSET, ROUND = 1, 2
MOST_TRIALS = 2_000
WRAPPERS = {"forward": forward_selection, "backward": backward_elimination, "best-subset": exhaustive_search}
ROUTES: dict[str, Callable[..., Iterator[Weighed]]] = {
    "forward": matching_pursuit,
    "backward": recursive_elimination,
    "l1-path": lasso_selection,
}


@dataclass(frozen=True)
class Parameters:
    search: str = choice(
        "forward",
        "Search",
        {
            "forward": "forward selection",
            "backward": "backward elimination",
            "best-subset": "best subset (L0)",
            "l1-path": "L1 path",
        },
        help="Add one feature at a time, remove one at a time, try every subset, or gradually weaken an L1 penalty.",
    )
    method: str = choice(
        "wrapper",
        "Method",
        {"wrapper": "wrapper", "embedded": "embedded"},
        when={"search": ("forward", "backward")},
        help="A wrapper method scores each candidate with the learner. "
        "An embedded method uses a linear model's weights.",
    )
    n_features_to_select: int | None = integer(
        2,
        "Features to keep",
        1,
        20,
        limits=(1, 1000),
        off="best",
        help="“best” keeps the number of features that gives the best score.",
    )
    cv: int = integer(5, "Folds", 2, 10, limits=(2, 50))
    learner: tuple[Mapping[str, Any], ...] = learner_parameter({"id": "knn"})

    @property
    def embedded(self) -> bool:
        return self.search == "l1-path" or (self.search != "best-subset" and self.method == "embedded")


class Line(Pseudocode):
    START = "start with no features"
    VALIDATE = "in each fold: choose, train, validate"
    DECIDE = "add the best match to the residuals"
    TEST = "train on the choice, and test it"


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    everything, in_folds = "start with all features", Line.VALIDATE.text
    reworded = {
        ("forward", False): (Line.START.text, "cross-validate with each one added", "add the best; repeat"),
        ("backward", False): (everything, "cross-validate with each one dropped", "drop the least missed; repeat"),
        ("best-subset", False): (
            "for each size, from 1 up:",
            "  cross-validate every subset",
            "  note the best of that size",
        ),
        ("forward", True): (),
        ("backward", True): (everything, in_folds, "drop the smallest weight; refit"),
        ("l1-path", True): ("start with α so high that all w = 0", in_folds, "lower α; keep features with w ≠ 0"),
    }[parameters.search, parameters.embedded]
    return Line.texts(dict(zip(Line, reworded, strict=False)))


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    data = without_row(data)
    rows, test = open_rows(data), sealed_rows(data)
    check(data, parameters, rows)
    dealt = folds(data, rows, parameters.cv, rng)
    setup = Setup(data, Member.of(parameters.learner[0]), parameters.search, rows, dealt, n_rounds(data, parameters))
    wanted = parameters.n_features_to_select
    yield Step(captions.tell_start(setup, parameters.embedded, wanted), Line.START, grain=ROUND)

    search = Search(setup, rng)
    yield from (search.embedded if parameters.embedded else search.wrapper)(last_size(data, parameters))

    settled = [each.trial for each in search.rounds if each.trial.columns]
    if wanted and parameters.search in ("forward", "backward"):
        chosen = settled[-1]
    else:
        chosen = setup.best([trial for trial in settled if len(trial.columns) <= (wanted or math.inf)] or settled[:1])
    model = refit(search.X[rows], data.y[rows], chosen.columns, search.learner.fit)
    model = columns.as_shown(model, data, chosen.columns)
    told = captions.tell_end(setup, search.rounds, chosen, model, test, parameters.learner[0])
    yield Step(told, Line.TEST, model, search.metrics(chosen), ROUND, parts=parts(data, rows, test))
    return f"kept {columns.names(data, chosen.columns, 4)}"


class Search:
    """Turns a search's events into steps, and keeps its record."""

    def __init__(self, setup: Setup, rng: np.random.Generator) -> None:
        self.setup = setup
        self.learner = Learner(setup.learner, rng)
        self.X = indexed(setup.data)
        self.trained = [other_folds(setup.tested, fold) for fold in range(len(setup.tested))]
        self.parts = [parts(setup.data, *split, VALIDATED) for split in zip(self.trained, setup.tested, strict=True)]
        self.fold_trials: list[Trial] = []
        self.rounds: tuple[Round, ...] = ()
        self.steps = 1  # how many have been shown, so that a chart can link to them

    def wrapper(self, last: int) -> Iterator[Step]:
        setup, learner, y = self.setup, self.learner, self.setup.data.y
        best_of = partial(best_subset, self.X, y, setup.tested, learner.fit, learner.merit, scale=setup.measure.scale)
        tried: list[Subset] = []
        leader: list[Subset] = []
        for event in WRAPPERS[setup.search](len(setup.data.features), last, best_of):
            match event:
                case Scored(fold):
                    used = tuple(learner.trained.columns.tolist())
                    yield self.fold_step(fold, used, moved := self.moved_to_make(used), tried)
                case Tried(used):
                    tried.append(trial := self.summary(used, moved))
                    leader = [best := setup.best([*leader, trial])]
                    self.steps += 1
                    told = captions.tell_trial(setup, self.rounds, tried, len(tried), best)
                    yield Step(told, Line.VALIDATE, None, self.metrics(trial), SUBSET)
                case Selected(used):
                    trial = next(each for each in tried if each.columns == used)
                    yield self.round_step(trial, captions.tell_round, tried, tried)
                    tried, leader = [], []

    def embedded(self, last: int) -> Iterator[Step]:
        """Each fold follows the route on its own training rows: one choice for all would have seen every fold."""
        setup, learner = self.setup, self.learner
        problems = [column_weights.linear_problem(setup.data, rows) for rows in (setup.rows, *self.trained)]
        route = ROUTES[setup.search]
        if setup.search == "l1-path":
            route = partial(route, alphas=column_weights.penalties(*problems[0]))
        choices, *routes = (route(Z, Y) for Z, Y in problems)
        # The folds' steps come first, and already show the column that is about to move.
        moves = repeat(None) if setup.search == "l1-path" else (each.moved for each in route(*problems[0]))

        def fit(X: Array, y: Array) -> Model:
            return learner.fit(X[:, used], y)

        path: tuple[Weighed, ...] = ()
        for moved, *in_folds in zip(moves, *routes, strict=False):
            for event in cross_validate(self.X, setup.data.y, setup.tested, fit, learner.score):
                if isinstance(event, Split):
                    used = in_folds[event.number].columns
                elif isinstance(event, Scored):
                    yield self.fold_step(event.number, used, moved)
            path = (*path, overall := next(choices))
            yield self.round_step(self.summary(overall.columns, overall.moved), captions.tell_weighed, path)
            if len(overall.columns) == last and setup.search != "l1-path":
                break

    def moved_to_make(self, subset: Columns) -> int | None:
        """The column that was added to the last round's choice, or dropped from it."""
        if self.setup.search == "forward":
            return subset[-1]
        if self.setup.search == "backward" and self.rounds:
            return min({*self.rounds[-1].trial.columns} - {*subset})
        return None

    def summary(self, subset: Columns, moved: int | None) -> Subset:
        scores = tuple(trial.score for trial in self.fold_trials)
        return Subset(subset, moved, scores, self.fold_trials[-1].errors)

    def fold_step(self, fold: int, used: Columns, moved: int | None, tried: Sequence[Subset] = ()) -> Step:
        self.fold_trials[fold:] = [self.learner.trial]
        so_far = self.summary(used, moved)
        self.steps += 1
        told = captions.tell_fold(self.setup, self.rounds, tried, len(tried), so_far)
        return Step(told, Line.VALIDATE, parts=self.parts[fold])

    def round_step(
        self, trial: Subset, tell: Callable[..., Teller], working: Sequence[Any], tried: Sequence[Subset] = ()
    ) -> Step:
        data, rows = self.setup.data, self.setup.rows
        self.rounds = (*self.rounds, Round(trial, self.steps, tuple(tried)))
        model = columns.as_shown(self.learner.fit(self.X[rows][:, trial.columns], data.y[rows]), data, trial.columns)
        self.steps += 1
        return Step(tell(self.setup, self.rounds, working), Line.DECIDE, model, self.metrics(trial), ROUND)

    def metrics(self, trial: Subset) -> dict[str, float]:
        return {"columns": len(trial.columns), f"cv_{self.setup.measure.name.lower()}": trial.score}


def last_size(data: Data, parameters: Parameters) -> int:
    total = len(data.features)
    return min(parameters.n_features_to_select or (1 if parameters.search == "backward" else total), total)


def n_rounds(data: Data, parameters: Parameters) -> int:
    if parameters.search == "l1-path":
        return len(column_weights.PATH)
    last = last_size(data, parameters)
    return len(data.features) - last + 1 if parameters.search == "backward" else last


def check(data: Data, parameters: Parameters, rows: Array) -> None:
    def offer(label: str, **changes: Any) -> Offer:
        return Offer(label, {"parameters": asdict(parameters) | changes})

    total, last = len(data.features), last_size(data, parameters)
    if parameters.embedded:
        wrapper = offer("Use a wrapper", search="forward", method="wrapper")
        columns.require_numbers(data, "A linear model", "A wrapper can do without one.", wrapper)
        problem = column_weights.linear_problem(data, rows) if len(rows) > 1 else None
        if not (problem and column_weights.penalties(*problem)[0] > 1e-12 * np.ptp(data.y[rows])):
            raise InputError(
                "No feature rises or falls with the target, so a linear model gives none any weight.", wrapper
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
            f"With {total} features this search would cross-validate {amount} subsets; the limit is {MOST_TRIALS:,}.",
            offer("Search forward for 2", search="forward", n_features_to_select=2),
        )


SUBSET_SELECTION = Algorithm(
    id="subset-selection",
    title="Subset selection",
    task=Task.EVALUATE,
    parameters=Parameters,
    steps=narrate,
    code=(*WRAPPERS.values(), *ROUTES.values(), cross_validate, refit, stratified_folds, random_folds),
    pseudocode=pseudocode,
    grains=("fold", "subset", "round"),
    opening_grain=SUBSET,
    metrics={"cv_accuracy": "CV accuracy", "cv_rmse": "CV RMSE", "columns": "features"},
    main_picture="Search",
    canvas_optional=True,
    works=Example(
        partial(students, 134, ("shoe size", "height (cm)", "hours slept", "commute (min)"), seed=10),
        "A few features are useful together, and the rest are noise. "
        "The score rises as the useful ones are added, and then stops rising.",
        {"n_features_to_select": None, "learner": "naive-bayes"},
        test_share=0.25,
    ),
    fails=Example(
        "mixed-columns",
        "Two features (an XOR pair) are useful only together. "
        "Forward selection adds one feature at a time, so it misses both.",
    ),
)
