"""Choosing DBSCAN's radius ε from the data, in whatever units it has."""

import numpy as np
import scipy

from playground.textbook.arrays import Array

LEAST_SHARE = 0.06  # of the points, for a cluster to count


def core_distances(X: Array, min_samples: int) -> Array:
    """(n,) the least ε that makes each point core, or else that reaches all points."""
    return scipy.spatial.KDTree(X).query(X, [min(min_samples, len(X))])[0][:, 0]


def fitted_radius(X: Array, min_samples: int) -> float:
    """An ε that makes nearly every point core, but keeps two sizeable clusters apart.

    The usual knee in the sorted core distances is often too small on even data, and
    too large on real data.
    """
    cores = core_distances(X, max(min_samples, 2))
    if not cores.any():
        gaps = scipy.spatial.distance.pdist(np.unique(X, axis=0))
        return _rounded(gaps.min() / 2) if len(gaps) else 1.0
    usual, ample = np.quantile(cores[cores > 0], [0.5, 0.95])
    merges = _merge_radii(X, cores, max(min_samples, LEAST_SHARE * len(X)))
    last = merges[-1] if len(merges) and merges[-1] > usual else np.inf
    return _rounded(min(max(ample, 2 * usual), last))


def _merge_radii(X: Array, cores: Array, sizeable: float) -> Array:
    """By single linkage: a pair links once ε makes both core and spans their gap."""
    linked_at = scipy.spatial.distance.pdist(X)  # each point's to the later ones
    row_ends = np.arange(len(X) - 1, 0, -1).cumsum()
    for point, row in enumerate(np.split(linked_at, row_ends)):
        np.maximum(row, np.maximum(cores[point], cores[point + 1 :]), out=row)
    merges = scipy.cluster.hierarchy.linkage(linked_at, "single")
    sizes = np.append(np.ones(len(X)), merges[:, 3])
    return merges[sizes[merges[:, :2].astype(int)].min(axis=1) >= sizeable, 2]


def _rounded(radius: float) -> float:
    """Down to three digits, so that the ε on screen is the one computed with."""
    digit = 10.0 ** (np.floor(np.log10(radius)) - 2)
    return float(f"{np.floor(radius / digit - 1e-6) * digit:.3g}")
