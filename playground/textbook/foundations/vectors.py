"""Lengths, angles and projections. u and v are (d,)."""

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ties import zeroed


def inner(u: Array, v: Array) -> Array:
    """u·v, or with u (n, d), that of each row."""
    products = u * v
    return zeroed(products.sum(axis=-1), scale=abs(products).sum(axis=-1))


def norm(u: Array) -> float:
    """The Euclidean or L2 norm."""
    squares = u**2
    return float(np.sqrt(squares.sum()))


def l1_and_max_norms(u: Array) -> tuple[float, float]:
    legs = abs(u)
    return float(legs.sum()), float(legs.max())


def distance(u: Array, v: Array) -> float:
    difference = u - v
    return norm(difference)


def cosine(u: Array, v: Array) -> float | None:
    """None if either has no direction."""
    lengths = norm(u) * norm(v)
    return float(np.clip(inner(u, v) / lengths, -1, 1)) if lengths else None


def projection(u: Array, v: Array) -> Array:
    """The multiple of v that is nearest to u, or to each row of u."""
    multiple = inner(u, v) / (inner(v, v) or 1)
    return np.multiply.outer(multiple, v)
