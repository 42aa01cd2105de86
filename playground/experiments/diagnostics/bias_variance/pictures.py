"""The fits on the canvas, and the chart of the trade-off."""

from dataclasses import replace
from typing import Any

import numpy as np

from playground.core.charts import Bars, Chart, Curve, Curves
from playground.core.charts.miniature import Miniature
from playground.core.marks import Mark, Outline, Rings, Sketch
from playground.experiments.diagnostics.bias_variance.study import HUGE, Resampled, Study
from playground.experiments.diagnostics.bias_variance.training_set_sampler import Sampler, sampler_for
from playground.experiments.shared.fold_scoring import NO_ROWS
from playground.experiments.shared.pictures import MINIATURES_SHARE, fits_canvas, miniature
from playground.textbook.arrays import Array
from playground.textbook.diagnostics.bias_variance import (
    Terms,
)
from playground.wording import num

PANELS = 3
MOST_CURVES, MOST_BOUNDARIES, MOST_RINGS = 15, 6, 120


def truth(study: Study) -> list[Mark]:
    return [Sketch(study.sampler.truth, label="truth")] if study.sampler.truth else []


def fits(study: Study, models: tuple[Any, ...]) -> list[Mark]:
    shown = models[-(MOST_BOUNDARIES if study.data.classes else MOST_CURVES) :]
    return [Sketch(model, dashed=False, label="fits", role="faint") for model in shown]


def rings(sampler: Sampler, sizes: Array, label: str) -> list[Mark]:
    """At some of the test points, where there is no curve to measure from."""
    shown = np.flatnonzero(sizes[:MOST_RINGS] > 0.02 * sizes.max())
    at = sampler.X_test[shown] if sampler.tested is None else sampler.tested[shown]
    return [Rings(at, np.sqrt(sizes[shown]), label=label, role="focus")]


def band(study: Study, trial: Resampled) -> list[Mark]:
    predictions = np.array(trial.predictions)
    if not study.curved or np.isnan(study.sampler.X_test).any():
        return rings(study.sampler, predictions.var(axis=0).sum(axis=1), "variance")
    x = np.linspace(study.sampler.X_test.min(), study.sampler.X_test.max(), 150)
    curves = np.array([model.predict(x[:, None]) for model in trial.models]).clip(-HUGE, HUGE)
    above, below = (np.column_stack([x, curves.mean(axis=0) + side * curves.std(axis=0)]) for side in (1, -1))
    return [Outline(np.vstack([above, below[::-1]]), label="mean ± SD", role="focus")]


def side_by_side(study: Study, decided: bool) -> list[Chart]:
    """The models of the first setting, the best so far and the latest. They get their names once all are `decided`."""
    if not fits_canvas(study.data):
        return []
    if not (trials := study.trials):
        return some_training_sets(study)
    best, rows = study.best(), NO_ROWS if study.sampler.truth else np.arange(len(study.data.X))

    def panel(trial: Resampled) -> Miniature:
        title, note = study.complexities.setting(trial.index), ""
        if decided and len(trials) > 1:
            title, note = diagnosis(trial.terms, best.terms) if trial is not best else "best trade-off", title
        points = miniature(title, note, study.data, rows, None)
        return replace(points, sketches=[*fits(study, trial.models), *truth(study)])

    between = trials[len(trials) // 2] if best is trials[-1] else best
    shown = dict.fromkeys([trials[0], between, trials[-1]])
    return [*some_training_sets(study)[: PANELS - len(shown)], *map(panel, shown)]


def some_training_sets(study: Study) -> list[Chart]:
    """To show how samples differ. They are drawn apart from the run's, whose random numbers must stay as they are."""
    everyone = np.arange(len(study.data.X))
    if not study.sampler.truth:
        return [miniature("data", "", study.data, everyone, None)]
    sampler = sampler_for(study.data, study.sampler.size, np.random.default_rng(0))
    samples = (sampler.draw().data for _ in range(PANELS))
    return [
        Miniature(title, "", np.column_stack([sample.X, sample.y]), everyone, sketches=truth(study))
        for title, sample in zip(("a training set", "another", "and another"), samples, strict=True)
    ]


def diagnosis(terms: Terms, best: Terms) -> str:
    """By the term that has grown more."""
    underfits = terms.bias - best.bias > terms.variance - best.variance
    return "underfit: high bias" if underfits else "overfit: high variance"


def charts(study: Study, shown: Resampled | None, decided: bool = False) -> list[Chart]:
    names = {"bias": study.bias_name, "variance": "variance", "noise": "noise", "error": "total error"}
    if not study.sampler.fresh:
        del names["noise"]
    complexities, trials = study.complexities, study.trials
    x, steps = np.array([complexities.places[each.index] for each in trials]), [each.step for each in trials]
    colours = {"bias": 1, "variance": 2, "noise": -1, "error": None}
    curves = [
        Curve(name, x, np.array([getattr(each.terms, key) for each in trials]), key == "noise", colours[key], steps)
        for key, name in names.items()
    ]
    # One wild model must not flatten the rest of the chart.
    errors = [each.terms.error for each in trials] or [1]
    top = 1.05 * min(max(errors), 1.5 * max(errors[0], min(errors))) or 1
    tradeoff = Curves(
        "Trade-off",
        curves,
        complexities.axis_title,
        x_ticks=dict(zip(complexities.places, complexities.texts, strict=True)),
        y_range=(0, top),
        y_label=("error rate" if study.data.classes else "squared error")
        + f", cut off at {num(top)}" * (max(errors) > top),
        spot=(complexities.places[shown.index], shown.terms.error) if shown and shown.terms.error <= top else None,
        above=side_by_side(study, decided),
        above_share=MINIATURES_SHARE,
        alone=True,
    )
    if shown is None:
        return [tradeoff]
    values = [getattr(shown.terms, key) for key in names]
    return [tradeoff, Bars("Terms", list(names.values()), values, complexities.setting(shown.index), [len(names) - 1])]
