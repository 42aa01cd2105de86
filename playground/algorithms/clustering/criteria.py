"""Ways to judge a number of clusters, and the finished k-means runs that they judge."""

from dataclasses import dataclass

import numpy as np
import scipy

from playground.algorithms.clustering.centres import first_marked
from playground.algorithms.shared.scales import squares_scale
from playground.textbook import ties
from playground.textbook.arrays import Array

MOST_ITERATIONS = 100


@dataclass(frozen=True, eq=False)
class Clustering:
    centroids: Array  # (k, d)
    clusters: Array  # (n,)
    wcss: float


def best_kmeans(X: Array, k: int, starts: int, rng: np.random.Generator, scale: float = 0) -> Clustering:
    """The lowest WCSS of several runs from k-means++ starts. They run side by side, along the first axis.

    `scale` is that of distances, for ties, which go to the first centroid and the first run.
    """
    origin = X.mean(axis=0)
    X = X - origin
    centroids, clusters = _spread_out(X, k, starts, rng), np.full((starts, len(X)), -1)
    moving, columns, extent = np.arange(starts), np.ascontiguousarray(X.T), ties.magnitude(X)
    for _ in range(MOST_ITERATIONS):
        now = centroids[moving]
        scores = 2 * now @ columns - (now**2).sum(axis=2, keepdims=True)
        nearest = first_marked(~ties.below(scores, scores.max(axis=1, keepdims=True), (scale + extent) * extent))
        changed = (nearest != clusters[moving]).any(axis=1)
        clusters[moving], moving = nearest, moving[changed]
        if not len(moving):
            break
        members = (clusters[moving, None] == np.arange(k)[:, None]).astype(float)
        sizes = members.sum(axis=2, keepdims=True)
        centroids[moving] = np.where(sizes > 0, members @ X / sizes.clip(1), now[changed])
    spreads = [float(((X - at[own]) ** 2).sum()) for at, own in zip(centroids, clusters, strict=True)]
    best = int(ties.argmin(np.array(spreads), squares_scale(min(spreads), len(X), scale)))
    return Clustering(centroids[best] + origin, clusters[best].astype(np.int8), spreads[best])


def _spread_out(X: Array, k: int, starts: int, rng: np.random.Generator) -> Array:
    chosen, squared = [rng.integers(len(X), size=starts)], np.full((starts, len(X)), np.inf)
    for _ in range(k - 1):
        squared = np.minimum(squared, scipy.spatial.distance.cdist(X[chosen[-1]], X, "sqeuclidean"))
        running = squared.cumsum(axis=1)
        chosen.append((running > rng.random((starts, 1)) * running[:, -1:]).argmax(axis=1))
    return X[np.transpose(chosen)]


def in_colours_of(before: Clustering, after: Clustering) -> Clustering:
    """Renumbers `after`, which has one more cluster, so that as many points as possible keep their colour."""
    k = len(after.centroids)
    shared = np.bincount(before.clusters.astype(int) * k + after.clusters, minlength=k * k).reshape(k, k)
    order = scipy.optimize.linear_sum_assignment(shared, maximize=True)[1]
    return Clustering(after.centroids[order], np.argsort(order)[after.clusters].astype(np.int8), after.wcss)


def calinski_harabasz(total: float, wcss: float, n: int, k: int) -> float:
    return ((total - wcss) / (k - 1)) / (wcss / (n - k))


def gap_statistic(wcss: float, reference_wcss: Array) -> tuple[float, float]:
    """Tibshirani, Walther and Hastie's gap, and its deviation s."""
    logs = np.log(reference_wcss)
    return float(logs.mean() - np.log(wcss)), float(logs.std() * np.sqrt(1 + 1 / len(logs)))


def below_chord(values: Array) -> Array:
    """How far each value lies under the straight line from the first to the last. The elbow lies furthest."""
    return np.linspace(values[0], values[-1], len(values)) - values


def first_near_the_peak(gaps: Array, deviations: Array) -> int:
    """The index of the first gap that is within one deviation of the highest (Dudoit and Fridlyand)."""
    peak = gaps.argmax()
    return int((gaps >= gaps[peak] - deviations[peak]).argmax())


def first_within_one_deviation(gaps: Array, deviations: Array) -> int | None:
    """The index of the first gap that the next does not beat by more than its deviation."""
    enough = gaps[:-1] >= gaps[1:] - deviations[1:]
    return int(enough.argmax()) if enough.any() else None
