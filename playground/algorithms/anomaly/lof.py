"""The local outlier factor (Breunig, Kriegel, Ng and Sander, 2000): strange is sparser than one's own neighbours."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from playground.algorithms.anomaly import ranking
from playground.algorithms.anomaly.neighbours import Neighbours, neighbourhood
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.marks import Circle, Mark, Rings, Segments
from playground.core.parameters import integer
from playground.core.step import Step, Steps, Story, told_later
from playground.data.dataset import Array
from playground.wording import count, num, tex, tex_sum, tex_vector

PSEUDOCODE = (
    "find a point's k nearest neighbours",
    "density = 1 / mean reach to them",
    "LOF = their mean density / its own",
    *ranking.PSEUDOCODE,
)
LABEL = "local outlier factor"


@dataclass(frozen=True)
class Parameters:
    n_neighbors: int = integer(5, "k · neighbours", 1, 30, limits=(1, 200))
    contamination: float = ranking.contamination_parameter()
    threshold: float | None = ranking.threshold_parameter()


def reach(neighbours: Neighbours, distances: Array, indices: Array) -> Array:
    """The distance to each neighbour, but never less than the radius of that neighbour's own circle."""
    return np.maximum(distances, neighbours.distances[indices, -1])


def density(reaches: Array, least: float) -> Array:
    """`least` keeps it finite where more than k points coincide."""
    return 1 / np.maximum(reaches.mean(axis=-1), least)


def lof(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    neighbours, n = Neighbours(data, parameters.n_neighbors), len(data.X)
    least = 1e-10 * (np.ptp(data.X, axis=0).max() or 1)

    @cache
    def density_of(i: int) -> float:
        return float(density(reach(neighbours, neighbours.distances[i], neighbours.indices[i]), least))

    scores = np.empty(n)
    for i in range(n):
        yield Step(tell_neighbours(data, neighbours, scores[:i]), 1)
        own = density_of(i)
        yield Step(tell_density(data, neighbours, scores[:i], own), 2)
        theirs = sum(map(density_of, neighbours.indices[i].tolist())) / neighbours.k
        scores[i] = theirs / own
        yield Step(
            tell_factor(data, neighbours, scores[: i + 1], own, theirs), 3, None, {"score": scores[i]}, ranking.POINT
        )
    model = FactorScorer(scores, neighbours, np.array([density_of(i) for i in range(n)]), least)
    return (yield from ranking.rank_and_flag(data, model, parameters.contamination, parameters.threshold, line=4))


@dataclass(frozen=True, eq=False)
class FactorScorer(ranking.Detector):
    neighbours: Neighbours
    densities: Array
    least: float
    label = LABEL

    def predict(self, X: Array) -> Array:
        distances, indices = self.neighbours.of(X)
        return self.densities[indices].mean(axis=1) / density(reach(self.neighbours, distances, indices), self.least)

    def explain(self, x: Array) -> Story:
        (distances,), (indices,) = self.neighbours.of(x[None])
        factor, theirs = self.predict(x[None])[0], self.densities[indices].mean()
        caption = (
            f"The neighbours' mean density is {num(theirs)} and this spot's is {num(theirs / factor)}, "
            f"so LOF = {num(factor)}."
        )
        return Story(caption, marks=neighbourhood(x, indices, distances))


# What each step says and shows


@told_later
def tell_neighbours(data: Data, neighbours: Neighbours, earlier: Array) -> Story:
    i = len(earlier)
    caption = f"Grow a circle round {data.name(i)} until it holds {count(neighbours.k, 'other point')}."
    marks = [*neighbourhood([i], neighbours.indices[i], neighbours.distances[i]), Rings([i], role="focus")]
    return ranking.so_far(caption, [f"d = {tex_vector(neighbours.distances[i])}"], marks, earlier, LABEL)


def their_circles(neighbours: Neighbours, i: int) -> list[Mark]:
    return [
        Circle([other], neighbours.distances[other, -1], label="a neighbour's circle")
        for other in neighbours.indices[i]
    ]


@told_later
def tell_density(data: Data, neighbours: Neighbours, earlier: Array, own: float) -> Story:
    i = len(earlier)
    reaches = reach(neighbours, neighbours.distances[i], neighbours.indices[i])
    caption = (
        "The reach to a neighbour is its distance, or the radius of its own circle if that is larger. "
        f"The mean reach is {num(reaches.mean())}, so the density is {num(own)}."
    )
    if not reaches.any():
        caption = f"{data.name(i).capitalize()} and its neighbours coincide, so their density is capped at {num(own)}."
    formula = [
        r"\text{reach}(p, o) = \max(d(p, o),\ d_k(o))",
        rf"\rho = {neighbours.k} / ({tex_sum(reaches)})",
        f"= {tex(own)}",
    ]
    marks = [
        *their_circles(neighbours, i),
        Segments([i], neighbours.indices[i], role="focus"),
        Rings([i], role="focus"),
    ]
    return ranking.so_far(caption, formula, marks, earlier, LABEL)


@told_later
def tell_factor(data: Data, neighbours: Neighbours, scores: Array, own: float, theirs: float) -> Story:
    i = len(scores) - 1
    reading = "it is in a sparser spot than they are" if scores[i] > 1.2 else "about 1 or less, so it fits in"
    caption = (
        f"Its neighbours' mean density is {num(theirs)}, so {data.name(i)} has a factor of {num(scores[i])}: {reading}."
    )
    formula = [
        r"\mathrm{LOF} = \bar\rho_{\text{neighbours}} / \rho",
        f"= {tex(theirs)} / {tex(own)} = {tex(scores[i])}",
    ]
    own_circle = Circle([i], neighbours.distances[i, -1], label="neighbourhood", role="focus")
    marks = [*their_circles(neighbours, i), own_circle, Rings([i], role="focus")]
    return ranking.so_far(caption, formula, marks, scores, LABEL, new=True)


LOF = Algorithm(
    id="lof",
    title="Local outlier factor",
    task=Task.ANOMALY,
    parameters=Parameters,
    steps=lof,
    pseudocode=PSEUDOCODE,
    grains=ranking.GRAINS,
    metrics={"score": "score", **ranking.METRICS},
    twin=lambda data, parameters, steps: Twin(
        "sklearn.neighbors.LocalOutlierFactor", {"n_neighbors": parameters.n_neighbors}
    ),
    works=Example(
        "unequal-densities", "Clusters of different densities: each point is held to its own neighbours' standard."
    ),
    fails=Example(
        "outliers",
        "With too small a k, chance gaps inside a cluster look as strange as real strays.",
        {"n_neighbors": 1},
    ),
)
