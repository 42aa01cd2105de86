"""Scores of a clustering."""

import numpy as np

from playground.data.dataset import UNLABELLED, Array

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


def cluster_scores(X: Array, clusters: Array, labels: Array) -> dict[str, float]:
    """Those of CLUSTER_SCORES that are defined here."""
    from sklearn import metrics  # takes a second to import, so only on demand

    _, clusters = np.unique(clusters, return_inverse=True)
    sizes = np.bincount(clusters)
    means = np.column_stack([np.bincount(clusters, column) for column in X.T]) / sizes[:, None]
    scores = {"wcss": ((X - means[clusters]) ** 2).sum(), "bcss": sizes @ ((means - X.mean(axis=0)) ** 2).sum(axis=1)}
    if 1 < len(sizes) < len(X) and scores["wcss"] > 0:
        scores["calinski_harabasz"] = metrics.calinski_harabasz_score(X, clusters)
    sample = np.sort(np.random.default_rng(0).permutation(len(X))[:SILHOUETTE_SAMPLE])
    if 1 < len(np.unique(clusters[sample])) < len(sample):
        scores["silhouette"] = metrics.silhouette_score(X[sample] - X.mean(axis=0), clusters[sample])
    labelled = labels != UNLABELLED
    if len(np.unique(labels[labelled])) > 1:
        pair = labels[labelled], clusters[labelled]
        agreement = metrics.homogeneity_completeness_v_measure(*pair)
        scores |= zip(("homogeneity", "completeness", "v_measure"), agreement, strict=True)
        scores["rand_index"] = metrics.rand_score(*pair)
    return {name: float(value) for name, value in scores.items()}
