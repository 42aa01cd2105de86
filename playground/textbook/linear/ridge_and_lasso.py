"""Least squares with a penalty, solved exactly: ridge, lasso and the elastic net."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.linear.least_squares import NEGLIGIBLE
from playground.textbook.linear.penalties import Penalty
from playground.textbook.ties import magnitude, zeroed


class Solved(NamedTuple):
    theta: Array  # (1 + d,) the intercept, then the weights


def penalty_path(X: Array, y: Array, penalties: Iterable[Penalty]) -> Iterator[Solved]:
    """X: (n, d), without 1s. y: (n,). It starts from an infinite penalty."""
    y_scale = magnitude(y)
    x_mean = X.mean(axis=0)
    y_mean = zeroed(y.mean(), y_scale)
    weights = np.zeros(X.shape[1])
    yield Solved(np.append(y_mean, weights))

    # Centring takes the intercept out. QR leaves d + 1 rows with the same MSE.
    centred = np.column_stack([X - x_mean, y - y_mean])
    triangle = np.linalg.qr(centred, mode="r") / len(X) ** 0.5
    R, b = triangle[:, :-1], triangle[:, -1]
    x_scale = np.linalg.norm(R, axis=0)
    slope_scale = x_scale * y_scale + abs(x_mean) * y.std()
    for penalty in penalties:
        if penalty.l1:
            weights = lasso(R, b, penalty, weights)
        else:
            weights = ridge(R, b, penalty.l2, 0 * weights)
        weights[zeroed(weights * (x_scale**2 + penalty.l2), slope_scale) == 0] = 0
        intercept = y_mean - x_mean @ weights
        intercept = zeroed(intercept, y_scale + abs(x_mean) @ abs(weights))
        yield Solved(np.append(intercept, weights))


def ridge(X: Array, y: Array, l2: float, offset: Array) -> Array:
    """Solves (XᵀX + l2 I) θ = Xᵀy − offset, by QR so as not to form XᵀX."""
    floor = NEGLIGIBLE * np.linalg.norm(X, axis=0)  # keeps twin columns solvable
    Q, R = np.linalg.qr(np.vstack([X, np.diag(np.hypot(l2**0.5, floor))]))
    return np.linalg.solve(R, y @ Q[: len(y)] - np.linalg.solve(R.T, offset))


def lasso(X: Array, y: Array, penalty: Penalty, theta: Array) -> Array:
    """With each weight's sign known, |θ| is linear. So correct the signs one by one."""
    signs = np.sign(theta)
    for _ in range(50 + 20 * len(signs)):
        active = signs != 0
        aim = np.zeros(len(signs))
        aim[active] = ridge(X[:, active], y, penalty.l2, penalty.l1 * signs[active] / 2)
        crossing = np.flatnonzero(aim * signs < 0)
        if len(crossing):  # go as far as the first weight to reach 0, and drop it
            fractions = theta[crossing] / (theta - aim)[crossing]
            theta = theta + fractions.min() * (aim - theta)
            first = crossing[fractions.argmin()]
            theta[first] = signs[first] = 0
            continue
        theta = aim
        downhill = np.where(active, 0, 2 * (y - X @ theta) @ X)
        steepest = abs(downhill).argmax()
        if abs(downhill[steepest]) <= penalty.l1 * (1 + 1e-9):
            break  # no weight at 0 is worth its price
        signs[steepest] = np.sign(downhill[steepest])
    return theta
