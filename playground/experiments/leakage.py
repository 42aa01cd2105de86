"""Leakage: choose the columns on all rows, and cross-validation is no longer a test.

Among many columns of noise a few match the labels by luck. If the test rows help to find them, they match in the
test rows too. So this experiment does it wrong on purpose, outside the folds, and right, inside each fold.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import ALL, Algorithm, Data, Example, Task
from playground.core.charts import Bars
from playground.core.charts.pair_plots import PairPlot, PairPlots
from playground.core.marks import Rings
from playground.core.models import Model
from playground.core.parameters import choice, integer
from playground.core.step import Step, Steps, Story, told_later
from playground.data import catalogue
from playground.data.dataset import Array, Column
from playground.errors import Offer
from playground.experiments import columns
from playground.experiments.column_scores import explained_shares
from playground.experiments.columns import Columns, score_text
from playground.experiments.trials import folds, learner_parameter, parts, train
from playground.wording import count, tex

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


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    fit = "choose columns" if parameters.method == "selection" else "fit PCA"
    return (
        f"outside: {fit} on ALL rows",
        "each fold: train on those, and test",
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
        return columns.z_scores(np.vstack([self.data.X[self.rows], X]), np.arange(seen))[seen:] @ self.directions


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


def widest_directions(Z: Array, number: int) -> Array:
    return np.linalg.svd(Z, full_matrices=False)[2][:number].T


def reduce_on(data: Data, rows: Array, parameters: Parameters) -> Reduction:
    Z, total = columns.z_scores(data.X, rows)[rows], len(data.features)
    wanted = parameters.k if parameters.method == "selection" else parameters.n_components
    number = wanted if wanted < total else max(total // 2, 1)  # keeping all would be no choice
    if parameters.method == "pca":
        return Reduction(data, rows, directions=widest_directions(Z, number))
    return Reduction(data, rows, columns.strongest(explained_shares(Z, data.y[rows], len(data.classes)), number))


def attempt(learner: Member, reduction: Reduction, trained: Array, tested: Array, rng: np.random.Generator) -> Attempt:
    data = reduction.data
    if reduction.directions is None:
        model = columns.train_on(learner, data, trained, reduction.kept, rng)
    else:
        X = reduction.apply(data.X)
        components = tuple(Column(f"PC{number}", "numeric", values) for number, values in enumerate(X.T, 1))
        model = OnComponents(reduction, train(learner, replace(data, X=X, features=components), trained, rng))
    return Attempt(reduction, model, trained, tested, columns.misses_of(model, data, tested))


def leakage(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    columns.require_numbers(data, "This experiment", "Choose other columns, or pure noise.", noise_offer())
    learner, (rows, fresh) = Member.of(parameters.learner[0]), columns.split(data)
    tests = folds(data, rows, parameters.cv, rng)
    splits = [(np.setdiff1d(rows, tested), tested) for tested in tests]
    chance = float(np.mean([columns.score_of(data, columns.guessing(data, *split)) for split in splits]))
    tally = Tally(data, learner, len(splits), chance)
    yield Step(tell_start(tally, rows), 1, grain=FOLD)

    leaky = reduce_on(data, rows, parameters)  # the mistake: these rows include every fold's test rows
    yield Step(tell_leak(tally, leaky), 1, grain=FOLD)
    for trained, tested in splits:
        split = parts(data, trained, tested)
        outside = attempt(learner, leaky, trained, tested, rng)
        tally = replace(tally, outside=(*tally.outside, outside))
        yield Step(tell_outside(tally), 2, outside.model, parts=split)

        inside = attempt(learner, reduce_on(data, trained, parameters), trained, tested, rng)
        tally = replace(tally, inside=(*tally.inside, inside))
        yield Step(tell_inside(tally), 3, inside.model, grain=FOLD, parts=split)

    measure = columns.measure(data).lower()
    means = {f"outside_{measure}": mean_score(tally.outside), f"inside_{measure}": mean_score(tally.inside)}
    yield Step(tell_verdict(tally), 4, metrics=means, grain=FOLD)
    if len(fresh):
        final = attempt(learner, leaky, rows, fresh, rng)
        yield Step(tell_fresh(tally, final), 5, final.model, means, FOLD, parts=parts(data, rows, fresh))
    return "leaked" if tally.flattered else "no clear leak"


def mean_score(attempts: Sequence[Attempt]) -> float:
    return float(np.mean([each.score for each in attempts]))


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
    def flattered(self) -> bool:
        """Whether a choice by the labels scored clearly better outside: by more than the folds differ by luck."""
        gaps = np.array([a.score - b.score for a, b in zip(self.outside, self.inside, strict=True)])
        gaps /= 1 if self.data.classes else -(mean_score(self.inside) or 1)
        luck = 2 * gaps.std(ddof=1) / len(gaps) ** 0.5
        return bool(self.outside[0].reduction.kept and gaps.mean() > max(CLEAR_GAP, luck))


# What each step says and shows


@cache
def noise_offer() -> Offer:
    return Offer("Use pure noise", {"data": catalogue.load(NOISE)})


def scoreboard(tally: Tally, final: Attempt | None = None) -> Bars:
    scores = {"outside (leaky)": tally.outside, "inside (honest)": tally.inside, "new rows": [final] if final else []}
    bars = {label: mean_score(attempts) for label, attempts in scores.items() if attempts} | {"chance": tally.chance}
    heading = columns.measure(tally.data) + (f", mean of {count(len(tally.outside), 'fold')}" if tally.outside else "")
    return Bars("Scores", list(bars), list(bars.values()), heading, [0] if tally.outside else [])


def flattened(heading: str, reduction: Reduction, trained: Array, tested: Array | None = None) -> PairPlot:
    """What the learner is given, seen along the two directions in which its training rows spread most."""
    data, rows = reduction.data, trained if tested is None else np.append(trained, tested)
    given, own = reduction.apply(data.X[rows]), np.arange(len(trained))
    if reduction.directions is None:
        given = columns.z_scores(given, own)
        given = given @ widest_directions(given[own], 2)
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
def tell_start(tally: Tally, rows: Array) -> Story:
    data = tally.data
    caption = (
        f"{count(len(rows), 'row')} and {count(len(data.features), 'column')}. "
        f"{'Always saying the commonest class' if data.classes else 'Always saying the mean'} "
        f"scores {score_text(data, tally.chance)}. Can fewer, better columns beat that?"
    )
    caption += columns.rare_class(data, rows, tally.folds)
    some = rows[:: len(rows) // MOST_FLATTENED + 1]
    everything = Reduction(data, rows, tuple(range(len(data.features))))
    charts = [PairPlots("Inputs", [flattened("all columns, seen in 2-D", everything, some)]), scoreboard(tally)]
    return Story(caption, charts=charts, offer=columns.all_columns_offer(data, tally.learner))


@told_later
def tell_leak(tally: Tally, leaky: Reduction) -> Story:
    data, rows, offer = tally.data, leaky.rows, None
    if leaky.directions is None:
        size = count(len(leaky.kept), "column")
        done = f"keep the {size} of {len(data.features)} that best match the {'labels' if data.classes else 'target'}"
        offer = columns.axes_offer(f"Best: {columns.names(data, leaky.kept[:2])}.", data, leaky.kept)
    else:
        size = count(leaky.directions.shape[1], "component")
        done = f"fit PCA to the z-scores and keep {size}"
    caption = (
        f"The mistake: before any split, {done}, using all {len(rows):,} rows. Each of them will later be a test row."
    )
    marks = [Rings(rows[: columns.MOST_RINGS], label="seen too early")]
    charts = [PairPlots("Inputs", [flattened(f"the {size}, seen in 2-D", leaky, rows)]), scoreboard(tally)]
    return Story(caption, marks=marks, charts=charts, offer=columns.all_columns_offer(data, tally.learner) or offer)


@told_later
def tell_outside(tally: Tally) -> Story:
    data, now = tally.data, tally.outside[-1]
    helped = "choose the columns" if now.reduction.kept else "shape the components"
    caption = (
        f"Fold {len(tally.outside)} of {tally.folds}, the leaky way: {score_text(data, now.score)}. "
        f"The learner never saw its {count(len(now.tested), 'test row')}, but they helped to {helped}."
    )
    marks = [Rings(now.tested[: columns.MOST_RINGS], label="seen too early")]
    return Story(caption, [columns.score_formula(data, now.misses)], marks, [fold_views(tally), scoreboard(tally)])


@told_later
def tell_inside(tally: Tally) -> Story:
    data, now, leaky = tally.data, tally.inside[-1], tally.outside[-1]
    redone, kept = "fit PCA again", now.reduction.kept
    overlap = ""
    if kept:
        redone, overlap = (
            "choose again",
            f" The two choices share {len({*kept} & {*leaky.reduction.kept})} of {len(kept)} columns.",
        )
    caption = (
        f"Fold {len(tally.inside)}, the honest way: {redone} on its {len(now.trained):,} training rows alone. "
        f"That scores {score_text(data, now.score)}, against {score_text(data, leaky.score)}.{overlap}"
    )
    return Story(caption, [columns.score_formula(data, now.misses)], charts=[fold_views(tally), scoreboard(tally)])


@told_later
def tell_verdict(tally: Tally) -> Story:
    data, outside, inside = tally.data, mean_score(tally.outside), mean_score(tally.inside)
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
    formula = [rf"\text{{gap}} = {tex(outside)} - {tex(inside)} = {tex(round(outside - inside, 12))}"]
    tested, misses = (np.concatenate([getattr(each, name) for each in tally.inside]) for name in ("tested", "misses"))
    marks = [replace(columns.ringed_misses(data, tested, misses), label="missed the honest way")]
    offer = columns.all_columns_offer(data, tally.learner)
    if not (offer or tally.flattered or len(data.features) > len(data.X)):
        offer = "To see a large leak, try 500 columns that mean nothing.", noise_offer()
    return Story(caption, formula, marks, [scoreboard(tally), fold_views(tally)], offer=offer)


@told_later
def tell_fresh(tally: Tally, final: Attempt) -> Story:
    data = tally.data
    caption = (
        f"The leaky way promised {score_text(data, mean_score(tally.outside))}. "
        f"On {count(len(final.tested), 'new row')}, held out from the start, it gets {score_text(data, final.score)}."
    )
    if data.classes and (luck := 2 * (final.score * (1 - final.score) / len(final.tested)) ** 0.5) >= 0.05:
        caption = f"{caption[:-1]}, which luck alone can move by {100 * luck:.0f} percentage points."
    charts = [scoreboard(tally, final), views(tally, ("new rows", final))]
    offer = columns.all_columns_offer(data, tally.learner)
    return Story(caption, [columns.score_formula(data, final.misses)], charts=charts, offer=offer)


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
    works=Example(NOISE, "Many columns and few rows. Chosen outside the folds, pure noise scores far above chance."),
    fails=Example(
        "breast-cancer",
        "A strong signal and many rows. Every fold picks much the same columns, so the mistake goes unnoticed.",
        {"k": 5},
        ALL,
    ),
)
