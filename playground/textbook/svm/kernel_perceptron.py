"""The kernel perceptron (Aizerman, Braverman and Rozonoer, 1964).

A perceptron's weights are a sum of its mistakes, w = Σ α y φ(x), where α counts them.
So a score w·φ(x) needs only the inner products φ(xᵢ)·φ(x), which a kernel gives.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.linear.perceptron import EpochEnded, Scored
from playground.textbook.svm.kernels import Gram
from playground.textbook.ties import zeroed


class Reweighted(NamedTuple):
    alpha: Array  # (n,)
    f: Array  # (n,)
    errors: int  # how many points are wrong now


class Pocketed(NamedTuple):
    best: Reweighted  # it had fewer errors than the last


def kernel_perceptron(
    K: Gram,
    y: Array,
    epochs: int,
    order: Callable[[int], Iterable[int]] = range,
    row_scale: Callable[[int], Array] | None = None,
) -> Iterator[Scored | Reweighted | EpochEnded | Pocketed]:
    """K: (n, n) the kernel of each pair of points. y: (n,) ±1."""
    alpha, f, scale = np.zeros((3, len(y)))  # f = Σ αᵢ yᵢ K(xᵢ, x) for every point
    best = latest = Reweighted(alpha.copy(), f, len(y))
    for _ in range(epochs):
        mistakes = 0
        for i in order(len(y)):
            mistake = y[i] * f[i] <= 0
            yield Scored(i, f[i], mistake)
            if mistake:
                alpha[i] += 1
                scale += row_scale(i) if row_scale else np.abs(K[i])
                f = zeroed(f + y[i] * K[i], scale)
                mistakes += 1
                errors = int(np.count_nonzero(y * f <= 0))
                latest = Reweighted(alpha.copy(), f, errors)
                best = latest if errors <= best.errors else best
                yield latest
        yield EpochEnded(mistakes)
        if mistakes == 0:
            return
    if best.errors < latest.errors:
        yield Pocketed(best)
