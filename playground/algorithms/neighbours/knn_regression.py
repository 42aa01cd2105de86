"""k nearest neighbours for regression: predict the mean of the k nearest training points' values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from playground.algorithms.neighbours.distances import DistanceParameters
from playground.algorithms.neighbours.neighbourhoods import WEIGH, Neighbourhood, NeighbourParameters, neighbours_twin
from playground.algorithms.neighbours.search import Finder
from playground.algorithms.neighbours.windows import Line, SlidingWindow, Windowed, slide_window, window_entry
from playground.algorithms.neighbours.working import mean_table
from playground.algorithms.shared.queries import query_parameter, unlabelled_parameter, without_queries
from playground.core.algorithm import Data, Example, Twin
from playground.core.marks import Mark, Segments
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.dataset import Recipe
from playground.printing.arithmetic import tex_addends, tex_products
from playground.printing.rounding import operands
from playground.textbook.arrays import Array
from playground.textbook.neighbours.knn_regression import knn_regression, weighted_mean
from playground.wording import count, num, tex

REMARKS = {
    "uniform": "It jumps wherever one neighbour replaces another.",
    "distance": "It is pulled to each training point, where 1 / d has no limit.",
    "inverse-square": "It levels out at each training point, where 1 / d² has no limit.",
    "linear": "Neighbours fade in and out, instead of jumping.",
}


@dataclass(frozen=True)
class Parameters(DistanceParameters, NeighbourParameters):
    query: tuple[tuple[float, ...], ...] = query_parameter()
    work_out_unlabelled: bool = unlabelled_parameter()


class LocalMean(Windowed):
    def regress(self, spot: Array) -> Iterator[Any]:
        data = self.finder.data
        return knn_regression(data.X, data.y, spot, self.k, self.distances, WEIGH[self.weights], self.scale)

    def predict_from(self, spots: Array, distances: Array, rows: Array) -> Array:
        return weighted_mean(self.finder.data.y[rows], WEIGH[self.weights](distances), self.scale)

    def explain(self, x: Array) -> Story:
        chosen, (mean,) = self.regress(x)
        near = Neighbourhood(x, *chosen)
        marks = [*self.window_marks(near), *mean_marks(self, near, mean), *self.answer_marks(x, mean)]
        return Story(f"{averaged(self, near)}: {num(self.shown(mean))}.", marks=marks)


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    data = data if parameters.work_out_unlabelled else without_queries(data)
    model = LocalMean(Finder(data, parameters), min(parameters.n_neighbors, len(data.X)), parameters.weigh)
    remark = REMARKS[parameters.weigh]
    return (yield from slide_window(model, parameters.n_neighbors, tell_mean, remark, parameters.query))


def mean_marks(model: Windowed, near: Neighbourhood, mean: float) -> list[Mark]:
    if len(near.spot) > 1:
        return [Segments(near.spot, near.rows, role="faint")]
    reach = np.abs(model.finder.data.X[near.rows] - near.spot).max()
    start, end = (np.append(near.spot + side * reach, mean) for side in (-1, 1))
    return [Segments(start, end, label="their mean", role="focus")]


def averaged(model: Windowed, near: Neighbourhood) -> str:
    values = model.finder.data.y[near.rows]
    if model.k == 1:
        return "The prediction is the value of the one nearest point"
    mean = "mean" if model.weights == "uniform" else "mean, with nearer points counting more"
    least, most = num(model.shown(values.min())), num(model.shown(values.max()))
    extent = f"run from {least} to {most}" if least != most else f"are all {'about ' * bool(np.ptp(values))}{least}"
    return f"The window's {count(model.k, 'value')} {extent}. The prediction is their {mean}"


@told_later
def tell_mean(slide: SlidingWindow, index: int, near: Neighbourhood, mean: float) -> Telling:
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
    story = slide.answered(index, near, mean, caption, formula, *mean_marks(model, near, mean))
    return replace(story, working=lambda: [mean_table(model.finder.data, near, mean), slide.table(near)])


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    return neighbours_twin("KNeighborsRegressor", data, parameters)


KNN_REGRESSION = window_entry(
    id="knn-regression",
    title="k-NN regression",
    parameters=Parameters,
    steps=narrate,
    code=(knn_regression,),
    pseudocode=Line.texts(),
    accepts_nominal=True,
    twin=twin,
    works=Example(
        Recipe("sine", 40, 0.5),
        "The points lie close together along a curve, "
        "so the mean of the nearest neighbours follows the curve, whatever its shape.",
        test_share=0,
    ),
    fails=Example(
        "line",
        "The trend is a straight line and k is large. "
        "Near each end the neighbours stay the same, so the prediction goes flat.",
        {"n_neighbors": 40},
    ),
)
