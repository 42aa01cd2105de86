"""A tree of means or lines as a model, a diagram, and boxes on the canvas."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.trees.tree_models import DrawnTree
from playground.core.marks import Boxes, Labels, Mark
from playground.core.models import Regressor
from playground.core.step import Story
from playground.printing.estimates import estimate
from playground.printing.rounding import ALL_DIGITS, operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.ties import SUMMED
from playground.textbook.trees.leaf_fits import Fit
from playground.textbook.trees.regression_tree import predict_values
from playground.textbook.trees.tree import Node, Path
from playground.wording import Rounded, count, num, subscript

MOST_OUTLINED = 64
RESOLUTION = 0.005  # of the target's range: how far a printed prediction may be from the model's


@dataclass(frozen=True, eq=False)
class ValueTree(DrawnTree[Fit], Regressor):
    @cached_property
    def span(self) -> float:
        return float(np.ptp(self.data.y)) or 1

    @property
    def scale(self) -> float:
        """Of a prediction's rounding error."""
        return max(fit.scale for _, fit in self.leaves)

    def predict(self, X: Array) -> Array:
        return predict_values(self.root, X)

    def explain(self, x: Array) -> Story:
        path = self.path_of(x)
        fit = self.root.at(path).value
        caption = f"{self.rule(path, x)}: the {count(fit.size, 'training row')} here gave {self.says(fit, x)}."
        if fit.slopes is not None:
            caption += f" At this spot that is {num(self.shown(self.predict(x[None])[0]))}."
        return Story(caption, marks=[self.box(path)])

    def shown(self, prediction: float) -> float:
        """With the digits that tell it from other predictions, however far they all are from 0."""
        return estimate(prediction, RESOLUTION * self.span)

    def says(self, fit: Fit, x: Array | None = None) -> str:
        return f"the {'mean' if fit.slopes is None else 'line'} {self.text(fit, x)}"

    def coefficients(self, fit: Fit) -> tuple[float, Array]:
        """A line's intercept and slopes, in the canvas's units."""
        assert fit.slopes is not None
        scaler = self.data.scaler
        slopes, centre = (fit.slopes / scaler.unit, scaler.restore(fit.centre)) if scaler else (fit.slopes, fit.centre)
        scale = self.span + np.abs(slopes) @ np.abs(centre)
        return float(ties.zeroed(fit.mean - slopes @ centre, SUMMED * scale)), slopes

    def text(self, fit: Fit, x: Array | None = None) -> str:
        """The mean, or an equation that gives the line's predictions at both of its ends and at `x`."""
        if fit.slopes is None or fit.ends is None:
            return num(self.shown(fit.mean))
        if x is None:
            return self.brief_text(fit, digits=4, resolution=RESOLUTION / 5)
        spots = np.vstack([fit.ends, x])
        X = self.data.scaler.restore(spots) if self.data.scaler else spots
        predictions = list(map(self.shown, fit.predict(spots)))
        intercept, slopes = operands(predictions, lambda a, b: ties.zeroed(a + X @ b, abs(a)), *self.coefficients(fit))
        return equation(intercept, slopes)

    def brief_text(self, fit: Fit, digits: int, resolution: float) -> str:
        """With these digits, or as many more as leave the predictions where they are."""
        intercept, slopes = (fit.mean, 0 * fit.centre) if fit.slopes is None else self.coefficients(fit)
        spots = fit.centre[None] if fit.ends is None else fit.ends
        X = self.data.scaler.restore(spots) if self.data.scaler else spots
        for length in range(digits, ALL_DIGITS):
            a, *b = (Rounded(f"{value:.{length}g}") for value in (intercept, *slopes))
            if np.abs(a + X @ b - fit.predict(spots)).max() <= resolution * self.span:
                break
        return equation(a, b)

    def leaf_marks(self, labelled: list[Path]) -> list[Mark]:
        """The leaves' boxes and the fits of those `labelled`, where they are not plain from a curve."""
        if len(self.data.features) == 1:
            return []
        marks: list[Mark] = []
        if len(self.data.features) == 2 and 1 < len(self.leaves) <= MOST_OUTLINED:
            corners = self.corners(path for path, _ in self.leaves)
            marks.append(Boxes(*corners, label="leaf", role="faint"))
        if fits := [self.root.at(path).value for path in labelled[:MOST_OUTLINED]]:
            texts = [self.text(fit) for fit in fits]
            marks.append(Labels(np.array([[*fit.centre, fit.mean] for fit in fits]), texts, role="focus"))
        return marks

    def contents(self, node: Node[Fit]) -> tuple[str, Array, str, float]:
        fit = node.value
        digits = (
            3 if len(self.leaves) <= 6 and fit.slopes is None else 2
        )  # a node has little room, and hovering gives more
        text = "" if node.split else self.brief_text(fit, digits, 2 * RESOLUTION)
        shade = float((fit.mean - self.data.y.min()) / self.span)
        return text, np.array([fit.size]), f"{count(fit.size, 'row')}, with {self.says(fit)}", shade


def equation(intercept: float, slopes: Sequence[float]) -> str:
    names = ["x"] if len(slopes) == 1 else [subscript("x", place) for place in range(1, len(slopes) + 1)]
    terms = [f"{'−+'[int(b >= 0)]} {num(abs(b))}{name}" for b, name in zip(slopes, names, strict=True) if b]
    return " ".join([num(intercept), *(terms if len(terms) < 3 else [terms[0], "+ …"])])
