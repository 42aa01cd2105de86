"""Polynomial features: a linear model can bend, if it is given powers of its inputs."""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement

import numpy as np

from playground.textbook.arrays import Array

Term = tuple[int, ...]  # the features multiplied: () is 1, and (0, 0, 1) is x₁²x₂


def polynomial_terms(d: int, degree: int) -> list[Term]:
    products = (combinations_with_replacement(range(d), p) for p in range(degree + 1))
    return [term for terms in products for term in terms]


def polynomial_features(X: Array, terms: Sequence[Term]) -> Array:
    """(n, d) → (n, terms)"""
    columns = {terms[0]: np.ones(len(X))}
    for term in terms[1:]:
        columns[term] = columns[term[:-1]] * X[:, term[-1]]
    return np.array(list(columns.values())).T


def horner(X: Array, theta: Mapping[Term, float], term: Term = ()) -> Array | float:
    """The prediction θ₀ + x (θ₁ + x (θ₂ + …)), without a table of all the terms."""
    longer = [j for j in range(max(term, default=0), X.shape[1]) if (*term, j) in theta]
    return sum((X[:, j] * horner(X, theta, (*term, j)) for j in longer), theta[term])


def linear_prediction(X: Array, theta: Array) -> Array:
    """X: (n, d). theta: (1 + d,), the intercept first."""
    return theta[0] + X @ theta[1:]
