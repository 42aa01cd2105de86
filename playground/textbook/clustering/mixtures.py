"""Mixtures of Gaussians. Densities are logarithms, since far out they underflow."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.clustering.centres import arg_min
from playground.textbook.probability import logsumexp
from playground.textbook.ties import below, magnitude

Shape = Callable[[Array], Array]  # from a covariance to the likeliest that is allowed


@dataclass(frozen=True, eq=False)
class Mixture:
    """p(x) = Σ π N(x | μ, Σ)"""

    weights: Array  # π, (k,)
    means: Array  # μ, (k, d)
    covariances: Array  # Σ, (k, d, d)

    def log_density(self, X: Array) -> Array:
        """(n,) ln p(x)"""
        return logsumexp(self.log_joint(X))[:, 0]

    def log_joint(self, X: Array) -> Array:
        """(n, k) ln π N(x | μ, Σ)"""
        return self.log_peaks - self.squared_distances(X) / 2

    def squared_distances(self, X: Array) -> Array:
        """(n, k) (x − μ)ᵀ Σ⁻¹ (x − μ), the squares of the Mahalanobis distances."""
        whitened = (X - self.means[:, None]) @ self.whiteners
        return np.einsum("knd,knd->kn", whitened, whitened).T

    def likeliest(self, X: Array) -> Array:
        """(n,) the first of the Gaussians likeliest to have made each point."""
        log_joint = self.log_joint(X)
        top = log_joint.max(axis=1, keepdims=True)
        return arg_min(below(log_joint, top, self.scale + np.abs(top)))

    @cached_property
    def whiteners(self) -> Array:
        """(k, d, d) the W that makes (x − μ) W round, with variance 1."""
        return np.linalg.inv(np.linalg.cholesky(self.covariances)).mT

    @cached_property
    def log_peaks(self) -> Array:
        """(k,) ln π N(μ | μ, Σ) = ln π − ½ ln |Σ| − ½ d ln 2π"""
        d = self.means.shape[1]
        log_det = -2 * np.log(self.whiteners.diagonal(axis1=1, axis2=2)).sum(axis=1)
        return np.log(self.weights) - log_det / 2 - d / 2 * np.log(2 * np.pi)

    @property
    def singular(self) -> bool:
        """Whether a Gaussian has no width in some direction, and so no density."""
        try:
            return not np.isfinite(self.whiteners).all()
        except np.linalg.LinAlgError:
            return True

    @cached_property
    def scale(self) -> float:
        """For ties: how large the coordinates are, in standard deviations."""
        return 1 + magnitude(np.abs(self.means[:, None]) @ np.abs(self.whiteners))


def full(covariance: Array) -> Array:
    return covariance


def diagonal(covariance: Array) -> Array:
    return np.diag(covariance.diagonal())


def spherical(covariance: Array) -> Array:
    return covariance.diagonal().mean() * np.eye(len(covariance))


def covariance_of(X: Array) -> Array:
    offsets = X - X[0] - (X - X[0]).mean(axis=0)  # exactly 0 for a constant column
    return offsets.T @ offsets / len(X)


def usual_floor(X: Array) -> float:
    """A millionth of the least variance of a column, but never lost in rounding."""
    variances = covariance_of(X).diagonal()
    if not variances.any():
        return 1e-6
    return float(max(1e-6 * variances[variances > 0].min(), 1e-14 * variances.max()))
