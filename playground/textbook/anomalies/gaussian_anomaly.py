"""Anomalies by density: a point is strange where a fitted Gaussian is low."""

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.clustering.mixtures import Mixture, covariance_of
from playground.textbook.ties import zeroed


def centre_of(X: Array, scales: Array | float = 0) -> Array:
    mean = zeroed(X.mean(axis=0), scales)
    return mean


def gaussian_around(mean: Array, X: Array, floor: float) -> Mixture:
    """The `floor` keeps Σ invertible when the points lie in a line."""
    covariance = covariance_of(X) + floor * np.eye(len(mean))
    return Mixture(np.ones(1), mean[None], covariance[None])


def mahalanobis(X: Array, gaussian: Mixture) -> Array:
    """(n,) d = √((x − μ)ᵀ Σ⁻¹ (x − μ)), for which p(x) = p(μ) exp(−d² / 2)."""
    squared = gaussian.squared_distances(X)[:, 0]
    scores = zeroed(np.sqrt(squared), gaussian.scale)
    return scores


def density_score(X: Array, mixture: Mixture) -> Array:
    """(n,) a mixture's density as a distance, by the formula for one Gaussian."""
    log_top = highest_log_density(mixture)
    drop = zeroed(log_top - mixture.log_density(X), 1 + abs(log_top))
    scores = np.sqrt(2 * np.maximum(drop, 0))
    return scores


def highest_log_density(mixture: Mixture) -> float:
    return float(mixture.log_density(mixture.means).max())
