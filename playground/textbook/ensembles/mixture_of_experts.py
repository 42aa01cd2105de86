"""A mixture of experts: a gate learns which simple classifier to trust where.

By expectation-maximisation: an expert is responsible for a row in so far as the gate
sends it there and the expert gets it right.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ensembles.gate import Gate, random_gate, train_gate
from playground.textbook.ensembles.members import Learner, Model
from playground.textbook.ties import zeroed

LEAST_LIKELIHOOD = 0.001  # so that an expert that is always sure is never ∞ wrong


class Started(NamedTuple):
    gate: Gate
    responsibilities: Array  # (n, experts)


class ExpertTrained(NamedTuple):
    place: int
    experts: tuple[Model, ...]  # so far
    fits: list[float]  # Σ r ln P(y) of the new expert, then of any old one


class Reassigned(NamedTuple):
    responsibilities: Array


class GateTrained(NamedTuple):
    gate: Gate
    loss: float


class Settled(NamedTuple):
    loss: float


def mixture_of_experts(
    X: Array,
    y: Array,
    learners: Sequence[Learner],
    rounds: int,
    tolerance: float,
    rng: np.random.Generator,
) -> Iterator[Started | ExpertTrained | Reassigned | GateTrained | Settled]:
    """X: (n, d). y: (n,) classes. Each learner's fit(weights) trains an expert."""
    gate = random_gate(X, len(learners), rng)
    r = gate.probabilities(X)
    yield Started(gate, r)

    experts: list[Model] = []
    previous = np.inf
    for _ in range(rounds):
        for e, fit in enumerate(learners):
            weights = r[:, e] + 1e-12  # an expert that has lost every row needs some
            rivals = [fit(weights), *experts[e : e + 1]]
            # Not every learner maximises this, so the old expert stays if it is better.
            fits = [float(weights @ np.log(likelihood(h, X, y))) for h in rivals]
            experts[e : e + 1] = [rivals[np.argmax(fits)]]
            yield ExpertTrained(e, tuple(experts), fits)

        joint = joint_probabilities(gate, experts, X, y)
        r = joint / joint.sum(axis=1, keepdims=True)
        yield Reassigned(r)

        gate = train_gate(gate, X, r)
        loss = mixture_loss(gate, experts, X, y)
        yield GateTrained(gate, loss)
        if previous - loss < tolerance:
            yield Settled(loss)
            return
        previous = loss


def likelihood(expert: Model, X: Array, y: Array) -> Array:
    """(n,) the probability that it gives each row's own class."""
    return np.maximum(expert.probabilities(X)[np.arange(len(y)), y], LEAST_LIKELIHOOD)


def joint_probabilities(
    gate: Gate, experts: Sequence[Model], X: Array, y: Array
) -> Array:
    """(n, experts) g · P(y)"""
    P = np.column_stack([likelihood(expert, X, y) for expert in experts])
    return gate.probabilities(X) * P


def mixture_loss(gate: Gate, experts: Sequence[Model], X: Array, y: Array) -> float:
    P = joint_probabilities(gate, experts, X, y).sum(axis=1)
    return float(zeroed(-np.log(P).mean(), 1))


def weighted_experts(g: Array, P: Sequence[Array]) -> Array:
    """(n, k) Σ g · P, for the gate's g, (n, experts), and their P, (experts, n, k)."""
    return np.einsum("en,enk->kn", g.T, P, order="C").T


def best_expert(g: Array, P: Sequence[Array]) -> Array:
    """(n, k) Only the expert that the gate trusts most is asked."""
    chosen = np.arange(len(P))[:, None] == g.T.argmax(axis=0)
    return weighted_experts(chosen.T, P)
