"""Anomalies by clustering: normal is being near the centre of a large cluster."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from playground.algorithms.anomalies import examples, ranking
from playground.algorithms.clustering.centres import centroid_marks, check_enough
from playground.algorithms.clustering.kmeans import Voronoi
from playground.algorithms.shared.scales import column_scales
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Bars, Histogram
from playground.core.marks import Centres, Hull, Mark, Segments
from playground.core.parameters import integer, number
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.digits import exact_percent
from playground.printing.rounding import operands, threshold
from playground.textbook import ties
from playground.textbook.anomalies.cluster_anomaly import Measured, Sized, cluster_anomaly, to_nearest
from playground.textbook.arrays import Array
from playground.textbook.clustering.centres import nearest_centre
from playground.textbook.clustering.kmeans import Converged, Moved, kmeans, kmeans_plus_plus
from playground.textbook.clustering.restarts import MOST_ITERATIONS, best_kmeans
from playground.wording import count, listing, num, tex, tex_vector

STAGE = 1
LABEL = "distance to centroid"
MOST_SPOKES = 400


class Line(Pseudocode):
    CLUSTER = "cluster the points with k-means"
    SET_ASIDE = "set the small clusters aside"
    SCORE = "score = distance to a large cluster"
    RANK, FLAG = ranking.PSEUDOCODE


@dataclass(frozen=True)
class Parameters:
    n_clusters: int = integer(5, "k · clusters", 1, 15, limits=(1, 30))
    min_share: float = number(
        0.1, "Minimum cluster size", 0, 0.5, percent=True, help="A cluster with a smaller share of the points is small."
    )
    n_init: int = integer(5, "Restarts of k-means", 1, 20, help="The one with the tightest clusters is shown.")
    contamination: float = ranking.contamination_parameter()
    threshold: float | None = ranking.threshold_parameter()


@dataclass(frozen=True, eq=False)
class Clustering:
    centroids: Array
    clusters: Array

    @property
    def sizes(self) -> Array:
        return np.bincount(self.clusters, minlength=len(self.centroids))


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, scales = data.X, column_scales(data)
    check_enough(len(X), parameters.n_clusters)
    clustering = yield from narrate_kmeans(X, parameters, scales, rng)
    for event in cluster_anomaly(X, clustering.centroids, clustering.clusters, parameters.min_share, scales.max()):
        match event:
            case Sized(large):
                yield Step(tell_sizes(X, clustering, large, parameters.min_share), Line.SET_ASIDE, grain=STAGE)
            case Measured(cluster, scores):
                told = tell_distances(data, scales, clustering, large, cluster, scores)
                yield Step(told, Line.SCORE, None, {"top": np.nanmax(scores)}, STAGE)
    model = ClusterScorer(scores, X, clustering, large, scales)
    return (yield from ranking.rank_and_flag(data, model, scales.max(), parameters, Line.RANK, Line.FLAG))


def narrate_kmeans(
    X: Array, parameters: Parameters, scales: Array, rng: np.random.Generator
) -> Generator[Step, None, Clustering]:
    """Runs the best start again, with the clusters numbered so that they end up largest first."""
    k = parameters.n_clusters
    starts = X[[[drawn.row for drawn in kmeans_plus_plus(X, k, rng)] for _ in range(parameters.n_init)], :]
    best, ending = best_kmeans(X, starts, scales)
    order = np.argsort(-np.bincount(ending.clusters, minlength=k), kind="stable")
    numbers = order.argsort().astype(np.int8)
    centroids = starts[best]
    run: tuple[Clustering, ...] = ()
    for event in kmeans(X, centroids, scales):
        if isinstance(event, Moved):
            centroids = event.centroids
            continue
        run = (*run, Clustering(centroids[order], numbers[event.clusters]))
        done = isinstance(event, Converged) or len(run) > MOST_ITERATIONS
        yield Step(tell_clustering(X, run, done), Line.CLUSTER, grain=STAGE * done)
        if done:
            break
    return run[-1]


@dataclass(frozen=True, eq=False)
class ClusterScorer(ranking.Detector):
    X: Array
    clustering: Clustering
    large: Array
    scales: Array
    label = LABEL
    shaded = False

    def predict(self, X: Array) -> Array:
        return to_nearest(X, self.clustering.centroids[self.large])

    def explain(self, x: Array) -> Story:
        distances = np.array(Voronoi(self.clustering.centroids, self.scales).distances(x))
        own, nearest = distances.argmin(), np.where(self.large, distances, np.inf).argmin()
        caption = (
            f"The nearest large cluster is number {nearest + 1}, and its centroid is {num(distances[nearest])} away."
        )
        if not self.large[own]:
            caption += f" Cluster {own + 1} is nearer, but too small to count."
        return Story(caption, marks=[Segments(x, self.clustering.centroids[nearest], arrows=True, role="focus")])

    def groups(self) -> Array:
        return self.clustering.clusters

    def marks(self) -> list[Mark]:
        return [large_centroids(self.clustering, self.large)]

    def alarm_marks(self, threshold: float, flagged: Array) -> list[Mark]:
        rows, centroids = np.flatnonzero(flagged)[:MOST_SPOKES], self.clustering.centroids[self.large]
        ends = centroids[nearest_centre(self.X[rows], centroids, self.scales)]
        return [Segments(rows, ends, role="faint"), *self.marks(), ranking.boundary(self, threshold)]


# What each step says and shows


def size_bars(clustering: Clustering, small: Array) -> Bars:
    names = [f"cluster {index + 1}" + " · small" * bool(each) for index, each in enumerate(small)]
    rows, focus = np.arange(len(clustering.clusters)), np.flatnonzero(small).tolist()
    colours = range(len(names))
    return Bars(
        "Sizes", names, clustering.sizes, "points", focus, groups=colours, bins=clustering.clusters, data_rows=rows
    )


def own_distances(X: Array, clustering: Clustering, eventual: Array | None = None) -> Histogram:
    """What the scores would be if small clusters counted."""
    distances = np.linalg.norm(X - clustering.centroids[clustering.clusters], axis=1)
    return Histogram(
        "Scores",
        distances,
        "distance to own centroid",
        data_rows=np.arange(len(X)),
        eventual=eventual,
        on_request=eventual is None,
    )


def outlines(clustering: Clustering, large: Array) -> list[Mark]:
    return [
        Hull(np.flatnonzero(clustering.clusters == index), 8, groups=[index])
        if large[index]
        else Hull(np.flatnonzero(clustering.clusters == index), 12, label="small cluster", role="alert")
        for index in np.flatnonzero(clustering.sizes).tolist()
    ]


def large_centroids(clustering: Clustering, large: Array) -> Centres:
    kept = np.flatnonzero(large)
    numbers = [str(index + 1) for index in kept]
    return Centres(clustering.centroids[kept], texts=numbers, label="centroid", groups=kept)


def all_scores(X: Array, clustering: Clustering, large: Array) -> Array:
    return to_nearest(X, clustering.centroids[large])


@told_later
def tell_clustering(X: Array, run: tuple[Clustering, ...], done: bool) -> Telling:
    iteration = len(run) - 1
    now, before = run[iteration], run[max(iteration - 1, 0)]
    moved = int((now.clusters != before.clusters).sum())
    changed = count(moved, "point changes", "points change") if moved else "no point changes"
    caption = f"Iteration {iteration}: each centroid moves to the mean of its points, and {changed} cluster."
    if not iteration:
        caption = (
            f"What is normal here? First find the clusters: "
            f"k-means starts from {count(len(now.centroids), 'centroid')}."
        )
    if done:
        caption += " These are the clusters."
    yield caption
    moves = Segments(before.centroids, now.centroids, groups=np.arange(len(now.centroids)))
    marks = [*(outlines(now, now.sizes > 0) if done else [moves]), centroid_marks(now.centroids)]
    charts = [size_bars(now, now.sizes < 0), own_distances(X, now)]
    return Story(caption, marks=marks, charts=charts, groups=now.clusters, omits=("classes",))


@told_later
def tell_sizes(X: Array, clustering: Clustering, large: Array, min_share: float) -> Telling:
    sizes, n = clustering.sizes, len(clustering.clusters)
    small, limit = np.flatnonzero(~large), f"under {exact_percent(min_share)} of the points"
    caption = f"No cluster is set aside for holding {limit}, so every centroid stands for something normal."
    if len(small):
        names = listing((str(index + 1) for index in small), 6)
        subject = f"Cluster {names} holds" if len(small) == 1 else f"Clusters {names} each hold"
        caption = f"{subject} {limit}. So few cannot vouch for one another, however close together they are."
    if ties.below(sizes.max() / n, min_share, 1):
        caption = f"Every cluster holds {limit}, so the largest alone stands for what is normal. Try a lower k."
    yield caption
    least = threshold(round(min_share * n, 9), sizes)
    [share] = operands(least, lambda share: share * n, min_share)
    formula = [
        rf"\text{{small: size}} < {tex(share)} \cdot {n} = {tex(least)}",
        rf"\text{{sizes}} = {tex_vector(sizes)}",
    ]
    question = WhereTo("Which cluster is the smallest?", clustering.centroids[sizes.argmin()])
    marks = [*outlines(clustering, large), centroid_marks(clustering.centroids)]
    charts = [size_bars(clustering, ~large), own_distances(X, clustering, all_scores(X, clustering, large))]
    return Story(caption, formula, marks, charts, clustering.clusters, question=question, omits=("classes",))


@told_later
def tell_distances(
    data: Data, scales: Array, clustering: Clustering, large: Array, cluster: int, scores: Array
) -> Telling:
    members, centroids = np.flatnonzero(clustering.clusters == cluster), clustering.centroids[large]
    furthest = members[ties.argmax(scores[members], scales.max())]
    measured = "is large, so its points are measured to its own centroid"
    if not large[cluster]:
        measured = "is small, so its points are measured to the nearest large cluster"
    caption = f"Cluster {cluster + 1} {measured}. The furthest is {data.name(furthest)}, at {num(scores[furthest])}."
    yield caption
    ends = centroids[nearest_centre(data.X, centroids, scales)]
    [offset] = operands(scores[furthest], np.linalg.norm, ties.zeroed(data.X[furthest] - ends[furthest], scales))
    formula = [r"s = \|x - \mu_{\text{large}}\|", rf"= \|{tex_vector(offset)}\|", f"= {tex(scores[furthest])}"]
    scored = np.flatnonzero(~np.isnan(scores))
    drawn = scored[:: len(scored) // MOST_SPOKES + 1]
    top = scored[[ties.argmax(scores[scored], scales.max())]]
    earlier = [Segments(top, ends[top], texts=[num(scores[top[0]])])] if top[0] != furthest else []
    marks = [
        *outlines(clustering, large),
        Segments(drawn, ends[drawn], label=LABEL, role="faint"),
        *earlier,
        Segments([furthest], ends[furthest], texts=[num(scores[furthest])], role="focus"),
        large_centroids(clustering, large),
    ]
    eventual = all_scores(data.X, clustering, large)
    charts = [
        size_bars(clustering, ~large),
        Histogram("Scores", scores[scored], LABEL, focus=scores[furthest], data_rows=scored, eventual=eventual),
    ]
    return Story(caption, formula, marks, charts, clustering.clusters, {"score": scores}, omits=("classes",))


CLUSTER_ANOMALY = Algorithm(
    id="cluster-anomaly",
    title="Cluster-based anomalies",
    task=Task.ANOMALY,
    parameters=Parameters,
    steps=narrate,
    code=(cluster_anomaly, kmeans, *ranking.CODE),
    pseudocode=Line.texts(),
    grains=("iteration", "stage", "phase"),
    grain_labels={"stage": "cluster", **ranking.PHASE_LABEL},
    opening_grain=STAGE,
    metrics={"top": "largest distance", **ranking.METRICS},
    works=Example(
        examples.small_cluster,
        "Round clusters with outliers, or with a clump of anomalies whose members hide one another from k-NN.",
        {"n_clusters": 3, "contamination": 0.08},
    ),
    fails=Example(
        "contextual-anomalies",
        "Data along a curve: k-means chops it into lengths, and their ends score higher than points off the curve.",
    ),
)
