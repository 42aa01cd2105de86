"""A multivariate normal density p(x | c) for each class."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.bayes.gaussian import mean_of

RIDGE = 1e-9  # of each feature's variance, so that a class that lies flat has a density


class Normals(NamedTuple):
    means: Array  # (k, d)
    covariances: Array  # (k, d, d)
    whiteners: Array  # (k, d, d) W with ‖W(x − μ)‖² = (x − μ)ᵀ Σ⁻¹ (x − μ)
    log_peaks: Array  # (k,) ln p(μ | c)
    flat: Array  # (k,) whether only the ridge makes Σ invertible

    @property
    def deviations(self) -> Array:
        return np.sqrt(np.diagonal(self.covariances, axis1=1, axis2=2))

    def log(self, X: Array) -> Array:
        """(k, n) ln p(x | c)"""
        pairs = zip(self.means, self.whiteners, strict=True)
        mahalanobis = [(((X - mean) @ W.T) ** 2).sum(axis=1) for mean, W in pairs]
        return self.log_peaks[:, None] - np.array(mahalanobis) / 2


def fit_normals(
    X: Array,
    y: Array,
    covariance: Callable[[Array, Array], Array],
    scales: Array | float = 0,
) -> Normals:
    """X: (n, d). y: (n,) classes. covariance: full, tied or diagonal."""
    classes = range(y.max() + 1)
    means = np.array([mean_of(X[y == c], scales) for c in classes])
    # In standard deviations, so that columns of very different size invert well.
    unit = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
    offsets = (X - means[y]) / unit
    sigmas = np.array([covariance(offsets, y == c) for c in classes])
    sigmas += RIDGE * np.eye(X.shape[1])

    variances, axes = np.linalg.eigh(sigmas)
    whiteners = axes.transpose(0, 2, 1) / np.sqrt(variances)[:, :, None] / unit
    log_peaks = -np.log(2 * np.pi * variances * unit**2).sum(axis=1) / 2
    flat = variances[:, 0] < 2 * RIDGE
    return Normals(means, sigmas * np.outer(unit, unit), whiteners, log_peaks, flat)


def full(offsets: Array, in_class: Array) -> Array:
    """Each class its own: quadratic discriminant analysis."""
    own = offsets[in_class]
    return own.T @ own / len(own)


def tied(offsets: Array, in_class: Array) -> Array:
    """One for all classes: linear discriminant analysis."""
    return offsets.T @ offsets / len(offsets)


def diagonal(offsets: Array, in_class: Array) -> Array:
    """No correlations: Gaussian naive Bayes."""
    return np.diag((offsets[in_class] ** 2).mean(axis=0))
