"""The weighted densities along a line: the one feature's axis, or else a line through two classes' means."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.bayes.bayes_decision.model import Decision
from playground.core.algorithm import Data
from playground.core.charts.densities import Densities
from playground.core.marks import Mark, Segments
from playground.textbook.arrays import Array
from playground.textbook.bayes.logarithms import safe_log
from playground.textbook.bayes.normal_densities import Normals
from playground.wording import num

SAMPLES = 801
DEVIATIONS = 3.4  # how far past a mean the line runs
MOST_POINTS = 2_000
RULE_NAMES = {"ml": "maximum likelihood", "map": "MAP", "loss": "minimum risk"}


def weight_text(model: Decision, c: int) -> str:
    """What the rule multiplies a class's density by."""
    if model.rule == "ml":
        return ""
    return f"prior {num(model.priors[c])}" + (f" × loss {num(model.regrets[c])}" if model.has_regrets else "")


@dataclass(frozen=True, eq=False)
class Section:
    data: Data
    normals: Normals

    @property
    def is_whole(self) -> bool:
        return len(self.data.features) == 1

    @cached_property
    def pair(self) -> tuple[int, int]:
        """The two classes whose means are farthest apart, in standard deviations."""
        means = self.normals.means / self.normals.deviations.mean(axis=0)
        gaps = np.linalg.norm(means[:, None] - means, axis=2) - np.tri(len(means))
        first, second = divmod(int(gaps.argmax()), len(means))
        return first, second

    @cached_property
    def line(self) -> tuple[Array, Array]:
        """The places along it, and the same as positions."""
        means, deviations = self.normals.means, self.normals.deviations
        if self.is_whole:
            values = np.vstack([means - DEVIATIONS * deviations, means + DEVIATIONS * deviations, self.data.X])
            along = np.linspace(values.min(), values.max(), SAMPLES)
            return along, along[:, None]
        start, end = means[list(self.pair)]
        direction = end - start if (end != start).any() else deviations[0]
        before, after = DEVIATIONS / np.linalg.norm(self.normals.whiteners[list(self.pair)] @ direction, axis=1)
        along = np.linspace(min(-before, 1 - after), max(before, 1 + after), SAMPLES)
        return along, start + np.outer(along, direction)

    def marks(self) -> list[Mark]:
        start, end = self.normals.means[list(self.pair)]
        return [] if self.is_whole else [Segments(start, end, arrows=True, role="faint")]

    def thresholds(self, decisions: Array | None) -> list[float]:
        """From the class that is decided at each place along the line."""
        if decisions is None:
            return []
        along, changes = self.line[0], np.flatnonzero(np.diff(decisions))
        return ((along[changes] + along[changes + 1]) / 2).tolist()

    def chart(
        self,
        model: Decision,
        fitted: int | None = None,
        decided: Decision | None = None,
        before: Decision | None = None,
        x: Array | None = None,
    ) -> Densities:
        """The first `fitted` densities as `model` weights them, and the regions of the rule that has `decided`."""
        data, (along, X) = self.data, self.line
        logs = self.normals.log(X) + (0 if model.rule == "ml" else safe_log(model.weights())[:, None])
        y_label = "p(x | c)" + " P(c)" * (model.rule != "ml") + " × loss" * model.has_regrets
        rows = np.arange(0, len(data.X) if self.is_whole else 0, len(data.X) // MOST_POINTS + 1)
        values, x_label = data.X[rows, 0], data.features[0].name + ", scaled" * bool(data.scaler)
        if not self.is_whole:  # in many dimensions a density is too small for a float, let alone for an axis
            logs, y_label = logs - logs.max(), f"{y_label}, relative"
            start, end = (data.classes[c] for c in self.pair)
            x_label = f"along the line from the mean of {start} (0) to that of {end} (1)"
        decisions, earlier = (rule.predict(X) if rule else None for rule in (decided, before))
        return Densities(
            "Densities",
            along,
            np.exp(logs[:fitted]),
            data.classes,
            x_label,
            y_label,
            values,
            data.y[rows],
            decisions,
            self.thresholds(decisions),
            self.thresholds(earlier),
            float(x[0]) if x is not None and self.is_whole else None,
            data_rows=rows,
            alone=True,
            weights=[weight_text(model, c) for c in range(len(data.classes))],
            shaded="expected loss" if model.has_regrets else "error",
            rules=(RULE_NAMES[model.rule], RULE_NAMES[before.rule] if before else ""),
        )
