"""Anomalies by distance: a point is strange if even its nearest neighbours are far away."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.anomalies import ranking
from playground.algorithms.anomalies.neighbours import Neighbours, Tour, neighbourhood, tell_neighbours
from playground.algorithms.shared.scales import distance_scale
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.marks import Segments
from playground.core.parameters import choice, integer
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.rounding import operands
from playground.textbook.arrays import Array
from playground.wording import listing, num, tex, tex_sum

METHODS = {"kth": "k-th distance", "mean": "mean distance"}


@dataclass(frozen=True)
class Parameters:
    n_neighbors: int = integer(5, "k · neighbours", 1, 30, limits=(1, 200))
    method: str = choice("kth", "Score", METHODS)
    contamination: float = ranking.contamination_parameter()
    threshold: float | None = ranking.threshold_parameter()


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    return "find a point's k nearest neighbours", f"its score is the {METHODS[parameters.method]}", *ranking.PSEUDOCODE


def score(distances: Array, method: str) -> Array:
    """From the distances to the k nearest neighbours, nearest first along the last axis."""
    return distances[..., -1] if method == "kth" else distances.mean(axis=-1)


def knn_anomaly(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    neighbours, method = Neighbours(data, parameters.n_neighbors), parameters.method
    scores = score(neighbours.distances, method)
    tour = Tour(data, neighbours, np.arange(len(scores)), scores, METHODS[method])
    for point in range(len(scores)):
        yield Step(tell_neighbours(tour, point), 1)
        yield Step(tell_score(tour, point, method), 2, None, {"score": scores[point]}, ranking.POINT)
    model = DistanceScorer(scores, neighbours, method)
    scale = distance_scale(data)
    return (
        yield from ranking.rank_and_flag(data, model, scale, parameters.contamination, parameters.threshold, line=3)
    )


@dataclass(frozen=True, eq=False)
class DistanceScorer(ranking.Detector):
    neighbours: Neighbours
    method: str

    @property
    def label(self) -> str:
        return METHODS[self.method]

    def predict(self, X: Array) -> Array:
        return score(self.neighbours.of(X)[0], self.method)

    def explain(self, x: Array) -> Story:
        (distances,), (indices,) = self.neighbours.of(x[None])
        found = float(score(distances, self.method))
        [shown] = operands(found, lambda distances: score(distances, self.method), distances)
        caption = f"The nearest points are {listing(map(num, shown), 6)} away, so the {self.label} is {num(found)}."
        return Story(caption, marks=neighbourhood(x, indices, distances))


# What each step says and shows


@told_later
def tell_score(tour: Tour, point: int, method: str) -> Telling:
    neighbours, found = tour.neighbours, tour.scores[point]
    measured = "On average they are" if method == "mean" else "The furthest of them is"
    caption = f"{measured} {num(found)} away. That is the score of {tour.data.name(point)}."
    yield caption
    counted, formula = neighbours.indices[point][-1:], [f"s = d_{{{neighbours.k}}} = {tex(found)}"]
    if method == "mean":
        counted, [distances] = neighbours.indices[point], operands(found, np.mean, neighbours.distances[point])
        formula = [f"s = ({tex_sum(distances)}) / {neighbours.k}", f"= {tex(found)}"]
    arrows = Segments([point], counted, arrows=True, label="distance that counts", role="alert")
    return tour.picture(point, caption, formula, arrows, scored=True)


KNN_ANOMALY = Algorithm(
    id="knn-anomaly",
    title="Distance to neighbours",
    task=Task.ANOMALY,
    parameters=Parameters,
    steps=knn_anomaly,
    pseudocode=pseudocode,
    grains=ranking.GRAINS,
    metrics={"score": "score", **ranking.METRICS},
    works=Example("outliers", "Strays far from clusters that are all about equally dense."),
    fails=Example(
        "unequal-densities",
        "One distance must serve everywhere: it flags the edge of a loose cluster, "
        "and misses a stray beside a tight one.",
    ),
)
