"""The best w under a few cuts, by an active-set method on the dual.

The active cuts have multipliers α ≥ 0 that add up to C, and w = Σ α · normal. Each
solution starts from the last, which scipy's solvers cannot, and so takes few pivots.
"""

import numpy as np

from playground.textbook.arrays import Array

ROUNDING = 1e-12


class WorkingSet:
    def __init__(self, size: int, C: float) -> None:
        self.C = C
        self.normals, self.offsets = np.zeros((1, size)), np.zeros(1)  # Σξ ≥ 0
        self.active, self.alpha = np.array([0]), np.array([C], float)
        self.w = np.zeros(size)
        self.optimum = self.w, 0.0  # w, and its objective as far as the cuts know

    def add(self, normal: Array, offset: float) -> bool:
        """Whether the cut moves the optimum."""
        self.normals = np.vstack([self.normals, normal])
        self.offsets = np.append(self.offsets, offset)
        tolerance = ROUNDING / 100 * self.offsets.max()
        for _ in range(len(self.offsets)):
            slacks = self.offsets - self.normals @ self.w
            if slacks.max() <= slacks[self.active].max() + tolerance:
                break
            self.activate(int(slacks.argmax()))
        slack = max((self.offsets - self.normals @ self.w)[self.active].min(), 0)
        before = self.optimum[0]
        self.optimum = self.zeroed_w(), float(self.w @ self.w / 2 + self.C * slack)
        return not np.array_equal(self.optimum[0], before)

    def activate(self, entering: int) -> None:
        """Shifts α to the entering cut, and drops each cut whose α runs out."""
        normals = self.normals[self.active]
        spans = (normals[1:] - normals[0]).T
        wanted = self.normals[entering] - normals[0]
        mix = np.linalg.lstsq(spans, wanted)[0]
        miss = np.linalg.norm(spans @ mix - wanted)
        self.active = np.append(self.active, entering)
        self.alpha = np.append(self.alpha, 0)
        if miss <= 1e-10 * np.linalg.norm(wanted) or len(mix) == len(wanted):
            self.shift(np.r_[mix.sum() - 1, -mix, 1])  # a mix of them replaces one
        w, alpha = self.balanced()
        while alpha.min() < 0:
            self.shift(alpha - self.alpha)
            w, alpha = self.balanced()
        self.w, self.alpha = w, alpha

    def shift(self, change: Array) -> None:
        falling = np.flatnonzero(change < -ROUNDING * np.abs(change).max())
        room = self.alpha[falling] / -change[falling]
        leaving = falling[room.argmin()]
        self.alpha = np.delete(self.alpha + room.min() * change, leaving).clip(0)
        self.active = np.delete(self.active, leaving)

    def balanced(self) -> tuple[Array, Array]:
        """The best w that gives all active cuts the same slack, and α of any sign."""
        normals, offsets = self.normals[self.active], self.offsets[self.active]
        Q, R = np.linalg.qr((normals[1:] - normals[0]).T)
        fixed = np.linalg.solve(R.T, offsets[1:] - offsets[0])
        w = free = self.C * normals[0]
        for _ in range(2):  # in raw units huge normals all but cancel: once is rough
            w = w + Q @ (fixed - Q.T @ w)
        alpha = np.linalg.solve(R, fixed - Q.T @ free)
        return w, np.append(self.C - alpha.sum(), alpha)

    def zeroed_w(self) -> Array:
        """Where normals cancel, a weight like 1e-17 would pass for a direction."""
        w, normals = np.abs(self.w), np.abs(self.normals)
        cancelled = w < ROUNDING * (self.alpha @ normals[self.active] + w.max())
        harmless = w * normals.max(axis=0) < ROUNDING * self.offsets.max()
        return np.where(cancelled & harmless, 0, self.w)
