"""A classifier that says one class wherever its score for that class reaches a threshold."""

from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from playground.core.charts.series import threshold_text
from playground.core.evidence import LARGEST, evidence, has_probabilities, leads
from playground.core.models import Grid, Partition
from playground.core.step import Story
from playground.metrics.classification import probability_scale
from playground.printing.rounding import threshold
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import Rounded, num


def _places(lines: Array, among: Array) -> Array:
    """The index of each line, or -1."""
    known = {line.tobytes(): index for index, line in enumerate(among)}
    return np.array([known.get(line.tobytes(), -1) for line in lines])


@dataclass(frozen=True, eq=False)
class Scoring:
    """What all the thresholds share. It keeps the canvas's scores, which moving a threshold does not change."""

    model: Partition
    positive: int
    classes: tuple[str, ...]
    scores_are_probabilities: bool  # then the model's own, quicker way with a grid will do
    _kept: list[tuple[Grid, Array]] = field(default_factory=list)  # the latest

    @property
    def label(self) -> str:
        return "probability" if has_probabilities(self.model) else "score"

    def height(self, scores: Array, cut: float) -> Array:
        """Above a threshold: exactly 0 for a score that ties with it."""
        return ties.zeroed(scores - cut, probability_scale(cut) if has_probabilities(self.model) else abs(cut))

    def on_grid(self, grid: Grid) -> Array:
        """From one threshold to the next the canvas's grid differs by a few lines, and only those are computed."""
        for kept, values in self._kept:
            rows, columns = _places(grid.up, kept.up), _places(grid.across, kept.across)
            if min((rows >= 0).mean(), (columns >= 0).mean()) > 0.5:
                values = values.take(rows, axis=0).take(columns, axis=1)
                if (rows < 0).any():
                    values[rows < 0] = self._sampled(replace(grid, up=grid.up[rows < 0]))
                if (columns < 0).any():
                    values[:, columns < 0] = self._sampled(replace(grid, across=grid.across[columns < 0]))
                return values
        self._kept[:] = [(grid, self._sampled(grid))]
        return self._kept[0][1]

    def _sampled(self, grid: Grid) -> Array:
        if not has_probabilities(self.model):
            return leads(self.model.grid_scores(grid))
        if self.scores_are_probabilities:
            return self.model.grid_scores(grid)
        return self.model.probabilities(grid.points()).reshape(*grid.shape, -1)


@dataclass(frozen=True, eq=False)
class Thresholded(Partition):
    """Below the threshold it says the likeliest of the other classes."""

    scoring: Scoring
    threshold: float

    @property
    def model(self) -> Partition:
        return self.scoring.model

    @property
    def affine(self) -> bool:
        return self.model.affine and len(self.scoring.classes) == 2 and not has_probabilities(self.model)

    def scores(self, X: Array) -> Array:
        return self._cut(evidence(self.model, X))

    def grid_scores(self, grid: Grid) -> Array:
        return self._cut(self.scoring.on_grid(grid))

    def probabilities(self, X: Array) -> Array:
        return self.model.probabilities(X) if has_probabilities(self.model) else super().probabilities(X)

    def edges(self, feature: int) -> Array | None:
        return self.model.edges(feature)

    def explain(self, x: Array) -> Story:
        scoring = self.scoring
        score, said = evidence(self.model, x[None])[0, scoring.positive], self.predict(x[None])[0]
        score = threshold(score, [self.threshold]) if scoring.height(score, self.threshold) else Rounded(self.threshold)
        return Story(
            f"The {scoring.label} for {scoring.classes[scoring.positive]} here is {num(score)}. That "
            f"{'reaches' if said == scoring.positive else 'is below'} the threshold of "
            f"{threshold_text(self.threshold)}, so the spot is called {scoring.classes[said]}."
        )

    def _cut(self, each: Array) -> Array:
        """The best of the other classes scores 0, and the positive class its height above the threshold."""
        positive = self.scoring.positive
        rivals = (each[..., other] for other in range(each.shape[-1]) if other != positive)
        scores = each - reduce(np.maximum, rivals)[..., None]
        height = self.scoring.height(each[..., positive], self.threshold)
        scores[..., positive] = np.where(height == 0, 1e-300, height)  # to reach it is enough
        return scores


@dataclass(frozen=True, eq=False)
class GivenScores(Partition):
    """The positive class leads the others by the value of one feature."""

    feature: int
    positive: int
    classes: int
    affine = True

    def scores(self, X: Array) -> Array:
        return np.outer(np.fmax(X[:, self.feature], -LARGEST), np.arange(self.classes) == self.positive)
