"""What each step of the leakage experiment says and shows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from playground.core.charts.scatters import PairPlot, PairPlots
from playground.core.charts.selection import Pipeline, Pipelines
from playground.core.step import Layer, Story, Telling, told_later
from playground.data import catalogue
from playground.data.dataset import Array
from playground.errors import Offer
from playground.experiments.feature_selection import columns
from playground.experiments.feature_selection.columns import Offered, score_text
from playground.experiments.feature_selection.leakage.records import Attempt, Reduction, Tally, mean_score
from playground.experiments.shared.fold_scoring import Measure, open_rows
from playground.printing import arithmetic
from playground.textbook import ties
from playground.textbook.feature_selection.leakage import (
    principal_directions,
)
from playground.wording import count

NOISE = "pure-noise"
MOST_FLATTENED = 150  # rows in the opening picture, which must come at once


@cache
def noise_offer() -> Offer:
    return Offer("Use pure noise", {"data": catalogue.load(NOISE)})


def pipeline(tally: Tally, name: str, attempts: tuple[Attempt, ...], *stages: tuple[str, str]) -> Pipeline:
    """Each stage has its name, and the rows that it sees."""
    names, seen = zip(*stages, ("train", "and validate"), strict=True)
    mean = score_text(tally.data, mean_score(attempts)) if attempts else "?"
    return Pipeline(name, names, seen, mean, "cross-validation says", scores=[each.score for each in attempts])


def picture(
    tally: Tally, caption: str, formula: list[str], plots: Sequence[PairPlot], focus: str = "", offer: Offered = None
) -> Story:
    """The two pipelines, which differ only in their order, each with its plot. `focus` is this step's way."""
    measure, split = Measure.of(tally.data), ("split", "into folds")
    leaky = pipeline(tally, "Leaky: before the split", tally.outside, (tally.stage, "on all rows"), split)
    correct = pipeline(tally, "Correct: inside each fold", tally.inside, split, (tally.stage, "on training rows"))
    both = [replace(leaky, faulty=0, focus=focus == "outside"), replace(correct, focus=focus == "inside")]
    chart = Pipelines("Scores", both, PairPlots("", plots), tally.folds, tally.chance, measure.name, measure.classifies)
    named = [replace(plot, up=f"{way} · {plot.up}") for way, plot in zip(("leaky", "correct"), plots, strict=True)]
    charts = [replace(chart, alone=True), PairPlots("Inputs", named)]
    offer = columns.all_columns_offer(tally.data, tally.learner) or offer
    # A model of so many features has only a slice to show on the canvas.
    omits: list[Layer] = ["figures", "model", "mistakes"] if len(tally.data.features) > 2 else ["figures"]
    return Story(caption, formula, charts=charts, offer=offer, omits=omits)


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
    heading = f"fold {len(attempts)}: {score_text(tally.data, now.score)}"
    return flattened(heading, now.reduction, now.trained, now.tested)


def fold_plots(tally: Tally) -> list[PairPlot]:
    return [fold_plot(tally, tally.outside), fold_plot(tally, tally.inside)]


@told_later
def tell_start(tally: Tally) -> Telling:
    data, rows = tally.data, open_rows(tally.data)
    caption = (
        f"{count(len(rows), 'row')} and {count(len(data.features), 'feature')}; chance scores "
        f"{score_text(data, tally.chance)}. Does it matter whether we {tally.stage} before or after the split?"
    )
    caption += columns.rare_class(data, rows, tally.folds)
    yield caption
    return picture(tally, caption, [], [fold_plot(tally, ())] * 2)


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
    best = f"Best: {columns.names(data, leaky.kept[:2])}."
    offer = columns.axes_offer(best, data, leaky.kept) if leaky.kept else None
    return picture(tally, caption, [], [flattened(f"the {size}", leaky, rows), fold_plot(tally, ())], "outside", offer)


@told_later
def tell_outside(tally: Tally) -> Telling:
    data, now = tally.data, tally.outside[-1]
    helped = "select the features" if now.reduction.kept else "fit the components"
    caption = (
        f"Fold {len(tally.outside)} of {tally.folds}, the leaky way: {score_text(data, now.score)}. "
        f"The learner never saw its {count(len(now.tested), 'validation row')}, but they helped to {helped}."
    )
    yield caption
    return picture(tally, caption, [now.formula()], fold_plots(tally), "outside")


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
    return picture(tally, caption, [now.formula()], fold_plots(tally), "inside")


@told_later
def tell_verdict(tally: Tally, outside: float, inside: float) -> Telling:
    data = tally.data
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
    return picture(tally, caption, formula, fold_plots(tally), offer=offer)


@told_later
def tell_fresh(tally: Tally, final: Attempt) -> Telling:
    data, score = tally.data, score_text(tally.data, final.score)
    caption = (
        f"The leaky way promised {score_text(data, mean_score(tally.outside))}. "
        f"On {count(len(final.tested), 'new row')}, held out from the start, it gets {score}."
    )
    if data.classes and (luck := 2 * (final.score * (1 - final.score) / len(final.tested)) ** 0.5) >= 0.05:
        caption = f"{caption[:-1]}, which luck alone can move by {100 * luck:.0f} percentage points."
    yield caption
    plot = flattened(f"new rows: {score}", final.reduction, final.trained, final.tested)
    return picture(tally, caption, [final.formula()], [plot, fold_plot(tally, tally.inside)], "outside")
