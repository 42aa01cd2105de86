"""DBSCAN: a cluster is all that can be reached by short hops through crowded points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy

from playground.algorithms.clustering import examples
from playground.algorithms.clustering.distance_tables import point_distances
from playground.algorithms.clustering.spaces import Space, metric_parameter
from playground.algorithms.shared.scales import snapped
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Table, Threshold
from playground.core.charts.sorted_values import SortedValues
from playground.core.marks import Crosses, Discs, Mark, Places, Rings, Segments
from playground.core.models import Model
from playground.core.parameters import integer, number
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.errors import Offer
from playground.printing.rounding import apart
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.clustering.dbscan import NOISE, Completed, Finished, Spread, Visited, dbscan, predict, within
from playground.textbook.clustering.radius import core_distances, fitted_radius
from playground.wording import Rounded, count, num, tex

WAVE, CLUSTER = 1, 2
NEVER = np.iinfo(np.int32).max
MOST_SPOKES = 60


class Line(Pseudocode):
    COUNT = "count the points within ε of a new one"
    NOISE = "under MinPts: it is noise, for now"
    SEED = "else it is core: start a cluster"
    SPREAD = "expand it from core point to core point"
    END = "what no cluster reaches stays noise"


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
        help="The radius of a neighbourhood. Auto makes most points core points without merging all the clusters. "
        "You can also drag it on the Radius chart.",
    )
    min_samples: int = integer(
        5,
        "MinPts",
        1,
        30,
        limits=(1, 1000),
        help="A core point has at least this many points within ε, counting itself.",
    )
    metric: str = metric_parameter()


class VisitLog:
    """What is found out about each point, and at which visit. Nothing is overwritten, so all steps can share it."""

    def __init__(self, data: Data, parameters: Parameters) -> None:
        self.data, self.min_samples = data, parameters.min_samples
        self.space = space = Space(data, parameters.metric)
        self.eps = Rounded(parameters.eps or fitted_radius(space.points, self.min_samples, space.metric))
        self.visits = 0
        self.counts = np.zeros(len(data.X), int)
        self.cluster = np.full(len(data.X), NOISE)
        self.visited_at, self.joined_at = np.full((2, len(data.X)), NEVER)

    @cached_property
    def core_distances(self) -> Array:
        distances = core_distances(self.space.points, self.min_samples, self.space.metric)
        return np.asarray(snapped(distances, self.eps, self.eps + self.space.scale))

    def neighbours(self, point: int) -> Array:
        return within(self.space.points, self.space.points[point], self.eps, self.space.scale, self.space.metric)

    def circle(self, centre: Places) -> list[Mark]:
        return self.space.circle(centre, self.eps, label="ε-neighbourhood", role="focus")

    def record(self, visit: Visited, cluster: int) -> None:
        self.visits += 1
        self.counts[visit.point] = visit.n_neighbours
        self.cluster[visit.joined] = cluster
        self.visited_at[visit.point] = self.joined_at[visit.joined] = self.visits

    def tally(self) -> dict[str, float]:
        noise = (self.cluster == NOISE) & (self.visited_at != NEVER)
        return {"clusters": int(self.cluster.max()) + 1, "noise": int(noise.sum())}


@dataclass(frozen=True, eq=False)
class Clusters(Model):
    """The log as it stood after so many visits."""

    log: VisitLog
    visits: int

    def fitted(self) -> Array:
        return np.where(self.log.joined_at <= self.visits, self.log.cluster, NOISE)

    def kinds(self) -> tuple[Array, Array, Array]:
        """The rows that are core, border and noise. Those that await their visit are none of them."""
        log = self.log
        visited, joined = log.visited_at <= self.visits, log.joined_at <= self.visits
        core = visited & (log.counts >= log.min_samples)
        return np.flatnonzero(core), np.flatnonzero(visited & joined & ~core), np.flatnonzero(visited & ~joined)

    def predict(self, X: Array) -> Array:
        log, cores = self.log, self.kinds()[0]
        return predict(X, log.data.X[cores], log.cluster[cores], log.eps, log.space.scale, log.space.p)

    def explain(self, x: Array) -> Story:
        log, cluster, cores = self.log, int(self.predict(x[None])[0]), self.kinds()[0]
        marks = log.circle(x)
        if not len(cores):
            return Story("Noise: there is no core point to reach this spot.", marks=marks)
        cores = cores if cluster == NOISE else cores[log.cluster[cores] == cluster]
        distances = np.linalg.norm(log.data.X[cores] - x, log.space.p, axis=1)
        scale = log.eps + log.space.scale
        nearest = ties.zeroed(snapped(distances.min(), log.eps, scale), scale)
        gap, eps = num(apart(float(nearest), log.eps)[0]), num(log.eps)
        caption = f"Cluster {cluster + 1}: one of its core points is {gap} away, within ε = {eps}."
        if cluster == NOISE:
            caption = f"Noise: the nearest core point is {gap} away, beyond ε = {eps}."
        return Story(caption, marks=[*marks, Segments(x, cores[[distances.argmin()]], dashed=True)])


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    log = VisitLog(data, parameters)
    now, cluster = Clusters(log, 0), 0
    yield Step(tell_start(now, parameters), Line.COUNT)
    for event in dbscan(log.space.points, float(log.eps), log.min_samples, log.space.scale, log.space.metric):
        match event:
            case Visited(point, _, joined):
                reached = log.cluster[point] != NOISE
                log.record(event, cluster)
                now, metrics = Clusters(log, log.visits), log.tally()
                line = Line.SPREAD if reached else Line.SEED if len(joined) else Line.NOISE
                yield Step(tell_visit(now, point, line), line, now, metrics, 0 if reached else WAVE)
            case Spread(wave):
                yield Step(tell_wave(now, np.array(wave)), Line.SPREAD, now, metrics, WAVE)
            case Completed():
                yield Step(tell_complete(now, cluster), Line.SPREAD, now, metrics, CLUSTER)
                cluster += 1
            case Finished():
                yield Step(tell_end(now, parameters), Line.END, now, metrics, CLUSTER)
    return "finished" if cluster else "all noise"


# What each step says and shows


def picture(now: Clusters, caption: str, formula: Sequence[str] = (), *extra: Mark, focus: int | None = None) -> Story:
    log, clusters = now.log, now.fitted()
    cores, borders, noise = now.kinds()
    label = f"core ε-{'diamond' if log.space.p == 1 else 'disc'} (MinPts = {log.min_samples})"
    discs = [Discs(cores, log.eps, p=log.space.p, label=label, groups=clusters[cores])]
    marks = [
        *([] if log.space.given else discs),
        Rings(borders, label="border point"),
        Crosses(noise, label="noise", role="alert"),
    ]
    tallies = [np.bincount(clusters[kind], minlength=clusters.max() + 1) for kind in (cores, borders)]
    rows = [(str(j), f"{core:,}", f"{border:,}") for j, (core, border) in enumerate(zip(*tallies, strict=True), 1)]
    measure = f"k-distance (k = {min(log.min_samples, len(clusters)) - 1})"  # a point is not its own neighbour
    line = Threshold(log.eps, "eps", "ε =", role="focus")
    radii = SortedValues(
        "Radius", log.core_distances, clusters, measure, line, focus, data_rows=np.arange(len(clusters))
    )
    charts = [radii, Table("Clusters", ("cluster", "core", "border"), rows, on_request=True)]
    values = {"points within ε": np.where(log.visited_at <= now.visits, log.counts, np.nan)}
    return Story(caption, formula, [*marks, *extra], charts, clusters, values, working=lambda: working(now, focus))


def working(now: Clusters, focus: int | None) -> list[Table]:
    """The points that have been visited so far, and the distances that they were judged by."""
    log, clusters = now.log, now.fitted()
    finished = now.visits == len(clusters)
    kinds = zip(("core", "border", "noise" if finished else "noise, so far"), now.kinds(), strict=True)
    kind_of = dict(sorted((row, kind) for kind, rows in kinds for row in rows.tolist()))
    rows = [
        (
            log.data.label(row),
            ", ".join(map(log.data.label, log.neighbours(row))),
            str(log.counts[row]),
            kind,
            "–" if clusters[row] == NOISE else str(clusters[row] + 1),
        )
        for row, kind in kind_of.items()
    ]
    title = f"Neighbours within ε = {num(log.eps)}, with MinPts = {log.min_samples}"
    header, lit = ("point", "within ε, itself included", "count", "kind", "cluster"), [] if focus is None else [focus]
    lists = [Table(title, header, rows, [*map(list(kind_of).index, lit)])] if rows else []
    return [*lists, *point_distances(log.space.matrix_title, log.space, np.arange(len(clusters)), lit)]


@told_later
def tell_start(now: Clusters, parameters: Parameters) -> Telling:
    log = now.log
    caption = (
        f"Where are the points dense? A core point has at least MinPts = {log.min_samples} points, itself included, "
        f"within the radius ε = {num(log.eps)}{'' if parameters.eps else ', which is fitted to the data'}."
    )
    yield caption
    return picture(now, caption, (), *log.circle([0]))


def verdict(now: Clusters, point: int, line: Line) -> str:
    """What follows from the count of a point's neighbours."""
    log = now.log
    cluster, joined = log.cluster[point] + 1, np.flatnonzero(log.joined_at == now.visits)
    if line is Line.NOISE:
        return f"fewer than {log.min_samples}. It is noise, unless a cluster reaches it later."
    if line is Line.SEED:
        others = count(len(joined) - 1, "neighbour joins", "neighbours join")
        return f"so it is core and starts cluster {cluster}. {others} it."
    if log.counts[point] < log.min_samples:
        return f"fewer than {log.min_samples}. It is a border point: the cluster does not expand from it."
    if not len(joined):
        return "so it is core. It reaches no new point."
    news = f"so it is core. {count(len(joined), 'more joins', 'more join')} cluster {cluster}."
    rescued = int((log.visited_at[joined] < now.visits).sum())
    return f"{news} {count(rescued, 'was', 'were')} noise until now." if rescued else news


@told_later
def tell_visit(now: Clusters, point: int, line: Line) -> Telling:
    log, size = now.log, now.log.counts[point]
    caption = f"{log.data.subject(point)} has {count(size, 'point')} within ε, {verdict(now, point, line)}"
    yield caption
    sign = r"\geq" if size >= log.min_samples else "<"
    formula = [
        rf"N = \{{y : {log.space.tex('y', 'x')} \leq {tex(log.eps)}\}}",
        f"|N| = {size} {sign} {log.min_samples}",
    ]
    spokes = Segments([point], log.neighbours(point)[:MOST_SPOKES])
    ring = [Rings([point], label="within ε of this", role="focus")]
    return picture(now, caption, formula, spokes, *(log.circle([point]) or ring), focus=point)


@told_later
def tell_wave(now: Clusters, visited: Array) -> Telling:
    log, began = now.log, now.visits - len(visited)
    cores = int((log.counts[visited] >= log.min_samples).sum())
    joined = np.flatnonzero((log.joined_at > began) & (log.joined_at <= now.visits))
    sources = visited[log.joined_at[joined] - began - 1]
    caption = (
        f"Cluster {log.cluster[visited[0]] + 1} expands. Of its {count(len(visited), 'newest point')}, "
        f"{count(cores, 'is core and reaches', 'are core and reach')} {len(joined):,} more."
    )
    yield caption
    size = int((now.fitted() == log.cluster[visited[0]]).sum())
    formula = [f"|C| = {size - len(joined)} + {len(joined)} = {size}"]
    return picture(
        now, caption, formula, Segments(sources, joined, arrows=True, label="density-reachable", role="focus")
    )


@told_later
def tell_complete(now: Clusters, cluster: int) -> Telling:
    log, members = now.log, np.flatnonzero(now.fitted() == cluster)
    cores = int((log.counts[members] >= log.min_samples).sum())
    caption = (
        f"No more points are density-reachable, so cluster {cluster + 1} is complete. "
        f"It has {count(cores, 'core point')} "
        f"and {count(len(members) - cores, 'border point')}."
    )
    yield caption
    last = members[[log.joined_at[members].argmax()]]
    formula = [f"|C| = {cores} + {len(members) - cores} = {len(members)}"]
    story = picture(now, caption, formula, Rings(last, label="last to join", role="focus"))
    return replace(story, question=WhereTo(f"Where will cluster {cluster + 1} stop expanding?", last))


@told_later
def tell_end(now: Clusters, parameters: Parameters) -> Telling:
    log, (cores, borders, noise) = now.log, now.kinds()
    n, clusters = len(log.counts), log.cluster.max() + 1
    outliers = count(len(noise), "point is", "points are") if len(noise) else "No point is"
    formula = [r"\text{core} + \text{border} + \text{noise}", f"= {len(cores)} + {len(borders)} + {len(noise)} = {n}"]
    caption = (
        f"Every point is visited: {count(clusters, 'cluster')}, with {count(len(cores), 'core point')} and "
        f"{count(len(borders), 'border point')}. {outliers} noise."
    )
    if clusters == 1 and not len(noise):
        caption += " A smaller ε may part them."
    if not clusters:
        remedy = "Raise ε, or lower MinPts." if n >= log.min_samples else "Add points, or lower MinPts."
        caption = (
            f"All points are noise: a core point needs {log.min_samples} points within ε = {num(log.eps)}, "
            f"and the most crowded has {log.counts.max()}. {remedy}"
        )
    yield caption
    story = picture(now, caption, formula)
    if not clusters and parameters.eps and n >= log.min_samples:
        offer = Offer(
            "Fit ε to the data", {"parameters": {"min_samples": log.min_samples, "metric": parameters.metric}}
        )
        return replace(story, offer=("ε is too small for these units.", offer))
    return story


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin:
    """scikit-learn misses a neighbour at exactly ε if its distance rounds up, so then it gets a hair more."""
    log = VisitLog(data, parameters)
    tree, eps = scipy.spatial.KDTree(data.X), float(log.eps)
    hair = ties.TOLERANCE * (eps + log.space.scale)
    surely_within, perhaps_within = tree.count_neighbors(tree, [eps - hair, eps + hair], p=log.space.p)
    eps += hair * bool(surely_within < perhaps_within and not log.space.given)
    return Twin(
        "sklearn.cluster.DBSCAN", {"eps": eps, "min_samples": parameters.min_samples, **log.space.twin_settings()}
    )


DBSCAN = Algorithm(
    id="dbscan",
    title="DBSCAN",
    task=Task.CLUSTER,
    parameters=Parameters,
    steps=narrate,
    code=(dbscan,),
    pseudocode=Line.texts(),
    grains=("point", "wave", "cluster"),
    opening_grain=WAVE,
    metrics={"clusters": "clusters", "noise": "noise points"},
    accepts_distances=True,
    row_limit=3_000,
    twin=twin,
    works=Example(
        examples.shapes_in_noise,
        "The clusters have different shapes, with gaps between them. "
        "DBSCAN finds how many there are and labels outliers as noise.",
        {"eps": 0.62},
    ),
    fails=Example(
        "unequal-densities",
        "The clusters differ in density, so an ε that suits the dense one turns the sparse one into noise. "
        "Clusters that touch are merged.",
        {"eps": 0.25},
    ),
)
