"""A fixed set of simple hypotheses, and their weighted vote.

A hypothesis has one centre for each class and says the class of the nearest, in units of each feature's spread.
With two classes, that is a straight line.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from playground.core.algorithm import Data
from playground.core.models import Grid, Partition
from playground.textbook.arrays import Array

SCATTER = 0.25  # of a centre around the point that it is drawn from, in standard deviations
BATCH = 1_000


@dataclass(frozen=True, eq=False)
class Hypothesis(Partition):
    origin: Array
    slopes: Array  # (classes, d)
    biases: Array
    affine = True

    def scores(self, X: Array) -> Array:
        return (X - self.origin) @ self.slopes.T + self.biases


@dataclass(frozen=True, eq=False)
class Hypotheses:
    origin: Array
    slopes: Array  # (classes, hypotheses, d)
    biases: Array  # (classes, hypotheses)

    @staticmethod
    def draw(data: Data, size: int, rng: np.random.Generator) -> "Hypotheses":
        """Centres are scattered where the points are, without a look at any label."""
        origin, unit = data.X.mean(axis=0), np.where(np.ptp(data.X, axis=0) > 0, data.X.std(axis=0), 1)
        centres = (data.X[rng.integers(len(data.X), size=(len(data.classes), size))] - origin) / unit
        centres += rng.normal(0, SCATTER, centres.shape)
        return Hypotheses(origin, centres / unit, -(centres**2).sum(axis=2) / 2)

    def one(self, index: int) -> Hypothesis:
        return Hypothesis(self.origin, self.slopes[:, index], self.biases[:, index])

    def some(self, indices: Array) -> "Hypotheses":
        return Hypotheses(self.origin, self.slopes[:, indices], self.biases[:, indices])

    def say(self, X: Array) -> Array:
        """Each hypothesis's class for each row, shape (len(X), hypotheses)."""
        said = np.zeros((len(X), self.biases.shape[1]), np.int8)
        for start in range(0, len(X), BATCH):
            rows, best = X[start : start + BATCH] - self.origin, None
            for c, (slopes, biases) in enumerate(zip(self.slopes, self.biases, strict=True)):
                score = rows @ slopes.T + biases
                if best is not None:
                    np.maximum(
                        said[start : start + BATCH], (score > best) * np.int8(c), out=said[start : start + BATCH]
                    )
                best = score if best is None else np.maximum(best, score, out=best)
        return said

    def votes(self, X: Array, weights: Array) -> Array:
        said = self.say(X)
        return np.column_stack([np.einsum("nh,h->n", said == c, weights) for c in range(len(self.biases))])

    def grid_votes(self, grid: Grid, weights: Array) -> Array:
        """The same on a grid. Along a row each class of a hypothesis wins one stretch, so only its ends are needed."""
        (rows, columns), classes = grid.shape, len(self.biases)
        moving = np.flatnonzero((np.ptp(grid.across, axis=0) > 0) & ~grid.vertical)
        along = grid.across[:, moving].sum(axis=1) - grid.across[0, moving].sum()
        if len(moving) > 1 or (np.diff(along) < 0).any():
            return self.votes(grid.points(), weights).reshape(rows, columns, classes)
        at_left = (
            self.slopes @ (np.where(grid.vertical, grid.up, grid.across[0]) - self.origin).T + self.biases[..., None]
        )
        rises = self.slopes[:, :, moving].sum(axis=2)
        starts, ends = np.zeros(at_left.shape, np.int16), np.full(at_left.shape, columns, np.int16)
        for a, b in combinations(range(classes), 2):
            rise = rises[a] - rises[b]
            crossing = np.searchsorted(along, (at_left[b] - at_left[a]) / np.where(rise, rise, 1e-100)[:, None])
            crossing, gains = crossing.astype(np.int16), (rise >= 0)[:, None]
            for c, wins_after in ((a, gains), (b, ~gains)):
                np.maximum(starts[c], crossing * wins_after, out=starts[c])
                np.minimum(ends[c], np.where(wins_after, np.int16(columns), crossing), out=ends[c])
        votes, row_start = np.empty((classes, rows, columns)), np.arange(rows) * (columns + 1)
        each, size = np.repeat(weights, rows), rows * (columns + 1)
        for c in range(classes):
            opened, closed = (
                np.bincount((at + row_start).ravel(), each, size) for at in (starts[c], np.maximum(starts[c], ends[c]))
            )
            votes[c] = (opened - closed).reshape(rows, -1).cumsum(axis=1)[:, :-1]
        return np.moveaxis(votes, 0, 2)
