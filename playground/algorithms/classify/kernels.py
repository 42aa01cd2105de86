"""Kernels, and the classifier that is a weighted sum of one: f(x) = Σ coefficient · K(centre, x) + bias."""

from dataclasses import dataclass

import numpy as np

from playground.core.models import Grid
from playground.data.dataset import Array

KERNELS = {"linear": "linear", "poly": "polynomial", "rbf": "RBF"}
_LARGEST_BASE = 1e14  # its tenth power can still be squared
_BLOCK = 2_000_000  # kernel values held at once


@dataclass(frozen=True, eq=False)
class Kernel:
    """The linear and RBF machines do not depend on the origin, so they measure from `origin` to keep precision."""

    name: str
    gamma: float
    degree: int
    coef0: float
    origin: Array

    def __call__(self, A: Array, B: Array) -> Array:
        """Shape (len(A), len(B))."""
        if self.name == "poly":
            return np.clip(self.gamma * A @ B.T + self.coef0, -_LARGEST_BASE, _LARGEST_BASE) ** self.degree
        A, B = A - self.origin, B - self.origin
        if self.name == "linear":
            return A @ B.T
        return np.exp(-self.gamma * np.maximum((A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - 2 * A @ B.T, 0))

    def diagonal(self, X: Array) -> Array:
        """K(x, x) for each row."""
        if self.name == "poly":
            return np.clip(self.gamma * (X**2).sum(axis=1) + self.coef0, -_LARGEST_BASE, _LARGEST_BASE) ** self.degree
        return ((X - self.origin) ** 2).sum(axis=1) if self.name == "linear" else np.ones(len(X))


@dataclass(frozen=True, eq=False, slots=True)
class Machine:
    """`support` indexes the training rows `X`, which all machines of a run share."""

    kernel: Kernel
    X: Array
    support: Array
    coefficients: Array
    bias: float

    def normal(self) -> Array:
        """w, for the linear kernel."""
        return self.coefficients @ (self.X[self.support] - self.kernel.origin)

    def scores(self, X: Array) -> Array:
        if self.kernel.name == "linear":
            return (X - self.kernel.origin) @ self.normal() + self.bias
        centres = self.X[self.support]
        blocks = np.array_split(X, len(X) * len(centres) // _BLOCK + 1)
        return np.concatenate([self.kernel(block, centres) @ self.coefficients for block in blocks]) + self.bias

    def grid_scores(self, grid: Grid) -> Array:
        centres, kernel, vertical = self.X[self.support], self.kernel, grid.vertical
        if kernel.name != "rbf":
            return self.scores(grid.points()).reshape(grid.shape)
        # exp(−γ(a² + b²)) = exp(−γa²) · exp(−γb²), so the whole grid is one matrix product.
        up, across = (
            np.exp(-kernel.gamma * ((line[:, None, part] - centres[:, part]) ** 2).sum(axis=2))
            for line, part in ((grid.up, vertical), (grid.across, ~vertical))
        )
        return (up * self.coefficients) @ across.T + self.bias
