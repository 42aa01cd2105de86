"""Leakage: choose the columns on all rows, and cross-validation is no longer fair.

Among many columns of noise a few match the labels by luck. If the validation rows help to find them, they match in
those rows too. So this experiment does it wrong on purpose, outside the folds, and right, inside each fold.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import ALL, Algorithm, Data, Example, Task, without_row
from playground.core.models import Model
from playground.core.parameters import choice, integer
from playground.core.step import VALIDATED, Step, Steps, Story
from playground.data.dataset import Array, Column
from playground.experiments.feature_selection import columns
from playground.experiments.feature_selection.column_scores import explained_shares
from playground.experiments.feature_selection.columns import Columns
from playground.experiments.feature_selection.leakage_stories import (
    NOISE,
    noise_offer,
    tell_fresh,
    tell_inside,
    tell_leak,
    tell_outside,
    tell_start,
    tell_verdict,
)
from playground.experiments.shared.trials import folds, learner_parameter, parts, train
from playground.textbook import ties

FOLD = 1
CLEAR_GAP = 0.08  # of accuracy, or as a share of the RMSE


@dataclass(frozen=True)
class Parameters:
    method: str = choice(
        "selection",
        "What leaks",
        {"selection": "selection", "pca": "PCA"},
        help="Selection keeps the columns with the highest ANOVA F. PCA keeps the widest directions, without labels.",
    )
    k: int = integer(20, "k · columns to keep", 1, 100, limits=(1, 1000), log=True, when={"method": ("selection",)})
    n_components: int = integer(5, "Components", 1, 30, limits=(1, 1000), when={"method": ("pca",)})
    cv: int = integer(5, "Folds", 2, 10, limits=(2, 50))
    learner: tuple[Mapping[str, Any], ...] = learner_parameter({"id": "nearest-centroid"})


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    fit = "choose columns" if parameters.method == "selection" else "fit PCA"
    return (
        f"outside: {fit} on ALL rows",
        "each fold: train on those, validate",
        f"inside: {fit} on training rows",
        "compare the two mean scores",
        "try the leaky model on new rows",
    )


@dataclass(frozen=True, eq=False)
class Reduction:
    """Fewer numbers for each row, as learnt from `rows`: the columns in `kept`, or else places along `directions`."""

    data: Data
    rows: Array
    kept: Columns = ()
    directions: Array | None = None  # (d, components)

    def apply(self, X: Array) -> Array:
        if self.directions is None:
            return X[:, self.kept]
        seen = len(self.rows)
        together = np.vstack([self.data.X[self.rows], X[:, : len(self.directions)]])
        return columns.z_scores(together, np.arange(seen))[seen:] @ self.directions


@dataclass(frozen=True, eq=False)
class OnComponents(Model):
    reduction: Reduction
    model: Model

    def predict(self, X: Array) -> Array | None:
        return self.model.predict(self.reduction.apply(X))

    def explain(self, x: Array) -> Story:
        return Story(f"In principal components: {self.model.explain(self.reduction.apply(x[None])[0]).caption}")


@dataclass(frozen=True, eq=False)
class Attempt:
    """A learner behind a reduction, and how it did on the rows `tested`."""

    reduction: Reduction
    model: Model
    trained: Array
    tested: Array
    misses: Array

    @property
    def score(self) -> float:
        return columns.score_of(self.reduction.data, self.misses)


def wanted_size(parameters: Parameters) -> int:
    return parameters.k if parameters.method == "selection" else parameters.n_components


def reduce_on(data: Data, rows: Array, parameters: Parameters) -> Reduction:
    Z, total = columns.learnable(data, rows), len(data.features)
    wanted = wanted_size(parameters)
    number = wanted if wanted < total else max(total // 2, 1)  # keeping all would be no choice
    if parameters.method == "pca":
        return Reduction(data, rows, directions=columns.widest_directions(Z, number))
    return Reduction(data, rows, columns.strongest(explained_shares(Z, data.y[rows], len(data.classes)), number))


def attempt(learner: Member, reduction: Reduction, trained: Array, tested: Array, rng: np.random.Generator) -> Attempt:
    data = reduction.data
    if reduction.directions is None:
        model = columns.train_on(learner, data, trained, reduction.kept, rng)
    else:
        X = reduction.apply(data.X)
        components = tuple(Column(f"PC{number}", "numeric", values) for number, values in enumerate(X.T, 1))
        model = OnComponents(
            reduction, train(learner, replace(data, X=X, features=components, corpus=None), trained, rng)
        )
    return Attempt(reduction, model, trained, tested, columns.misses_of(model, data, tested))


def leakage(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    data = without_row(data)
    columns.require_numbers(data, "This experiment", "Choose other columns, or pure noise.", noise_offer())
    learner, (rows, fresh) = Member.of(parameters.learner[0]), columns.split(data)
    dealt = folds(data, rows, parameters.cv, rng)
    splits = [(np.setdiff1d(rows, tested), tested) for tested in dealt]
    chance = float(np.mean([columns.score_of(data, columns.guessing(data, *split)) for split in splits]))
    tally = Tally(data, learner, len(splits), chance)
    yield Step(tell_start(tally, Reduction(data, rows, tuple(range(len(data.features))))), 1, grain=FOLD)

    leaky = reduce_on(data, rows, parameters)  # the mistake: these rows include every validation fold
    yield Step(tell_leak(tally, leaky, wanted_size(parameters)), 1, grain=FOLD)
    for trained, tested in splits:
        split = parts(data, trained, tested, VALIDATED)
        outside = attempt(learner, leaky, trained, tested, rng)
        tally = replace(tally, outside=(*tally.outside, outside))
        yield Step(tell_outside(tally), 2, outside.model, parts=split)

        inside = attempt(learner, reduce_on(data, trained, parameters), trained, tested, rng)
        tally = replace(tally, inside=(*tally.inside, inside))
        yield Step(tell_inside(tally), 3, inside.model, grain=FOLD, parts=split)

    measure = columns.measure(data).lower()
    means = {f"outside_{measure}": tally.outside_score, f"inside_{measure}": tally.inside_score}
    yield Step(tell_verdict(tally), 4, metrics=means, grain=FOLD)
    if len(fresh):
        final = attempt(learner, leaky, rows, fresh, rng)
        yield Step(tell_fresh(tally, final), 5, final.model, means, FOLD, parts=parts(data, rows, fresh))
    return "leaked" if tally.flattered else "no clear leak"


@dataclass(frozen=True, eq=False)
class Tally:
    """The folds so far. `chance` is the score of always saying the commonest class, or the mean."""

    data: Data
    learner: Member
    folds: int
    chance: float
    outside: tuple[Attempt, ...] = ()
    inside: tuple[Attempt, ...] = ()

    @property
    def outside_score(self) -> float:
        return float(np.mean([each.score for each in self.outside]))

    @property
    def inside_score(self) -> float:
        return float(np.mean([each.score for each in self.inside]))

    @property
    def flattered(self) -> bool:
        """Whether a choice by the labels scored clearly better outside: by more than the folds differ by luck."""
        gaps = np.array([a.score - b.score for a, b in zip(self.outside, self.inside, strict=True)])
        gaps /= 1 if self.data.classes else -(self.inside_score or 1)
        luck = 2 * gaps.std(ddof=1) / len(gaps) ** 0.5
        return bool(self.outside[0].reduction.kept and ties.below(max(CLEAR_GAP, luck), gaps.mean(), 1))


LEAKAGE = Algorithm(
    id="leakage",
    title="Leakage",
    task=Task.EVALUATE,
    parameters=Parameters,
    steps=leakage,
    pseudocode=pseudocode,
    grains=("fit", "fold"),
    metrics={f"{way}_{measure}": way for measure in ("accuracy", "rmse") for way in ("outside", "inside")},
    row_limit=5_000,
    main_picture="Scores",
    works=Example(NOISE, "Many columns and few rows. Chosen outside the folds, pure noise scores far above chance."),
    fails=Example(
        "breast-cancer",
        "A strong signal and many rows. Every fold picks much the same columns, so the mistake goes unnoticed.",
        {"k": 5},
        ALL,
    ),
)
