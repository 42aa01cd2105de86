"""DBSCAN: a cluster is all that can be reached by short hops through crowded points.

A point with enough points within ε, itself included, is a core point, and passes its cluster on to them all.
A border point is reached but passes nothing on. What is never reached is noise, which is cluster −1.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy

from playground.algorithms.cluster.radius import core_distances, fitted_radius
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Histogram, Table, Threshold
from playground.core.marks import Circle, Crosses, Discs, Mark, Rings, Segments
from playground.core.models import Model
from playground.core.parameters import integer, number
from playground.core.questions import WhereTo
from playground.core.step import NO_GROUP, Step, Steps, Story, told_later
from playground.data.dataset import Array
from playground.errors import Offer
from playground.wording import count, num, tex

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
MOST_SPOKES = 60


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
        self.data, self.eps, self.min_samples, self.visits = data, eps, min_samples, 0
        self.crowd, self.cluster = np.zeros(n, int), np.full(n, NOISE)
        self.visited_at, self.joined_at = np.full(n, NEVER), np.full(n, NEVER)

    @cached_property
    def core_distances(self) -> Array:
        return core_distances(self.data.X, self.min_samples)

    def neighbours(self, point: int) -> Array:
        return np.flatnonzero(np.linalg.norm(self.data.X - self.data.X[point], axis=1) <= self.eps)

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
            return rows[scipy.spatial.KDTree(survey.data.X[by]).query(X[rows])[0] <= survey.eps]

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
        gap, eps = num(distances.min()), num(survey.eps)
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


# What each step says and shows


def picture(now: Clusters, caption: str, formula: Sequence[str] = (), *extra: Mark) -> Story:
    survey, clusters = now.survey, now.fitted()
    cores, borders, noise, _ = now.kinds()
    marks = [
        Discs(cores, survey.eps, label="core, with its reach", groups=clusters[cores]),
        Rings(borders, label="border"),
        Crosses(noise, label="noise"),
    ]
    tallies = [np.bincount(clusters[kind], minlength=clusters.max() + 1) for kind in (cores, borders)]
    rows = [
        (str(index + 1), *(f"{each:,}" for each in tally)) for index, tally in enumerate(zip(*tallies, strict=True))
    ]
    needed = f"radius that holds {count(min(survey.min_samples, len(clusters)), 'point')}"
    charts = [
        Histogram("Radius", survey.core_distances, needed, Threshold(survey.eps, "eps", "ε")),
        Table("Clusters", ("cluster", "core", "border"), rows),
    ]
    values = {"points within ε": np.where(survey.visited_at <= now.visits, survey.crowd, np.nan)}
    return Story(caption, formula, [*marks, *extra], charts, clusters, values)


def counted(now: Clusters, point: int, caption: str) -> Story:
    """One point's circle, with a spoke to each of its neighbours."""
    survey, near = now.survey, now.survey.neighbours(point)
    enough = len(near) >= survey.min_samples
    sign = r"\geq" if enough else "<"
    formula = [rf"N = \{{y : \|y - x\| \leq {tex(survey.eps)}\}}", f"|N| = {len(near)} {sign} {survey.min_samples}"]
    circle = Circle([point], survey.eps, label="radius ε", role="focus")
    story = picture(now, caption, formula, Segments([point], near[:MOST_SPOKES], role="plain"), circle)
    histogram, table = story.charts
    assert isinstance(histogram, Histogram)
    return replace(story, charts=[replace(histogram, focus=float(survey.core_distances[point])), table])


def crowd_of(now: Clusters, point: int) -> str:
    return f"{now.survey.data.name(point).capitalize()} has {count(now.survey.crowd[point], 'point')} within ε"


@told_later
def tell_start(now: Clusters, parameters: Parameters) -> Story:
    survey = now.survey
    caption = (
        f"A core point has at least {count(survey.min_samples, 'point')}, itself included, within the radius "
        f"ε = {num(survey.eps)}{'' if parameters.eps else ', which is fitted to the data'}. "
        "Clusters spread from core point to core point."
    )
    return picture(now, caption, (), Circle([0], survey.eps, label="radius ε", role="focus"))


@told_later
def tell_noise(now: Clusters, point: int) -> Story:
    caption = (
        f"{crowd_of(now, point)}, fewer than {now.survey.min_samples}. It is noise, unless a cluster reaches it later."
    )
    return counted(now, point, caption)


@told_later
def tell_seed(now: Clusters, point: int) -> Story:
    cluster, joined = now.survey.cluster[point] + 1, int((now.survey.joined_at == now.visits).sum()) - 1
    others = count(joined, "neighbour joins", "neighbours join")
    return counted(now, point, f"{crowd_of(now, point)}, so it is core and starts cluster {cluster}. {others} it.")


@told_later
def tell_visit(now: Clusters, point: int) -> Story:
    survey = now.survey
    recruits = np.flatnonzero(survey.joined_at == now.visits)
    verdict = f", fewer than {survey.min_samples}. It is a border point: the cluster does not spread from it."
    if survey.crowd[point] >= survey.min_samples:
        news = f"{count(len(recruits), 'more joins', 'more join')} cluster {survey.cluster[point] + 1}"
        verdict = f", so it is core. {news if len(recruits) else 'It reaches no new point'}."
    if rescued := int((survey.visited_at[recruits] < now.visits).sum()):
        verdict += f" {count(rescued, 'was', 'were')} noise until now."
    return counted(now, point, crowd_of(now, point) + verdict)


@told_later
def tell_wave(now: Clusters, visited: Array, began: int) -> Story:
    survey = now.survey
    cores = int((survey.crowd[visited] >= survey.min_samples).sum())
    recruits = np.flatnonzero((survey.joined_at > began) & (survey.joined_at <= now.visits))
    hosts = visited[survey.joined_at[recruits] - began - 1]
    caption = (
        f"Cluster {survey.cluster[visited[0]] + 1} spreads. Of its {count(len(visited), 'newest point')}, "
        f"{count(cores, 'is core and brings', 'are core and bring')} in {len(recruits):,} more."
    )
    size = int((now.fitted() == survey.cluster[visited[0]]).sum())
    formula = [f"|C| = {size - len(recruits)} + {len(recruits)} = {size}"]
    return picture(now, caption, formula, Segments(hosts, recruits, arrows=True, label="brings in", role="focus"))


@told_later
def tell_complete(now: Clusters, cluster: int) -> Story:
    survey, members = now.survey, np.flatnonzero(now.fitted() == cluster)
    cores = int((survey.crowd[members] >= survey.min_samples).sum())
    caption = (
        f"Cluster {cluster + 1} can reach no further. It has {count(cores, 'core point')} "
        f"and {count(len(members) - cores, 'border point')}."
    )
    last = members[[survey.joined_at[members].argmax()]]
    formula = [f"|C| = {cores} + {len(members) - cores} = {len(members)}"]
    story = picture(now, caption, formula, Rings(last, label="last to join", role="focus"))
    return replace(story, question=WhereTo(f"Where will cluster {cluster + 1} stop spreading?", last))


@told_later
def tell_end(now: Clusters, parameters: Parameters) -> Story:
    survey, (cores, borders, noise, _) = now.survey, now.kinds()
    n, clusters = len(survey.crowd), survey.cluster.max() + 1
    strays = count(len(noise), "point is", "points are") if len(noise) else "No point is"
    formula = [r"\text{core} + \text{border} + \text{noise}", f"= {len(cores)} + {len(borders)} + {len(noise)} = {n}"]
    caption = (
        f"Every point is visited: {count(clusters, 'cluster')}, with {count(len(cores), 'core point')} and "
        f"{len(borders):,} on a border. {strays} noise."
    )
    if clusters == 1 and not len(noise):
        caption += " A smaller ε may part them."
    if not clusters:
        remedy = "Raise ε, or ask for fewer." if n >= survey.min_samples else "Add points, or ask for fewer."
        caption = (
            f"All points are noise: a core needs {survey.min_samples} points within ε = {num(survey.eps)}, "
            f"and the most crowded has {survey.crowd.max()}. {remedy}"
        )
    story = picture(now, caption, formula)
    if not clusters and parameters.eps and n >= survey.min_samples:
        offer = Offer("Fit ε to the data", {"parameters": {"min_samples": survey.min_samples}})
        return replace(story, offer=("ε is too small for these units.", offer))
    return story


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin:
    eps = parameters.eps or fitted_radius(data.X, parameters.min_samples)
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
