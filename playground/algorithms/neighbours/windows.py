"""A window of neighbours that slides over the data, as the local regressors show it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from playground.algorithms.neighbours.distances import MINKOWSKI
from playground.algorithms.neighbours.drawing import describe, distance_formula, rings, rounded, shape
from playground.algorithms.neighbours.neighbourhoods import ROW_LIMIT, Neighbourhood
from playground.algorithms.neighbours.search import Finder
from playground.algorithms.neighbours.working import distance_table
from playground.algorithms.shared.queries import Query, Typed, given_queries
from playground.core.algorithm import Algorithm, Task
from playground.core.charts import Chart, Curve, Curves, Table
from playground.core.charts.miniature import Miniature
from playground.core.marks import Cuts, Dots, Labels, Mark, Profile, Rings, Segments, Sketch
from playground.core.models import Regressor
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, Teller, Telling, told_later
from playground.printing.arithmetic import root_of_mean
from playground.printing.estimates import estimate
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count, num

SPOT = 1
STOPS = 15
MOST_CELLS_AT_ONCE = 50_000
MOST_LEFT_OUT = 500
TRACE_PIECES, PIECE = 4, 120  # a mark with many more lines is drawn thin

window_entry = partial(
    Algorithm,
    task=Task.REGRESS,
    grains=("part", "spot"),
    grain_labels={"part": "step", "spot": "query point"},
    opening_grain=SPOT,
    row_limit=ROW_LIMIT,
)


class Line(Pseudocode):
    REMEMBER = "remember the training points"
    FIND = "find the k nearest to the query point"
    PREDICT = "predict the (weighted) mean of their y"
    REPEAT = "do so at every x"


@dataclass(frozen=True, eq=False)
class Windowed(Regressor):
    """Predicts from the k nearest rows alone: at one spot by the textbook, and at many through the index."""

    finder: Finder
    k: int
    weights: str

    def distances(self, X: Array, x: Array) -> Array:
        return self.finder.metric.distances(X, x, self.k)

    def regress(self, spot: Array) -> Iterator[Any]:
        """The textbook's two events: the neighbours chosen, and the prediction made."""
        raise NotImplementedError

    def predict(self, X: Array) -> Array:
        parts = np.array_split(X, X.size * max(self.k, X.shape[1]) // MOST_CELLS_AT_ONCE + 1)
        return np.concatenate([self.predict_from(spots, *self.finder.nearest(spots, self.k)) for spots in parts])

    def predict_from(self, spots: Array, distances: Array, rows: Array) -> Array:
        """From each spot's neighbours, given as a row of `distances` and of `rows`."""
        raise NotImplementedError

    @cached_property
    def scale(self) -> float:
        """Of a prediction's rounding error."""
        return ties.magnitude(self.finder.data.y)

    def shown(self, prediction: float) -> float:
        """With the digits that tell it from other predictions, however far they all are from 0."""
        return estimate(prediction, np.ptp(self.finder.data.y) / 200 or np.inf)

    def edges(self, feature: int) -> Array | None:
        """Along one input, a point gives way to the k-th after it halfway between the two."""
        X = self.finder.data.X
        if X.shape[1] > 1 or self.finder.metric.name not in MINKOWSKI:
            return self.finder.edges(feature)
        ordered = np.sort(X[:, 0])
        return (ordered[self.k :] + ordered[: -self.k]) / 2

    def window_marks(self, near: Neighbourhood) -> list[Mark]:
        window = replace(shape(self.finder.metric, near, f"window, k = {self.k}"), role="faint")
        if len(near.spot) > 1 or np.ptp(near.weights) == 0:
            return [window, rings(near)]
        places = self.finder.data.X[near.rows, 0]
        order = places.argsort()
        heights = near.weights[order] / near.weights.max()
        return [window, Profile(0, places[order], heights, label="weight", role="ghost")]

    def answer_marks(self, spot: Array, value: float) -> list[Mark]:
        at = np.append(spot, value)[None]
        answer = Labels(at, [num(self.shown(value))], role="focus")
        if len(spot) == 1:
            return [Cuts(0, spot, label="query point", role="focus"), Dots(at), answer]
        return [Rings(at, label="query point", role="focus"), answer]


@dataclass(frozen=True, eq=False)
class SlidingWindow:
    """The window's journey. Along one input it traces the curve; with more, it visits the finished field.

    Given `queries`, it visits only those.
    """

    model: Windowed
    queries: Sequence[Query] = ()

    @property
    def traces(self) -> bool:
        features = self.model.finder.data.features
        return len(features) == 1 and not features[0].categorical

    @property
    def backdrop(self) -> Windowed | None:
        return None if self.traces else self.model

    @cached_property
    def stops(self) -> Array:
        data = self.model.finder.data
        if self.queries:
            return np.array([query.x for query in self.queries])
        low, span = data.X.min(axis=0), np.ptp(data.X, axis=0)
        if len(span) > 2 or any(feature.categorical for feature in data.features):
            spots = np.unique(data.X, axis=0)
            return spots[np.linspace(0, len(spots) - 1, min(STOPS, len(spots))).astype(int)]
        if self.traces:
            return np.unique(rounded(low + span * np.linspace(0, 1, STOPS)[:, None], data), axis=0)
        across = np.linspace(0.1, 0.9, STOPS // 3)
        snake = [(x, y) for turn, y in enumerate((0.8, 0.5, 0.2)) for x in across[:: (-1) ** turn]]
        return rounded(low + span * np.array(snake), data)

    @cached_property
    def _curve(self) -> Array:
        xs = np.linspace(self.stops[0], self.stops[-1], TRACE_PIECES * PIECE + 1)
        return np.column_stack([xs, self.model.predict(xs)])

    def trace(self, upto: int) -> list[Mark]:
        """The curve as far as one of the stops."""
        if not self.traces or self.queries or upto < 1:
            return []
        line = self._curve[self._curve[:, 0] <= self.stops[upto, 0]]
        pieces = (line[start : start + PIECE + 1] for start in range(0, len(line) - 1, PIECE))
        return [Segments(piece[:-1], piece[1:], label="prediction so far", role="plain") for piece in pieces]

    def charts(self, near: Neighbourhood) -> list[Chart]:
        return [self.weights_chart(near), self.table(near)]

    def weights_chart(self, near: Neighbourhood) -> Curves:
        """Along one input it slides with the window. With more, it is by distance."""
        data, weights = self.model.finder.data, near.weights / (near.weights.sum() or 1)
        if self.traces:
            places, label, (low, high) = data.X[near.rows, 0], data.features[0].name, self.stops[[0, -1], 0]
            if self.queries:
                low, high = data.X.min(), data.X.max()
        else:
            places, label, low, high = near.distances, "distance", 0, 1.3 * near.radius
        order = places.argsort()
        places, weights = places[order], weights[order]
        if self.traces and np.ptp(weights) == 0:  # a level weight holds right across the window
            reach = np.abs(places - near.spot).max()
            places, weights = np.r_[near.spot - reach, places, near.spot + reach], np.pad(weights, 1, "edge")
        low, high = min(low, places[0]), max(high, places[-1])
        curves = [
            Curve("", places, weights),
            Curve("", np.array([places[-1], places[-1], high]), np.array([weights[-1], 0, 0])),
        ]
        if self.traces:
            curves.append(Curve("", np.array([low, places[0], places[0]]), np.array([0, 0, weights[0]])))
        return Curves(
            "Weights",
            curves,
            label,
            y_label="weight",
            x_range=(low, high),
            y_range=(0, 1.3 * weights.max() or 1),
        )

    def table(self, near: Neighbourhood) -> Table:
        data, shown = self.model.finder.data, self.model.shown
        cells = zip(near.rows, near.distances, near.weights, strict=True)
        rows = [
            (data.name(row), num(distance), num(weight), num(shown(data.y[row]))) for row, distance, weight in cells
        ]
        return Table("Window", ("nearest", "distance", "weight", data.target or "y"), rows, on_request=True)

    def answered(
        self, index: int, near: Neighbourhood, value: float, caption: str, formula: Sequence[str], *fit: Mark
    ) -> Story:
        marks = [*self.trace(index), *self.model.window_marks(near), *fit, *self.model.answer_marks(near.spot, value)]
        guess = WhereTo("Where will the prediction be?", np.append(near.spot, value), near.rows)
        return Story(
            caption,
            formula,
            marks,
            self.charts(near),
            question=guess if self.traces else None,
            working=lambda: [self.table(near)],
        )


def slide_window(
    model: Windowed, asked: int, tell_prediction: Callable[..., Teller], remark: str, typed: Typed
) -> Steps:
    slide = SlidingWindow(model, given_queries(model.finder.data, typed))
    yield Step(tell_start(slide, asked), Line.REMEMBER, grain=SPOT)
    for index, spot in enumerate(slide.stops):
        events = model.regress(spot)
        near = Neighbourhood(spot, *next(events))
        yield Step(tell_window(slide, index, near), Line.FIND, slide.backdrop)
        yield Step(tell_prediction(slide, index, near, *next(events)), Line.PREDICT, slide.backdrop, grain=SPOT)
    yield Step(tell_end(model, remark), Line.REPEAT, model, grain=SPOT)
    return "fitted"


def error_chart(model: Windowed) -> Curves:
    """For windows from much narrower to much wider than the chosen one."""
    finder, size = model.finder, len(model.finder.data.X)
    widths = model.k * np.array([0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4])
    ks = np.unique(widths.round().clip(1, max(size - 1, 1)).astype(int))
    tested = np.arange(0, size, size // MOST_LEFT_OUT + 1)
    X, y, curves = finder.data.X[tested], finder.data.y[tested], []
    finder.remember(tested, ks[-1] + 1)
    found = {"train": finder.nearest(X, ks[-1])}
    if size > 1:
        found["leave-one-out"] = finder.others(tested, ks[-1])
    for label, (distances, rows) in found.items():
        errors = np.array([y - model.predict_from(X, distances[:, :k], rows[:, :k]) for k in ks])
        curves.append(Curve(label, ks, np.sqrt((errors**2).mean(axis=1)), dashed=label != "train"))
    chosen = (model.k, float(curves[-1].y[ks == model.k][0])) if model.k in ks else None
    highest = max(float(curve.y.max()) for curve in curves)
    return Curves(
        "Sweep",
        curves,
        "k (large dot: the k in use)" if chosen else "k",
        y_label="RMSE",
        spot=chosen,
        y_range=(0, 1.1 * highest or 1),
    )


def other_windows(model: Windowed) -> Miniature:
    """The fit with a much narrower and a much wider window."""
    rows = np.arange(len(model.finder.data.X))
    narrow, wide = max(model.k // 4, 1), min(4 * model.k, len(rows))
    fits = [
        Sketch(replace(model, k=narrow), False, label=f"k = {narrow}"),
        Sketch(replace(model, k=wide), False, label=f"k = {wide}", role="focus"),
    ]
    return Miniature("Other k", "", rows, rows, sketches=fits, data_rows=rows)


@told_later
def tell_start(slide: SlidingWindow, asked: int) -> Telling:
    data, k = slide.model.finder.data, slide.model.k
    plan = (
        f"That is fewer than k = {asked}, so the window will hold them all."
        if k < asked
        else f"To predict at a new point, a window takes its {count(k, 'nearest neighbour')}."
    )
    caption = f"This is a lazy learner: training just stores the {count(len(data.X), 'point')}. {plan}"
    yield caption
    spot = slide.stops[len(slide.stops) // 2]
    near = Neighbourhood(spot, *next(slide.model.regress(spot)))
    marks: list[Mark] = [Rings(slide.stops, label="query point")]
    if slide.traces:
        marks = [*slide.model.window_marks(near), Cuts(0, spot, ["y = ?"], label="query point", role="focus")]
    return Story(caption, [rf"n = {len(data.X)},\ k = {k}"], marks, slide.charts(near))


@told_later
def tell_window(slide: SlidingWindow, index: int, near: Neighbourhood) -> Telling:
    model, data = slide.model, slide.model.finder.data
    where = f"{data.features[0].name} = {num(near.spot[0])}" if slide.traces else describe(data, near.spot)
    if slide.queries:
        where = f"{slide.queries[index].name}, {where}"
    caption = (
        f"The window {'slides to' if index else 'starts at'} {where}. "
        f"It must reach a distance of {num(near.radius)} to hold {count(model.k, 'point')}."
    )
    yield caption
    formula = distance_formula(model.finder.metric, near.spot, near.rows[-1], near.radius)
    spot, *_ = model.answer_marks(near.spot, 0)
    marks = [*slide.trace(index - 1), *model.window_marks(near), spot]
    return Story(
        caption,
        formula,
        marks,
        slide.charts(near),
        working=lambda: [distance_table(model.finder.metric, near.spot, model.k)],
    )


@told_later
def tell_end(model: Windowed, remark: str) -> Telling:
    data = model.finder.data
    tested = slice(None, None, len(data.X) // 2000 + 1)
    errors = ties.zeroed(data.y[tested] - model.predict(data.X[tested]), model.scale)
    error = np.sqrt(errors @ errors / len(errors))
    caption = f"Doing so everywhere gives the model. {remark} Its training RMSE is {num(error)}."
    yield caption
    formula = [rf"\text{{RMSE}} = {root_of_mean(len(errors), error)}"]
    others = [other_windows(model)] if len(data.features) == 1 else []
    return Story(caption, formula, charts=[error_chart(model), *others], omits=["residuals"])
