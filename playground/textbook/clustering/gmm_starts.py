"""Where to start EM, which only climbs the hill that it is on.

EM does not mind the columns' units, so the means are chosen on z-scores.
"""

from itertools import islice

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.clustering.centres import moved_apart
from playground.textbook.clustering.gmm import Maximised, em
from playground.textbook.clustering.kmeans import Assigned, kmeans, means
from playground.textbook.clustering.mixtures import Mixture, Shape, covariance_of

TRIALS, TRIAL_ITERATIONS, TRIAL_ROWS = 8, 8, 300
FLAT = 1e-9  # a variance below this share of the data's counts as none


def equal_gaussians(X: Array, centres: Array, shape: Shape, floor: float) -> Mixture:
    """Each is a small copy of the whole cloud."""
    k, d = centres.shape
    covariance = shape(covariance_of(X) / k) + floor * np.eye(d)
    return Mixture(np.full(k, 1 / k), centres, np.tile(covariance, (k, 1, 1)))


def greedy_plus_plus(Z: Array, k: int, rng: np.random.Generator) -> list[int]:
    """k rows: each time, of four k-means++ draws, the one that leaves least WCSS."""
    rows = [int(rng.integers(len(Z)))]
    squared = ((Z - Z[rows[0]]) ** 2).sum(axis=1)
    for _ in range(k - 1):
        p = squared / squared.sum() if squared.any() else None
        candidates = rng.choice(len(Z), 4, p=p)
        left = np.minimum(squared, ((Z - Z[candidates, None]) ** 2).sum(axis=2))
        best = left.sum(axis=1).argmin()
        rows.append(candidates[best])
        squared = left[best]
    return rows


def kmeans_centres(X: Array, k: int, rng: np.random.Generator) -> Array:
    """The means in X of the clusters after ten iterations of k-means."""
    Z = z_scores(X)
    rows = greedy_plus_plus(Z, k, rng)
    centres = X[rows]
    for event in islice(kmeans(Z, Z[rows]), 20):
        if isinstance(event, Assigned):
            centres = means(X, event.clusters, centres, 0)
    return centres


def promising_centres(
    X: Array, k: int, shape: Shape, floor: float, rng: np.random.Generator
) -> Array:
    """Of several starts, the likeliest after a few iterations on a sample."""
    sample = X[rng.permutation(len(X))[: max(TRIAL_ROWS, k)]]
    Z = z_scores(sample)
    starts = [kmeans_centres(sample, k, rng)]
    # k-means cuts long stripes across, so slice the cloud thinnest and longest way too.
    axes = np.linalg.eigh(covariance_of(Z)).eigenvectors[:, [0, -1]]
    for order in (Z @ axes).argsort(axis=0).T:
        slices = np.array_split(order, k)
        starts.append(np.array([sample[rows].mean(axis=0) for rows in slices]))
    while len(starts) < TRIALS:
        starts.append(sample[greedy_plus_plus(Z, k, rng)])
    starts = [moved_apart(start, X, rng) for start in starts]
    return max(starts, key=lambda start: trial(sample, start, shape, floor))


def trial(X: Array, centres: Array, shape: Shape, floor: float) -> float:
    """The log-likelihood that a start soon reaches, unless a Gaussian collapses."""
    start = equal_gaussians(X, centres, shape, floor)
    if start.singular:
        return -np.inf
    *_, last = islice(em(X, start, shape, floor), 2 * TRIAL_ITERATIONS)
    if not isinstance(last, Maximised) or len(collapsed(X, last.mixture, shape, floor)):
        return -np.inf
    return last.log_likelihood


def collapsed(X: Array, mixture: Mixture, shape: Shape, floor: float) -> Array:
    """The Gaussians that, but for the floor, are flat in more directions than X."""
    whole = shape(covariance_of(X))
    unit = np.sqrt(np.where(whole.diagonal() > 0, whole.diagonal(), floor or 1))
    bare = np.concatenate([[whole], mixture.covariances - floor * np.eye(len(whole))])
    flat = (np.linalg.eigvalsh(bare / np.outer(unit, unit)) < FLAT).sum(axis=1)
    return np.flatnonzero(flat[1:] > flat[0])


def z_scores(X: Array) -> Array:
    spread = X.std(axis=0)
    return (X - X.mean(axis=0)) / np.where(spread > 0, spread, 1)
