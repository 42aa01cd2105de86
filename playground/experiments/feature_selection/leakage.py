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
from playground.core.charts import Bars
from playground.core.charts.scatters import PairPlot, PairPlots
from playground.core.marks import Rings
from playground.core.models import Model
from playground.core.parameters import choice, integer
from playground.core.pseudocode import Pseudocode
from playground.core.step import TESTED, Step, Steps, Story, Telling, told_later
from playground.data import catalogue
from playground.data.dataset import Array, Column
from playground.errors import Offer
from playground.experiments.feature_selection import columns
from playground.experiments.feature_selection.columns import score_text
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
        help="Selection keeps the columns with the highest ANOVA F. PCA keeps the widest directions, without labels.",
    )
    k: int = integer(20, "k · columns to keep", 1, 100, limits=(1, 1000), log=True, when={"method": ("selection",)})
    n_components: int = integer(5, "Components", 1, 30, limits=(1, 1000), when={"method": ("pca",)})
    cv: int = integer(5, "Folds", 2, 10, limits=(2, 50))
    learner: tuple[Mapping[str, Any], ...] = learner_parameter({"id": "nearest-centroid"})


class Line(Pseudocode):
    LEAK = "outside: choose columns on ALL rows"
    OUTSIDE = "each fold: train on those, validate"
    INSIDE = "inside: choose columns on training rows"
    COMPARE = "compare the two mean scores"
    NEW = "try the leaky model on new rows"


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    pca = {Line.LEAK: "outside: fit PCA on ALL rows", Line.INSIDE: "inside: fit PCA on training rows"}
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
    columns.require_numbers(data, "This experiment", "Choose other columns, or pure noise.", noise_offer())
    learner, rows = Learner(Member.of(parameters.learner[0]), rng), open_rows(data)
    dealt = folds(data, rows, parameters.cv, rng)
    splits = [(other_folds(dealt, fold), tested) for fold, tested in enumerate(dealt)]
    chance = float(np.mean([Trial.of(Guess.of(data, split[0]), data, *split).score for split in splits]))
    tally = Tally(data, learner.member, len(dealt), chance)
    yield Step(tell_start(tally, Reduction(data, rows, tuple(range(len(data.features))))), Line.LEAK, grain=FOLD)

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


def scoreboard(tally: Tally, final: Attempt | None = None) -> Bars:
    bars = {"outside (leaky)": tally.outside_score} if tally.outside else {}
    bars |= {"inside (honest)": tally.inside_score} if tally.inside else {}
    bars |= {"new rows": final.score} if final else {}
    bars["chance"] = tally.chance
    heading = Measure.of(tally.data).name + (f", mean of {count(len(tally.outside), 'fold')}" if tally.outside else "")
    return Bars("Scores", list(bars), list(bars.values()), heading, [0] if tally.outside else [])


def flattened(heading: str, reduction: Reduction, trained: Array, tested: Array | None = None) -> PairPlot:
    """What the learner is given, seen along the two directions in which its training rows spread most."""
    data, rows = reduction.data, trained if tested is None else np.append(trained, tested)
    given, own = reduction.apply(data.X[rows]), np.arange(len(trained))
    if reduction.directions is None:
        given = columns.z_scores(given, own)
        given = given @ principal_directions(given[own], 2)
    xy = np.column_stack([given, np.random.default_rng(0).random(len(rows))])[:, :2]  # one number alone is spread out
    xy[:, 0] *= -1 if xy[own, 0] @ (data.y[trained] - data.y[trained].mean()) < 0 else 1  # classes keep their sides
    test = None if tested is None else np.arange(len(rows)) >= len(trained)
    return columns.coloured(data, rows, PairPlot(xy, "", heading, test=test))


def views(tally: Tally, *attempts: tuple[str, Attempt]) -> PairPlots:
    plots = [
        flattened(f"{label}: {score_text(tally.data, each.score)}", each.reduction, each.trained, each.tested)
        for label, each in attempts
    ]
    return PairPlots("Inputs", plots)


def fold_views(tally: Tally) -> PairPlots:
    inside = [("inside", tally.inside[-1])] if len(tally.inside) == len(tally.outside) else []
    return views(tally, ("outside", tally.outside[-1]), *inside)


@told_later
def tell_start(tally: Tally, everything: Reduction) -> Telling:
    data, rows = tally.data, everything.rows
    caption = (
        f"{count(len(rows), 'row')} and {count(len(data.features), 'column')}. "
        f"{'Always saying the commonest class' if data.classes else 'Always saying the mean'} "
        f"scores {score_text(data, tally.chance)}. Can fewer, better columns beat that?"
    )
    caption += columns.rare_class(data, rows, tally.folds)
    yield caption
    some = rows[:: len(rows) // MOST_FLATTENED + 1]
    charts = [PairPlots("Inputs", [flattened("all columns, seen in 2-D", everything, some)]), scoreboard(tally)]
    return Story(caption, charts=charts, offer=columns.all_columns_offer(data, tally.learner))


@told_later
def tell_leak(tally: Tally, leaky: Reduction, wanted: int) -> Telling:
    data, rows = tally.data, leaky.rows
    if leaky.directions is None:
        number, size = len(leaky.kept), count(len(leaky.kept), "column")
        done = f"keep the {size} of {len(data.features)} that best match the {'labels' if data.classes else 'target'}"
    else:
        number, size = leaky.directions.shape[1], count(leaky.directions.shape[1], "component")
        done = f"fit PCA to the z-scores and keep {size}"
    remark = "Each is a validation row later." if number == wanted else f"Keeping {wanted} would drop nothing."
    caption = f"The mistake: before any split, {done}, using all {len(rows):,} rows. {remark}"
    yield caption
    offer = (
        columns.axes_offer(f"Best: {columns.names(data, leaky.kept[:2])}.", data, leaky.kept) if leaky.kept else None
    )
    marks = [Rings(rows[: columns.MOST_RINGS], label="seen too early")]
    charts = [PairPlots("Inputs", [flattened(f"the {size}, seen in 2-D", leaky, rows)]), scoreboard(tally)]
    return Story(caption, marks=marks, charts=charts, offer=columns.all_columns_offer(data, tally.learner) or offer)


@told_later
def tell_outside(tally: Tally) -> Telling:
    data, now = tally.data, tally.outside[-1]
    helped = "choose the columns" if now.reduction.kept else "shape the components"
    caption = (
        f"Fold {len(tally.outside)} of {tally.folds}, the leaky way: {score_text(data, now.score)}. "
        f"The learner never saw its {count(len(now.tested), 'validation row')}, but they helped to {helped}."
    )
    yield caption
    marks = [Rings(now.tested[: columns.MOST_RINGS], label="seen too early")]
    return Story(caption, [now.formula()], marks, [fold_views(tally), scoreboard(tally)])


@told_later
def tell_inside(tally: Tally) -> Telling:
    data, now, leaky = tally.data, tally.inside[-1], tally.outside[-1]
    kept = now.reduction.kept
    redone = "choose again" if kept else "fit PCA again"
    overlap = f" The two choices share {len({*kept} & {*leaky.reduction.kept})} of {len(kept)} columns." if kept else ""
    honest, flattered = columns.scores_apart(data, now.score, leaky.score)
    caption = (
        f"Fold {len(tally.inside)}, the honest way: {redone} on its {len(now.trained):,} training rows alone. "
        f"That scores {honest}, against {flattered}.{overlap}"
    )
    yield caption
    return Story(caption, [now.formula()], charts=[fold_views(tally), scoreboard(tally)])


@told_later
def tell_verdict(tally: Tally) -> Telling:
    data, outside, inside = tally.data, tally.outside_score, tally.inside_score
    if tally.flattered:
        moral = "The gap is the leak: only the second score can be trusted."
    elif tally.outside[0].reduction.kept:
        moral = "No clear leak this time; the danger is in many columns and few rows."
    else:
        moral = "PCA never sees the labels, so a gap is mostly luck. It still belongs inside."
    caption = (
        f"Outside the folds: {score_text(data, outside)}. Inside them: {score_text(data, inside)}. "
        f"Chance: {score_text(data, tally.chance)}. {moral}"
    )
    yield caption
    gap = ties.zeroed(outside - inside, Measure.of(data).scale)
    formula = [rf"\text{{gap}} = {arithmetic.difference(outside, inside, gap)}"]
    tested, errors = (np.concatenate([getattr(each, name) for each in tally.inside]) for name in ("tested", "errors"))
    marks = [replace(columns.ringed_errors(data, tested, errors), label="missed the honest way")]
    offer = columns.all_columns_offer(data, tally.learner)
    if not (offer or tally.flattered or len(data.features) > len(data.X)):
        offer = "To see a large leak, try 500 columns that mean nothing.", noise_offer()
    return Story(caption, formula, marks, [scoreboard(tally), fold_views(tally)], offer=offer)


@told_later
def tell_fresh(tally: Tally, final: Attempt) -> Telling:
    data = tally.data
    caption = (
        f"The leaky way promised {score_text(data, tally.outside_score)}. "
        f"On {count(len(final.tested), 'new row')}, held out from the start, it gets {score_text(data, final.score)}."
    )
    if data.classes and (luck := 2 * (final.score * (1 - final.score) / len(final.tested)) ** 0.5) >= 0.05:
        caption = f"{caption[:-1]}, which luck alone can move by {100 * luck:.0f} percentage points."
    yield caption
    charts = [scoreboard(tally, final), views(tally, ("new rows", final))]
    offer = columns.all_columns_offer(data, tally.learner)
    return Story(caption, [final.formula()], charts=charts, offer=offer)


LEAKAGE = Algorithm(
    id="leakage",
    title="Leakage",
    task=Task.EVALUATE,
    parameters=Parameters,
    steps=narrate,
    code=(leakage, stratified_folds, random_folds),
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
