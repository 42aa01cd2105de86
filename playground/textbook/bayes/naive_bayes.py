"""Naive Bayes: P(c | x) ∝ P(c) · P(x₁ | c) · P(x₂ | c) · …

It is naive to multiply, for that takes the features to be independent within a class.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.bayes.logarithms import RULED_OUT, levelled_logs
from playground.textbook.probability import softmax


class Counted(NamedTuple):
    sizes: Array  # (k,)
    log_priors: Array  # (k,)


class Learnt(NamedTuple):
    likelihood: Any  # its log(xⱼ) is ln P(xⱼ | c), and draw(classes, rng) samples xⱼ


class Included(NamedTuple):
    feature: int


class Multiplied(NamedTuple):
    feature: int
    log_joint: Array  # (k,) so far


class Normalised(NamedTuple):
    posterior: Array  # (k,)


Learner = Callable[[Array, Array], Iterator[Learnt]]
LogLikelihoods = Mapping[int, Callable[[Array], Array]]  # by feature


def train(
    X: Array, y: Array, learners: Sequence[Learner]
) -> Iterator[Counted | Learnt | Included]:
    """X: (n, d). y: (n,). learners: one for each feature, such as learn_gaussian."""
    yield count_classes(y)
    for j, learn in enumerate(learners):
        yield from learn(X[:, j], y)
        yield Included(j)


def count_classes(y: Array) -> Counted:
    sizes = np.bincount(y)
    priors = sizes / len(y)
    return Counted(sizes, np.log(priors))


def classify(
    x: Array, log_priors: Array, log_likelihoods: LogLikelihoods
) -> Iterator[Multiplied | Normalised]:
    """x: (d,). To multiply probabilities, add their logarithms."""
    log_joint = log_priors
    for j, log_likelihood in log_likelihoods.items():
        log_factor = log_likelihood(x[j])
        log_joint = log_joint + log_factor
        yield Multiplied(j, log_joint)
    posterior = softmax(log_scores(log_joint, log_priors))
    yield Normalised(posterior)


def log_joints(X: Array, log_priors: Array, log_likelihoods: LogLikelihoods) -> Array:
    """(n, k) the same sum, for many points at once."""
    log_factors = (log(X[:, j]) for j, log in log_likelihoods.items())
    return log_priors + sum(log_factors, np.zeros((len(X), len(log_priors))))


def log_scores(log_joint: Array, log_priors: Array) -> Array:
    """Where every class is ruled out, the evidence says nothing: the priors decide."""
    ruled_out = log_joint.max(axis=-1, keepdims=True) < RULED_OUT
    return levelled_logs(np.where(ruled_out, log_priors, log_joint))


def generate(
    y: Array, likelihoods: Sequence[Any], size: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """New points, (size, d), and their classes."""
    classes = y[rng.integers(len(y), size=size)]  # each with its prior probability
    features = [likelihood.draw(classes, rng) for likelihood in likelihoods]
    return np.column_stack(features), classes
