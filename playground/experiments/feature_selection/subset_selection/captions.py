"""What each step of a search for a subset says and shows."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from playground.core.charts import Bars, Chart
from playground.core.charts.series import Paths
from playground.core.models import Model
from playground.core.step import Story, Telling, told_later
from playground.experiments.feature_selection import columns
from playground.experiments.feature_selection.column_weights import PATH
from playground.experiments.feature_selection.columns import Offered, names, score_text
from playground.experiments.feature_selection.subset_selection.pictures import MOST_BARS, leaderboard, search_chart
from playground.experiments.feature_selection.subset_selection.records import Round, Setup, Subset
from playground.experiments.shared.fold_scoring import Trial
from playground.textbook.arrays import Array
from playground.textbook.feature_selection.embedded import Weighed
from playground.textbook.feature_selection.filters import strongest
from playground.textbook.feature_selection.wrappers import Columns
from playground.wording import count, num, tex


def picture(
    setup: Setup, shown: Columns, caption: str, formula: list[str], *charts: Chart, offer: Offered = None
) -> Story:
    """With the features `shown` on the canvas."""
    pair = [columns.pair_chart("Columns", setup.data, setup.rows, shown)] if shown else []
    offer = columns.all_columns_offer(setup.data, setup.learner) or offer
    return columns.seen_along(setup.data, shown, Story(caption, formula, charts=[*charts, *pair], offer=offer))


@told_later
def tell_start(setup: Setup, embedded: bool, wanted: int | None) -> Telling:
    data, total = setup.data, len(setup.data.features)
    judge = "A linear model's weights choose" if embedded else "A wrapper tries subsets"
    caption = (
        f"Which of {count(total, 'feature')} does {setup.learner.algorithm.title} need? {judge}, "
        f"and {len(setup.tested)}-fold cross-validation (CV) gives the score."
    )
    caption += columns.rare_class(data, setup.rows, len(setup.tested))
    if wanted and wanted > total:
        caption += f" There are too few to keep {wanted}."
    yield caption
    formula = [rf"2^{{{total}}} - 1 = {tex(2.0**total - 1)}\ \text{{possible subsets}}"]
    return picture(setup, (), caption, formula, search_chart(setup, ()))


@told_later
def tell_fold(setup: Setup, rounds: Sequence[Round], trials: Sequence[Subset], earlier: int, so_far: Subset) -> Telling:
    """The round goes on to add to `trials`; only the `earlier` ones came before this step."""
    data, done = setup.data, len(so_far.scores)
    used = f"train on {names(data, so_far.columns)}" if so_far.columns else "no feature is chosen here, so just guess"
    caption = (
        f"Fold {done} of {len(setup.tested)}: {used}. "
        f"On its {count(len(so_far.errors), 'validation point')} that scores {score_text(data, so_far.scores[-1])}."
    )
    yield caption
    chart = Bars("Round", [f"fold {fold + 1}" for fold in range(done)], so_far.scores, setup.measure.name, [done - 1])
    formula = [setup.measure.formula(so_far.errors)]
    search = search_chart(setup, rounds, [*trials[:earlier], so_far])
    return picture(setup, so_far.shown, caption, formula, search, chart)


@told_later
def tell_trial(setup: Setup, rounds: Sequence[Round], trials: Sequence[Subset], done: int, best: Subset) -> Telling:
    """The round goes on to add to `trials`; only the first `done` belong to this step."""
    data, trial = setup.data, trials[done - 1]
    attempt = f"Try {names(data, trial.columns, 3)}"
    if trial.moved is not None and setup.search == "backward":
        attempt = f"Try without {names(data, [trial.moved])}"
    elif trial.moved is not None:
        company = f"beside {names(data, trial.columns[:-1])}" if rounds else "alone"
        attempt = f"Try {names(data, [trial.moved])} {company}"
    score, best_score = columns.scores_apart(data, trial.score, best.score)
    standing = "That ties with the best." if score == best_score else f"The best of this round is {best_score}."
    if trial is best:
        standing = "The best of this round so far." if done > 1 else ""
    caption = f"{attempt}: {score} in cross-validation. {standing}".strip()
    yield caption
    formula = columns.mean_formula(setup.measure.name, trial.scores)
    charts = search_chart(setup, rounds, trials[:done]), leaderboard(setup, trials[:done], trial)
    return picture(setup, trial.shown, caption, formula, *charts)


def change(setup: Setup, rounds: Sequence[Round]) -> str:
    if len(rounds) == 1:
        return f"Cross-validation gives {score_text(setup.data, rounds[0].trial.score)}."
    before, now = columns.scores_apart(setup.data, rounds[-2].trial.score, rounds[-1].trial.score)
    return f"The score stays at {now}." if before == now else f"The score goes from {before} to {now}."


def settled(setup: Setup, rounds: Sequence[Round], caption: str, formula: list[str], chart: Chart) -> Story:
    data, shown = setup.data, rounds[-1].trial.shown
    offer = columns.axes_offer(f"Now in: {names(data, shown)}.", data, shown) if len(shown) == 2 else None
    return picture(setup, shown, caption, formula, search_chart(setup, rounds), chart, offer=offer)


@told_later
def tell_round(setup: Setup, rounds: Sequence[Round], trials: Sequence[Subset]) -> Telling:
    data, trial = setup.data, rounds[-1].trial
    if trial.moved is None and setup.search == "backward":
        decision = f"Start from all {count(len(trial.columns), 'feature')}."
    elif trial.moved is None:
        best = names(data, trial.columns, 3)
        decision = f"Of {count(len(trials), 'subset')} of size {len(trial.columns)}, the best is {best}."
    elif setup.search == "forward":
        decision = f"Add {names(data, [trial.moved])}, the best of {count(len(trials), 'candidate')}."
    else:
        decision = (
            f"Drop {names(data, [trial.moved])}, which is missed least. That leaves {names(data, trial.columns)}."
        )
    caption = f"{decision} {change(setup, rounds)}"
    yield caption
    formula = columns.mean_formula(setup.measure.name, trial.scores)
    return settled(setup, rounds, caption, formula, leaderboard(setup, trials, trial))


@told_later
def tell_weighed(setup: Setup, rounds: Sequence[Round], way: Sequence[Weighed]) -> Telling:
    data, now, forward = setup.data, way[-1], setup.search == "forward"
    merit = "correlation with the residuals" if forward else "size of weight"
    if setup.search == "l1-path":
        decision = path_decision(setup, way)
    elif now.moved is None:
        decision = f"Fit a linear model to all {count(len(now.columns), 'feature')}."
    elif forward:
        decision = f"Add {names(data, [now.moved])}: its {merit} is the greatest, {num(now.merits.max())}."
    else:
        decision = f"Drop {names(data, [now.moved])}: its weight is the smallest, {num(now.merits.min())}."
    caption = f"{decision} {change(setup, rounds)}"
    yield caption

    formula = columns.mean_formula(setup.measure.name, rounds[-1].trial.scores)
    if setup.search == "l1-path":
        weights, every = np.array([each.merits for each in way]), [feature.name for feature in data.features]
        alphas = way[0].alpha * PATH / PATH[0]
        chart: Chart = Paths("Round", alphas, weights, every, "α · penalty", "size of weight, on z-scores", log=True)
        formula[0] = rf"\alpha = {tex(now.alpha)}:\ \text{{{setup.measure.name}}}"
    else:
        order = strongest(now.merits if forward else -now.merits, MOST_BARS)  # the one that moves comes first
        labels = [data.features[now.candidates[place]].name for place in order]
        chart = Bars("Round", labels, now.merits[list(order)], f"{merit}, on z-scores", [0] * (now.moved is not None))
    return settled(setup, rounds, caption, formula, chart)


def path_decision(setup: Setup, way: Sequence[Weighed]) -> str:
    now, before = set(way[-1].columns), set(way[-2].columns if way[1:] else ())
    moves = [
        f"{names(setup.data, sorted(moved))} {verb[len(moved) > 1]}"
        for moved, verb in ((now - before, ("comes in", "come in")), (before - now, ("drops out", "drop out")))
        if moved
    ]
    return f"At α = {num(way[-1].alpha)} {', and '.join(moves) or 'only the weights change'}: {len(now)} in use."


@told_later
def tell_end(
    setup: Setup, rounds: Sequence[Round], chosen: Subset, model: Model, test: Array, learner: Mapping[str, Any]
) -> Telling:
    data = setup.data
    why = ", the best of that size on the path" if setup.search == "l1-path" else ""
    caption = f"Keep {names(data, chosen.columns, 3)}{why}: {score_text(data, chosen.score)} in cross-validation. "
    if len(test):
        final = Trial.of(model, data, setup.rows, test)
        caption += f"On the {count(len(test), 'test point')}, which played no part: {score_text(data, final.score)}."
    else:
        caption += "A score that was used to choose is optimistic; hold out points for a fair test."
    yield caption
    formula = [final.formula()] if len(test) else columns.mean_formula(setup.measure.name, chosen.scores)
    offer = columns.training_offer(data, chosen.columns, learner)
    return picture(setup, chosen.columns, caption, formula, search_chart(setup, rounds, chosen=chosen), offer=offer)
