"""Kernel machines as models: their scores with rounding errors, and fast paths for many points and for grids."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from playground.algorithms.shared.one_vs_rest import BinaryProblem
from playground.core.algorithm import Data
from playground.core.models import Grid, Partition
from playground.core.parameters import integer, number
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.svm import kernels as textbook
from playground.textbook.svm.smo import MARGIN_SCALE

KERNELS = {"linear": "linear", "poly": "polynomial", "rbf": "RBF"}
FAINT = 1e-30  # a sum of RBFs under this is on its way to rounding to 0
_MOST_MAGNIFIED = 1e6  # beyond that, forgiving a rounding error would hide real differences
_BLOCK = 30_000  # kernel values worked out at once: few enough to stay in the processor's cache
_CACHED = 10_000_000


def gamma_parameter(**options: Any) -> Any:
    return number(None, "γ · kernel coefficient", 0.01, 100, limits=(1e-20, 1e20), log=True, **options)


def coef0_parameter() -> Any:
    advice = "The constant c in the polynomial kernel (γ a·b + c)ᵈ."
    return number(1, "coef0", 0, 5, limits=(0, 1e6), help=advice, when={"kernel": ("poly",)})


def degree_parameter(default: int) -> Any:
    return integer(default, "Degree", 1, 6, limits=(1, 10), when={"kernel": ("poly",)})


@dataclass(frozen=True, eq=False)
class Kernel:
    """The linear and RBF machines do not depend on the origin, so they measure from `origin` to keep precision."""

    name: str
    gamma: float
    degree: int
    coef0: float
    origin: Array

    def __call__(self, A: Array, B: Array) -> Array:
        """Of points that are `centred`."""
        if self.name == "poly":
            return textbook.polynomial_kernel(A, B, self.gamma, self.coef0, self.degree)
        if self.name == "paraboloid":
            return textbook.paraboloid_kernel(A, B, self.gamma)
        return textbook.linear_kernel(A, B) if self.name == "linear" else textbook.rbf_kernel(A, B, self.gamma)

    def centred(self, X: Array) -> Array:
        return X if self.name in ("poly", "paraboloid") else X - self.origin

    def sums(self, A: Array, B: Array, coefficients: Array) -> Array:
        """K(A, B) @ coefficients, a few rows at a time."""
        A, B = self.centred(A), self.centred(B)
        size = max(_BLOCK // max(len(B), 1), 64)
        blocks = (A[start : start + size] for start in range(0, max(len(A), 1), size))
        return np.concatenate([textbook.kernel_scores(block, B, coefficients, self) for block in blocks])

    def magnification(self, X: Array) -> Array:
        """How many times its own size the scale of an RBF's rounding error is, at each row: exp magnifies it."""
        exponents = self.gamma * ((X - self.origin) ** 2).sum(axis=1)
        return np.minimum(1 + exponents + self.gamma**0.5 * np.linalg.norm(self.origin), _MOST_MAGNIFIED)

    def diagonal(self, X: Array) -> Array:
        """K(x, x) for each row."""
        if self.name == "poly":
            return self((X**2).sum(axis=1, keepdims=True), np.ones((1, 1)))[:, 0]  # it depends only on a·b
        if self.name == "paraboloid":
            heights = self.gamma * (X**2).sum(axis=1)
            return 1 + heights + heights**2
        return ((X - self.origin) ** 2).sum(axis=1) if self.name == "linear" else np.ones(len(X))


class LazyGram:
    """K(X, X), a row at a time. As many rows are kept as fit in a fixed amount of memory."""

    def __init__(self, kernel: Kernel, X: Array) -> None:
        diagonal, X = kernel.diagonal(X), kernel.centred(X)
        squares = (X**2).sum(axis=1)

        def row(i: int) -> Array:
            if kernel.name != "rbf":
                return kernel(X[i : i + 1], X)[0]
            distances = squares[i] + squares - (2 * X[i : i + 1] @ X.T)[0]  # all rows share the ‖x‖²
            return np.exp(-kernel.gamma * np.maximum(distances, 0))

        self._row = lru_cache(max(_CACHED // len(X), 2))(row)
        self.diagonal = lambda: diagonal

    def __getitem__(self, i: int) -> Array:
        return self._row(i)


@dataclass(frozen=True, eq=False, slots=True)
class Machine:
    """`support` indexes the training rows `X`, which all machines of a run share."""

    kernel: Kernel
    X: Array
    support: Array
    coefficients: Array
    bias: float

    @property
    def alpha(self) -> Array:
        return np.bincount(self.support, np.abs(self.coefficients), len(self.X)).astype(float)

    def votes(self, x: Array) -> tuple[Array, Array]:
        """The support vectors and their terms α y K(xᵢ, x), the strongest first. Ties keep the table's order."""
        terms = self.coefficients * self.kernel(*map(self.kernel.centred, (x[None], self.X[self.support])))[0]
        order = ties.argsort(-np.abs(terms), MARGIN_SCALE * np.sort(np.abs(terms))[:0:-1])
        return self.support[order], terms[order]

    def normal(self) -> Array:
        """w, for the linear kernel."""
        centres = self.X[self.support]
        offsets = centres - self.kernel.origin
        w = self.coefficients @ offsets
        cancelled = ties.zeroed(w, np.abs(self.coefficients) @ np.abs(centres)) == 0
        harmless = ties.zeroed(w * np.abs(offsets).max(axis=0, initial=0), MARGIN_SCALE) == 0
        return np.where(cancelled & harmless, 0, w)

    def intercept(self) -> float:
        """The b of w·x + b, where x is not `centred`. Any other kernel's is its bias."""
        if self.kernel.name != "linear":
            return self.bias
        w, origin = self.normal(), self.kernel.origin
        scale = ties.SUMMED * (1 + np.abs(w) @ np.abs(origin))
        return float(ties.zeroed(self.bias - w @ origin, min(scale, MARGIN_SCALE)))

    def scores(self, X: Array) -> Array:
        if self.kernel.name == "linear":
            return (X - self.kernel.origin) @ self.normal() + self.bias
        return self.kernel.sums(X, self.X[self.support], self.coefficients) + self.bias

    def scores_and_scales(self, X: Array) -> tuple[Array, Array]:
        """The scores, and the scale of each one's rounding error."""
        if self.kernel.name == "linear":
            w, origin = self.normal(), self.kernel.origin
            return (X - origin) @ w + self.bias, (np.abs(X) + np.abs(origin)) @ np.abs(w) + abs(self.bias)
        sums, scales = _training_sums(self) if np.array_equal(X, self.X) else _sums(self, X)
        return sums + self.bias, scales + abs(self.bias)

    def grid_scores(self, grid: Grid) -> Array:
        centres, kernel, vertical = self.X[self.support], self.kernel, grid.vertical
        if not len(centres):
            return np.full(grid.shape, float(self.bias))
        if kernel.name != "rbf":
            return self.scores(grid.points()).reshape(grid.shape)
        # exp(−γ(a² + b²)) = exp(−γa²) · exp(−γb²), so the whole grid is one matrix product.
        up, across = (
            np.exp(-kernel.gamma * _squared_distances(line[:, part], centres[:, part]))
            for line, part in ((grid.up, vertical), (grid.across, ~vertical))
        )
        return (up * self.coefficients) @ across.T + self.bias


@dataclass(frozen=True, eq=False, slots=True)
class Machines(Partition):
    """A machine for each class. With two classes the first stays empty, and scores 0."""

    machines: tuple[Machine, ...]
    classes: tuple[str, ...]
    largest_scale: ClassVar[float] = np.inf

    @classmethod
    def untrained(cls, kernel: Kernel, data: Data) -> Self:
        return cls((Machine(kernel, data.X, np.empty(0, int), np.empty(0), 0),) * len(data.classes), data.classes)

    @property
    def drawable(self) -> Self | None:
        """While every α is 0, there is no model to speak of."""
        return self if any(len(machine.support) for machine in self.machines) else None

    def scores(self, X: Array) -> Array:
        scores, scales = zip(*(machine.scores_and_scales(X) for machine in self.machines), strict=True)
        return ties.settled(np.column_stack(scores), np.max(scales, axis=0).clip(max=self.largest_scale)[:, None])

    def grid_scores(self, grid: Grid) -> Array:
        return np.stack([machine.grid_scores(grid) for machine in self.machines], axis=2)


class State(NamedTuple):
    """One machine in training, within the model so far."""

    data: Data
    problem: BinaryProblem
    model: Machines

    @property
    def machine(self) -> Machine:
        return self.model.machines[self.problem.column]

    @property
    def scores(self) -> Array:
        """The machine's, for the training rows."""
        scores, scales = self.machine.scores_and_scales(self.data.X)
        return ties.zeroed(scores, scales.clip(max=self.model.largest_scale))

    def with_weights(self, alpha_y: Array, bias: float = 0) -> "State":
        support, machines = (alpha_y != 0).nonzero()[0], list(self.model.machines)
        trained = Machine(self.machine.kernel, self.data.X, support.astype(np.int16), alpha_y[support], bias)
        machines[self.problem.column] = trained
        return State(self.data, self.problem, type(self.model)(tuple(machines), self.model.classes))


def rescaled_sums(machines: Sequence[Machine], X: Array) -> Array:
    """The scores of RBF machines without bias, each row times a positive factor that saves it from underflow.

    The factor undoes the largest kernel value, and grows away from a border, which is then drawn without stairs.
    """
    first, voters = machines[0], np.unique(np.concatenate([each.support for each in machines]))
    kernel = first.kernel
    weights = np.array([np.bincount(each.support, each.coefficients, len(each.X))[voters] for each in machines])
    sides, sums = (weights.argmax(axis=0) if len(weights) > 1 else weights[0] > 0), []
    for part in np.array_split(X, len(X) * len(voters) // _BLOCK + 1):
        exponents = textbook.rbf_exponents(kernel.centred(part), kernel.centred(first.X[voters]), kernel.gamma)
        exponents -= exponents.max(axis=1, keepdims=True)
        rivals = sides != sides[exponents.argmax(axis=1), None]
        lead = -np.where(rivals, exponents, -1e12).max(axis=1, keepdims=True)
        values = np.exp(exponents.clip(-700))
        scale = values @ np.abs(weights).sum(axis=0) * kernel.magnification(part)
        sums.append(ties.settled(values @ weights.T, scale[:, None]) * (1 + lead.clip(max=1e12)))
    return np.vstack(sums)


def _squared_distances(line: Array, centres: Array) -> Array:
    """In a slice through many columns, most are the same all along a line of the grid."""
    still = (line == line[0]).all(axis=0)
    total = np.tile(((centres[:, still] - line[0, still]) ** 2).sum(axis=1), (len(line), 1))
    for feature in np.flatnonzero(~still):
        total += (line[:, feature, None] - centres[:, feature]) ** 2
    return total


def _sums(machine: Machine, X: Array) -> tuple[Array, Array]:
    kernel, centres, sizes = machine.kernel, machine.X[machine.support], np.abs(machine.coefficients)
    if kernel.name == "rbf":
        sums, totals = kernel.sums(X, centres, np.column_stack([machine.coefficients, sizes])).T
        return sums, totals * kernel.magnification(X)
    # |K(a, b)| ≤ √K(a, a) · √K(b, b), also where the terms of a·b cancel.
    scales = np.sqrt(kernel.diagonal(X)) * (sizes @ np.sqrt(kernel.diagonal(centres)))
    return kernel.sums(X, centres, machine.coefficients), scales


@lru_cache(maxsize=16)
def _training_sums(machine: Machine) -> tuple[Array, Array]:
    """One picture asks for these several times."""
    return _sums(machine, machine.X)
