"""What each step of a search for a subset says and shows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from playground.core.charts import Bars, Chart, Curve, Curves, Table
from playground.core.charts.series import Paths
from playground.core.models import Model
from playground.core.step import Story, Telling, told_later
from playground.experiments.feature_selection import columns
from playground.experiments.feature_selection.column_weights import PATH, Weighed
from playground.experiments.feature_selection.columns import Columns, measure, names, score_text
from playground.experiments.feature_selection.subset_trials import Bench, Stop, Trial
from playground.textbook.arrays import Array
from playground.wording import count, num, tex

MOST_BARS = 30


def trial_label(bench: Bench, trial: Trial) -> str:
    if trial.moved is None:
        return names(bench.data, trial.columns).replace(" and ", ", ")
    return f"{'+' if bench.search == 'forward' else '−'} {bench.data.features[trial.moved].name}"


def leaderboard(bench: Bench, trials: Sequence[Trial], focus: Trial) -> Bars:
    ranked = bench.ranked(trials)
    shown = [trial for place, trial in enumerate(ranked) if place < MOST_BARS or trial is focus]
    labels, scores = [trial_label(bench, trial) for trial in shown], [trial.score for trial in shown]
    return Bars("Search", labels, scores, f"cross-validated {measure(bench.data)}", [shown.index(focus)])


def progress(bench: Bench, stops: Sequence[Stop]) -> Curves:
    """The best score at each size."""
    sizes = sorted({len(stop.trial.columns) for stop in stops})
    best = [bench.best(stop.trial for stop in stops if len(stop.trial.columns) == size) for size in sizes]
    shown_at = {stop.trial: stop.step for stop in stops}
    scores, steps = np.array([trial.score for trial in best]), [shown_at[trial] for trial in best]
    curve = Curve(measure(bench.data), np.array(sizes), scores, steps=steps)
    return Curves(
        "Search",
        [curve],
        f"columns · cross-validated {measure(bench.data)}",
        percent=bool(bench.data.classes),
        log_y=not bench.data.classes,
    )


def newest_first(trial: Trial) -> Columns:
    """A plot shows two columns: the one just added should be among them."""
    subset = trial.columns
    return (subset[0], trial.moved) if trial.moved in subset[1:] else subset


def picture(
    bench: Bench, trial: Trial, caption: str, formula: list[str], chart: Chart, rows: Array | None = None
) -> Story:
    """The trial's mistakes among `rows`, by default all folds', and its newest column as the points' sizes."""
    data, charts = bench.data, [chart]
    if trial.columns:
        charts.append(columns.pair_chart("Columns", data, bench.rows, newest_first(trial)))
    marks = [columns.ringed_misses(data, np.concatenate(bench.tested) if rows is None else rows, trial.misses)]
    story = Story(caption, formula, marks, charts, offer=columns.all_columns_offer(data, bench.learner))
    shown = trial.columns[-1:] if trial.moved is None else (trial.moved,)
    return columns.sized_by(data, shown[0], story) if shown else story


@told_later
def tell_start(bench: Bench, embedded: bool, wanted: int | None) -> Telling:
    data, total = bench.data, len(bench.data.features)
    judge = "A linear model's weights on z-scores choose" if embedded else "Each subset gets a trial"
    caption = (
        f"Which of {count(total, 'column')} does {bench.learner.algorithm.title} need? {judge}; "
        f"{len(bench.tested)} folds of the {len(bench.rows):,} training rows give the score."
    )
    caption += columns.rare_class(data, bench.rows, len(bench.tested))
    if wanted and wanted > total:
        caption += f" There are too few to keep {wanted}."
    yield caption
    formula = [rf"2^{{{total}}} - 1 = {tex(2.0**total - 1)}\ \text{{possible subsets}}"]
    waiting = Table("Search", ["column"], [[feature.name] for feature in data.features[:MOST_BARS]])
    return Story(caption, formula, charts=[waiting], offer=columns.all_columns_offer(data, bench.learner))


@told_later
def tell_fold(bench: Bench, so_far: Trial) -> Telling:
    data, done = bench.data, len(so_far.scores)
    used = f"train on {names(data, so_far.columns)}" if so_far.columns else "no column is chosen here, so just guess"
    caption = (
        f"Fold {done} of {len(bench.tested)}: {used}. "
        f"On its {count(len(so_far.misses), 'validation row')} that scores {score_text(data, so_far.scores[-1])}."
    )
    yield caption
    chart = Bars("Search", [f"fold {fold + 1}" for fold in range(done)], so_far.scores, measure(data), [done - 1])
    formula = [columns.score_formula(data, so_far.misses)]
    return picture(bench, so_far, caption, formula, chart, bench.tested[done - 1])


@told_later
def tell_trial(bench: Bench, stops: Sequence[Stop], trials: Sequence[Trial], done: int, best: Trial) -> Telling:
    """The round goes on to add to `trials`; only the first `done` belong to this step."""
    data, trial = bench.data, trials[done - 1]
    attempt = f"Try {names(data, trial.columns, 3)}"
    if trial.moved is not None and bench.search == "backward":
        attempt = f"Try without {names(data, [trial.moved])}"
    elif trial.moved is not None:
        attempt = f"Try {names(data, [trial.moved])} " + (
            f"beside {names(data, trial.columns[:-1])}" if stops else "alone"
        )
    score, best_score = columns.scores_apart(data, trial.score, best.score)
    standing = "That ties with the best." if score == best_score else f"The best of this round is {best_score}."
    if trial is best:
        standing = "The best of this round so far." if done > 1 else ""
    caption = f"{attempt}: {score} over the folds. {standing}".strip()
    yield caption
    formula = columns.mean_formula(measure(data), trial.scores)
    return picture(bench, trial, caption, formula, leaderboard(bench, trials[:done], trial))


def change(bench: Bench, stops: Sequence[Stop]) -> str:
    if len(stops) == 1:
        return f"The folds give {score_text(bench.data, stops[0].trial.score)}."
    before, now = columns.scores_apart(bench.data, stops[-2].trial.score, stops[-1].trial.score)
    return f"The score stays at {now}." if before == now else f"The score goes from {before} to {now}."


def settled(bench: Bench, stops: Sequence[Stop], caption: str, formula: list[str], chart: Chart) -> Story:
    data, trial = bench.data, stops[-1].trial
    story = picture(bench, trial, caption, formula, chart)
    shown = newest_first(trial)
    offer = columns.axes_offer(f"Now in: {names(data, shown)}.", data, shown) if len(shown) == 2 else None
    return replace(story, sizes=None, offer=story.offer or offer)


@told_later
def tell_round(bench: Bench, stops: Sequence[Stop], trials: Sequence[Trial]) -> Telling:
    data, trial = bench.data, stops[-1].trial
    if trial.moved is None and bench.search == "backward":
        decision = f"Start from all {count(len(trial.columns), 'column')}."
    elif trial.moved is None:
        best = names(data, trial.columns, 3)
        decision = f"Of {count(len(trials), 'subset')} of size {len(trial.columns)}, the best is {best}."
    elif bench.search == "forward":
        decision = f"Add {names(data, [trial.moved])}, the best of {count(len(trials), 'candidate')}."
    else:
        decision = (
            f"Drop {names(data, [trial.moved])}, which is missed least. That leaves {names(data, trial.columns)}."
        )
    caption = f"{decision} {change(bench, stops)}"
    yield caption
    formula = columns.mean_formula(measure(data), trial.scores)
    return settled(bench, stops, caption, formula, leaderboard(bench, trials, trial))


@told_later
def tell_weighed(bench: Bench, stops: Sequence[Stop], way: Sequence[Weighed]) -> Telling:
    data, now, forward = bench.data, way[-1], bench.search == "forward"
    merit = "match with the errors" if forward else "size of weight"
    if bench.search == "l1-path":
        decision = path_decision(bench, way)
    elif now.moved is None:
        decision = f"Fit a linear model to all {count(len(now.columns), 'column')}."
    elif forward:
        decision = f"Add {names(data, [now.moved])}: its {merit} is the greatest, {num(now.merits.max())}."
    else:
        decision = f"Drop {names(data, [now.moved])}: its weight is the smallest, {num(now.merits.min())}."
    caption = f"{decision} {change(bench, stops)}"
    yield caption

    formula = columns.mean_formula(measure(data), stops[-1].trial.scores)
    if bench.search == "l1-path":
        weights, every = np.array([each.merits for each in way]), [feature.name for feature in data.features]
        alphas = way[0].alpha * PATH / PATH[0]
        chart: Chart = Paths("Search", alphas, weights, every, "α · penalty", "size of weight, on z-scores", log=True)
        formula[0] = rf"\alpha = {tex(now.alpha)}:\ \text{{{measure(data)}}}"
    else:
        order = columns.strongest(now.merits if forward else -now.merits, MOST_BARS)  # the one that moves comes first
        labels = [data.features[now.candidates[place]].name for place in order]
        chart = Bars("Search", labels, now.merits[list(order)], f"{merit}, on z-scores", [0] * (now.moved is not None))
    return settled(bench, stops, caption, formula, chart)


def path_decision(bench: Bench, way: Sequence[Weighed]) -> str:
    now, before = set(way[-1].columns), set(way[-2].columns if way[1:] else ())
    moves = [
        f"{names(bench.data, sorted(moved))} {verb[len(moved) > 1]}"
        for moved, verb in ((now - before, ("comes in", "come in")), (before - now, ("drops out", "drop out")))
        if moved
    ]
    return f"At α = {num(way[-1].alpha)} {', and '.join(moves) or 'only the weights change'}: {len(now)} in use."


@told_later
def tell_end(
    bench: Bench, stops: Sequence[Stop], chosen: Trial, model: Model, test: Array, learner: Mapping[str, Any]
) -> Telling:
    data = bench.data
    why = ", the best of that size on the path" if bench.search == "l1-path" else ""
    caption = f"Keep {names(data, chosen.columns)}{why}: {score_text(data, chosen.score)} in the folds. "
    if len(test):
        misses = columns.misses_of(model, data, test)
        score = score_text(data, columns.score_of(data, misses))
        caption += f"On the {count(len(test), 'test row')}, which had no say: {score}."
    else:
        caption += "A score that was used to choose can flatter; hold out rows for a fair test."
    yield caption
    formula = [columns.score_formula(data, misses)] if len(test) else columns.mean_formula(measure(data), chosen.scores)
    charts = [columns.pair_chart("Columns", data, bench.rows, chosen.columns), progress(bench, stops)]
    offer = columns.all_columns_offer(data, bench.learner) or columns.training_offer(data, chosen.columns, learner)
    return Story(caption, formula, charts=charts, offer=offer)
