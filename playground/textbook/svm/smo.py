"""The support vector machine, trained by sequential minimal optimisation (SMO).

The dual problem gives each point a weight 0 ≤ α ≤ C, with Σαy = 0, and maximises
Σα − ½‖w‖². One α cannot move alone without breaking the sum, so SMO moves two at a
time. The pair is chosen as by Fan, Chen and Lin (2005).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.svm.kernels import Gram
from playground.textbook.ties import argmin, at_most, zeroed

LEAST_GAP = 5e-4
MARGIN_SCALE = 1e5  # errors within a billionth of the margin tie


class Picked(NamedTuple):
    i: int
    j: int
    gap: float  # Eⱼ − Eᵢ
    eta: float  # the objective's curvature along the pair


class Optimised(NamedTuple):
    alpha_y: Array  # (n,)
    b: float
    errors: Array  # (n,) E = f(x) − y, without b
    shift: float


def smo(K: Gram, y: Array, C: float) -> Iterator[Picked | Optimised]:
    """K: (n, n) the kernel of each pair. y: (n,) ±1. A hard margin has C = ∞."""
    alpha_y = np.zeros(len(y))  # in [0, C] or [−C, 0], so one rule serves both classes
    low, high = np.minimum(0, y * C), np.maximum(0, y * C)
    can_rise, can_fall = alpha_y < high, alpha_y > low
    errors = -y
    K_self = K.diagonal()
    least_eta = 1e-12 * (K_self.max() or 1)
    while True:
        i = int(argmin(np.where(can_rise, errors, np.inf), MARGIN_SCALE))
        gaps = np.maximum(errors - errors[i], 0) * can_fall
        if gaps.max() < LEAST_GAP:
            return
        etas = np.maximum(K_self[i] + K_self - 2 * K[i], least_eta)
        j = greatest(gaps**2 / etas)  # the partner that raises the objective most
        yield Picked(i, j, gaps[j], etas[j] if etas[j] > least_eta else 0)

        shift = min(gaps[j] / etas[j], high[i] - alpha_y[i], alpha_y[j] - low[j])
        alpha_y[i] = shifted(alpha_y[i], shift, high[i])
        alpha_y[j] = shifted(alpha_y[j], -shift, low[j])
        errors = errors + shift * (K[i] - K[j])
        can_rise, can_fall = alpha_y < high, alpha_y > low
        b = bias(errors, can_rise, can_fall)
        yield Optimised(alpha_y.copy(), b, errors, shift)


def bias(errors: Array, can_rise: Array, can_fall: Array) -> float:
    """Points with 0 < α < C lie on the margin. Without any, b is mid-range."""
    free = errors[can_rise & can_fall]
    if len(free):
        b = -free.sum() / len(free)
    else:
        b = -(errors[can_rise].min() + errors[can_fall].max()) / 2
    return zeroed(float(b), MARGIN_SCALE / 100)


def greatest(gains: Array) -> int:
    top = gains.max()
    return int(at_most(top, gains, MARGIN_SCALE * top).argmax())


def shifted(value: float, shift: float, bound: float) -> float:
    """An α that lands on its bound by hand must not stop a hair short of it."""
    lands = at_most(abs(bound - value), abs(shift), MARGIN_SCALE * abs(shift))
    return bound if lands else value + shift
