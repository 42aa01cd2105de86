"""Choosing k: run k-means for k = 1, 2, 3, …, score each clustering, and let a rule pick from the curve."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.clustering import criteria
from playground.algorithms.clustering.choose_k_stories import (
    BARS,
    Sweep,
    Trial,
    tell_choice,
    tell_clustering,
    tell_reference,
    tell_score,
)
from playground.algorithms.clustering.kmeans import Voronoi
from playground.algorithms.shared.scales import column_scales, distance_scale
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.parameters import choice, integer
from playground.core.scorecard import ALL_ALONE, ONE_CLUSTER
from playground.core.step import Step, Steps
from playground.errors import InputError
from playground.textbook import ties
from playground.textbook.arrays import Array

EACH_K = 1
METHODS = {
    "elbow": "elbow",
    "silhouette": "silhouette",
    "calinski-harabasz": "Calinski-Harabasz",
    "gap": "gap statistic",
}


@dataclass(frozen=True)
class Parameters:
    method: str = choice("elbow", "Judge by", METHODS, help="The score for each k, and the rule that picks one.")
    max_clusters: int = integer(8, "Largest k", 3, 15, limits=(3, 30))
    n_init: int = integer(10, "Starts for each k", 1, 20, limits=(1, 30), help="The run with the lowest WCSS is kept.")
    n_references: int = integer(
        10, "Reference sets", 2, 30, limits=(2, 100), when={"method": ("gap",)}, help="Sets of evenly scattered points."
    )
    gap_rule: str = choice(
        "peak",
        "One deviation from",
        {"peak": "the highest gap", "next": "the next gap"},
        when={"method": ("gap",)},
        help="The original rule looks only at the next k, so it stops early when two clusters fit no better than one.",
    )


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    rule = {
        "elbow": ("plot its WCSS", "pick the k where the curve bends"),
        "silhouette": ("average every point's silhouette", "pick the k with the highest mean"),
        "calinski-harabasz": ("divide spread between by within", "pick the k with the highest ratio"),
        "gap": (
            "run it on evenly scattered points too",
            "gap = how much tighter the data is",
            f"pick first k with gap ≥ {BARS[parameters.gap_rule]}",
        ),
    }
    return ("for k = 1, 2, …: run k-means", *rule[parameters.method])


def choose_k(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, method, lines = data.X, parameters.method, len(pseudocode(parameters))
    distinct = len(np.unique(X, axis=0))
    if distinct < 3:
        raise InputError("Choosing a number of clusters needs at least 3 different points. Add some.")
    # The references have their own random numbers, so that every method judges the same clusterings.
    scatter = rng.spawn(1)[0]
    references = scatter.uniform(X.min(axis=0), X.max(axis=0), (parameters.n_references * (method == "gap"), *X.shape))

    trials: tuple[Trial, ...] = ()
    scale, scales = distance_scale(data), column_scales(data)
    sweep, steps = (
        Sweep(method, parameters.gap_rule, min(parameters.max_clusters, distinct), parameters.max_clusters),
        0,
    )
    for k in range(1, sweep.largest + 1):
        clustering = criteria.best_kmeans(X, k, parameters.n_init, rng, scale)
        if trials:
            clustering = criteria.in_colours_of(trials[-1].clustering, clustering)
        if k == distinct:
            clustering = replace(clustering, wcss=0.0)  # whatever rounding makes of it
        trial, model = Trial(data, clustering), Voronoi(clustering.centroids, scales)
        metrics = {"k": k, "wcss": clustering.wcss}
        yield Step(tell_clustering(sweep, trials, trial, parameters.n_init), 1, model, metrics)

        spreads: tuple[float, ...] = ()
        for reference in references if clustering.wcss else ():
            found = criteria.best_kmeans(reference, k, parameters.n_init, scatter)
            spreads = (*spreads, found.wcss)
            yield Step(
                tell_reference(sweep, trials, trial, reference, found, spreads, len(references)), 2, metrics=metrics
            )

        steps += 2 + len(spreads)
        trials = (*trials, scored(replace(trial, step=steps - 1, spreads=np.array(spreads)), method))
        yield Step(tell_score(sweep, trials), lines - 1, model, metrics, EACH_K)

    best = chosen([trial for trial in trials if not trial.undefined], method, parameters.gap_rule)
    metrics = {"k": best.k, "wcss": best.clustering.wcss}
    yield Step(tell_choice(sweep, trials, best), lines, Voronoi(best.clustering.centroids, scales), metrics, EACH_K)
    return f"chose k = {best.k}"


def scored(trial: Trial, method: str) -> Trial:
    X, k, wcss = trial.data.X, trial.k, trial.clustering.wcss
    if method == "elbow":
        return replace(trial, score=wcss)
    if method == "silhouette":
        if trial.closeness is None:
            return replace(trial, undefined=ONE_CLUSTER if k == 1 else ALL_ALONE)
        return replace(trial, score=float(ties.zeroed(trial.closeness.silhouettes.mean(), 1)))
    if not wcss:
        cannot = "take its logarithm" if method == "gap" else "divide by it"
        return replace(trial, undefined=f"With k = {k} the WCSS is 0. The score is undefined: it would {cannot}.")
    if method == "gap":
        gap, deviation = criteria.gap_statistic(wcss, trial.spreads)
        return replace(trial, score=gap, deviation=deviation)
    if k == 1:
        return replace(
            trial, undefined="With one cluster Calinski-Harabasz is undefined: it divides by k − 1, which is 0."
        )
    return replace(trial, score=criteria.calinski_harabasz(trial.total, wcss, len(X), k))


def chosen(trials: Sequence[Trial], method: str, gap_rule: str) -> Trial:
    """The smallest k of those that tie."""
    scores: Array = np.array([trial.score for trial in trials])
    if method == "elbow":
        return trials[int(ties.argmax(criteria.below_chord(scores), trials[0].total_scale))]
    if method == "gap":
        rule = criteria.first_near_the_peak if gap_rule == "peak" else criteria.first_within_one_deviation
        first = rule(scores, np.array([trial.deviation for trial in trials]))
        return trials[-1 if first is None else first]
    return trials[int(ties.argmax(scores, ties.magnitude(scores, 1) * trials[0].total_scale / trials[0].total))]


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin:
    """The k-means model that was chosen; scikit-learn has no rule for choosing."""
    settings = {"n_clusters": int(steps[-1].metrics["k"]), "n_init": parameters.n_init}
    return Twin("sklearn.cluster.KMeans", settings, exact=False)


CHOOSE_K = Algorithm(
    id="choose-k",
    title="Choosing k",
    task=Task.CLUSTER,
    parameters=Parameters,
    steps=choose_k,
    pseudocode=pseudocode,
    grains=("detail", "k"),
    metrics={"k": "k", "wcss": "WCSS"},
    row_limit=3_000,
    twin=twin,
    main_picture="Curve",
    works=Example("blobs", "Round clusters that stand apart: the curve bends or peaks at their number."),
    fails=Example(
        "circles",
        "Every rule judges k-means's round clusters, so two rings are counted as many pieces.",
        {"method": "silhouette"},
    ),
)
