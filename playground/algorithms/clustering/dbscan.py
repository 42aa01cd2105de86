"""DBSCAN: a cluster is all that can be reached by short hops through crowded points.

A point with enough points within ε, itself included, is a core point, and passes its cluster on to them all.
A border point is reached but passes nothing on. What is never reached is noise, which is cluster −1.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from playground.algorithms.clustering.dbscan_stories import (
    tell_complete,
    tell_end,
    tell_noise,
    tell_seed,
    tell_start,
    tell_visit,
    tell_wave,
)
from playground.algorithms.clustering.radius import core_distances, fitted_radius
from playground.algorithms.shared.scales import distance_scale, snapped
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.marks import Circle, Mark, Segments
from playground.core.models import Model
from playground.core.parameters import integer, number
from playground.core.step import NO_GROUP, Step, Steps, Story
from playground.printing.rounding import apart
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import Rounded, num

PSEUDOCODE = (
    "count an unvisited point's neighbours",
    "too few: it is noise, for now",
    "enough: it is core; start a cluster",
    "spread from each core to its neighbours",
    "what no cluster reaches stays noise",
)
WAVE, CLUSTER = 1, 2
NOISE = NO_GROUP
NEVER = np.iinfo(np.int32).max


@dataclass(frozen=True)
class Parameters:
    eps: float | None = number(
        None,
        "ε · radius",
        0.02,
        5,
        limits=(1e-30, 1e30),
        log=True,
        off="auto",
        help="Auto makes most points core, short of merging all. You can also drag it on the Radius chart.",
    )
    min_samples: int = integer(
        5, "Points for a core", 1, 30, limits=(1, 1000), help="How many must lie within ε, counting the point itself."
    )


class Survey:
    """What is found out about each point, and at which visit. Nothing is overwritten, so all steps can share it."""

    def __init__(self, data: Data, eps: float, min_samples: int) -> None:
        n = len(data.X)
        self.data, self.eps, self.min_samples, self.visits = data, Rounded(eps), min_samples, 0
        self.scale = eps + distance_scale(data)
        self.reach = eps + ties.TOLERANCE * self.scale  # a point at exactly ε is within it
        self.crowd, self.cluster = np.zeros(n, int), np.full(n, NOISE)
        self.visited_at, self.joined_at = np.full(n, NEVER), np.full(n, NEVER)

    @cached_property
    def core_distances(self) -> Array:
        return np.asarray(snapped(core_distances(self.data.X, self.min_samples), self.eps, self.scale))

    def neighbours(self, point: int) -> Array:
        return np.flatnonzero(np.linalg.norm(self.data.X - self.data.X[point], axis=1) <= self.reach)

    def visit(self, point: int, cluster: int) -> Array:
        """Count the point's neighbours. If it is core, those without a cluster join `cluster`, and are returned."""
        near = self.neighbours(point)
        self.visits += 1
        self.crowd[point], self.visited_at[point] = len(near), self.visits
        recruits = near[self.cluster[near] == NOISE] if len(near) >= self.min_samples else near[:0]
        self.cluster[recruits], self.joined_at[recruits] = cluster, self.visits
        return recruits

    def unvisited(self, points: Array) -> Array:
        return points[self.visited_at[points] == NEVER]

    def tally(self) -> dict[str, float]:
        noise = (self.cluster == NOISE) & (self.visited_at != NEVER)
        return {"clusters": int(self.cluster.max()) + 1, "noise": int(noise.sum())}

    def now(self) -> "Clusters":
        return Clusters(self, self.visits)


@dataclass(frozen=True, eq=False)
class Clusters(Model):
    """The survey as it stood after so many visits."""

    survey: Survey
    visits: int

    def fitted(self) -> Array:
        return np.where(self.survey.joined_at <= self.visits, self.survey.cluster, NOISE)

    def kinds(self) -> tuple[Array, Array, Array, Array]:
        """The rows that are core, border and noise, and those that have joined but await their visit."""
        survey = self.survey
        visited, joined = survey.visited_at <= self.visits, survey.joined_at <= self.visits
        core = visited & (survey.crowd >= survey.min_samples)
        masks = core, visited & joined & ~core, visited & ~joined, joined & ~visited
        cores, borders, noise, waiting = map(np.flatnonzero, masks)
        return cores, borders, noise, waiting

    def predict(self, X: Array) -> Array:
        """As for a border point: the first cluster that has a core point within ε."""
        cores, survey, clusters = self.kinds()[0], self.survey, np.full(len(X), NOISE)

        def reached(rows: Array, by: Array) -> Array:
            return rows[scipy.spatial.KDTree(survey.data.X[by]).query(X[rows])[0] <= survey.reach]

        waiting = reached(np.arange(len(X)), cores)
        for cluster in np.unique(survey.cluster[cores]):
            clusters[reached(waiting, cores[survey.cluster[cores] == cluster])] = cluster
            waiting = waiting[clusters[waiting] == NOISE]
        return clusters

    def explain(self, x: Array) -> Story:
        survey, cluster, cores = self.survey, int(self.predict(x[None])[0]), self.kinds()[0]
        marks: list[Mark] = [Circle(x, survey.eps, label="radius ε", role="focus")]
        if not len(cores):
            return Story("Noise: there is no core point to reach this spot.", marks=marks)
        cores = cores if cluster == NOISE else cores[survey.cluster[cores] == cluster]
        distances = np.linalg.norm(survey.data.X[cores] - x, axis=1)
        nearest = ties.zeroed(snapped(distances.min(), survey.eps, survey.scale), survey.scale)
        gap, eps = num(apart(float(nearest), survey.eps)[0]), num(survey.eps)
        caption = f"Cluster {cluster + 1}: one of its core points is {gap} away, within ε = {eps}."
        if cluster == NOISE:
            caption = f"Noise: the nearest core point is {gap} away, beyond ε = {eps}."
        return Story(caption, marks=[*marks, Segments(x, cores[[distances.argmin()]], dashed=True)])


def dbscan(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    eps = parameters.eps or fitted_radius(data.X, parameters.min_samples)
    survey, cluster = Survey(data, eps, parameters.min_samples), 0
    yield Step(tell_start(survey.now(), parameters), 1)
    for point in range(len(data.X)):
        if survey.visited_at[point] != NEVER:
            continue
        recruits, now = survey.visit(point, cluster), survey.now()
        if not len(recruits):
            yield Step(tell_noise(now, point), 2, now, survey.tally(), WAVE)
            continue
        yield Step(tell_seed(now, point), 3, now, survey.tally(), WAVE)
        yield from spread(survey, cluster, survey.unvisited(recruits))
        cluster += 1
    now = survey.now()
    yield Step(tell_end(now, parameters), 5, now, survey.tally(), CLUSTER)
    return "finished" if cluster else "all noise"


def spread(survey: Survey, cluster: int, wave: Array) -> Generator[Step]:
    """Visit the points that have just joined. Those that they bring in are the next wave."""
    while len(wave):
        began, following = survey.visits, []
        for point in wave.tolist():
            following.append(survey.unvisited(survey.visit(point, cluster)))
            now = survey.now()
            yield Step(tell_visit(now, point), 4, now, survey.tally())
        visited, wave = wave, np.concatenate(following)
        if len(wave):
            yield Step(tell_wave(now, visited, began), 4, now, survey.tally(), WAVE)
    now = survey.now()
    yield Step(tell_complete(now, cluster), 4, now, survey.tally(), CLUSTER)


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin:
    """scikit-learn misses a neighbour at exactly ε if its distance rounds up, so then it gets a hair more."""
    survey = Survey(data, parameters.eps or fitted_radius(data.X, parameters.min_samples), parameters.min_samples)
    tree, eps = scipy.spatial.KDTree(data.X), float(survey.eps)
    surely_within, within = tree.count_neighbors(tree, [2 * eps - survey.reach, survey.reach])
    eps = eps if surely_within == within else survey.reach
    return Twin("sklearn.cluster.DBSCAN", {"eps": eps, "min_samples": parameters.min_samples})


DBSCAN = Algorithm(
    id="dbscan",
    title="DBSCAN",
    task=Task.CLUSTER,
    parameters=Parameters,
    steps=dbscan,
    pseudocode=PSEUDOCODE,
    grains=("point", "wave", "cluster"),
    opening_grain=WAVE,
    metrics={"clusters": "clusters", "noise": "noise points"},
    row_limit=3_000,
    twin=twin,
    works=Example("spirals", "Clusters of any shape with gaps between them. It finds how many, and leaves strays out."),
    fails=Example(
        "unequal-densities",
        "Clusters of unequal density: an ε that suits the tight one calls the loose one noise. Touching ones merge.",
        {"eps": 0.25},
    ),
)
