"""Anomalies by clustering: normal is being near the centre of a large cluster."""

from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.anomalies import examples, ranking
from playground.algorithms.clustering.centres import centroid_marks, check_enough
from playground.algorithms.clustering.voronoi import Voronoi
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
        0.1,
        "Minimum cluster size",
        0,
        0.5,
        percent=True,
        help="A cluster with a smaller share of the points counts as small, and is not treated as normal.",
    )
    n_init: int = integer(
        5,
        "Restarts of k-means",
        1,
        20,
        help="k-means runs this many times, and the run with the tightest clusters is shown.",
    )
    contamination: float = ranking.contamination_parameter()
    threshold: float | None = ranking.threshold_parameter()


@dataclass(frozen=True, eq=False)
class Clustering:
    data: Data
    scales: Array  # of the columns, for telling ties
    centroids: Array
    clusters: Array
    large: Array  # a mask over the clusters; all are, until some are set aside

    @property
    def sizes(self) -> Array:
        return np.bincount(self.clusters, minlength=len(self.centroids))

    def scores(self, X: Array) -> Array:
        return to_nearest(X, self.centroids[self.large])

    def nearest_large(self, rows: Array) -> Array:
        """The centroid that each of these points is measured to."""
        centroids = self.centroids[self.large]
        return centroids[nearest_centre(self.data.X[rows], centroids, self.scales)]


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, scales = data.X, column_scales(data)
    check_enough(len(X), parameters.n_clusters)
    clustering = yield from narrate_kmeans(data, parameters, scales, rng)
    for event in cluster_anomaly(X, clustering.centroids, clustering.clusters, parameters.min_share, scales.max()):
        match event:
            case Sized(large):
                clustering = replace(clustering, large=large)
                yield Step(tell_sizes(clustering, parameters.min_share), Line.SET_ASIDE, grain=STAGE)
            case Measured(cluster, scores):
                told = tell_distances(clustering, cluster, scores)
                yield Step(told, Line.SCORE, None, {"top": np.nanmax(scores)}, STAGE)
    model = ClusterScorer(scores, clustering)
    return (yield from ranking.rank_and_flag(data, model, scales.max(), parameters, Line.RANK, Line.FLAG))


def narrate_kmeans(
    data: Data, parameters: Parameters, scales: Array, rng: np.random.Generator
) -> Generator[Step, None, Clustering]:
    """Runs the best start again, with the clusters numbered so that they end up largest first."""
    X, k = data.X, parameters.n_clusters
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
        run = (*run, Clustering(data, scales, centroids[order], numbers[event.clusters], np.ones(k, bool)))
        done = isinstance(event, Converged) or len(run) > MOST_ITERATIONS
        yield Step(tell_clustering(run, done), Line.CLUSTER, grain=STAGE * done)
        if done:
            break
    return run[-1]


@dataclass(frozen=True, eq=False)
class ClusterScorer(ranking.Detector):
    clustering: Clustering
    label = LABEL

    def predict(self, X: Array) -> Array:
        return self.clustering.scores(X)

    def explain(self, x: Array) -> Story:
        centroids, large = self.clustering.centroids, self.clustering.large
        distances = np.array(Voronoi(centroids, self.clustering.scales).distances(x))
        own, nearest = distances.argmin(), np.where(large, distances, np.inf).argmin()
        caption = (
            f"The nearest large cluster is number {nearest + 1}, and its centroid is {num(distances[nearest])} away."
        )
        if not large[own]:
            caption += f" Cluster {own + 1} is nearer, but too small to count."
        return Story(caption, marks=[Segments(x, centroids[nearest], arrows=True, role="focus")])

    def groups(self) -> Array:
        return self.clustering.clusters

    def marks(self) -> list[Mark]:
        return [large_centroids(self.clustering)]

    def alarm_marks(self, threshold: float, flagged: Array) -> list[Mark]:
        rows = np.flatnonzero(flagged)[:MOST_SPOKES]
        ends = self.clustering.nearest_large(rows)
        return [Segments(rows, ends, role="faint"), *self.marks(), ranking.boundary(self, threshold)]


# What each step says and shows


def size_bars(clustering: Clustering) -> Bars:
    names = [f"cluster {index + 1}{'' if large else ' · small'}" for index, large in enumerate(clustering.large)]
    small, colours, bins = np.flatnonzero(~clustering.large).tolist(), range(len(names)), clustering.clusters
    rows = np.arange(len(bins))
    return Bars("Sizes", names, clustering.sizes, "points", small, groups=colours, bins=bins, data_rows=rows)


def own_distances(clustering: Clustering, eventual: Array | None = None) -> Histogram:
    """What the scores would be if small clusters counted."""
    distances = np.linalg.norm(clustering.data.X - clustering.centroids[clustering.clusters], axis=1)
    label = "distance to own centroid"
    return ranking.score_histogram(distances, label, eventual=eventual, on_request=eventual is None)


def outlines(clustering: Clustering) -> list[Mark]:
    return [
        Hull(np.flatnonzero(clustering.clusters == index), 8, groups=[index])
        if clustering.large[index]
        else Hull(np.flatnonzero(clustering.clusters == index), 12, label="small cluster", role="alert")
        for index in np.flatnonzero(clustering.sizes).tolist()
    ]


def large_centroids(clustering: Clustering) -> Centres:
    kept = np.flatnonzero(clustering.large)
    numbers = [str(index + 1) for index in kept]
    return Centres(clustering.centroids[kept], texts=numbers, label="centroid", groups=kept)


@told_later
def tell_clustering(run: tuple[Clustering, ...], done: bool) -> Telling:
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
    marks = [*(outlines(now) if done else [moves]), centroid_marks(now.centroids)]
    charts = [size_bars(now), own_distances(now)]
    return Story(caption, marks=marks, charts=charts, groups=now.clusters, omits=("classes",))


@told_later
def tell_sizes(clustering: Clustering, min_share: float) -> Telling:
    sizes, n = clustering.sizes, len(clustering.clusters)
    small, limit = np.flatnonzero(~clustering.large), f"under {exact_percent(min_share)} of the points"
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
    marks = [*outlines(clustering), centroid_marks(clustering.centroids)]
    charts = [size_bars(clustering), own_distances(clustering, clustering.scores(clustering.data.X))]
    return Story(caption, formula, marks, charts, clustering.clusters, question=question, omits=("classes",))


@told_later
def tell_distances(clustering: Clustering, cluster: int, scores: Array) -> Telling:
    data, scales, members = clustering.data, clustering.scales, np.flatnonzero(clustering.clusters == cluster)
    furthest = members[ties.argmax(scores[members], scales.max())]
    measured = "is large, so its points are measured to its own centroid"
    if not clustering.large[cluster]:
        measured = "is small, so its points are measured to the nearest large cluster"
    caption = f"Cluster {cluster + 1} {measured}. The furthest is {data.name(furthest)}, at {num(scores[furthest])}."
    yield caption
    ends = clustering.nearest_large(np.arange(len(data.X)))
    [offset] = operands(scores[furthest], np.linalg.norm, ties.zeroed(data.X[furthest] - ends[furthest], scales))
    formula = [r"s = \|x - \mu_{\text{large}}\|", rf"= \|{tex_vector(offset)}\|", f"= {tex(scores[furthest])}"]
    scored = np.flatnonzero(~np.isnan(scores))
    drawn = scored[:: len(scored) // MOST_SPOKES + 1]
    top = scored[[ties.argmax(scores[scored], scales.max())]]
    earlier = [Segments(top, ends[top], texts=[num(scores[top[0]])])] if top[0] != furthest else []
    marks = [
        *outlines(clustering),
        Segments(drawn, ends[drawn], label=LABEL, role="faint"),
        *earlier,
        Segments([furthest], ends[furthest], texts=[num(scores[furthest])], role="focus"),
        large_centroids(clustering),
    ]
    eventual = clustering.scores(data.X)
    histogram = Histogram("Scores", scores[scored], LABEL, focus=scores[furthest], data_rows=scored, eventual=eventual)
    charts = [size_bars(clustering), histogram]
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
        "The clusters are round. Outliers lie far from every large cluster, so even a small group of them is found.",
        {"n_clusters": 3, "contamination": 0.08},
    ),
    fails=Example(
        "contextual-anomalies",
        "The data follows a curve. "
        "k-means cuts it into pieces, and normal points at their ends score higher than the anomalies.",
    ),
)
