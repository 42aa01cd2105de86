"""Mixtures of Gaussians, and the two halves of expectation-maximisation (EM) that fit them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.clustering.centres import first_marked
from playground.core.marks import Ellipses
from playground.core.models import Grid
from playground.printing.arithmetic import tex_quotient
from playground.printing.digits import position
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.clustering.centres import moved_apart
from playground.wording import Rounded

SHAPES = {"full": "full: any ellipse", "diag": "diagonal: upright", "spherical": "spherical: round"}
FLAT = 1e-9  # a variance below this share of the data's counts as none
TRIALS, TRIAL_ITERATIONS, TRIAL_ROWS = 8, 8, 300
EMPTY = 1e-10  # in points


@dataclass(frozen=True, eq=False)
class Mixture:
    """p(x) = Σ π N(x | μ, Σ). Densities are kept as logarithms, because far from a mean they underflow."""

    weights: Array  # π, (k,)
    means: Array  # μ, (k, d)
    covariances: Array  # Σ, (k, d, d)

    @cached_property
    def whiteners(self) -> Array:
        """For each Gaussian the W that makes (x − μ) W round, with variance 1."""
        return np.linalg.inv(np.linalg.cholesky(self.covariances)).transpose(0, 2, 1)

    @property
    def singular(self) -> bool:
        """Whether a Gaussian has no width in some direction, and so no density."""
        try:
            return not np.isfinite(self.whiteners).all()
        except np.linalg.LinAlgError:
            return True

    @cached_property
    def log_peaks(self) -> Array:
        """ln π N(μ | μ, Σ): each Gaussian's height at its own mean."""
        narrowness = np.log(self.whiteners.diagonal(axis1=1, axis2=2)).sum(axis=1)
        return np.log(self.weights) + narrowness - self.means.shape[1] / 2 * np.log(2 * np.pi)

    @cached_property
    def log_top(self) -> float:
        """ln p at the mean where it is highest."""
        return float(self.log_density(self.means).max())

    @cached_property
    def scale(self) -> float:
        """For ties: how large the coordinates are, counted in standard deviations."""
        return 1 + ties.magnitude(np.abs(self.means[:, None]) @ np.abs(self.whiteners))

    @cached_property
    def spreads(self) -> Array:
        """(k, d) standard deviations."""
        return np.sqrt(self.covariances.diagonal(axis1=1, axis2=2))

    @cached_property
    def written_means(self) -> list[list[Rounded]]:
        exact = ties.zeroed(self.means, self.spreads)
        return [position(mean, spreads) for mean, spreads in zip(exact, self.spreads, strict=True)]

    def likeliest(self, X: Array) -> Array:
        """For each point, the first of the Gaussians that are likeliest to have made it."""
        logarithms = self.log_joint(X).T
        top = logarithms.max(axis=0)
        return first_marked(ties.at_most(top, logarithms, self.scale + np.abs(top)))

    def squared_distances(self, X: Array) -> Array:
        """(n, k) Mahalanobis distances, squared: how many standard deviations each point is from each mean."""
        whitened = (X - self.means[:, None]) @ self.whiteners
        return np.einsum("knd,knd->kn", whitened, whitened).T

    def log_joint(self, X: Array) -> Array:
        """(n, k) ln π N(x | μ, Σ)."""
        return self.log_peaks - self.squared_distances(X) / 2

    def log_density(self, X: Array) -> Array:
        """(n,) ln p(x)."""
        return _normalised(self.log_joint(X))[1]

    def grid_log_joint(self, grid: Grid) -> Array:
        """`log_joint` over a grid, where ‖a + b‖² = ‖a‖² + ‖b‖² + 2 a·b needs only its rows and columns."""
        across = np.where(grid.vertical, 0, grid.across - self.means[:, None]) @ self.whiteners
        up = np.where(grid.vertical, grid.up - self.means[:, None], 0) @ self.whiteners
        halves = (across**2).sum(axis=2)[:, None, :] / 2 + (up**2).sum(axis=2)[:, :, None] / 2
        return (self.log_peaks[:, None, None] - halves - up @ across.transpose(0, 2, 1)).transpose(1, 2, 0)

    def ellipses(self, label: str = "1σ and 2σ") -> Ellipses:
        return Ellipses(self.means, self.covariances, label=label, groups=np.arange(len(self.means)))


def expectation(X: Array, mixture: Mixture) -> tuple[Array, float]:
    """The E-step: by Bayes' rule, each Gaussian's share of each point, (n, k). Also the mean log-likelihood."""
    shares, log_densities = _normalised(mixture.log_joint(X))
    return shares, float(log_densities.mean())


def likelihood_formula(mean: float, n: int) -> list[str]:
    return [r"\text{mean log-likelihood} = \sum \ln p(x) \,/\, n", f"= {tex_quotient(mean * n, n, mean)}"]


def maximisation(X: Array, shares: Array, before: Mixture, shape: str, floor: float) -> Mixture:
    """The M-step: each Gaussian fitted to the points, weighted by its shares. One that has none stays as it was."""
    totals = shares.sum(axis=0)
    means, covariances = before.means.copy(), before.covariances.copy()
    for gaussian in np.flatnonzero(totals > EMPTY):
        weights = shares[:, gaussian] / totals[gaussian]
        means[gaussian] = X[0] + weights @ (X - X[0])  # from a nearby origin, to keep precision
        offsets = X - means[gaussian]
        covariances[gaussian] = shaped(weights * offsets.T @ offsets, shape, floor)
    return Mixture(np.maximum(totals / len(X), 1e-300), means, covariances)


def shaped(covariance: Array, shape: str, floor: float = 0) -> Array:
    """The likeliest covariance of one of the SHAPES, with `floor` added to each variance."""
    identity, variances = np.eye(len(covariance)), covariance.diagonal()
    allowed = {"full": covariance, "diag": identity * variances, "spherical": identity * variances.mean()}
    return allowed[shape] + floor * identity


def covariance_of(X: Array) -> Array:
    offsets = X - X[0] - (X - X[0]).mean(axis=0)
    return offsets.T @ offsets / len(X)


def usual_floor(X: Array) -> float:
    """A millionth of the narrowest column's variance, which suits any units; yet never lost in rounding."""
    variances = covariance_of(X).diagonal()
    return float(max(1e-6 * variances[variances > 0].min(), 1e-14 * variances.max())) if variances.any() else 1e-6


def starting_at(means: Array, X: Array, shape: str, floor: float) -> Mixture:
    """Equal Gaussians, each a small copy of the whole cloud."""
    k = len(means)
    return Mixture(np.full(k, 1 / k), means, np.tile(shaped(covariance_of(X) / k, shape, floor), (k, 1, 1)))


def far_apart(X: Array, k: int, rng: np.random.Generator) -> Array:
    return _far_apart(_in_deviations(X), k, rng)


def kmeans_centroids(X: Array, k: int, rng: np.random.Generator) -> Array:
    return moved_apart(_kmeans(X, _in_deviations(X), k, rng), X, rng)


def _far_apart(Z: Array, k: int, rng: np.random.Generator) -> Array:
    """The rows that greedy k-means++ picks: of a few distant candidates, the one that leaves the rest nearest."""
    rows = [rng.integers(len(Z))]
    squared = ((Z - Z[rows[0]]) ** 2).sum(axis=1)
    for _ in range(k - 1):
        candidates = rng.choice(len(Z), 4, p=squared / squared.sum() if squared.any() else None)
        left = np.minimum(squared, ((Z - Z[candidates, None]) ** 2).sum(axis=2))
        best = left.sum(axis=1).argmin()
        rows, squared = [*rows, candidates[best]], left[best]
    return np.array(rows)


def _kmeans(X: Array, Z: Array, k: int, rng: np.random.Generator) -> Array:
    """The means in X of the clusters that k-means finds in Z."""
    members = np.arange(len(Z)) == _far_apart(Z, k, rng)[:, None]  # (k, n)
    for _ in range(10):
        centroids = members @ Z / members.sum(axis=1, keepdims=True)
        nearest = np.arange(k)[:, None] == ((centroids**2).sum(axis=1) - 2 * Z @ centroids.T).argmin(axis=1)
        members = np.where(nearest.any(axis=1, keepdims=True), nearest, members)
    return members @ X / members.sum(axis=1, keepdims=True)


def promising_means(X: Array, k: int, shape: str, floor: float, rng: np.random.Generator) -> Array:
    """Of several starts, the one that is likeliest after a few iterations. EM only climbs the hill that it is on."""
    whole, X = X, X[rng.permutation(len(X))[: max(TRIAL_ROWS, k)]]

    def promise(means: Array) -> float:
        mixture = starting_at(means, X, shape, floor)
        for _ in range(TRIAL_ITERATIONS):
            if not mixture.singular:
                mixture = maximisation(X, expectation(X, mixture)[0], mixture, shape, floor)
        return -np.inf if mixture.singular or len(collapsed(X, mixture, shape, floor)) else expectation(X, mixture)[1]

    # k-means cuts long stripes across, so equal slices of the cloud, both thinnest and longest way, are tried too.
    Z = _in_deviations(X)
    orders = (Z @ np.linalg.eigh(covariance_of(Z))[1][:, [0, -1]]).argsort(axis=0).T
    starts = [_kmeans(X, Z, k, rng)]
    starts += [np.array([X[rows].mean(axis=0) for rows in np.array_split(order, k)]) for order in orders]
    starts += [X[_far_apart(Z, k, rng)] for _ in range(TRIALS - len(starts))]
    return max((moved_apart(start, whole, rng) for start in starts), key=promise)


def collapsed(X: Array, mixture: Mixture, shape: str, floor: float) -> Array:
    """The Gaussians that, but for the floor, are flat in more directions than the points as a whole."""
    whole = shaped(covariance_of(X), shape)
    unit = np.sqrt(np.where(whole.diagonal() > 0, whole.diagonal(), floor or 1))
    bare = np.concatenate([[whole], mixture.covariances - floor * np.eye(len(whole))])
    flat = (np.linalg.eigvalsh(bare / np.outer(unit, unit)) < FLAT).sum(axis=1)
    return np.flatnonzero(flat[1:] > flat[0])


def _in_deviations(X: Array) -> Array:
    """EM does not mind the columns' units, so neither should its start."""
    spread = X.std(axis=0)
    return (X - X.mean(axis=0)) / np.where(spread > 0, spread, 1)


def _normalised(logarithms: Array) -> tuple[Array, Array]:
    """Each row's values as shares of their sum, and the logarithm of that sum."""
    largest = logarithms.max(axis=1, keepdims=True)
    values = np.exp(logarithms - largest)
    totals = values.sum(axis=1, keepdims=True)
    return values / totals, (largest + np.log(totals))[:, 0]
