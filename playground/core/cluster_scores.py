"""Scores of a clustering, and the reasons why some may be undefined."""

import numpy as np

from playground.core.charts.scorecard import Scorecard
from playground.core.silhouettes import closeness
from playground.core.ties import zeroed
from playground.data.dataset import UNLABELLED, Array
from playground.wording import count, num, percent

SILHOUETTE_SAMPLE = 3_000
CLUSTER_SCORES = {
    "wcss": "WCSS",
    "bcss": "BCSS",
    "calinski_harabasz": "Calinski-Harabasz",
    "silhouette": "silhouette",
    "homogeneity": "homogeneity",
    "completeness": "completeness",
    "v_measure": "V-measure",
    "rand_index": "Rand index",
}
MEANINGS = {
    "wcss": "spread within the clusters",
    "bcss": "spread between the clusters",
    "calinski_harabasz": "between over within, allowing for k",
    "silhouette": "own cluster against the next, −1 to 1",
    "homogeneity": "1 if each cluster holds only one class",
    "completeness": "1 if each class is all in one cluster",
    "v_measure": "the harmonic mean of those two",
    "rand_index": "share of pairs rightly together or apart",
}
ONE_CLUSTER = "With one cluster the silhouette is undefined: a point has no other cluster to be compared with."
ALL_ALONE = "With every point alone the silhouette is undefined: no point has others in its cluster to measure to."


def cluster_scores(X: Array, clusters: Array, labels: Array) -> dict[str, float]:
    """Those of CLUSTER_SCORES that are defined here.

    Noise, cluster −1, has no centre, so distances leave it out. Against the labels it counts as one more cluster:
    otherwise a clustering could score well by calling every hard point noise.
    """
    kept = clusters >= 0
    scores = (_tightness(X[kept], clusters[kept]) if kept.any() else {}) | _agreement(labels, clusters)
    return {name: float(value) for name, value in scores.items()}


def _tightness(X: Array, clusters: Array) -> dict[str, float]:
    _, clusters = np.unique(clusters, return_inverse=True)
    sizes = np.bincount(clusters)
    X = X - X[0]  # so that identical points have no spread, however they round
    means = np.column_stack([np.bincount(clusters, column) for column in X.T]) / sizes[:, None]
    within, between = zeroed(X - means[clusters], np.abs(X)), zeroed(means - X.mean(axis=0), np.abs(X).mean(axis=0))
    scores = {"wcss": (within**2).sum(), "bcss": sizes @ (between**2).sum(axis=1)}
    if len(sizes) == 1:
        scores["bcss"] = 0
    if 1 < len(sizes) < len(X) and scores["wcss"] > 1e-24 * scores["bcss"]:
        scores["calinski_harabasz"] = (scores["bcss"] / (len(sizes) - 1)) / (scores["wcss"] / (len(X) - len(sizes)))
    sample = np.sort(np.random.default_rng(0).permutation(len(X))[:SILHOUETTE_SAMPLE])
    if 1 < len(np.unique(clusters[sample])) < len(sample):
        scores["silhouette"] = zeroed(closeness(X[sample], clusters[sample]).silhouettes.mean(), 1)
    return scores


def _agreement(labels: Array, clusters: Array) -> dict[str, float]:
    labelled = labels != UNLABELLED
    if len(np.unique(labels[labelled])) < 2:
        return {}
    pairs = np.column_stack([labels[labelled], clusters[labelled]])
    classes, groups, cells = (np.unique(each, axis=0, return_counts=True)[1] for each in (*pairs.T, pairs))
    shared = zeroed(_entropy(classes) + _entropy(groups) - _entropy(cells), _entropy(cells))
    homogeneity = round(shared / _entropy(classes), 12)
    completeness = round(shared / _entropy(groups), 12) if len(groups) > 1 else 1
    v_measure = 2 * homogeneity * completeness / ((homogeneity + completeness) or 1)
    disagreeing = _pairs(classes) + _pairs(groups) - 2 * _pairs(cells)
    rand_index = 1 - disagreeing / _pairs(classes.sum())
    return {"homogeneity": homogeneity, "completeness": completeness, "v_measure": v_measure, "rand_index": rand_index}


def _entropy(counts: Array) -> float:
    shares = counts / counts.sum()
    return float(-shares @ np.log2(shares))


def _pairs(sizes: Array) -> int:
    return int((sizes * (sizes - 1) // 2).sum())


def scorecard(scores: dict[str, float], clusters: Array | None) -> Scorecard:
    """`clusters` is None at a step that has no clustering."""
    always = ("calinski_harabasz", "silhouette") if "wcss" in scores else ()
    names = [name for name in CLUSTER_SCORES if name in scores or name in always]
    rows = [(CLUSTER_SCORES[name], num(scores[name]) if name in scores else "–") for name in names]
    meanings = [MEANINGS[name] for name in names]
    return Scorecard("Scores", ("measure", "value"), rows, meanings=meanings, remark=_remark(scores, clusters))


def _remark(scores: dict[str, float], clusters: Array | None) -> str:
    if clusters is None:
        return "This step has no finished clustering to score. Go on to the end."
    kept = clusters[clusters >= 0]
    if not len(kept):
        return "Every point is noise, so there is no cluster whose spread could be measured."
    said, found = [], len(np.unique(kept))
    if noise := len(clusters) - len(kept):
        said.append(f"Distances leave out {count(noise, 'noise point')} ({percent(noise / len(clusters))} of all).")
        if "v_measure" in scores:
            said.append("Against the labels, noise counts as one more cluster.")
    if found == 1:
        said.append(ONE_CLUSTER)
    elif found == len(kept):
        said.append(ALL_ALONE)
    elif "calinski_harabasz" not in scores:
        said.append("Calinski-Harabasz is undefined: it divides by the WCSS, which is 0.")
    if 1 < found < len(kept) and len(kept) > SILHOUETTE_SAMPLE:
        sample = f"a sample of {SILHOUETTE_SAMPLE:,} points"
        said.append(f"The silhouette is {'of' if 'silhouette' in scores else 'undefined on'} {sample}.")
    return " ".join(said)
