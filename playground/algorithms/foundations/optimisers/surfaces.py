"""The losses to race over, each with its map, its usual start and its landmarks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.linear.polynomial import middle
from playground.algorithms.linear.surface import basins_of
from playground.core.algorithm import Data
from playground.core.charts.loss_surface import Terrain
from playground.data import catalogue
from playground.data.dataset import Recipe
from playground.errors import InputError, Offer
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.linear.least_squares import normal_equations
from playground.textbook.neural.losses import Bowl, LineFit, Loss, Ravine, Saddle

POINTS = Recipe("line", 24, 0.6)
EVENLY = np.linspace(-1, 1, 91)
GRID = 0.3 * EVENLY + 0.7 * EVENLY**3  # finest in the part that is in view
REACH = 3  # of the map, in its larger radius


@dataclass(frozen=True, eq=False)
class Points:
    """The canvas's two columns, (rows, 2). The line is fitted to (xy − origin) / unit."""

    names: tuple[str, str]
    xy: Array
    origin: Array
    unit: Array


@dataclass(frozen=True, eq=False)
class Surface:
    """The first of the `landmarks` is a minimum. The box that reaches `radii` from `centre` is in view."""

    function: Loss
    formula: str
    start: Array
    landmarks: Sequence[tuple[str, Array]]
    centre: Array
    radii: Array
    points: Points | None = None

    def loss(self, theta: Array) -> float:
        return float(self.function.loss(theta))

    @cached_property
    def terrain(self) -> Terrain:
        xs, ys = self.centre[:, None] + REACH * self.radii.max() * GRID
        losses = self.function.loss(np.array(np.meshgrid(xs, ys)))
        basins = basins_of(xs, ys, losses, top=1.6 * self.loss(self.start))
        labels = ("θ₀ (intercept, after scaling)", "θ₁ (slope)") if self.points else ("θ₁", "θ₂")
        return Terrain(self.centre, self.radii, xs, ys, losses, basins, self.landmarks[0][1], labels)


ORIGIN = np.zeros(2)
BUILT_IN = {
    "ravine": Surface(
        Ravine(),
        r"L = 0.1\,\theta_1^2 + 9\,(\theta_2 + 0.3 \sin 0.8\theta_1)^2",
        start=np.array([-4.0, 1]),
        landmarks=[("minimum", ORIGIN)],
        centre=np.array([-1.7, 0]),
        radii=np.array([3, 1.25]),
    ),
    "bowl": Surface(
        Bowl(),
        r"L = (\theta_1^2 + \theta_2^2) / 2",
        start=np.array([-3, 1.2]),
        landmarks=[("minimum", ORIGIN)],
        centre=np.array([-0.6, 0]),
        radii=np.array([3, 1.5]),
    ),
    "saddle": Surface(
        Saddle(),
        r"L = 0.5\,\theta_1^2 + 0.4\,(\theta_2^2 - 1)^2",
        start=np.array([-1.6, 0.001]),
        landmarks=[("minimum", np.array([0, 1.0])), ("minimum", np.array([0, -1.0])), ("saddle point", ORIGIN)],
        centre=np.array([-0.3, 0]),
        radii=np.array([1.5, 1.6]),
    ),
}


def own_loss(data: Data) -> Surface:
    """Of a line through the canvas's points, which are scaled so that the same learning rates suit any units."""
    assert data.table is not None
    if any(data.table.column(name).kind != "numeric" for name in data.table.axes):
        raise _refusal("The points' own loss needs a numeric column on each axis.")
    xy = data.table.matrix(data.table.axes)
    known = xy[data.rows][~np.isnan(xy[data.rows]).any(axis=1)]
    if len(known) < 2 or not (known.std(axis=0) > 1e-12 * np.abs(known).max(axis=0)).all():
        raise _refusal("The points' own loss needs points that differ both across and up.")
    origin = middle(known.mean(axis=0), known.std(axis=0))
    unit = np.sqrt(((known - origin) ** 2).mean(axis=0))
    x, y = ((known - origin) / unit).T
    best = ties.zeroed(normal_equations(np.column_stack([np.ones(len(x)), x]), y), ties.SUMMED)
    start = np.array([-2, -0.6 if best[1] >= 0 else 0.6])
    formula = r"L = \frac{1}{n} \sum_i (\theta_0 + \theta_1 x_i - y_i)^2"
    points = Points(data.table.axes, xy, origin, unit)
    return Surface(LineFit(x, y), formula, start, [("minimum", best)], best * [1, 0.8], np.array([2.8, 1.5]), points)


def _refusal(message: str) -> InputError:
    return InputError(message, Offer("Use its example", {"data": catalogue.load(POINTS)}))
