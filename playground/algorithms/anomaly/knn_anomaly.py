"""Anomalies by distance: a point is strange if even its nearest neighbours are far away."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.anomaly import ranking
from playground.algorithms.anomaly.neighbours import Neighbours, neighbourhood
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.marks import Rings, Segments
from playground.core.parameters import choice, integer
from playground.core.step import Step, Steps, Story, told_later
from playground.data.dataset import Array
from playground.wording import count, listing, num, tex, tex_sum, tex_vector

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
    scores = np.empty(len(data.X))
    for i, distances in enumerate(neighbours.distances):
        yield Step(tell_neighbours(data, neighbours, method, scores[:i]), 1)
        scores[i] = score(distances, method)
        yield Step(tell_score(data, neighbours, method, scores[: i + 1]), 2, None, {"score": scores[i]}, ranking.POINT)
    model = DistanceScorer(scores, neighbours, method)
    return (yield from ranking.rank_and_flag(data, model, parameters.contamination, parameters.threshold, line=3))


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
        caption = (
            f"The nearest points are {listing(map(num, distances), 6)} away, "
            f"so the {self.label} is {num(float(score(distances, self.method)))}."
        )
        return Story(caption, marks=neighbourhood(x, indices, distances))


# What each step says and shows


@told_later
def tell_neighbours(data: Data, neighbours: Neighbours, method: str, earlier: Array) -> Story:
    i = len(earlier)
    distances = neighbours.distances[i]
    caption = f"Grow a circle round {data.name(i)} until it holds {count(neighbours.k, 'other point')}."
    marks = [*neighbourhood([i], neighbours.indices[i], distances), Rings([i], role="focus")]
    return ranking.so_far(caption, [f"d = {tex_vector(distances)}"], marks, earlier, METHODS[method])


@told_later
def tell_score(data: Data, neighbours: Neighbours, method: str, scores: Array) -> Story:
    i, k = len(scores) - 1, neighbours.k
    counted, formula = neighbours.indices[i][-1:], [f"s = d_{{{k}}} = {tex(scores[i])}"]
    caption = f"The furthest of them is {num(scores[i])} away. That is the score of {data.name(i)}."
    if method == "mean":
        counted, formula = (
            neighbours.indices[i],
            [f"s = ({tex_sum(neighbours.distances[i])}) / {k}", f"= {tex(scores[i])}"],
        )
        caption = f"On average they are {num(scores[i])} away. That is the score of {data.name(i)}."
    marks = [Segments([i], counted, arrows=True, label="distance that counts", role="alert"), Rings([i], role="focus")]
    return ranking.so_far(caption, formula, marks, scores, METHODS[method], new=True)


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
