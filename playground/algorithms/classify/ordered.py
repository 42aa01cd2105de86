"""Classes in order: one score w·x, cut into a band for each class. The ordinal and ranking SVMs both end in this."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.polynomial import LOWERED
from playground.core.algorithm import Data
from playground.core.marks import Contour, Mark, Role, Segments
from playground.core.models import Partition
from playground.core.step import Story
from playground.data.dataset import Array
from playground.wording import num, shortened, vector


def threshold_name(index: int) -> str:
    return f"θ{index + 1}".translate(LOWERED)


def order_of(data: Data) -> str:
    return " < ".join(shortened(data.classes, most=4))


@dataclass(frozen=True, eq=False)
class Score(Partition):
    """w·x alone, to draw its level lines."""

    w: Array
    affine = True

    def scores(self, X: Array) -> Array:
        return (X @ self.w)[:, None]


@dataclass(frozen=True, eq=False)
class Bands(Partition):
    """A point's class is the number of `thresholds`, which rise, that its score is above."""

    w: Array
    thresholds: Array
    classes: tuple[str, ...]
    affine = True

    def scores(self, X: Array) -> Array:
        # The running sum of w·x − θ grows while thresholds are passed, so it peaks at the right class.
        passed = np.cumsum((X @ self.w)[:, None] - self.thresholds, axis=1)
        return np.column_stack([np.zeros(len(X)), passed])

    def explain(self, x: Array) -> Story:
        score, band = float(x @ self.w), int(self.predict(x[None])[0])
        around = [(word, j) for word, j in (("above", band - 1), ("not above", band)) if 0 <= j < len(self.thresholds)]
        where = " and ".join(f"{word} {threshold_name(j)} = {num(self.thresholds[j])}" for word, j in around)
        marks = []
        if self.w @ self.w:
            feet = x + np.outer([self.thresholds[j] - score for _, j in around], self.w) / (self.w @ self.w)
            names = [threshold_name(j) for _, j in around]
            marks.append(Segments(x, feet, dashed=True, texts=names, label="to a threshold", role="focus"))
        working = f"w·x = {vector(self.w)}·{vector(x)} = {num(score)}."
        return Story(f"{working} That is {where}, so the class is {self.classes[band]}.", marks=marks)


def direction(X: Array, w: Array, label: str = "w", role: Role = "focus") -> list[Mark]:
    """An arrow along w through the middle of the points."""
    if not (length := np.linalg.norm(w)):
        return []
    reach = w / length * 1.4 * (X @ w / length).std()
    return [Segments(X.mean(axis=0) - reach, X.mean(axis=0) + reach, arrows=True, label=label, role=role)]


def level_lines(w: Array, levels: Array, label: str) -> list[Mark]:
    return [Contour(Score(w), 0, tuple(levels.tolist()), label=label)] if w.any() else []
