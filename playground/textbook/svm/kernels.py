"""Kernels, and the classifier that is a weighted sum of one.

A kernel K(a, b) is an inner product φ(a)·φ(b) in a lifted space, found without φ.
Each takes A: (m, d) and B: (n, d), and gives (m, n).
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from playground.textbook.arrays import Array

LARGEST_BASE = 1e14  # its tenth power can still be squared


class Gram(Protocol):
    """K(X, X): an (n, n) array, or something that works out its rows on demand."""

    def __getitem__(self, i: int, /) -> Array: ...
    def diagonal(self) -> Array: ...


def linear_kernel(A: Array, B: Array) -> Array:
    return A @ B.T


def polynomial_kernel(A: Array, B: Array, gamma: float, c: float, degree: int) -> Array:
    return np.clip(gamma * A @ B.T + c, -LARGEST_BASE, LARGEST_BASE) ** degree


def paraboloid_kernel(A: Array, B: Array, gamma: float) -> Array:
    """For φ(x) = (1, √γ x, γ‖x‖²), which lifts the plane onto a bowl."""
    return 1 + gamma * A @ B.T + np.outer(gamma * (A**2).sum(1), gamma * (B**2).sum(1))


def rbf_kernel(A: Array, B: Array, gamma: float) -> Array:
    """exp(−γ‖a − b‖²). Rounding can lift an exponent above 0."""
    exponents = rbf_exponents(A, B, gamma)
    return np.exp(np.minimum(exponents, 0, out=exponents), out=exponents)


def rbf_exponents(A: Array, B: Array, gamma: float) -> Array:
    """−γ‖a − b‖² = (a, ‖a‖², 1) · γ (2b, −1, −‖b‖²): one product gives them all."""
    left = np.column_stack([A, np.einsum("ij,ij->i", A, A), np.ones(len(A))])
    right = np.vstack([2 * B.T, -np.ones(len(B)), -np.einsum("ij,ij->i", B, B)])
    return left @ (gamma * right)


def kernel_scores(
    X: Array, support: Array, alpha_y: Array, kernel: Callable[[Array, Array], Array]
) -> Array:
    """Σ αᵢ yᵢ K(xᵢ, x) for each x. support: (s, d) points with α > 0. alpha_y: (s,)."""
    return kernel(X, support) @ alpha_y
