"""A tree of means or lines as a model, a diagram, and boxes on the canvas."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from playground.algorithms.trees.drawing import TreeModel
from playground.algorithms.trees.nodes import Path, Sample
from playground.algorithms.trees.values import Fit, ValueNode
from playground.core.algorithm import Data
from playground.core.charts import Tree
from playground.core.marks import Boxes, Labels, Mark
from playground.core.models import Regressor
from playground.core.step import Story
from playground.printing.rounding import ALL_DIGITS, operands, to_within
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.ties import SUMMED
from playground.wording import LOWERED, Rounded, count, num

MOST_OUTLINED = 64
RESOLUTION = 0.005  # of the target's range: how far a printed prediction may be from the model's


@dataclass(frozen=True, eq=False)
class ValueTree(Regressor):
    root: ValueNode
    data: Data

    @cached_property
    def outline(self) -> TreeModel:
        """Its rules and boxes, which are those of any tree."""
        return TreeModel(self.root, replace(self.data, classes=("rows",)))

    @cached_property
    def leaves(self) -> list[tuple[Path, ValueNode]]:
        return [(path, node) for path, node in self.root.walk() if not node.split]

    @cached_property
    def _edges(self) -> dict[int, Array]:
        return {}

    @cached_property
    def span(self) -> float:
        return float(np.ptp(self.data.y)) or 1

    @property
    def scale(self) -> float:
        """Of a prediction's rounding error."""
        return max(node.fit.scale for _, node in self.leaves)

    def predict(self, X: Array) -> Array:
        return self.root.predict(X)

    def edges(self, feature: int) -> Array:
        if feature not in self._edges:  # an ensemble asks again for each frame
            self._edges[feature] = self.outline.edges(feature)
        return self._edges[feature]

    def explain(self, x: Array) -> Story:
        *_, (path, _, _) = self.root.route(x[None], Sample.whole(np.zeros(1, int)))
        node = self.root.at(path)
        says = self.says(node.fit, x)
        caption = f"{self.outline.rule(path, x)}: the {count(node.size, 'training row')} here gave {says}."
        if node.fit.slopes is not None:
            caption += f" At this spot that is {num(self.shown(self.predict(x[None])[0]))}."
        return Story(caption, marks=[self.outline.box(path)])

    def shown(self, prediction: float) -> float:
        """With the digits that tell it from other predictions, however far they all are from 0."""
        return to_within(prediction, RESOLUTION * self.span)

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
        spots = fit.ends if x is None else np.vstack([fit.ends, x])
        X = self.data.scaler.restore(spots) if self.data.scaler else spots
        predictions = list(map(self.shown, fit.predict(spots)))
        intercept, slopes = operands(predictions, lambda a, b: ties.zeroed(a + X @ b, abs(a)), *self.coefficients(fit))
        return equation(intercept, slopes)

    def brief_text(self, fit: Fit, digits: int) -> str:
        """For a node of the diagram, which has little room: as few digits as leave the predictions where they are."""
        intercept, slopes = (fit.mean, 0 * fit.centre) if fit.slopes is None else self.coefficients(fit)
        spots = fit.centre[None] if fit.ends is None else fit.ends
        X = self.data.scaler.restore(spots) if self.data.scaler else spots
        for length in range(digits, ALL_DIGITS):
            a, *b = (Rounded(f"{value:.{length}g}") for value in (intercept, *slopes))
            if np.abs(a + X @ b - fit.predict(spots)).max() <= 2 * RESOLUTION * self.span:
                break
        return equation(a, b)

    def leaf_marks(self, labelled: list[Path]) -> list[Mark]:
        """The leaves' boxes, where they are not plain from a curve, and the means of those `labelled`."""
        marks: list[Mark] = []
        if len(self.data.features) == 2 and 1 < len(self.leaves) <= MOST_OUTLINED:
            corners = self.outline.corners(path for path, _ in self.leaves)
            marks.append(Boxes(*corners, label="leaf", role="faint"))
        if fits := [self.root.at(path).fit for path in labelled[:MOST_OUTLINED]]:
            texts = [self.text(fit) for fit in fits]
            marks.append(Labels(np.array([[*fit.centre, fit.mean] for fit in fits]), texts, role="focus"))
        return marks

    def chart(self, focus: Path | None) -> Tree:
        drawn, paths = self.outline.chart(focus), [path for path, _ in self.root.walk()]
        depth = sorted(map(len, paths))[len(drawn.nodes) - 1]  # a large tree is drawn to this level only
        digits = 3 if len(self.leaves) <= 6 else 2  # hovering gives more
        low, nodes = self.data.y.min(), []
        for shown, path in zip(drawn.nodes, (path for path in paths if len(path) <= depth), strict=True):
            node = self.root.at(path)
            text = shown.text if node.split else self.brief_text(node.fit, digits if node.fit.slopes is None else 2)
            description = f"{self.outline.rule(path)}: {count(node.size, 'row')}, with {self.says(node.fit)}"
            shade = float((node.fit.mean - low) / self.span)
            nodes.append(replace(shown, text=text, description=description, shade=shade))
        return replace(drawn, nodes=nodes)


def equation(intercept: float, slopes: Sequence[float]) -> str:
    names = ["x"] if len(slopes) == 1 else [f"x{place}".translate(LOWERED) for place in range(1, len(slopes) + 1)]
    terms = [f"{'−+'[int(b >= 0)]} {num(abs(b))}{name}" for b, name in zip(slopes, names, strict=True) if b]
    return " ".join([num(intercept), *(terms if len(terms) < 3 else [terms[0], "+ …"])])
