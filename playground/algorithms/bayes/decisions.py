"""A normal density for each class, and the decisions that follow from densities, priors and losses.

Arrays of densities have the classes first, which keeps sums over classes fast on a large grid.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from playground.algorithms.bayes.logarithms import LOG_ZERO, from_log, levelled_logs
from playground.algorithms.shared.scales import scaling_offset
from playground.core.algorithm import Data
from playground.core.marks import Segments
from playground.core.models import Grid, Partition
from playground.core.step import Story
from playground.errors import InputError
from playground.printing.arithmetic import average, products
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import listing, num, shortened

SLIVER = 1e-9  # of each feature's variance, added so that a class that lies flat still has a density
MOST_FEATURES = 300


@dataclass(frozen=True, eq=False)
class Normals:
    means: Array  # (classes, d)
    covariances: Array  # (classes, d, d)
    whiteners: Array  # W with ‖W(x − μ)‖² = (x − μ)ᵀ Σ⁻¹ (x − μ)
    peaks: Array  # log p(μ | c)
    flat: Array  # whether only the sliver makes Σ invertible

    @staticmethod
    def fit(data: Data, covariance_type: str) -> "Normals":
        classes, width = range(len(data.classes)), len(data.features)
        if width > MOST_FEATURES:
            raise InputError(f"Covariances are limited to {MOST_FEATURES} columns. Choose fewer, or use naive Bayes.")
        means = np.array([average(data.X[data.y == c]) for c in classes])
        means = ties.zeroed(means, np.array([scaling_offset(data, j) for j in range(width)]))
        # In standard deviations, so that columns of very different size invert as well as any.
        unit = np.where(np.ptp(data.X, axis=0) > 0, data.X.std(axis=0), 1)
        offsets = (data.X - means[data.y]) / unit
        groups = [offsets if covariance_type == "tied" else offsets[data.y == c] for c in classes]
        spread = np.array([group.T @ group / len(group) for group in groups])
        if covariance_type == "diag":
            spread *= np.eye(width)
        spread += SLIVER * np.eye(width)
        variances, directions = np.linalg.eigh(spread)
        whiteners = directions.transpose(0, 2, 1) / np.sqrt(variances)[:, :, None] / unit
        peaks = -np.log(2 * np.pi * variances * unit**2).sum(axis=1) / 2
        return Normals(means, spread * np.outer(unit, unit), whiteners, peaks, variances[:, 0] < 2 * SLIVER)

    @property
    def deviations(self) -> Array:
        return np.sqrt(np.diagonal(self.covariances, axis1=1, axis2=2))

    def log(self, X: Array) -> Array:
        """log p(x | c), shape (classes, len(X))."""
        squares = [(((X - mean) @ W.T) ** 2).sum(axis=1) for mean, W in zip(self.means, self.whiteners, strict=True)]
        return self.peaks[:, None] - np.array(squares) / 2

    def grid_log(self, grid: Grid) -> Array:
        """The same, by ‖a + b‖² = ‖a‖² + 2a·b + ‖b‖² for a row's part and a column's."""
        turn = self.whiteners.transpose(0, 2, 1)
        up = ((grid.up - self.means[:, None]) * grid.vertical) @ turn
        across = ((grid.across - self.means[:, None]) * ~grid.vertical) @ turn
        logs = -up @ across.transpose(0, 2, 1)
        logs += (self.peaks[:, None] - (up**2).sum(axis=2) / 2)[:, :, None]
        logs -= (across**2).sum(axis=2)[:, None] / 2
        return logs.reshape(len(self.means), -1)


@dataclass(frozen=True, eq=False)
class Decision(Partition):
    normals: Normals
    classes: tuple[str, ...]
    rule: str  # "ml", "map" or "loss"
    priors: Array
    losses: Array  # [true class, decision]
    sure_at = 3.0

    @property
    def log_priors(self) -> Array:
        return np.log(self.priors, out=np.full(len(self.priors), LOG_ZERO), where=self.priors > 0)

    @property
    def stakes(self) -> Array:
        """With two classes, how much more it costs to get each wrong than right."""
        return self.losses[[0, 1], [1, 0]] - self.losses[[0, 1], [0, 1]]

    @property
    def has_stakes(self) -> bool:
        return self.rule == "loss" and len(self.classes) == 2 and bool((self.stakes > 0).all())

    def weights(self) -> Array:
        """What each density is multiplied by. Losses among three or more classes have no such form."""
        return self.priors * self.stakes if self.has_stakes else self.priors

    def probabilities(self, X: Array) -> Array:
        return self._posteriors(self.normals.log(X)).T

    def risks(self, X: Array) -> Array:
        """The expected loss of each decision."""
        return self.probabilities(X) @ self.losses

    def scores(self, X: Array) -> Array:
        return levelled_logs(self._scores(self.normals.log(X)).T)

    def grid_scores(self, grid: Grid) -> Array:
        return levelled_logs(np.moveaxis(self._scores(self.normals.grid_log(grid)).reshape(-1, *grid.shape), 0, 2))

    def loss(self, X: Array, y: Array) -> float:
        return float(self.losses[y, self.predict(X)].mean())

    def _posteriors(self, logs: Array) -> Array:
        joint = logs + self.log_priors[:, None]
        shares = np.exp(joint - joint.max(axis=0))
        return shares / shares.sum(axis=0)

    def _scores(self, logs: Array) -> Array:
        if self.rule != "loss":
            return logs + self.log_priors[:, None]
        # The least risk wins. Its logarithm changes evenly across a boundary, so that the boundary is drawn smooth.
        return -np.log(self.losses.T @ self._posteriors(logs) + 1e-300)

    def leading(self, x: Array, most: int) -> list[int]:
        return sorted(np.argsort(-self.scores(x[None])[0], kind="stable")[:most].tolist())

    def comparison(self, x: Array) -> str:
        X, shown = x[None], self.leading(x, 3)
        if self.rule == "ml":
            measure, logs = "Densities", self.normals.log(X)[shown, 0]
            texts = list(map(from_log, logs))
        elif self.rule == "map":
            measure, texts = "Posteriors", list(map(num, self.probabilities(X)[0, shown]))
        else:
            measure, texts = "Expected loss of saying", list(map(num, self.risks(X)[0, shown]))
        figures = listing(f"{self.classes[c]} {text}" for c, text in zip(shown, texts, strict=True))
        return f"{measure}: {figures}. {self.outcome(x)}"

    def outcome(self, x: Array) -> str:
        scores = self.scores(x[None])[0]
        name = self.classes[scores.argmax()]
        return f"A tie goes to the first, {name}." if (scores == scores.max()).sum() > 1 else f"So say {name}."

    def risk_terms(self, x: Array, decision: int, write: Callable[[float], str]) -> list[tuple[str, str]]:
        """The loss and the posterior of each class for which the decision costs anything."""
        losses, posterior = self.losses[:, decision], self.probabilities(x[None])[0]
        return products(losses[losses > 0], posterior[losses > 0], posterior @ losses, write)

    def explain(self, x: Array) -> Story:
        shown, logs, posterior = self.leading(x, 3), self.normals.log(x[None])[:, 0], self.probabilities(x[None])[0]
        caption = self.comparison(x)
        if self.rule == "map":
            joint = listing(f"{self.classes[c]} {from_log(logs[c])} × {num(self.priors[c])}" for c in shown)
            caption = f"Density × prior: {joint}. {caption}"
        if self.rule == "loss":
            risks = []
            for a in shown:
                added = " + ".join(shortened(map(" × ".join, self.risk_terms(x, a, num)), most=3)) or "0"
                risks.append(f"{self.classes[a]} {added} = {num(posterior @ self.losses[:, a])}")
            caption = (
                f"Posteriors: {listing(f'{self.classes[c]} {num(posterior[c])}' for c in shown)}. Expected loss of "
                f"saying: {'; '.join(risks)}. {self.outcome(x)}"
            )
        return Story(caption, marks=[Segments(x, self.normals.means[shown], True, label="to the means", groups=shown)])
