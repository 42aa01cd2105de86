"""Bayes decision theory: with a density for each class, three ways to decide.

Each is the next with something neutral: equal priors, or a loss of 1 for any mistake.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.bayes.logarithms import LOG_SCALE, safe_log
from playground.textbook.probability import softmax
from playground.textbook.ties import argmax


class Decided(NamedTuple):
    decisions: Array  # (n,) classes


def decide(log_densities: Array, priors: Array, losses: Array) -> Iterator[Decided]:
    """log_densities: (k, n) ln p(x | c). losses: (k, k) by true class and decision."""
    maximum_likelihood = largest(log_densities)
    yield Decided(maximum_likelihood)

    log_joint = with_priors(log_densities, priors)
    maximum_a_posteriori = largest(log_joint)
    yield Decided(maximum_a_posteriori)

    posteriors = softmax(log_joint, axis=0)
    risks = expected_losses(posteriors, losses)
    least_risk = largest(negative_log(risks))
    yield Decided(least_risk)


def with_priors(log_densities: Array, priors: Array) -> Array:
    """(k, n) ln p(x | c) P(c)"""
    return log_densities + safe_log(priors)[:, None]


def expected_losses(posteriors: Array, losses: Array) -> Array:
    """(k, n) the risk R(a | x) = Σ L(c, a) P(c | x) of each decision a."""
    return losses.T @ posteriors


def negative_log(risks: Array) -> Array:
    """Risks, too, are compared as logarithms."""
    return -np.log(risks + 1e-300)


def largest(logs: Array) -> Array:
    """(n,) the first class of those that tie."""
    return argmax(logs, np.maximum(LOG_SCALE, np.abs(logs.max(axis=0))), axis=0)
