"""Local regression: at each spot, fit a line to the k nearest points by weighted least squares, and read it there."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from playground.algorithms.neighbours.distances import DistanceParameters
from playground.algorithms.neighbours.neighbourhoods import WEIGH, Neighbourhood, weighting
from playground.algorithms.neighbours.search import Finder
from playground.algorithms.neighbours.windows import Line, SlidingWindow, Windowed, slide_window, window_entry
from playground.algorithms.shared.queries import query_parameter, unlabelled_parameter, without_queries
from playground.core.algorithm import Data, Example
from playground.core.marks import Centres, Dots, Mark, Segments
from playground.core.parameters import integer
from playground.core.step import Steps, Story, Telling, told_later
from playground.data.dataset import Recipe
from playground.errors import InputError
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.neighbours.local_regression import (
    RIDGE_SCALE,
    LinearFit,
    local_regression,
    weighted_least_squares,
)
from playground.wording import count, factor, num, tex, tex_vector, vector

MOST_FEATURES = 100
ROWS_PER_COEFFICIENT = 10
REWORDED = {
    Line.FIND: "find and weight the k nearest to x",
    Line.PREDICT: "fit a line to them, and read it there",
}


@dataclass(frozen=True)
class Window:
    n_neighbors: int | None = integer(
        None,
        "k · neighbours",
        2,
        200,
        limits=(1, 1000),
        log=True,
        off="auto",
        help=f"Auto is {ROWS_PER_COEFFICIENT} for each coefficient: the intercept, and one slope per column.",
    )
    weights: str = weighting("linear")


@dataclass(frozen=True)
class Parameters(DistanceParameters, Window):
    query: tuple[tuple[float, ...], ...] = query_parameter()
    work_out_unlabelled: bool = unlabelled_parameter()


class LocalLine(Windowed):
    @cached_property
    def scale(self) -> float:
        return ties.magnitude(self.finder.data.y) + RIDGE_SCALE * float(np.ptp(self.finder.data.y))

    def regress(self, spot: Array) -> Iterator[Any]:
        data = self.finder.data
        return local_regression(data.X, data.y, spot, self.k, self.distances, WEIGH[self.weights])

    def predict_from(self, spots: Array, distances: Array, rows: Array) -> Array:
        data, weights = self.finder.data, WEIGH[self.weights](distances)
        return weighted_least_squares(data.X.take(rows, axis=0), data.y.take(rows), weights).at(spots)

    def answer_marks(self, spot: Array, value: float) -> list[Mark]:
        return [
            Centres(mark.at, texts=["ŷ"], label="fitted value", role="focus") if isinstance(mark, Dots) else mark
            for mark in super().answer_marks(spot, value)
        ]

    def explain(self, x: Array) -> Story:
        chosen, fit = self.regress(x)
        near = Neighbourhood(x, *chosen)
        line = printable(self, near, fit.line)
        marks = [*self.window_marks(near), *line_marks(self, near, line), *self.answer_marks(x, float(line.at(x)))]
        return Story(fitted(self, near, line), marks=marks)


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    data = data if parameters.work_out_unlabelled else without_queries(data)
    if len(data.features) > MOST_FEATURES:
        raise InputError(
            f"Local regression fits a new line at every query point, and is limited to {MOST_FEATURES} columns."
        )
    k = parameters.n_neighbors or ROWS_PER_COEFFICIENT * (1 + len(data.features))
    model = LocalLine(Finder(data, parameters), min(k, len(data.X)), parameters.weights)
    remark = "Each x has its own linear fit, so the whole can bend."
    return (yield from slide_window(model, k, tell_line, remark, parameters.query))


def printable(model: Windowed, near: Neighbourhood, line: LinearFit) -> LinearFit:
    """A slope is 0 if it lifts the line, across the window, by no more than the fit's error."""
    X, y = model.finder.data.X[near.rows], model.finder.data.y[near.rows]
    rises = ties.zeroed(line.slopes * np.ptp(X, axis=0), RIDGE_SCALE * np.ptp(y) + ties.magnitude(y))
    return LinearFit(line.x_mean, ties.zeroed(line.y_mean, ties.magnitude(y)), np.where(rises, line.slopes, 0))


def line_marks(model: Windowed, near: Neighbourhood, line: LinearFit) -> list[Mark]:
    """Along one input the line itself; with more, an arrow up its slope."""
    reach = np.linalg.norm(model.finder.data.X[near.rows] - near.spot, axis=1).max()
    if len(near.spot) == 1:
        xs = near.spot + np.array([[-reach], [reach]])
        return [Segments(*np.column_stack([xs, line.at(xs)]), label="local fit", role="focus")]
    ends = near.spot + np.outer([0, reach / 2 / (np.linalg.norm(line.slopes) or 1)], line.slopes)
    tail, tip = np.column_stack([ends, line.at(ends)])
    return [Segments(tail, tip, arrows=True, label="gradient", role="focus")]


def fitted(model: Windowed, near: Neighbourhood, line: LinearFit) -> str:
    scaler, value = model.finder.data.scaler, num(model.shown(float(line.at(near.spot))))
    slopes = line.slopes / (scaler.unit if scaler else 1)
    points = count(model.k, "point" if model.weights == "uniform" else "weighted point")
    if near.radius > 0 and np.count_nonzero(near.weights) <= len(slopes):
        return f"Too few points have any weight here to fix every slope. One of the best fits gives {value}."
    if len(slopes) == 1:
        return f"The least-squares line through these {points} has slope {num(slopes[0])}, and predicts {value}."
    return f"The least-squares plane through these {points} has slopes {vector(slopes)}, and predicts {value}."


@told_later
def tell_line(slide: SlidingWindow, index: int, near: Neighbourhood, line: LinearFit, prediction: float) -> Telling:
    line = printable(slide.model, near, line)
    caption = fitted(slide.model, near, line)
    yield caption
    value, mean, slopes = slide.model.shown(float(line.at(near.spot))), line.y_mean, line.slopes
    offset = ties.zeroed(near.spot - line.x_mean, np.abs(near.spot) + near.radius)
    if len(slopes) > 2:
        mean, rise = operands(value, np.add, mean, slopes @ offset)
        term = factor(rise)
    else:
        mean, b, x = operands(value, lambda mean, b, x: ties.zeroed(mean + b @ x, abs(mean)), mean, slopes, offset)
        term = rf"{factor(b[0])} \cdot {factor(x[0])}" if len(b) == 1 else rf"{tex_vector(b)} \cdot {tex_vector(x)}"
    formula = [r"\hat y = \bar y + b \cdot (x - \bar x)", f"= {tex(mean)} + {term}", f"= {tex(value)}"]
    return slide.answered(index, near, prediction, caption, formula, *line_marks(slide.model, near, line))


LOCAL_REGRESSION = window_entry(
    id="local-regression",
    title="Local regression (LOESS)",
    parameters=Parameters,
    steps=narrate,
    code=(local_regression,),
    pseudocode=Line.texts(REWORDED),
    works=Example(
        Recipe("sine", 60, 0.5),
        "The data follows a smooth curve. "
        "A line fitted to each neighbourhood follows the trend, even at the ends of the data.",
        {"n_neighbors": 18},
        test_share=0,
    ),
    fails=Example(
        "steps",
        "The data has sudden jumps. "
        "Each local line is fitted to points on both sides of a jump, so the jump is smoothed out.",
    ),
)
