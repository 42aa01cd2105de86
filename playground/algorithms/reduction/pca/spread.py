"""A cloud's mean and covariance, and the marks and charts that show how it spreads in each direction."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from playground.algorithms.reduction.rebuilding import Rebuilder, column_names, projection_chart, shadows
from playground.algorithms.shared.shown import axis_columns
from playground.core.algorithm import Data
from playground.core.charts import Bars, Chart, Curve, Curves
from playground.core.charts.series import Scree
from playground.core.marks import Labels, Mark, Outline, Segments
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.reduction.pca import project, reconstruct
from playground.textbook.reduction.power_iteration import NOTHING_LEFT, unit

DEVIATIONS = 2  # how far the ellipse and the arrows reach
FAR = 40  # in deviations of the whole cloud: off the canvas
MOST_ARROWS = 3


@dataclass(frozen=True, eq=False)
class Subspace(Rebuilder):
    """The line, plane or larger flat through the mean, along some directions at right angles."""

    mean: Array  # (d,)
    components: Array  # (k, d), each of length 1
    prefix = "PC"

    def embed(self, X: Array) -> Array:
        return project(X, self.mean, self.components)

    def decode(self, Z: Array) -> Array:
        return reconstruct(Z, self.mean, self.components)


@dataclass(frozen=True, eq=False)
class Spread:
    data: Data
    mean: Array
    C: Array
    scales: Array  # of the columns, for telling rounding errors from 0
    ddof: int  # C divides by n − ddof

    @property
    def total(self) -> float:
        """The variance of all the columns together."""
        return float(np.trace(self.C))

    @property
    def centred(self) -> Array:
        return ties.zeroed(self.data.X - self.mean, self.scales)

    @property
    def eigenvalues(self) -> Array:
        """All of them, largest first, also those whose eigenvectors nobody asked for."""
        values = np.linalg.eigvalsh(self.C)[::-1]
        return np.where(values > NOTHING_LEFT * self.total, values, 0)

    def variance(self, v: Array) -> float:
        """Along a direction of length 1."""
        variance = float(v @ self.C @ v)
        return variance if variance > NOTHING_LEFT * self.total else 0.0

    def explained(self, V: Array) -> float:
        """The fraction of the total variance that lies along directions at right angles."""
        return min(round(sum(map(self.variance, V)) / self.total, 13), 1.0)

    def tips(self, V: Array) -> Array:
        """Of arrows from the mean, each as long as the points spread in its direction."""
        return self.mean + DEVIATIONS * np.sqrt([self.variance(v) for v in V])[:, None] * V

    @cached_property
    def shown(self) -> list[int]:
        return axis_columns(self.data)

    @cached_property
    def example(self) -> int:
        """A row whose numbers the formulas follow: well off the cloud's axis, so that it has a way to go."""
        plane = (self.data.X - self.mean)[:, self.shown]
        return int(np.abs(plane @ np.linalg.eigh(plane.T @ plane)[1][:, 0]).argmax())

    def along(self, *directions: Array) -> tuple[Subspace, dict[str, float]]:
        """A step's model and its metrics."""
        model = Subspace(self.mean, np.array(directions))
        explained = self.explained(model.components)
        error = float(model.predict(self.data.X).mean()) if explained < 1 else 0.0
        return model, {"explained": explained, "error": error}


def lines(spread: Spread, V: Array, label: str = "") -> Mark:
    label = label or ("PC1" if len(V) == 1 else "components")
    reach = FAR * np.sqrt(spread.total) * V[:MOST_ARROWS]
    return Segments(spread.mean - reach, spread.mean + reach, label=label, role="focus")


def cross(spread: Spread) -> Mark:
    reach = FAR * np.sqrt(spread.total) * np.eye(len(spread.C))[spread.shown]
    return Segments(spread.mean - reach, spread.mean + reach, dashed=True, label="mean μ")


def ellipse(spread: Spread) -> Mark:
    """Of the two columns on show."""
    variances, axes = np.linalg.eigh(spread.C[np.ix_(spread.shown, spread.shown)])
    angles = np.linspace(0, 2 * np.pi, 73)
    rim = np.tile(spread.mean, (len(angles), 1))
    rim[:, spread.shown] += (
        DEVIATIONS * np.column_stack([np.cos(angles), np.sin(angles)]) * np.sqrt(variances.clip(0)) @ axes.T
    )
    return Outline(rim, label="covariance, 2σ")


def outline(spread: Spread) -> list[Mark]:
    """The ellipse, unless the projections are there to show the spread."""
    return [ellipse(spread)] if len(spread.C) > 2 else []


def pointer(spread: Spread, v: Array, text: str) -> list[Mark]:
    """With two features, the points' projections on it too."""
    tip = spread.tips(v[None])
    marks = [Segments(spread.mean, tip, arrows=True, role="focus"), Labels(tip, [text], role="focus")]
    if len(v) > 2:
        return marks
    projected = Subspace(spread.mean, v[None]).rebuild(spread.data.X)
    line = replace(lines(spread, v[None]), label="", role="ghost")
    return [line, *shadows(spread.data, projected, "projection"), *marks]


def arrows(spread: Spread, V: Array) -> list[Mark]:
    V = V[:MOST_ARROWS]
    texts = [f"PC{index + 1}" for index in range(len(V))]
    return [Segments(spread.mean, spread.tips(V), arrows=True), Labels(spread.tips(V), texts)] if len(V) else []


def weights(spread: Spread, v: Array) -> Bars:
    """The features that count most come first."""
    names, order = column_names(spread.data), np.argsort(-np.abs(v), kind="stable")
    return Bars("Weights", [names[index] for index in order], v[order].round(3), "loading in v")


def variances(spread: Spread) -> Bars:
    return Bars("Features", column_names(spread.data), np.diag(spread.C), "variance of each feature")


def scree(spread: Spread, kept: int) -> Scree:
    return Scree("Scree", (spread.eigenvalues / spread.total).round(13), kept, len(spread.C), "component")


def turn_to(V: Array, u: Array) -> tuple[float, Array]:
    """The angle from the first component to u, and the direction in which that turn sets off."""
    u = u if u @ V[0] >= 0 else -u
    aside = u - (u @ V[0]) * V[0]
    aside = unit(aside) if np.linalg.norm(aside) > 1e-6 else V[1]
    aside = aside if aside @ V[1] >= 0 else -aside
    return float(np.degrees(np.arctan2(u @ aside, u @ V[0]))), aside


def variance_by_angle(spread: Spread, V: Array, aside: Array, angle: float) -> Curves:
    degrees = np.arange(-90.0, 91, 3)
    turns = np.radians(degrees)
    variances = spread.variance(V[0]) * np.cos(turns) ** 2 + spread.variance(aside) * np.sin(turns) ** 2
    spot = angle, float(np.interp(angle, degrees, variances))
    curve, y_range = Curve("", degrees, variances), (0, 1.1 * float(variances.max()))
    return Curves("Variance", [curve], "degrees from PC1", y_label="variance", y_range=y_range, spot=spot)


def along(spread: Spread, v: Array, name: str, focus: int | None = None) -> list[Chart]:
    """Of two features: the points' scores along a direction, and their variance among that of all directions."""
    V = np.linalg.eigh(spread.C)[1].T[::-1]
    angle, aside = turn_to(V, v)
    scores = projection_chart(spread.data, Subspace(spread.mean, v[None]), focus)
    reach = float(np.linalg.norm(spread.data.X - spread.mean, axis=1).max())
    return [replace(scores, names=[name], reach=reach), variance_by_angle(spread, V, aside, angle)]
