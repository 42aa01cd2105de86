"""Local regression: at each spot, fit a line to the k nearest points by weighted least squares, and read it there."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.neighbours.distances import DistanceParameters
from playground.algorithms.neighbours.search import ROW_LIMIT, Finder, Neighbourhood, weigh, weighting
from playground.algorithms.neighbours.windows import Slide, Windowed, tell_end, tell_start, tell_window
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.marks import Mark, Segments
from playground.core.parameters import integer
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.errors import InputError
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count, factor, num, tex, tex_vector, vector

SPOT = 1
MOST_FEATURES = 100
ROWS_PER_COEFFICIENT = 10
NUDGE = 1e-9  # makes the equations solvable where the window does not fix every slope
NUDGED = 10 * NUDGE / ties.TOLERANCE  # the scale of the error that it leaves, for each unit of a result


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
        help=f"Auto is {ROWS_PER_COEFFICIENT} for each coefficient of the line: the intercept, and a slope a column.",
    )
    weights: str = weighting("linear")


@dataclass(frozen=True)
class Parameters(DistanceParameters, Window):
    pass


PSEUDOCODE = (
    "remember the training points",
    "find and weigh the k nearest to the spot",
    "fit a line to them, and read it there",
    "do so at every spot",
)


@dataclass(frozen=True, eq=False)
class Lines:
    """One line for each window: through its weighted mean (`centres`, `means`), with these slopes."""

    centres: Array
    means: Array
    slopes: Array

    def at(self, X: Array) -> Array:
        return ties.zeroed(self.means + (self.slopes * (X - self.centres)).sum(axis=1), NUDGED * np.abs(self.means))


def least_squares(X: Array, y: Array, weights: Array) -> Lines:
    """For many windows at once. X: (windows, k, features); y and weights: (windows, k)."""
    shares = weights / weights.sum(axis=1, keepdims=True)
    columns = np.ascontiguousarray(X.transpose(0, 2, 1))  # numpy is quick only along a long last axis
    offsets = columns - columns[..., :1]  # exactly 0 for a column that is constant in the window
    middles, means = np.einsum("wfk,wk->wf", offsets, shares), np.einsum("wk,wk->w", y, shares)
    offsets -= middles[..., None]
    weighted, centres = offsets * shares[:, None], X[:, 0] + middles
    covariance, with_y = weighted @ offsets.transpose(0, 2, 1), weighted @ (y - means[:, None])[..., None]
    variances = np.diagonal(covariance, axis1=1, axis2=2)
    nudges = np.where(variances > 0, NUDGE * variances, 1)[:, None] * np.eye(X.shape[2])
    return Lines(centres, means, np.linalg.solve(covariance + nudges, with_y)[..., 0])


class LocalLine(Windowed):
    @cached_property
    def scale(self) -> float:
        return ties.magnitude(self.finder.data.y) + NUDGED * float(np.ptp(self.finder.data.y))

    def estimate(self, spots: Array, distances: Array, rows: Array) -> Array:
        data = self.finder.data
        return least_squares(data.X.take(rows, axis=0), data.y.take(rows), weigh(distances, self.weights)).at(spots)

    def line_of(self, near: Neighbourhood) -> Lines:
        data = self.finder.data
        X, y = data.X[near.rows], data.y[near.rows]
        line, spans = least_squares(X[None], y[None], near.weights[None]), np.ptp(X, axis=0)
        # For printing: a slope is 0 if it lifts the line, across the window, by no more than the fit's error.
        rises = ties.zeroed(line.slopes * spans, NUDGED * np.ptp(y) + ties.magnitude(y))
        return Lines(line.centres, ties.zeroed(line.means, ties.magnitude(y)), np.where(rises, line.slopes, 0))

    def explain(self, x: Array) -> Story:
        near = self.window(x)
        line = self.line_of(near)
        marks = [*self.window_marks(near), *drawn(self, near, line), *self.answer_marks(x, line.at(x[None])[0])]
        return Story(fitted(self, near, line), marks=marks)


def local_regression(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    if len(data.features) > MOST_FEATURES:
        raise InputError(f"Local regression fits a new line at every spot, and is limited to {MOST_FEATURES} columns.")
    k = parameters.n_neighbors or ROWS_PER_COEFFICIENT * (1 + len(data.features))
    model = LocalLine(Finder(data, parameters), min(k, len(data.X)), parameters.weights)
    slide = Slide(model)
    yield Step(tell_start(slide, k), 1, grain=SPOT)
    for index, spot in enumerate(slide.stops):
        near = model.window(spot)
        yield Step(tell_window(slide, index, near), 2, slide.backdrop)
        yield Step(tell_line(slide, index, near, model.line_of(near)), 3, slide.backdrop, grain=SPOT)
    yield Step(tell_end(model, "Each spot has its own straight fit, so the whole can bend."), 4, model, grain=SPOT)
    return "fitted"


# What each step says and shows


def drawn(model: Windowed, near: Neighbourhood, line: Lines) -> list[Mark]:
    """Along one input the line itself; with more, an arrow up its slope."""
    reach = np.linalg.norm(model.finder.data.X[near.rows] - near.spot, axis=1).max()
    if len(near.spot) == 1:
        xs = near.spot + np.array([[-reach], [reach]])
        return [Segments(*np.column_stack([xs, line.at(xs)]), label="window's line", role="alert")]
    ends = near.spot + np.outer([0, reach / 2 / (np.linalg.norm(line.slopes) or 1)], line.slopes)
    tail, tip = np.column_stack([ends, line.at(ends)])
    return [Segments(tail, tip, arrows=True, label="uphill", role="alert")]


def fitted(model: Windowed, near: Neighbourhood, line: Lines) -> str:
    scaler, value = model.finder.data.scaler, num(model.shown(line.at(near.spot[None])[0]))
    slopes = line.slopes[0] / (scaler.unit if scaler else 1)
    points = count(model.k, "point" if model.weights == "uniform" else "weighted point")
    if near.radius > 0 and np.count_nonzero(near.weights) <= len(slopes):
        return f"Too few points have any weight here to fix every slope. One of the best fits gives {value}."
    if len(slopes) == 1:
        return f"The best line through these {points} has slope {num(slopes[0])}. At this spot it gives {value}."
    return f"The best plane through these {points} has slopes {vector(slopes)}. At this spot it gives {value}."


@told_later
def tell_line(slide: Slide, index: int, near: Neighbourhood, line: Lines) -> Telling:
    caption = fitted(slide.model, near, line)
    yield caption
    value, mean, slopes = slide.model.shown(line.at(near.spot[None])[0]), line.means[0], line.slopes[0]
    offset = ties.zeroed(near.spot - line.centres[0], np.abs(near.spot) + near.radius)
    if len(slopes) > 2:
        mean, rise = operands(value, np.add, mean, slopes @ offset)
        term = factor(rise)
    else:
        mean, b, x = operands(value, lambda mean, b, x: ties.zeroed(mean + b @ x, abs(mean)), mean, slopes, offset)
        term = rf"{factor(b[0])} \cdot {factor(x[0])}" if len(b) == 1 else rf"{tex_vector(b)} \cdot {tex_vector(x)}"
    formula = [r"\hat y = \bar y + b \cdot (x - \bar x)", f"= {tex(mean)} + {term}", f"= {tex(value)}"]
    return slide.answered(index, near, caption, formula, *drawn(slide.model, near, line))


LOCAL_REGRESSION = Algorithm(
    id="local-regression",
    title="Local regression",
    task=Task.REGRESS,
    parameters=Parameters,
    steps=local_regression,
    pseudocode=PSEUDOCODE,
    grains=("part", "spot"),
    row_limit=ROW_LIMIT,
    works=Example("sine", "A smooth curve of any shape. Unlike a mean, it follows the trend to the ends."),
    fails=Example("steps", "A line cannot jump, so a sudden change is smeared over the width of the window."),
)
