"""k nearest neighbours for regression: predict the mean of the k nearest training points' values."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.algorithms.neighbours.distances import DistanceParameters
from playground.algorithms.neighbours.search import ROW_LIMIT, Finder, Neighbourhood, neighbours_twin, weigh, weighting
from playground.algorithms.neighbours.windows import Slide, Windowed, tell_end, tell_start, tell_window
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.marks import Mark, Segments
from playground.core.parameters import integer
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.arithmetic import tex_addends, tex_products
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count, num, tex

SPOT = 1


@dataclass(frozen=True)
class Window:
    n_neighbors: int = integer(5, "k · neighbours", 1, 100, limits=(1, 1000), log=True)
    weights: str = weighting("uniform")


@dataclass(frozen=True)
class Parameters(DistanceParameters, Window):
    pass


PSEUDOCODE = (
    "remember the training points",
    "find the k nearest to the spot",
    "predict the (weighted) mean of their y",
    "do so at every spot",
)


class LocalMean(Windowed):
    def estimate(self, spots: Array, distances: Array, rows: Array) -> Array:
        means = np.average(self.finder.data.y[rows], axis=1, weights=weigh(distances, self.weights))
        return ties.zeroed(means, self.scale)

    def explain(self, x: Array) -> Story:
        near, value = self.window(x), self.predict(x[None])[0]
        marks = [*self.window_marks(near), *level(self, near, value), *self.answer_marks(x, value)]
        return Story(f"{averaged(self, near)}: {num(self.shown(value))}.", marks=marks)


def knn_regression(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    model = LocalMean(Finder(data, parameters), min(parameters.n_neighbors, len(data.X)), parameters.weights)
    slide = Slide(model)
    yield Step(tell_start(slide, parameters.n_neighbors), 1, grain=SPOT)
    for index, spot in enumerate(slide.stops):
        near = model.window(spot)
        yield Step(tell_window(slide, index, near), 2, slide.backdrop)
        mean = model.estimate(spot[None], near.distances[None], near.rows[None])[0]
        yield Step(tell_mean(slide, index, near, mean), 3, slide.backdrop, grain=SPOT)
    yield Step(tell_end(model, REMARKS[parameters.weights]), 4, model, grain=SPOT)
    return "fitted"


# What each step says and shows

REMARKS = {
    "uniform": "It jumps wherever one neighbour replaces another.",
    "distance": "It is pulled to each training point, where 1 / d has no limit.",
    "linear": "Neighbours fade in and out, instead of jumping.",
}


def level(model: Windowed, near: Neighbourhood, mean: float) -> list[Mark]:
    if len(near.spot) > 1:
        return [Segments(near.spot, near.rows, role="faint")]
    reach = np.abs(model.finder.data.X[near.rows] - near.spot).max()
    start, end = (np.append(near.spot + side * reach, mean) for side in (-1, 1))
    return [Segments(start, end, label="window's mean", role="alert")]


def averaged(model: Windowed, near: Neighbourhood) -> str:
    values = model.finder.data.y[near.rows]
    if model.k == 1:
        return "The prediction is the value of the one nearest point"
    mean = "mean" if model.weights == "uniform" else "mean, with nearer points counting more"
    least, most = num(model.shown(values.min())), num(model.shown(values.max()))
    extent = f"run from {least} to {most}" if least != most else f"are all {'about ' * bool(np.ptp(values))}{least}"
    return f"The window's {count(model.k, 'value')} {extent}. The prediction is their {mean}"


@told_later
def tell_mean(slide: Slide, index: int, near: Neighbourhood, mean: float) -> Telling:
    model, shown = slide.model, slide.model.shown(mean)
    caption = f"{averaged(model, near)}: {num(shown)}."
    yield caption
    values, weights = model.finder.data.y[near.rows], near.weights
    total, weight = operands(shown, np.divide, mean * weights.sum(), weights.sum())
    if model.weights == "uniform":
        summed = rf"\Sigma\,y = {tex_addends(values, total)}"
    else:
        summed = rf"\Sigma\,w y = {tex_products(weights, values, total)}"
    formula = [summed, rf"\hat y = {tex(total)} / {tex(weight)} = {tex(shown)}"]
    return slide.answered(index, near, caption, formula, *level(model, near, mean))


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    return neighbours_twin("KNeighborsRegressor", data, parameters)


KNN_REGRESSION = Algorithm(
    id="knn-regression",
    title="k nearest: regression",
    task=Task.REGRESS,
    parameters=Parameters,
    steps=knn_regression,
    pseudocode=PSEUDOCODE,
    grains=("part", "spot"),
    accepts_nominal=True,
    row_limit=ROW_LIMIT,
    twin=twin,
    works=Example("sine", "A curve of any shape, where points are dense enough.", {"n_neighbors": 9}),
    fails=Example(
        "line",
        "A mean cannot follow a trend past the last points, so a wide window goes flat at both ends.",
        {"n_neighbors": 40},
    ),
)
