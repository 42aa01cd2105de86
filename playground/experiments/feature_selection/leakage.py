"""Leakage: choose the columns on all rows, and cross-validation is no longer fair.

Among many columns of noise a few match the labels by luck. If the validation rows help to find them, they match in
those rows too. So this experiment does it wrong on purpose, outside the folds, and right, inside each fold.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import ALL, Algorithm, Data, Example, Task, without_row
from playground.core.charts import Chart
from playground.core.charts.scatters import PairPlot, PairPlots
from playground.core.charts.selection import Pipeline, Pipelines
from playground.core.models import Model
from playground.core.parameters import choice, integer
from playground.core.pseudocode import Pseudocode
from playground.core.step import TESTED, Step, Steps, Story, Telling, told_later
from playground.data import catalogue
from playground.data.dataset import Array, Column, Recipe
from playground.errors import Offer
from playground.experiments.feature_selection import columns
from playground.experiments.feature_selection.columns import Offered, score_text
from playground.experiments.shared.fold_scoring import Measure, Trial, open_rows
from playground.experiments.shared.learner import Guess, Learner, indexed
from playground.experiments.shared.trials import folds, learner_parameter
from playground.printing import arithmetic
from playground.textbook import ties
from playground.textbook.feature_selection.filters import strongest
from playground.textbook.feature_selection.leakage import (
    Compared,
    Evaluated,
    Leaked,
    eta_squared,
    leakage,
    principal_directions,
    r_squared,
)
from playground.textbook.feature_selection.wrappers import Columns
from playground.textbook.validation.folds import other_folds, random_folds, stratified_folds
from playground.wording import count

FOLD = 1
NOISE = "pure-noise"
MOST_FLATTENED = 150  # rows in the opening picture, which must come at once
CLEAR_GAP = 0.08  # of accuracy, or as a share of the RMSE


@dataclass(frozen=True)
class Parameters:
    method: str = choice(
        "selection",
        "What leaks",
        {"selection": "selection", "pca": "PCA"},
        help="Selection keeps the features with the highest ANOVA F. PCA never sees the labels.",
    )
    k: int = integer(20, "k · features to keep", 1, 100, limits=(1, 1000), log=True, when={"method": ("selection",)})
    n_components: int = integer(5, "Components", 1, 30, limits=(1, 1000), when={"method": ("pca",)})
    cv: int = integer(5, "Folds", 2, 10, limits=(2, 50))
    learner: tuple[Mapping[str, Any], ...] = learner_parameter({"id": "nearest-centroid"})


class Line(Pseudocode):
    LEAK = "leaky: select features on ALL rows"
    OUTSIDE = "each fold: train on those, validate"
    INSIDE = "correct: select them on training rows"
    COMPARE = "compare the two mean scores"
    NEW = "try the leaky model on new rows"


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    pca = {Line.LEAK: "leaky: fit PCA on ALL rows", Line.INSIDE: "correct: fit PCA on training rows"}
    return Line.texts(pca if parameters.method == "pca" else None)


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

    def transform(self, X: Array) -> Array:
        """Of the whole table, for the learner."""
        if self.directions is None:
            return X[:, self.kept]
        Z = self.apply(np.asarray(X))
        components = tuple(Column(f"PC{number}", "numeric", values) for number, values in enumerate(Z.T, 1))
        return indexed(replace(self.data, X=Z, features=components, corpus=None))

    def shown(self, model: Model) -> Model:
        return columns.as_shown(model, self.data, self.kept) if self.directions is None else OnComponents(self, model)


@dataclass(frozen=True, eq=False)
class OnComponents(Model):
    reduction: Reduction
    model: Model

    def predict(self, X: Array) -> Array | None:
        return self.model.predict(self.reduction.apply(X))

    def explain(self, x: Array) -> Story:
        return Story(f"In principal components: {self.model.explain(self.reduction.apply(x[None])[0]).caption}")


@dataclass(frozen=True, eq=False, kw_only=True)
class Attempt(Trial):
    reduction: Reduction


@dataclass(frozen=True, eq=False)
class Tally:
    """The folds so far. `chance` is the score of always saying the commonest class, or the mean."""

    data: Data
    learner: Member
    folds: int
    chance: float
    stage: str  # what is fitted before the learner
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


def wanted_size(parameters: Parameters) -> int:
    return parameters.k if parameters.method == "selection" else parameters.n_components


def reduce_on(data: Data, rows: Array, parameters: Parameters) -> Reduction:
    Z, total = columns.learnable(data, rows), len(data.features)
    wanted = wanted_size(parameters)
    number = wanted if wanted < total else max(total // 2, 1)  # keeping all would be no choice
    if parameters.method == "pca":
        return Reduction(data, rows, directions=principal_directions(Z, number))
    return Reduction(data, rows, strongest((eta_squared if data.classes else r_squared)(Z, data.y[rows]), number))


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    data = without_row(data)
    columns.require_numbers(data, "This experiment", "Choose other features, or pure noise.", noise_offer())
    learner, rows = Learner(Member.of(parameters.learner[0]), rng), open_rows(data)
    dealt = folds(data, rows, parameters.cv, rng)
    splits = [(other_folds(dealt, fold), tested) for fold, tested in enumerate(dealt)]
    chance = float(np.mean([Trial.of(Guess.of(data, split[0]), data, *split).score for split in splits]))
    tally = Tally(
        data, learner.member, len(dealt), chance, "fit PCA" if parameters.method == "pca" else "select features"
    )
    yield Step(tell_start(tally), Line.LEAK, grain=FOLD)

    def reduce(X: Any, y: Array) -> Reduction:
        return reduce_on(data, X.rows, parameters)

    def attempt(reduction: Reduction) -> Attempt:
        trial, model = learner.trial, reduction.shown(learner.trial.model)
        return Attempt(data, model, trial.trained, trial.tested, trial.predicted, trial.part, reduction=reduction)

    for event in leakage(indexed(data), data.y, dealt, reduce, learner.fit, learner.score):
        match event:
            case Leaked(reduction):
                yield Step(tell_leak(tally, reduction, wanted_size(parameters)), Line.LEAK, grain=FOLD)
            case Evaluated("outside", reduction):
                tally = replace(tally, outside=(*tally.outside, now := attempt(reduction)))
                yield Step(tell_outside(tally), Line.OUTSIDE, now.model, parts=now.parts)
            case Evaluated("inside", reduction):
                tally = replace(tally, inside=(*tally.inside, now := attempt(reduction)))
                yield Step(tell_inside(tally), Line.INSIDE, now.model, grain=FOLD, parts=now.parts)
            case Compared(outside, inside):
                learner.part = TESTED
                measure = Measure.of(data).name.lower()
                means = {f"outside_{measure}": outside, f"inside_{measure}": inside}
                yield Step(tell_verdict(tally), Line.COMPARE, metrics=means, grain=FOLD)
            case Evaluated("new", reduction):
                now = attempt(reduction)
                yield Step(tell_fresh(tally, now), Line.NEW, now.model, means, FOLD, parts=now.parts)
    return "leaked" if tally.flattered else "no clear leak"


@cache
def noise_offer() -> Offer:
    return Offer("Use pure noise", {"data": catalogue.load(NOISE)})


def result(tally: Tally, attempts: tuple[Attempt, ...]) -> tuple[str, str]:
    """A pipeline's mean score so far, and what to make of it."""
    mean = score_text(tally.data, float(np.mean([each.score for each in attempts]))) if attempts else "?"
    return mean, "cross-validation says"


def charts(tally: Tally, leaky: PairPlot, correct: PairPlot, focus: str = "") -> list[Chart]:
    """The two pipelines, which differ only in their order. `focus` is the way that this step goes."""
    split, learn = ("split", "into folds"), ("train", "and validate")
    leaking, seen = zip((tally.stage, "on all rows"), split, learn, strict=True)
    sound, unseen = zip(split, (tally.stage, "on training rows"), learn, strict=True)
    pipelines = [
        Pipeline("Leaky: before the split", leaking, seen, *result(tally, tally.outside), 0, focus == "outside"),
        Pipeline("Correct: inside each fold", sound, unseen, *result(tally, tally.inside), None, focus == "inside"),
    ]
    scores = ([each.score for each in attempts] for attempts in (tally.outside, tally.inside))
    pipelines = [replace(pipeline, scores=own) for pipeline, own in zip(pipelines, scores, strict=True)]
    named = [replace(leaky, up=f"leaky · {leaky.up}"), replace(correct, up=f"correct · {correct.up}")]
    inputs = PairPlots("Inputs", named)
    measure, plots = Measure.of(tally.data), PairPlots("", [leaky, correct])
    chart = Pipelines(
        "Scores", pipelines, plots, tally.folds, tally.chance, measure.name, measure.classifies, alone=True
    )
    return [chart, inputs]


def flattened(heading: str, reduction: Reduction, trained: Array, tested: Array | None = None) -> PairPlot:
    """What the learner is given, along the two directions in which its training rows vary most.

    Of selected features and two classes or a number, the first is instead the direction in which the target grows.
    """
    data, rows = reduction.data, trained if tested is None else np.append(trained, tested)
    given, own = reduction.apply(data.X[rows]), np.arange(len(trained))
    if reduction.directions is None:
        given = columns.z_scores(given, own)
        directions = principal_directions(given[own], 2)
        trend = given[own].T @ (data.y[trained] - data.y[trained].mean())
        if 1 < len(reduction.kept) < len(data.features) and len(data.classes) <= 2 and trend.any():
            trend /= np.linalg.norm(trend)
            rest = given[own] - np.outer(given[own] @ trend, trend)
            directions = np.column_stack([trend, principal_directions(rest, 1)])
        given = given @ directions
    xy = np.column_stack([given, np.random.default_rng(0).random(len(rows))])[:, :2]  # one number alone is spread out
    xy[:, 0] *= -1 if xy[own, 0] @ (data.y[trained] - data.y[trained].mean()) < 0 else 1  # classes keep their sides
    test = None if tested is None else np.arange(len(rows)) >= len(trained)
    return columns.coloured(data, rows, PairPlot(xy, "", heading, test=test))


def fold_plot(tally: Tally, attempts: tuple[Attempt, ...]) -> PairPlot:
    """The latest fold of one way; before its first, what there is to choose from."""
    if not attempts:
        data, rows = tally.data, open_rows(tally.data)
        everything = Reduction(data, rows, tuple(range(len(data.features))))
        heading = f"{data.table.name if data.table else 'all'}: {count(len(data.features), 'feature')}"
        return flattened(heading, everything, rows[:: len(rows) // MOST_FLATTENED + 1])
    now = attempts[-1]
    return flattened(
        f"fold {len(attempts)}: {score_text(tally.data, now.score)}", now.reduction, now.trained, now.tested
    )


def fold_charts(tally: Tally, focus: str = "") -> list[Chart]:
    return charts(tally, fold_plot(tally, tally.outside), fold_plot(tally, tally.inside), focus)


def picture(tally: Tally, caption: str, formula: list[str], shown: list[Chart], offer: Offered = None) -> Story:
    """A model of so many features has only a slice to show on the canvas."""
    offer = columns.all_columns_offer(tally.data, tally.learner) or offer
    sliced = len(tally.data.features) > 2
    return Story(
        caption, formula, charts=shown, offer=offer, omits=["figures", "model", "mistakes"] if sliced else ["figures"]
    )


@told_later
def tell_start(tally: Tally) -> Telling:
    data, rows = tally.data, open_rows(tally.data)
    caption = (
        f"{count(len(rows), 'row')} and {count(len(data.features), 'feature')}; chance scores "
        f"{score_text(data, tally.chance)}. Does it matter whether we {tally.stage} before or after the split?"
    )
    caption += columns.rare_class(data, rows, tally.folds)
    yield caption
    plot = fold_plot(tally, ())
    return picture(tally, caption, [], charts(tally, plot, plot))


@told_later
def tell_leak(tally: Tally, leaky: Reduction, wanted: int) -> Telling:
    data, rows = tally.data, leaky.rows
    if leaky.directions is None:
        number, size = len(leaky.kept), count(len(leaky.kept), "feature")
        done = f"keep the {size} of {len(data.features)} that best match the {'labels' if data.classes else 'target'}"
    else:
        number, size = leaky.directions.shape[1], count(leaky.directions.shape[1], "component")
        done = f"fit PCA to the z-scores and keep {size}"
    remark = "Each is a validation row later." if number == wanted else f"Keeping {wanted} would drop nothing."
    caption = f"The leak: before any split, {done}, using all {len(rows):,} rows. {remark}"
    yield caption
    offer = (
        columns.axes_offer(f"Best: {columns.names(data, leaky.kept[:2])}.", data, leaky.kept) if leaky.kept else None
    )
    shown = charts(tally, flattened(f"the {size}", leaky, rows), fold_plot(tally, ()), "outside")
    return picture(tally, caption, [], shown, offer)


@told_later
def tell_outside(tally: Tally) -> Telling:
    data, now = tally.data, tally.outside[-1]
    helped = "select the features" if now.reduction.kept else "fit the components"
    caption = (
        f"Fold {len(tally.outside)} of {tally.folds}, the leaky way: {score_text(data, now.score)}. "
        f"The learner never saw its {count(len(now.tested), 'validation row')}, but they helped to {helped}."
    )
    yield caption
    return picture(tally, caption, [now.formula()], fold_charts(tally, "outside"))


@told_later
def tell_inside(tally: Tally) -> Telling:
    data, now, leaky = tally.data, tally.inside[-1], tally.outside[-1]
    kept = now.reduction.kept
    overlap = f" The two ways share {len({*kept} & {*leaky.reduction.kept})} of {len(kept)} features." if kept else ""
    honest, flattered = columns.scores_apart(data, now.score, leaky.score)
    caption = (
        f"Fold {len(tally.inside)}, the correct way: {tally.stage} on its {len(now.trained):,} training rows alone. "
        f"That scores {honest}, against {flattered}.{overlap}"
    )
    yield caption
    return picture(tally, caption, [now.formula()], fold_charts(tally, "inside"))


@told_later
def tell_verdict(tally: Tally) -> Telling:
    data, outside, inside = tally.data, tally.outside_score, tally.inside_score
    if tally.flattered:
        moral = "The gap is data leakage: only the second score can be trusted."
    elif tally.outside[0].reduction.kept:
        moral = "No clear leak this time; the danger is in many features and few rows."
    else:
        moral = "PCA never sees the labels, so a gap is mostly luck. It still belongs inside."
    caption = (
        f"Before the split: {score_text(data, outside)}. Inside each fold: {score_text(data, inside)}. "
        f"Chance: {score_text(data, tally.chance)}. {moral}"
    )
    yield caption
    gap = ties.zeroed(outside - inside, Measure.of(data).scale)
    formula = [rf"\text{{gap}} = {arithmetic.difference(outside, inside, gap)}"]
    offer = None
    if not (tally.flattered or len(data.features) > len(data.X)):
        offer = "To see a large leak, try 500 features that mean nothing.", noise_offer()
    return picture(tally, caption, formula, fold_charts(tally), offer)


@told_later
def tell_fresh(tally: Tally, final: Attempt) -> Telling:
    data, score = tally.data, score_text(tally.data, final.score)
    caption = (
        f"The leaky way promised {score_text(data, tally.outside_score)}. "
        f"On {count(len(final.tested), 'new row')}, held out from the start, it gets {score}."
    )
    if data.classes and (luck := 2 * (final.score * (1 - final.score) / len(final.tested)) ** 0.5) >= 0.05:
        caption = f"{caption[:-1]}, which luck alone can move by {100 * luck:.0f} percentage points."
    yield caption
    plot = flattened(f"new rows: {score}", final.reduction, final.trained, final.tested)
    return picture(tally, caption, [final.formula()], charts(tally, plot, fold_plot(tally, tally.inside), "outside"))


LEAKAGE = Algorithm(
    id="leakage",
    title="Data leakage",
    task=Task.EVALUATE,
    parameters=Parameters,
    steps=narrate,
    code=(leakage, stratified_folds, random_folds),
    pseudocode=pseudocode,
    grains=("fit", "fold"),
    metrics={
        f"{way}_{measure}": label
        for measure in ("accuracy", "rmse")
        for way, label in (("outside", "leaky CV"), ("inside", "correct CV"))
    },
    row_limit=5_000,
    main_picture="Scores",
    canvas_optional=True,
    works=Example(
        Recipe(NOISE, 80, seed=6),
        "Many features and few rows. Selected before the split, pure noise scores far above chance.",
        test_share=0,
    ),
    fails=Example(
        "breast-cancer",
        "A strong signal and many rows. Every fold picks much the same features, so the mistake goes unnoticed.",
        {"k": 5},
        ALL,
    ),
)
