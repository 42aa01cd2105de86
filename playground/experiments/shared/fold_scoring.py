"""What the experiments that score a learner on split after split have in common."""

import textwrap
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from playground.core.algorithm import Data
from playground.core.charts.series import Series, Sweep
from playground.core.models import Model
from playground.core.questions import WhichClass
from playground.core.step import TESTED, VALIDATED
from playground.errors import InputError
from playground.experiments.shared.trials import parts
from playground.metrics.regression import residuals
from playground.printing import arithmetic
from playground.printing.figures import numbers_apart, percents_apart
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.validation.scoring import Failed, first_best
from playground.wording import count, num, tex

LONGEST_REASON = 140
NO_ROWS = np.empty(0, int)


@dataclass(frozen=True)
class Measure:
    """A classifier is judged by its accuracy, and a regressor by its RMSE. `scale` is the scores', for `ties`."""

    classifies: bool
    scale: float = 1

    @staticmethod
    def of(data: Data) -> "Measure":
        return Measure(True) if data.classes else Measure(False, ties.magnitude(data.y))

    @property
    def name(self) -> str:
        return "accuracy" if self.classifies else "RMSE"

    def metric(self, prefix: str, value: float) -> dict[str, float]:
        return {f"{prefix}_{self.name.lower()}": float(value)} if np.isfinite(value) else {}

    def merits(self, scores: Any) -> Any:
        """Higher is better, as a search wants it."""
        return scores if self.classifies else -scores

    def best(self, scores: Array) -> int:
        return first_best(self.merits(scores), self.scale)

    def worst(self, scores: Array) -> int:
        return first_best(-self.merits(scores), self.scale)

    def score(self, errors: Array) -> float:
        return float(np.mean(~errors) if self.classifies else np.sqrt(np.mean(errors**2)))

    def formula(self, errors: Array) -> str:
        size, score = len(errors), self.score(errors)
        if self.classifies:
            return rf"\text{{accuracy}} = {size - errors.sum()} / {size} = {tex(score)}"
        return rf"\text{{RMSE}} = {arithmetic.root_of_mean(size, score)}"

    def deviation(self, scores: Array) -> float:
        return float(ties.zeroed(scores.std(), self.scale))

    def texts(self, *values: float) -> list[str]:
        """They read alike only if they tie."""
        return percents_apart(*values, decimals=1) if self.classifies else numbers_apart(*values, scale=self.scale)

    def text(self, value: float) -> str:
        return self.texts(value)[0] if self.classifies else num(value)

    def named(self, value: float) -> str:
        return f"{self.text(value)} accuracy" if self.classifies else f"an RMSE of {self.text(value)}"


@dataclass(frozen=True, eq=False)
class Trial:
    """A model, the rows that it was trained and scored on, and what it said of the latter. `part` is theirs."""

    data: Data
    model: Model
    trained: Array
    tested: Array
    predicted: Array
    part: int = VALIDATED

    @staticmethod
    def of(model: Model, data: Data, trained: Array, tested: Array, part: int = VALIDATED) -> "Trial":
        return Trial(data, model, trained, tested, np.asarray(model.predict(data.X[tested])), part)

    @property
    def parts(self) -> Array:
        return parts(self.data, self.trained, self.tested, self.part)

    @cached_property
    def errors(self) -> Array:
        """For each row: whether its class is wrong, or by how much its value is."""
        truth = self.data.y[self.tested]
        return self.predicted != truth if self.data.classes else residuals(truth, self.predicted)

    @cached_property
    def score(self) -> float:
        return Measure(bool(self.data.classes)).score(self.errors)

    def outcome(self) -> str:
        """To follow "the model"."""
        size, point = len(self.tested), "test point" if self.part == TESTED else "validation point"
        if not self.data.classes:
            return f"has an RMSE of {num(self.score)} on {count(size, point)}"
        if size == 1:
            return f"gets {self.data.name(self.tested[0])} {'right' if self.score else 'wrong'}"
        return f"gets {size - self.errors.sum():,} of {count(size, point)} right ({Measure(True).text(self.score)})"

    def formula(self) -> str:
        return Measure.of(self.data).formula(self.errors)

    def question(self) -> WhichClass | None:
        """About a point that the model gets wrong, if there is one."""
        place = int(np.argmax(self.predicted != self.data.y[self.tested]))
        if not self.data.classes or np.isnan(self.data.X[self.tested[place]]).any():
            return None
        text = "The model will not see this point. Which class will it give it?"
        return WhichClass(text, self.tested[place : place + 1], int(self.predicted[place]))


@dataclass(frozen=True, eq=False)
class FoldScores:
    """A row of fold scores for each of the first `done` trials. A row of NaN could not be trained."""

    data: Data
    train_scores: Array
    scores: Array
    steps: tuple[int, ...] = field(default=(), kw_only=True)  # where each was summed up

    @property
    def done(self) -> int:
        return len(self.steps)

    def summed_up(self, step: int) -> Self:
        return replace(self, steps=(*self.steps, step))

    def failed(self, step: int) -> Self:
        self.train_scores[self.done] = self.scores[self.done] = np.nan
        return self.summed_up(step)

    def sweep(self, title: str, ticks: list[str], x_label: str, focus: int | None, joined: bool = True) -> Sweep:
        measure, train_scores, scores = Measure.of(self.data), self.train_scores[: self.done], self.scores[: self.done]
        series = [
            Series("training", train_scores.mean(axis=1), joined=joined, minor=True),
            Series("cross-validation ± SD", scores.mean(axis=1), scores.std(axis=1), joined),
        ]
        chart = Sweep(title, ticks, series, x_label, measure.name, measure.classifies, focus, steps=self.steps)
        return replace(chart, baseline=baseline(self.data), log_y=False, alone=True)

    def mean_formulas(self, trial: int) -> list[str]:
        return [mean_formula(self.train_scores[trial], "training"), mean_formula(self.scores[trial], "validation")]


def open_rows(data: Data) -> Array:
    """All but the scene's test set, which stays sealed."""
    return np.arange(len(data.X)) if data.held_out is None else np.flatnonzero(~data.held_out)


def sealed_rows(data: Data) -> Array:
    return NO_ROWS if data.held_out is None else np.flatnonzero(data.held_out)


def baseline(data: Data) -> tuple[str, float]:
    """What a model scores that ignores the features."""
    y = data.y[open_rows(data)]
    return ("majority class", np.bincount(y).max() / len(y)) if data.classes else ("predicting the mean", y.std())


def draw_seeds(rng: np.random.Generator, how_many: int) -> list[int]:
    return rng.integers(2**31, size=how_many).tolist()


def refusal_of(failure: Failed) -> str:
    """Any other error than a learner's refusal is a fault, and must not pass for a low score."""
    if not isinstance(failure.error, InputError):
        raise failure.error
    return str(failure.error)


def reason(refusal: str) -> str:
    """A learner's own words on why it cannot be trained, short enough for a caption."""
    return textwrap.shorten(refusal.rpartition("cannot be trained. ")[2], LONGEST_REASON, placeholder="…")


def mean_formula(scores: Array, name: str = "mean") -> str:
    """Longer sums are given as their total, which fits on a line and can still be checked."""
    total = arithmetic.terms(scores if len(scores) <= 3 else [scores.sum()], scores.mean(), len(scores))
    return rf"\text{{{name}}} = \frac{{{total}}}{{{len(scores)}}} = {tex(scores.mean())}"


def deviation_formula(scores: Array, measure: Measure) -> str:
    return rf"\text{{standard deviation}} = {arithmetic.root_of_mean(len(scores), measure.deviation(scores))}"


def rare_class(data: Data, rows: Array, n_folds: int) -> str:
    """A sentence on the smallest class, if it cannot be in every fold."""
    sizes = np.bincount(data.y[rows], minlength=len(data.classes)) if data.classes else np.array([n_folds])
    size = int(sizes.min())
    if size >= n_folds:
        return ""
    name = data.classes[sizes.argmin()]
    if size <= 1:
        return f"Class {name} has {count(size, 'point')}, so no model can both learn it and be validated on it."
    return f"Class {name} has only {size} points, so some of the {n_folds} folds have none of it."
