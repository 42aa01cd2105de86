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
from playground.core.parameters import choice, integer
from playground.core.pseudocode import Pseudocode
from playground.core.step import TESTED, Step, Steps
from playground.data.dataset import Array, Recipe
from playground.experiments.feature_selection import columns
from playground.experiments.feature_selection.leakage import captions
from playground.experiments.feature_selection.leakage.records import Attempt, Reduction, Tally
from playground.experiments.shared.fold_scoring import Measure, Trial, open_rows
from playground.experiments.shared.learner import Guess, Learner, indexed
from playground.experiments.shared.trials import folds, learner_parameter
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
from playground.textbook.validation.folds import other_folds, random_folds, stratified_folds

FOLD = 1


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

    @property
    def size(self) -> int:
        """How many numbers are to be kept of each row."""
        return self.k if self.method == "selection" else self.n_components


class Line(Pseudocode):
    LEAK = "leaky: select features on ALL rows"
    OUTSIDE = "each fold: train on those, validate"
    INSIDE = "correct: select them on training rows"
    COMPARE = "compare the two mean scores"
    NEW = "try the leaky model on new rows"


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    pca = {Line.LEAK: "leaky: fit PCA on ALL rows", Line.INSIDE: "correct: fit PCA on training rows"}
    return Line.texts(pca if parameters.method == "pca" else None)


def reduce_on(data: Data, rows: Array, parameters: Parameters) -> Reduction:
    Z, total = columns.learnable(data, rows), len(data.features)
    number = parameters.size if parameters.size < total else max(total // 2, 1)  # keeping all would be no choice
    if parameters.method == "pca":
        return Reduction(data, rows, directions=principal_directions(Z, number))
    return Reduction(data, rows, strongest((eta_squared if data.classes else r_squared)(Z, data.y[rows]), number))


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    data = without_row(data)
    columns.require_numbers(data, "This experiment", "Choose other features, or pure noise.", captions.noise_offer())
    learner, rows = Learner(Member.of(parameters.learner[0]), rng), open_rows(data)
    dealt = folds(data, rows, parameters.cv, rng)
    splits = [(other_folds(dealt, fold), tested) for fold, tested in enumerate(dealt)]
    chance = float(np.mean([Trial.of(Guess.of(data, split[0]), data, *split).score for split in splits]))
    stage = "fit PCA" if parameters.method == "pca" else "select features"
    tally = Tally(data, learner.member, len(dealt), chance, stage)
    yield Step(captions.tell_start(tally), Line.LEAK, grain=FOLD)

    def reduce(X: Any, y: Array) -> Reduction:
        return reduce_on(data, X.rows, parameters)

    def attempt(reduction: Reduction) -> Attempt:
        trial, model = learner.trial, reduction.shown(learner.trial.model)
        return Attempt(data, model, trial.trained, trial.tested, trial.predicted, trial.part, reduction=reduction)

    for event in leakage(indexed(data), data.y, dealt, reduce, learner.fit, learner.score):
        match event:
            case Leaked(reduction):
                yield Step(captions.tell_leak(tally, reduction, parameters.size), Line.LEAK, grain=FOLD)
            case Evaluated("outside", reduction):
                tally = replace(tally, outside=(*tally.outside, now := attempt(reduction)))
                yield Step(captions.tell_outside(tally), Line.OUTSIDE, now.model, parts=now.parts)
            case Evaluated("inside", reduction):
                tally = replace(tally, inside=(*tally.inside, now := attempt(reduction)))
                yield Step(captions.tell_inside(tally), Line.INSIDE, now.model, grain=FOLD, parts=now.parts)
            case Compared(outside, inside):
                learner.part = TESTED
                measure = Measure.of(data).name.lower()
                means = {f"outside_{measure}": outside, f"inside_{measure}": inside}
                yield Step(captions.tell_verdict(tally, outside, inside), Line.COMPARE, metrics=means, grain=FOLD)
            case Evaluated("new", reduction):
                now = attempt(reduction)
                yield Step(captions.tell_fresh(tally, now), Line.NEW, now.model, means, FOLD, parts=now.parts)
    return "leaked" if tally.flattered else "no clear leak"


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
        Recipe(captions.NOISE, 80, seed=6),
        "There are few rows and many features of pure noise. "
        "Selecting features before the split gives a falsely high score.",
        test_share=0,
    ),
    fails=Example(
        "breast-cancer",
        "The leak is hard to see with many rows and strong features. "
        "Each fold selects similar features, so the score hardly changes.",
        {"k": 5},
        ALL,
    ),
)
