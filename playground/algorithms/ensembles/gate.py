"""A gate shares out each position among experts: a softmax of linear scores."""

from dataclasses import dataclass

import numpy as np

from playground.core.models import Partition
from playground.textbook.arrays import Array

RIDGE = 0.02  # on each slope, per standard deviation of its feature; without it the borders would become walls
NEWTON_STEPS = 8
SETTLING_STEPS = 5
STARTING_SHARPNESS = 2


@dataclass(frozen=True, eq=False)
class Gate(Partition):
    """The slopes in `v` are per `spread` of each feature from its `mean`, so that RIDGE treats all features alike."""

    v: Array  # (1 + d, experts)
    mean: Array
    spread: Array
    affine = True

    @staticmethod
    def around_seeds(X: Array, experts: int, rng: np.random.Generator) -> "Gate":
        """Each expert gets the surroundings of one seed. Rows far from the seeds so far are the likelier to be next."""
        mean, spread = X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
        Z = (X - mean) / spread
        seeds = Z[[rng.integers(len(Z))]]
        while len(seeds) < experts:
            gaps = ((Z[:, None] - seeds) ** 2).sum(axis=2).min(axis=1) + 1e-12
            seeds = np.vstack([seeds, Z[rng.choice(len(Z), p=gaps / gaps.sum())]])
        for _ in range(SETTLING_STEPS):  # k-means, so that no expert starts with only a fringe
            nearest = ((Z[:, None] - seeds) ** 2).sum(axis=2).argmin(axis=1)
            seeds = np.array([Z[nearest == k].mean(axis=0) if k in nearest else seeds[k] for k in range(experts)])
        # −‖z − seed‖²/2 is linear in z, but for a term that all experts share.
        v = np.vstack([-(seeds**2).sum(axis=1) / 2, seeds.T])
        return Gate(v * 2 * STARTING_SHARPNESS / X.shape[1], mean, spread)

    def scores(self, X: Array) -> Array:
        return self.v[0] + (X - self.mean) @ (self.v[1:] / self.spread[:, None])

    def probabilities(self, X: Array) -> Array:
        scores = np.ascontiguousarray(self.scores(X).T)  # numpy is slow along a short last axis
        odds = np.exp(scores - scores.max(axis=0))
        return (odds / odds.sum(axis=0)).T

    def fit_to(self, X: Array, targets: Array) -> float:
        """Σ targets · ln gate, less the penalty."""
        return float((targets * np.log(self.probabilities(X).clip(1e-300))).sum()) - self.penalty

    @property
    def penalty(self) -> float:
        return RIDGE / 2 * float((self.v[1:] ** 2).sum())

    def trained(self, X: Array, targets: Array) -> "Gate":
        """Softmax regression on shares instead of classes, by Newton's method. A step that does not help is halved."""
        Z, gate = np.column_stack([np.ones(len(X)), (X - self.mean) / self.spread]), self
        (width, experts), fit = self.v.shape, self.fit_to(X, targets)
        ridge = np.repeat([0, *[RIDGE] * (width - 1)], experts)
        for _ in range(NEWTON_STEPS):
            g = gate.probabilities(X)
            gradient = (Z.T @ (targets - g)).ravel() - ridge * gate.v.ravel()
            weighted = (Z[:, :, None] * g[:, None]).reshape(len(Z), -1)
            curvature = np.diag(ridge + 1e-6) - weighted.T @ weighted
            for k in range(experts):
                curvature[k::experts, k::experts] += Z.T @ weighted[:, k::experts]
            step = np.linalg.solve(curvature, gradient).reshape(width, experts)
            tries = (Gate(gate.v + step / 2**halvings, self.mean, self.spread) for halvings in range(12))
            better = next((each for each in tries if each.fit_to(X, targets) > fit + 1e-9), None)
            if better is None:
                break
            gate, fit = better, better.fit_to(X, targets)
        return gate
