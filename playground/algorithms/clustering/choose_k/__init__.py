"""Choosing k: run k-means for k = 1, 2, 3, …, score each clustering, and let a rule pick from the curve."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import scipy

from playground.algorithms.clustering import examples
from playground.algorithms.clustering.choose_k.captions import tell_choice, tell_clustering, tell_reference, tell_score
from playground.algorithms.clustering.choose_k.trials import BARS, Sweep, Trial
from playground.algorithms.clustering.voronoi import Voronoi
from playground.algorithms.shared.scales import column_scales
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.parameters import choice, integer
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps
from playground.errors import InputError
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.clustering import choose_k as textbook
from playground.textbook.clustering import gap_statistic as gap
from playground.textbook.clustering.restarts import Clustering, best_kmeans, plus_plus_starts

EACH_K = 1
METHODS = {
    "elbow": "elbow",
    "silhouette": "silhouette",
    "calinski-harabasz": "Calinski-Harabasz",
    "gap": "gap statistic",
}


class Line(Pseudocode):
    RUN = "for k = 1, 2, …: run k-means"
    SCORE = "plot its WCSS"
    PICK = "pick the k at the curve's elbow"


class GapLine(Pseudocode):
    RUN = Line.RUN.text
    COMPARE = "run it on uniform reference sets too"
    SCORE = "gap = how much tighter the data is"
    PICK = "pick first k with gap ≥ a bar"


@dataclass(frozen=True)
class Parameters:
    method: str = choice("elbow", "Method", METHODS, help="The score for each k, and the rule that picks one.")
    max_clusters: int = integer(8, "Maximum k", 3, 15, limits=(3, 30))
    n_init: int = integer(
        10, "Restarts for each k", 1, 20, limits=(1, 30), help="The run with the lowest WCSS is kept."
    )
    n_references: int = integer(
        10,
        "Reference sets",
        2,
        30,
        limits=(2, 100),
        when={"method": ("gap",)},
        help="How many sets of uniformly random points the data is compared with.",
    )
    gap_rule: str = choice(
        "peak",
        "Compare with",
        {"peak": "the highest gap", "next": "the next gap"},
        when={"method": ("gap",)},
        help="The smallest k whose gap is within one standard deviation of this gap is chosen. "
        "The original rule uses the next gap, so it stops early when two clusters fit no better than one.",
    )


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    match parameters.method:
        case "gap":
            return GapLine.texts({GapLine.PICK: f"pick first k with gap ≥ {BARS[parameters.gap_rule]}"})
        case "silhouette":
            return Line.RUN.text, "average every point's silhouette", "pick the k with the highest mean"
        case "calinski-harabasz":
            return Line.RUN.text, "between- over within-cluster variance", "pick the k with the highest ratio"
    return Line.texts()


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    distinct = len(np.unique(data.X, axis=0))
    if distinct < 3:
        raise InputError("Choosing a number of clusters needs at least 3 different points. Add some.")
    largest = min(parameters.max_clusters, distinct)
    sweep = Sweep(data, parameters.method, parameters.gap_rule, largest, parameters.max_clusters)
    lines: type[Line | GapLine] = GapLine if parameters.method == "gap" else Line
    scales = column_scales(data)
    trials: tuple[Trial, ...] = ()

    def fit(k: int) -> Clustering:
        clustering = clustered(data.X, k, parameters.n_init, rng, sweep.scale)
        clustering = in_colours_of(trials[-1].clustering, clustering) if trials else clustering
        return clustering._replace(wcss=0.0) if k == distinct else clustering  # whatever rounding makes of it

    for step, event in enumerate(search(sweep, parameters, fit, rng)):
        match event:
            case textbook.Clustered(clustering):
                trial, model = Trial(sweep, clustering), Voronoi(clustering.centroids, scales)
                metrics = {"k": trial.k, "wcss": clustering.wcss}
                yield Step(tell_clustering(sweep, trials, trial, parameters.n_init), lines.RUN, model, metrics)
            case gap.Compared(points, found):
                trial = replace(trial, references=(*trial.references, found.wcss))
                told = tell_reference(sweep, trials, trial, points, found, parameters.n_references)
                yield Step(told, GapLine.COMPARE, metrics=metrics)
            case textbook.Scored(score, deviation):
                trial = replace(trial, score=np.nan if score is None else score, deviation=deviation, step=step)
                trials = (*trials, trial)
                yield Step(tell_score(sweep, trials), lines.SCORE, model, metrics, EACH_K)
            case textbook.Chosen(k):
                best = trials[k - 1].clustering
                told = tell_choice(sweep, trials, trials[k - 1])
                yield Step(told, lines.PICK, Voronoi(best.centroids, scales), {"k": k, "wcss": best.wcss}, EACH_K)
    return f"chose k = {k}"


def search(sweep: Sweep, parameters: Parameters, fit: textbook.Fit, rng: np.random.Generator) -> Iterator[object]:
    X, ks = sweep.data.X, range(1, sweep.largest + 1)
    # The references have their own random numbers, so that every method judges the same clusterings.
    scatter = rng.spawn(1)[0]
    if sweep.method == "gap":
        references = scatter.uniform(X.min(axis=0), X.max(axis=0), (parameters.n_references, *X.shape))
        rule = gap.first_near_the_peak if sweep.gap_rule == "peak" else gap.first_near_the_next
        return gap.gap_statistic(fit, ks, references, partial(clustered, runs=parameters.n_init, rng=scatter), rule)
    if sweep.method == "elbow":
        return textbook.elbow(fit, ks, sweep.total_scale)
    score = partial(textbook.variance_ratio, X)
    if sweep.method == "silhouette":
        score = partial(textbook.mean_silhouette, X, scale=sweep.scale)
    return textbook.highest_score(fit, ks, score, sweep.total_scale / sweep.total)


def clustered(X: Array, k: int, runs: int, rng: np.random.Generator, scale: float = 0) -> Clustering:
    origin = X.mean(axis=0)  # k-means is quickest near the origin, and on columns that are contiguous
    X = X - origin
    starts = plus_plus_starts(X, k, runs, rng)
    centroids, clusters, wcss = best_kmeans(np.asfortranarray(X), starts, scale + ties.magnitude(X))[1]
    return Clustering(centroids + origin, clusters.astype(np.int8), wcss)


def in_colours_of(before: Clustering, after: Clustering) -> Clustering:
    """Renumbers `after`, which has one more cluster, so that as many points as possible keep their colour."""
    k = len(after.centroids)
    shared = np.bincount(before.clusters.astype(int) * k + after.clusters, minlength=k * k).reshape(k, k)
    order = scipy.optimize.linear_sum_assignment(shared, maximize=True)[1]
    return Clustering(after.centroids[order], np.argsort(order)[after.clusters].astype(np.int8), after.wcss)


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin:
    """The k-means model that was chosen; scikit-learn has no rule for choosing."""
    settings = {"n_clusters": int(steps[-1].metrics["k"]), "n_init": parameters.n_init}
    return Twin("sklearn.cluster.KMeans", settings, exact=False)


CHOOSE_K = Algorithm(
    id="choose-k",
    title="Choosing k",
    task=Task.CLUSTER,
    parameters=Parameters,
    steps=narrate,
    code=(textbook.elbow, textbook.highest_score, gap.gap_statistic),
    pseudocode=pseudocode,
    grains=("detail", "k"),
    grain_labels={"detail": "k-means run"},
    opening_grain=EACH_K,
    metrics={"k": "k", "wcss": "WCSS"},
    row_limit=3_000,
    twin=twin,
    main_picture="Curve",
    works=Example(
        examples.four_clusters,
        "The clusters are round and well separated, so the curve has a clear elbow at the true number of clusters.",
    ),
    fails=Example(
        "circles",
        "The data is two rings, but k-means looks for round clusters. "
        "The best score goes to a k that cuts the rings into many pieces.",
        {"method": "silhouette"},
    ),
)
