"""The decisions that follow from densities, priors and losses. Arrays of densities are (classes, points)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from playground.algorithms.bayes.products import from_log
from playground.core.marks import Segments
from playground.core.models import Grid, Partition
from playground.core.step import Story
from playground.printing.arithmetic import products
from playground.textbook.arrays import Array
from playground.textbook.bayes.bayes_decision import expected_losses, negative_log, with_priors
from playground.textbook.bayes.logarithms import levelled_logs
from playground.textbook.bayes.normal_densities import Normals
from playground.textbook.probability import softmax
from playground.wording import listing, num, shortened, tex


def grid_log_densities(normals: Normals, grid: Grid) -> Array:
    """`normals.log` on a grid, by ‖a + b‖² = ‖a‖² + 2a·b + ‖b‖² for a row's part and a column's."""
    turn = normals.whiteners.transpose(0, 2, 1)
    up = ((grid.up - normals.means[:, None]) * grid.vertical) @ turn
    across = ((grid.across - normals.means[:, None]) * ~grid.vertical) @ turn
    logs = -up @ across.transpose(0, 2, 1)
    logs += (normals.log_peaks[:, None] - (up**2).sum(axis=2) / 2)[:, :, None]
    logs -= (across**2).sum(axis=2)[:, None] / 2
    return logs.reshape(len(normals.means), -1)


@dataclass(frozen=True, eq=False)
class Decision(Partition):
    normals: Normals
    classes: tuple[str, ...]
    rule: str  # "ml", "map" or "loss"
    priors: Array
    losses: Array  # [true class, decision]
    sure_at = 3.0

    @property
    def regrets(self) -> Array:
        """With two classes, how much more it costs to get each wrong than right."""
        return self.losses[[0, 1], [1, 0]] - self.losses[[0, 1], [0, 1]]

    @property
    def has_regrets(self) -> bool:
        return self.rule == "loss" and len(self.classes) == 2 and bool((self.regrets > 0).all())

    def weights(self) -> Array:
        """What each density is multiplied by. Losses among three or more classes have no such form."""
        return self.priors * self.regrets if self.has_regrets else self.priors

    def probabilities(self, X: Array) -> Array:
        return softmax(with_priors(self.normals.log(X), self.priors), axis=0).T

    def risks(self, X: Array) -> Array:
        return expected_losses(self.probabilities(X).T, self.losses).T

    def scores(self, X: Array) -> Array:
        return levelled_logs(self._scores(self.normals.log(X)).T)

    def grid_scores(self, grid: Grid) -> Array:
        scores = self._scores(grid_log_densities(self.normals, grid))
        return levelled_logs(np.moveaxis(scores.reshape(-1, *grid.shape), 0, 2))

    def loss(self, X: Array, y: Array) -> float:
        return float(self.losses[y, self.predict(X)].mean())

    def _scores(self, log_densities: Array) -> Array:
        log_joint = with_priors(log_densities, self.priors)
        if self.rule != "loss":
            return log_joint
        # A risk's logarithm changes evenly across a boundary, so that the boundary is drawn smooth.
        return negative_log(expected_losses(softmax(log_joint, axis=0), self.losses))

    def leading(self, x: Array, most: int) -> list[int]:
        return sorted(np.argsort(-self.scores(x[None])[0], kind="stable")[:most].tolist())

    def comparison(self, x: Array) -> str:
        X, shown = x[None], self.leading(x, 3)
        if self.rule == "ml":
            measure, logs = "Likelihoods", self.normals.log(X)[shown, 0]
            texts = list(map(from_log, logs))
        elif self.rule == "map":
            measure, texts = "Posteriors", list(map(num, self.probabilities(X)[0, shown]))
        else:
            measure, texts = "Risks", list(map(num, self.risks(X)[0, shown]))
        figures = listing(f"{self.classes[c]} {text}" for c, text in zip(shown, texts, strict=True))
        return f"{measure}: {figures}. {self.outcome(x)}"

    def outcome(self, x: Array) -> str:
        scores = self.scores(x[None])[0]
        name = self.classes[scores.argmax()]
        return f"A tie goes to the first, {name}." if (scores == scores.max()).sum() > 1 else f"So predict {name}."

    def risk_sum(self, x: Array, decision: int, most: int, write: Callable[[float], str] = num) -> str:
        """Loss times posterior, added over the classes for which the decision costs anything."""
        losses, posterior = self.losses[:, decision], self.probabilities(x[None])[0]
        terms = products(losses[losses > 0], posterior[losses > 0], posterior @ losses, write)
        times, gap = (r" \cdot ", r"\cdots") if write is tex else (" × ", "…")
        return " + ".join(shortened(map(times.join, terms), gap, most)) or "0"

    def explain(self, x: Array) -> Story:
        shown, logs, posterior = self.leading(x, 3), self.normals.log(x[None])[:, 0], self.probabilities(x[None])[0]
        caption = self.comparison(x)
        if self.rule == "map":
            joint = listing(f"{self.classes[c]} {from_log(logs[c])} × {num(self.priors[c])}" for c in shown)
            caption = f"Likelihood × prior: {joint}. {caption}"
        if self.rule == "loss":
            risks = (
                f"{self.classes[a]} {self.risk_sum(x, a, 3)} = {num(posterior @ self.losses[:, a])}" for a in shown
            )
            caption = (
                f"Posteriors: {listing(f'{self.classes[c]} {num(posterior[c])}' for c in shown)}. Risk of "
                f"predicting: {'; '.join(risks)}. {self.outcome(x)}"
            )
        return Story(caption, marks=[Segments(x, self.normals.means[shown], True, label="to the means", groups=shown)])
