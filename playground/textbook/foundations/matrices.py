"""What a 2×2 matrix A does to the plane."""

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ties import zeroed


def transform(A: Array, x: Array) -> Array:
    """Ax, for one point, (2,), or for each row, (n, 2)."""
    image = x @ A.T
    return zeroed(image, scale=abs(x) @ abs(A.T))


def determinant(A: Array) -> float:
    """The factor on every area. It is negative if A mirrors the plane."""
    (a, b), (c, d) = A
    return float(zeroed(a * d - b * c, scale=abs(a * d) + abs(b * c)))


def inverse(A: Array) -> Array:
    (a, b), (c, d) = A
    adjugate = np.array([[d, -b], [-c, a]])
    return adjugate / determinant(A)


def null_vector(A: Array) -> Array:
    """Of length 1, and sent to the origin by a singular A: square to its rows."""
    a, b = max(A, key=np.linalg.norm)
    return np.array([-b, a]) / np.hypot(a, b) if a or b else np.array([1.0, 0.0])
