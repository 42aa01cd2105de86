"""The charts of a search for a subset."""

from collections.abc import Sequence

import numpy as np

from playground.core.charts import Bars, Curve, Curves
from playground.core.charts.selection import SubsetGrid
from playground.experiments.feature_selection.columns import names
from playground.experiments.feature_selection.subset_selection.records import Round, Setup, Subset
from playground.experiments.shared.fold_scoring import baseline

MOST_BARS, MOST_FEATURES = 30, 16
GRID_SHARE = 0.58


def trial_label(setup: Setup, trial: Subset) -> str:
    if trial.moved is None:
        return names(setup.data, trial.columns).replace(" and ", ", ")
    return f"{'+' if setup.search == 'forward' else '−'} {setup.data.features[trial.moved].name}"


def leaderboard(setup: Setup, trials: Sequence[Subset], focus: Subset) -> Bars:
    ranked = setup.ranked(trials)
    shown = [trial for place, trial in enumerate(ranked) if place < MOST_BARS or trial is focus]
    labels, scores = [trial_label(setup, trial) for trial in shown], [trial.score for trial in shown]
    return Bars("Round", labels, scores, f"cross-validated {setup.measure.name}", [shown.index(focus)])


def grid(setup: Setup, rounds: Sequence[Round], trials: Sequence[Subset], chosen: Subset | None) -> SubsetGrid:
    """`trials` are those so far of a round that is under way. Of too many features, it lists those most in use."""
    shape = len(setup.data.features), max(setup.n_rounds, len(rounds) + bool(trials))
    included, scores, focus = np.zeros(shape, bool), np.full(shape, np.nan), None
    for place, each in enumerate(rounds):
        included[list(each.trial.columns), place] = True
    for place, tried in enumerate([*(each.tried for each in rounds), trials]):
        for trial in tried:
            if trial.moved is not None:
                scores[trial.moved, place] = trial.score
    if trials:
        now = trials[-1]
        included[[column for column in now.columns if column != now.moved], len(rounds)] = True
        focus = None if now.moved is None else (now.moved, len(rounds))

    merit = np.nan_to_num(np.fmax.reduce(setup.measure.merits(scores), axis=1), nan=-np.inf)
    in_focus = np.arange(shape[0]) == (focus[0] if focus else -1)
    listed = np.sort(np.lexsort((-merit, -included.sum(axis=1), ~in_focus))[:MOST_FEATURES]).tolist()
    verb = {"forward": "added", "backward": "dropped"}.get(setup.search)
    return SubsetGrid(
        "Subsets",
        [setup.data.features[column].name for column in listed],
        [str(place + 1) for place in range(shape[1])],
        included[listed],
        scores[listed],
        f"CV {setup.measure.name} if {verb}" if verb and np.isfinite(scores).any() else "",
        setup.measure.classifies,
        focus and (listed.index(focus[0]), focus[1]),
        next((place for place, each in enumerate(rounds) if each.trial is chosen), None),
    )


def search_chart(
    setup: Setup, rounds: Sequence[Round], trials: Sequence[Subset] = (), chosen: Subset | None = None
) -> Curves:
    """The best score at each size and those of its rivals, beside the grid of subsets."""
    sizes = sorted({len(each.trial.columns) for each in rounds})
    best = [setup.best(each.trial for each in rounds if len(each.trial.columns) == size) for size in sizes]
    shown_at = {each.trial: each.step for each in rounds}
    scores, steps = np.array([trial.score for trial in best]), [shown_at[trial] for trial in best]
    total = len(setup.data.features)
    planned = (
        range(total - setup.n_rounds + 1, total + 1) if setup.search == "backward" else range(1, setup.n_rounds + 1)
    )
    tried = [trial for each in rounds for trial in each.tried]
    tried += [trial for trial in trials if len(trial.scores) == len(setup.tested)]
    rivals = np.array([(len(trial.columns), trial.score) for trial in tried]).reshape(-1, 2)
    # The axis is set by what guessing scores, so that it seldom has to move.
    name, guess = baseline(setup.data)
    reached = np.append(rivals[:, 1], scores)
    low = max(min(guess - 0.1, np.floor(10 * reached.min(initial=1)) / 10), 0)
    y_range = (low, 1) if setup.measure.classifies else (0, reached.max(initial=1.25 * guess) or 1)
    ticks = sorted(size for size in {*sizes, *planned} if size <= total)
    curves = [
        Curve("best", np.array(sizes), scores, steps=steps),
        Curve("tried", rivals[:, 0], rivals[:, 1], group=-1, only="dots"),
        Curve(name, np.array([ticks[0], ticks[-1]]), np.full(2, guess), dashed=True, group=-1, only="line"),
    ]
    return Curves(
        "Search",
        curves[::-1],
        "number of features",
        percent=setup.measure.classifies,
        x_ticks={size: str(size) for size in ticks},
        y_label=f"CV {setup.measure.name}",
        y_range=y_range,
        spot=(len(chosen.columns), chosen.score) if chosen else None,
        above=[grid(setup, rounds, trials, chosen)],
        above_share=GRID_SHARE,
        beside=True,
        alone=True,
    )
