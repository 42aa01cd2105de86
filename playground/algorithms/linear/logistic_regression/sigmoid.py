"""The sigmoid over the data: against the one feature on the canvas, or against the score in a chart."""

from dataclasses import replace

import numpy as np

from playground.algorithms.linear.logistic_regression.model import LogOdds
from playground.core.algorithm import Data
from playground.core.charts import Curve
from playground.core.charts.function_graph import FunctionGraph
from playground.core.marks import Cuts, Labels, Mark, Rings, Segments
from playground.core.plane import Plane
from playground.core.preparation import Preparation
from playground.core.questions import WhichClass
from playground.core.step import Story
from playground.textbook.arrays import Array
from playground.textbook.probability import logsumexp, sigmoid
from playground.wording import num

CURVE_POINTS = 120
LEAST_REACH, MOST_REACH = 6, 30  # of the score's axis; a point beyond is drawn at the end
MOST_POINTS = 400


def sigmoid_chart(model: LogOdds, log_P: Array, focus: int | None) -> FunctionGraph:
    """Each training row of `log_P` stands at its label, 0 or 1. Of several classes, the first faces the rest."""
    data = model.basis.data
    group = 1 if len(data.classes) == 2 else 0
    rows = np.arange(0, len(data.X), len(data.X) // MOST_POINTS + 1)
    rows = rows if focus is None else np.append(rows[rows != focus], focus)
    log_P = log_P[rows]
    log_odds = log_P[:, group] - logsumexp(np.delete(log_P, group, axis=1), axis=1)[:, 0]
    z = log_odds.clip(-MOST_REACH, MOST_REACH)
    axis = max(LEAST_REACH, np.abs(z).max()) * np.linspace(-1, 1, CURVE_POINTS)
    return FunctionGraph(
        "Sigmoid",
        [Curve("sigmoid σ(z)", axis, sigmoid(axis))],
        np.column_stack([z, data.y[rows] == group]),
        "z = θ·x, the log-odds" if len(model.theta) == 1 else f"z, the log-odds of {data.classes[group]}",
        f"P({data.classes[group]})",
        groups=data.y[rows],
        focus=None if focus is None else len(rows) - 1,
        note=f"P = {num(np.exp(log_P[-1, group]))}",
        data_rows=rows,
    )


def has_room_for_sigmoid(data: Data) -> bool:
    """Whether the canvas shows two classes along one number, and has no other use for its upright axis."""
    table = data.table
    if table is None or len(table.features) != 1 or len(table.classes) != 2:
        return False
    [feature] = table.features
    only_scaled = data.preparation == Preparation(scaling=data.preparation.scaling)
    return only_scaled and table.column(feature).kind == "numeric" and {*table.axes} <= {feature, table.target}


def under_sigmoid(story: Story, model: LogOdds) -> Story:
    """The story on a plane of the feature and the probability, with each point at its label, 0 or 1."""
    data, table = model.basis.data, model.basis.data.table
    assert table is not None
    x = table.column(table.features[0]).values
    low, high = np.nanmin(x), np.nanmax(x)
    margin = 0.06 * (high - low) or 1
    plane = Plane(
        (table.features[0], f"P({data.classes[1]})"),
        np.column_stack([x, np.where(table.labels < 0, np.nan, table.labels)]),
        (low - margin, high + margin, -0.05, 1.05),
        editable=table.axes == (table.features[0], table.target),
    )

    def probability(values: Array) -> Array:
        X = data.scaler.apply(values[:, None]) if data.scaler else values[:, None]
        return model.probabilities(X)[:, 1]

    along = np.linspace(low - 3 * margin, high + 3 * margin, CURVE_POINTS)
    curve, own = np.column_stack([along, probability(along)]), plane.xy[data.rows]
    marks: list[Mark] = [Cuts(1, [0.5], role="faint")]
    if len(own) <= MOST_POINTS:
        on_curve = np.column_stack([own[:, 0], model.probabilities(data.X)[:, 1]])
        marks.append(Segments(own, on_curve, label="error P − y", role="faint"))
    marks.append(Segments(curve[:-1], curve[1:], label="sigmoid", role="focus"))
    intercept, slope, *_ = model.basis.in_canvas_units(model.theta[-1])
    if model.affine and slope:
        marks.append(Cuts(0, [-intercept / slope], label="decision boundary"))
    story = in_table_rows(story, data)
    return replace(story, marks=[*marks, *story.marks], plane=plane, omits=("mistakes",))


def in_table_rows(story: Story, data: Data) -> Story:
    """For a plane that has all of the table's rows. Only the marks that point to rows are kept."""
    marks = [replace(mark, at=data.rows[mark.at]) for mark in story.marks if isinstance(mark, Rings | Labels)]
    if isinstance(question := story.question, WhichClass):
        question = replace(question, at=data.rows[question.at])
    return replace(story, marks=marks, question=question)
