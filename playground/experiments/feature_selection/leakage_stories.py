"""What each step of the leakage experiment says and shows."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from playground.core.charts import Bars
from playground.core.charts.scatters import PairPlot, PairPlots
from playground.core.marks import Rings
from playground.core.step import Story, Telling, told_later
from playground.data import catalogue
from playground.errors import Offer
from playground.experiments.feature_selection import columns
from playground.experiments.feature_selection.columns import score_text
from playground.experiments.shared.fold_scoring import Measure
from playground.printing import arithmetic
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count

if TYPE_CHECKING:
    from playground.experiments.feature_selection.leakage import Attempt, Reduction, Tally

NOISE = "pure-noise"
MOST_FLATTENED = 150  # rows in the opening picture, which must come at once


@cache
def noise_offer() -> Offer:
    return Offer("Use pure noise", {"data": catalogue.load(NOISE)})


def scoreboard(tally: Tally, final: Attempt | None = None) -> Bars:
    bars = {"outside (leaky)": tally.outside_score} if tally.outside else {}
    bars |= {"inside (honest)": tally.inside_score} if tally.inside else {}
    bars |= {"new rows": final.score} if final else {}
    bars["chance"] = tally.chance
    heading = columns.measure(tally.data) + (f", mean of {count(len(tally.outside), 'fold')}" if tally.outside else "")
    return Bars("Scores", list(bars), list(bars.values()), heading, [0] if tally.outside else [])


def flattened(heading: str, reduction: Reduction, trained: Array, tested: Array | None = None) -> PairPlot:
    """What the learner is given, seen along the two directions in which its training rows spread most."""
    data, rows = reduction.data, trained if tested is None else np.append(trained, tested)
    given, own = reduction.apply(data.X[rows]), np.arange(len(trained))
    if reduction.directions is None:
        given = columns.z_scores(given, own)
        given = given @ columns.widest_directions(given[own], 2)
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
    return Story(caption, [columns.score_formula(data, now.misses)], marks, [fold_views(tally), scoreboard(tally)])


@told_later
def tell_inside(tally: Tally) -> Telling:
    data, now, leaky = tally.data, tally.inside[-1], tally.outside[-1]
    redone, kept = "fit PCA again", now.reduction.kept
    overlap = ""
    if kept:
        redone, overlap = (
            "choose again",
            f" The two choices share {len({*kept} & {*leaky.reduction.kept})} of {len(kept)} columns.",
        )
    honest, flattered = columns.scores_apart(data, now.score, leaky.score)
    caption = (
        f"Fold {len(tally.inside)}, the honest way: {redone} on its {len(now.trained):,} training rows alone. "
        f"That scores {honest}, against {flattered}.{overlap}"
    )
    yield caption
    return Story(caption, [columns.score_formula(data, now.misses)], charts=[fold_views(tally), scoreboard(tally)])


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
    tested, misses = (np.concatenate([getattr(each, name) for each in tally.inside]) for name in ("tested", "misses"))
    marks = [replace(columns.ringed_misses(data, tested, misses), label="missed the honest way")]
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
    return Story(caption, [columns.score_formula(data, final.misses)], charts=charts, offer=offer)
