"""A tree of means or lines as a model, a diagram, and boxes on the canvas."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from playground.algorithms.polynomial import LOWERED
from playground.algorithms.trees.drawing import TreeModel
from playground.algorithms.trees.nodes import Path, Sample
from playground.algorithms.trees.values import Fit, ValueNode
from playground.core.algorithm import Data
from playground.core.charts import Tree
from playground.core.marks import Boxes, Labels, Mark
from playground.core.models import Regressor
from playground.core.step import Story
from playground.data.dataset import Array
from playground.wording import count, num

MOST_OUTLINED = 64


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

    def predict(self, X: Array) -> Array:
        return self.root.predict(X)

    def edges(self, feature: int) -> Array:
        if feature not in self._edges:  # an ensemble asks again for each frame
            self._edges[feature] = self.outline.edges(feature)
        return self._edges[feature]

    def explain(self, x: Array) -> Story:
        *_, (path, _, _) = self.root.route(x[None], Sample.whole(np.zeros(1, int)))
        node = self.root.at(path)
        caption = f"{self.outline.rule(path)}: the {count(node.size, 'training row')} here gave {self.says(node.fit)}."
        if node.fit.slopes is not None:
            caption += f" At this spot that is {num(self.predict(x[None])[0])}."
        return Story(caption, marks=[self.outline.box(path)])

    def says(self, fit: Fit) -> str:
        return f"the mean {num(fit.mean)}" if fit.slopes is None else f"the line {self.equation(fit)}"

    def coefficients(self, fit: Fit) -> tuple[float, Array]:
        """A line's intercept and slopes, in the canvas's units."""
        assert fit.slopes is not None
        scaler = self.data.scaler
        slopes, centre = (fit.slopes / scaler.unit, scaler.restore(fit.centre)) if scaler else (fit.slopes, fit.centre)
        return float(fit.mean - slopes @ centre), slopes

    def equation(self, fit: Fit, digits: int = 9) -> str:
        exact_intercept, exact_slopes = self.coefficients(fit)
        intercept, *slopes = (float(f"{value:.{digits}g}") for value in (exact_intercept, *exact_slopes))
        names = ["x"] if len(slopes) == 1 else [f"x{place}".translate(LOWERED) for place in range(1, len(slopes) + 1)]
        terms = [f"{'−+'[int(b >= 0)]} {num(abs(b))}{name}" for b, name in zip(slopes, names, strict=True) if b]
        return " ".join([num(intercept), *(terms if len(terms) < 3 else [terms[0], "+ …"])])

    def leaf_marks(self, labelled: list[Path]) -> list[Mark]:
        """The leaves' boxes, where they are not plain from a curve, and the means of those `labelled`."""
        marks: list[Mark] = []
        if len(self.data.features) == 2 and 1 < len(self.leaves) <= MOST_OUTLINED:
            corners = self.outline.corners(path for path, _ in self.leaves)
            marks.append(Boxes(*corners, label="leaf", role="faint"))
        if fits := [self.root.at(path).fit for path in labelled[:MOST_OUTLINED]]:
            texts = [num(fit.mean) if fit.slopes is None else self.equation(fit) for fit in fits]
            marks.append(Labels(np.array([[*fit.centre, fit.mean] for fit in fits]), texts, role="focus"))
        return marks

    def chart(self, focus: Path | None) -> Tree:
        drawn, paths = self.outline.chart(focus), [path for path, _ in self.root.walk()]
        depth = sorted(map(len, paths))[len(drawn.nodes) - 1]  # a large tree is drawn to this level only
        digits = 3 if len(self.leaves) <= 6 else 2  # hovering gives more
        low, span, nodes = self.data.y.min(), np.ptp(self.data.y) or 1, []
        for shown, path in zip(drawn.nodes, (path for path in paths if len(path) <= depth), strict=True):
            node = self.root.at(path)
            text = num(float(f"{node.fit.mean:.{digits}g}")) if node.fit.slopes is None else self.equation(node.fit, 2)
            description = f"{self.outline.rule(path)}: {count(node.size, 'row')}, with {self.says(node.fit)}"
            shade = float((node.fit.mean - low) / span)
            nodes.append(replace(shown, text=shown.text if node.split else text, description=description, shade=shade))
        return replace(drawn, nodes=nodes)
