"""The arithmetic of two vectors, and of a 2×2 matrix."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.foundations.paper import Paper
from playground.core.marks import Segments
from playground.core.models import Model
from playground.core.step import Story
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import num, vector


def inner(u: Array, v: Array) -> float:
    return float(product(u, v))


def product(A: Array, B: Array) -> Array:
    """A @ B, where 0.1 × 3 − 0.3 is 0."""
    return np.asarray(ties.zeroed(A @ B, np.abs(A) @ np.abs(B)))


def norm(u: Array) -> float:
    return float(np.sqrt(inner(u, u)))


@dataclass(frozen=True, eq=False)
class Pair(Model):
    paper: Paper
    u: Array
    v: Array

    @property
    def cosine(self) -> float | None:
        """None if either has no direction."""
        lengths = norm(self.u) * norm(self.v)
        return float(np.clip(inner(self.u, self.v) / lengths, -1, 1)) if lengths else None

    def projected(self, x: Array) -> Array:
        """The nearest multiple of v to x, or to each row of x."""
        return np.multiply.outer(product(x, self.v) / (inner(self.v, self.v) or 1), self.v)

    def explain(self, x: Array) -> Story:
        (spot,) = self.paper.read(x)
        results = [norm(spot), inner(spot, self.v)]
        [shown] = operands(results, lambda x: [norm(x), inner(x, self.v)], spot)
        return Story(
            f"x = {vector(shown)} has length {num(results[0])}, and x·v = {num(results[1])}.",
            marks=[Segments(self.paper.at([0 * spot, self.projected(spot)]), x, dashed=True)],
        )


@dataclass(frozen=True, eq=False)
class LinearMap(Model):
    paper: Paper
    A: Array

    def __call__(self, x: Array) -> Array:
        """Ax, for one point or for each row."""
        return product(x, self.A.T)

    @property
    def determinant(self) -> float:
        (a, b), (c, d) = self.A
        return inner(np.array([a, -b]), np.array([d, c]))

    @property
    def singular(self) -> bool:
        return self.determinant == 0

    @property
    def inverse(self) -> "LinearMap":
        (a, b), (c, d) = self.A
        return LinearMap(self.paper, np.array([[d, -b], [-c, a]]) / self.determinant)

    @property
    def lost_direction(self) -> Array:
        """Of a singular matrix: a unit vector that it sends to the origin, at right angles to its rows."""
        a, b = max(self.A, key=norm)
        return np.array([-b, a]) / np.hypot(a, b) if a or b else np.array([1.0, 0.0])

    def explain(self, x: Array) -> Story:
        (spot,) = self.paper.read(x)
        [shown] = operands(self(spot), self, spot)
        return Story(
            f"A sends {vector(shown)} to {vector(self(spot))}.",
            marks=[Segments(x, self.paper.at(self(spot)), dashed=True, arrows=True)],
        )
