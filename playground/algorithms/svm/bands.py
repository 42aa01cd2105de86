"""Classes in order: one score w·x, cut into a band for each class. The ordinal and ranking SVMs both end in this."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.algorithms.shared import dot_products
from playground.core.algorithm import Data
from playground.core.marks import Labels, Mark, Segments
from playground.core.models import Partition
from playground.core.step import Story
from playground.printing.rounding import apart, to_within
from playground.textbook.arrays import Array
from playground.textbook.svm.bands import excesses, predict_band
from playground.wording import Rounded, num, shortened, subscript


def threshold_name(index: int) -> str:
    return subscript("θ", index + 1)


def scores_along(X: Array, w: Array) -> Array:
    """w·x, and exactly 0 where its terms cancel."""
    return excesses(X, w, 0)[..., 0]


def order_of(data: Data) -> str:
    return " < ".join(shortened(data.classes, most=4))


@dataclass(frozen=True, eq=False)
class Bands(Partition):
    """A point's class is the number of `thresholds`, which rise, that its score is above."""

    w: Array
    thresholds: Array
    classes: tuple[str, ...]
    affine = True

    def predict(self, X: Array) -> Array:
        return predict_band(X, self.w, self.thresholds)

    def scores(self, X: Array) -> Array:
        # The running sum of w·x − θ grows while thresholds are passed, so it peaks at the right class.
        return np.column_stack([np.zeros(len(X)), excesses(X, self.w, self.thresholds).cumsum(axis=1)])

    def printed(self, X: Array) -> tuple[list[Rounded], list[Rounded]]:
        """w and the thresholds, with enough digits to put each of these points in its band."""
        error = dot_products.harmless_error(excesses(X, self.w, self.thresholds)) / 2
        w = dot_products.printed_weights(self.w, np.abs(X).max(axis=0), error)
        return w, [to_within(theta, error) for theta in self.thresholds.tolist()]

    def explain(self, x: Array) -> Story:
        score, band = float(scores_along(x, self.w)), int(self.predict(x[None])[0])
        around = [(word, j) for word, j in (("above", band - 1), ("not above", band)) if 0 <= j < len(self.thresholds)]
        tied = excesses(x, self.w, self.thresholds) == 0
        shown, *thetas = apart(score, *(score if tied[j] else self.thresholds[j] for _, j in around))
        where = " and ".join(
            f"{word} {threshold_name(j)} = {num(theta)}" for (word, j), theta in zip(around, thetas, strict=True)
        )
        marks = []
        if self.w @ self.w:
            feet = x + np.outer([self.thresholds[j] - score for _, j in around], self.w) / (self.w @ self.w)
            names = [threshold_name(j) for _, j in around]
            marks.append(Segments(x, feet, dashed=True, texts=names, label="to a threshold", role="focus"))
        working = f"w·x = {dot_products.dot_words(shown, self.w, x)}."
        return Story(f"{working} That is {where}, so the class is {self.classes[band]}.", marks=marks)


def direction(X: Array, w: Array, thresholds: Sequence[float] = ()) -> list[Mark]:
    """An arrow along w through the middle of the points, with the thresholds named where it crosses them."""
    if not w @ w:
        return []
    middle, scores = X.mean(axis=0), X @ w
    spots = middle + np.outer(np.array([scores.min(), scores.max(), *thresholds]) - scores.mean(), w) / (w @ w)
    return [
        Segments(spots[0], spots[1], arrows=True, role="focus"),
        Labels(spots[1], ["w"], role="focus"),
        Labels(spots[2:], list(map(threshold_name, range(len(thresholds)))), role="focus"),
    ]
