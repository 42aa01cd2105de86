"""A gate shares out each point among experts: a softmax of linear scores."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.clustering.kmeans import Moved, kmeans
from playground.textbook.probability import softmax

RIDGE = 0.02  # on each slope; without it the borders would become walls
NEWTON_STEPS = 8
KMEANS_STEPS = 5
STARTING_SHARPNESS = 2


class Gate(NamedTuple):
    """Its slopes are per `spread` from the `mean`, so RIDGE treats features alike."""

    V: Array  # (1 + d, experts)
    mean: Array
    spread: Array

    def scores(self, X: Array) -> Array:
        return self.V[0] + (X - self.mean) @ (self.V[1:] / self.spread[:, None])

    def probabilities(self, X: Array) -> Array:
        """(n, experts)"""
        by_expert = self.scores(X).T.copy()  # numpy is slow along a short last axis
        return softmax(by_expert, axis=0).T

    def penalty(self) -> float:
        return RIDGE / 2 * float((self.V[1:] ** 2).sum())


def random_gate(X: Array, experts: int, rng: np.random.Generator) -> Gate:
    """Each expert gets the surroundings of one seed. Seeds tend to be far apart."""
    mean = X.mean(axis=0)
    spread = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
    Z = (X - mean) / spread
    seeds = Z[[rng.integers(len(Z))]]
    while len(seeds) < experts:
        squared = ((Z[:, None] - seeds) ** 2).sum(axis=2).min(axis=1) + 1e-12
        seeds = np.vstack([seeds, Z[rng.choice(len(Z), p=squared / squared.sum())]])
    # A little k-means, so that no expert starts with only a fringe.
    moves = (event.centroids for event in kmeans(Z, seeds) if isinstance(event, Moved))
    *_, seeds = islice(moves, KMEANS_STEPS)
    # −‖z − seed‖²/2 is linear in z, but for a term that all experts share.
    V = np.vstack([-(seeds**2).sum(axis=1) / 2, seeds.T])
    return Gate(V * 2 * STARTING_SHARPNESS / X.shape[1], mean, spread)


def train_gate(gate: Gate, X: Array, r: Array) -> Gate:
    """Softmax regression on the responsibilities r, (n, experts), by Newton's method.

    A step that does not help is halved.
    """
    Z = np.column_stack([np.ones(len(X)), (X - gate.mean) / gate.spread])
    width, experts = gate.V.shape
    ridge = np.repeat([0, *[RIDGE] * (width - 1)], experts)
    best = gate_objective(gate, X, r)
    for _ in range(NEWTON_STEPS):
        g = gate.probabilities(X)
        gradient = (Z.T @ (r - g)).ravel() - ridge * gate.V.ravel()
        Zg = (Z[:, :, None] * g[:, None]).reshape(len(Z), -1)
        hessian = np.diag(ridge + 1e-6) - Zg.T @ Zg
        for e in range(experts):
            hessian[e::experts, e::experts] += Z.T @ Zg[:, e::experts]
        step = np.linalg.solve(hessian, gradient).reshape(width, experts)
        for halvings in range(12):
            trial = gate._replace(V=gate.V + step / 2**halvings)
            if (objective := gate_objective(trial, X, r)) > best + 1e-9:
                gate, best = trial, objective
                break
        else:
            return gate
    return gate


def gate_objective(gate: Gate, X: Array, r: Array) -> float:
    """Σ r ln g, less the penalty."""
    log_g = np.log(gate.probabilities(X).clip(1e-300))
    return float((r * log_g).sum()) - gate.penalty()
