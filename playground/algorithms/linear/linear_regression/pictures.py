"""What every step of linear regression shows, whichever way it is solved."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.algorithms.linear.linear_regression.model import WeightedSum, written_out
from playground.algorithms.linear.objective import Objective
from playground.core.algorithm import Data
from playground.core.charts import Chart
from playground.core.charts.loss_surface import LossLandscape, LossSurface
from playground.core.charts.series import Paths
from playground.core.charts.surfaces import RegressionPlane, floor_around, steady_range
from playground.core.marks import Labels, Mark, Sketch, Squares
from playground.core.models import Regressor
from playground.core.questions import WhereTo
from playground.core.step import Story
from playground.textbook.arrays import Array

WHOLE = 1  # the grain of a whole step
EXAMPLES = 6  # of the points, to mark
MOST_SQUARES = 16
LONGEST_NAME = 14  # of a feature in the equation on the canvas
HEADROOM = 2  # how far from the targets and from 0 the picture follows a fit, in spans of those


def errors_of(objective: Objective, theta: Array) -> Array:
    """ŷ − y."""
    return WeightedSum(theta, objective.basis).errors(objective.X @ theta, objective.Y)


def mse(objective: Objective, theta: Array) -> float:
    errors = errors_of(objective, theta)
    return float(errors @ errors / len(errors))


def one_input(objective: Objective) -> bool:
    return objective.data.X.shape[1] == 1


def shows_squares(objective: Objective) -> bool:
    """On the residuals of a few points about a straight line, where the canvas has the target upright."""
    data = objective.data
    upright = data.table is not None and data.table.axes[1] == data.table.target
    return upright and len(objective.basis.terms) == 2 and len(data.y) <= MOST_SQUARES


def picture(
    objective: Objective, theta: Array, caption: str, formula: list[str], charts: list[Chart], *marks: Mark
) -> Story:
    in_3d: list[Chart] = [LossLandscape.of(chart) for chart in charts if isinstance(chart, LossSurface)]
    if objective.data.X.shape[1] == 2:
        in_3d.append(regression_plane(objective.data, WeightedSum(theta, objective.basis)))
    story = Story(caption, formula, marks, [*charts, *in_3d], values={"residual": 0 - errors_of(objective, theta)})
    if not shows_squares(objective):
        return story
    X = objective.data.X
    fitted = np.column_stack([X, WeightedSum(theta, objective.basis).predict(X)])
    squares = Squares(np.arange(len(X)), fitted, label="squared residual", role="focus")
    return replace(story, marks=[squares, *marks], omits=("residuals",))


def moved(objective: Objective, story: Story, before: Array, after: Array) -> Story:
    """With one input the fit is a curve: show where it was, and ask where its end will go."""
    if not one_input(objective):
        return story
    X, last = objective.data.X, int(objective.data.X[:, 0].argmax())
    end = np.append(X[last], objective.X[last] @ after)
    ghost = Sketch(WeightedSum(before, objective.basis), False, label="previous fit", role="ghost")
    question = WhereTo("Where will the fit pass above or below this point?", end, [last])
    return replace(story, marks=[ghost, *story.marks], question=question)


def equation(objective: Objective, theta: Array) -> tuple[list[str], list[Mark]]:
    """For the last step, in the canvas's units: as a formula, and for a line as a label too."""
    basis, canvas = objective.basis, objective.basis.on_canvas(theta[None])
    formula = [r"\text{in the canvas's units:}"] * bool(basis.data.scaler) + canvas.lines(r"\hat y")
    marks: list[Mark] = []
    if len(theta) == 2:
        x, y = basis.data.X[:, 0], basis.data.y
        corner = [x.mean() - np.copysign(0.9, theta[1]) * x.std(), y.mean() + y.std()]  # above the line's low end
        name = canvas.names[1] if len(canvas.names[1]) <= LONGEST_NAME or canvas.basis.origin.any() else "x"
        marks.append(Labels(corner, [f"ŷ = {written_out(canvas.weights[0], [' · ' + name])}"], role="focus"))
    return formula, marks


def paths(objective: Objective, along: Array, trail: Sequence[Array], label: str, log: bool = False) -> Paths:
    names = [objective.basis.name(term) for term in range(1, len(trail[0]))]
    measure = "θ as trained" if objective.basis.rescaled else "weights"
    return Paths("Paths", along, np.array(trail)[:, 1:], names, label, measure, log)


def regression_plane(data: Data, model: Regressor) -> RegressionPlane:
    """The fit on two features, in the canvas's units: a plane, or for a polynomial a curved sheet."""
    floor, fitted = floor_around(data.X), np.asarray(model.predict(data.X))
    sheet = np.asarray(model.predict(floor.reshape(-1, 2))).reshape(floor.shape[:2])
    X, names = data.X, [feature.name for feature in data.features]
    if data.scaler:
        X, floor = data.scaler.restore(X), data.scaler.restore(floor)
        names = [name.removeprefix("scaled ") for name in names]
    usual = np.append(data.y, 0)
    followed = fitted.clip(usual.min() - HEADROOM * np.ptp(usual), usual.max() + HEADROOM * np.ptp(usual))
    return RegressionPlane(
        "Fit 3D",
        np.column_stack([X, data.y]),
        fitted,
        np.dstack([floor, sheet]),
        steady_range(np.append(data.y, followed)),
        (names[0], names[1], data.target),
        data_rows=np.arange(len(X)),
    )
