"""Counting the votes of a list of members that only grows.

Every step of a run has one member more than the last, and each frame asks about the same rows and much the same grid.
So each member is asked once, and a running total is moved from one step's count of members to the next's.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from playground.algorithms.trees.flat import box_sums
from playground.algorithms.trees.tree_models import TreeModel
from playground.core.models import Grid, Partition, winners
from playground.textbook.arrays import Array
from playground.textbook.ensembles.members import count_votes

KEPT_TALLIES = 5
# Weights are whole multiples of this, so that their sums are exact and a tie is a tie in any order of counting.
QUANTUM = 2.0**-32


@dataclass(eq=False)
class Tally:
    """The class that each member asked so far gives some places, and the votes of the first `counted`."""

    votes: Array  # (classes, *places)
    picks: list[Array] = field(default_factory=list)
    counted: int = 0

    def up_to(self, size: int, weights: list[float], ask: Callable[[int], Array]) -> Array:
        self.picks += [ask(member).astype(np.int16) for member in range(len(self.picks), size)]
        if size != self.counted:
            between = slice(*sorted((self.counted, size)))
            change = count_votes(self.picks[between], weights[between], len(self.votes))
            self.votes += change if size > self.counted else -change
        self.counted = size
        return self.votes


class VoteCounter:
    """The members of one run. All of its steps share this, and each looks at the first `size`."""

    def __init__(self, classes: int) -> None:
        self.classes = classes
        self.models: list[Partition] = []
        self.weights: list[float] = []
        self._at_rows: dict[bytes, Tally] = {}
        self._on_grids: list[tuple[Grid, Tally]] = []
        self._leaves: list[Array] = []  # of the leading members that are flat trees: lows, highs, classes, weights
        self._leaf_counts = [0]
        self._edges: dict[int, list[Array | None]] = {}

    def add(self, model: Partition, weight: float) -> None:
        self.models.append(model)
        self.weights.append(round(weight / QUANTUM) * QUANTUM)

    def at_rows(self, size: int, X: Array) -> Array:
        """Shape (len(X), classes)."""
        tally = self._at_rows.pop(key := X.tobytes(), None) or Tally(np.zeros((self.classes, len(X))))
        self._at_rows = dict([*self._at_rows.items(), (key, tally)][-KEPT_TALLIES:])
        return tally.up_to(size, self.weights, lambda member: self.models[member].predict(X)).T.copy()

    def on_grid(self, size: int, grid: Grid) -> Array:
        """Shape (rows, columns, classes)."""
        if (leaves := self.leaves(size)) and (votes := box_sums(grid, *leaves, self.classes)) is not None:
            return votes
        grid = Grid(np.where(grid.vertical, 0, grid.across), np.where(grid.vertical, grid.up, 0), grid.vertical)
        whole, tally, rows, columns = self._covering(grid)
        votes = tally.up_to(size, self.weights, lambda member: self._picks(member, whole))
        return np.moveaxis(votes[:, rows][:, :, columns], 0, 2)

    def leaves(self, size: int) -> tuple[Array, Array, Array, Array] | None:
        """If the members are all trees of thresholds: each leaf's two corners, its class and its tree's weight."""
        added = []
        for member in range(len(self._leaf_counts) - 1, size):
            model = self.models[member]
            if not isinstance(model, TreeModel) or not (tree := model.flat):
                break
            leaves = tree.leaves
            classes, weights = tree.proportions[leaves].argmax(axis=1), np.full(len(leaves), self.weights[member])
            added.append([tree.low[leaves], tree.high[leaves], classes, weights])
            self._leaf_counts.append(self._leaf_counts[-1] + len(leaves))
        if added:
            self._leaves = list(map(np.concatenate, zip(*filter(None, [self._leaves, *added]), strict=True)))
        if size >= len(self._leaf_counts):
            return None
        low, high, classes, weights = (values[: self._leaf_counts[size]] for values in self._leaves)
        return low, high, classes, weights

    def edges(self, size: int, feature: int, most: int) -> Array | None:
        """Where any member jumps. None if one is smooth, or there are more than `most` such places."""
        unions = self._edges.setdefault(feature, [np.empty(0)])
        while len(unions) <= size and (before := unions[-1]) is not None:
            own = self.models[len(unions) - 1].edges(feature)
            unions.append(None if own is None or len(union := np.union1d(before, own)) > most else union)
        return unions[min(size, len(unions) - 1)]

    def _picks(self, member: int, grid: Grid) -> Array:
        return winners(self.models[member].grid_scores(grid))

    def _covering(self, grid: Grid) -> tuple[Grid, Tally, Array, Array]:
        """A tallied grid that has all of this one's lines, and where they are in it.

        The engine adds a few lines to its grid from frame to frame. Earlier members are asked about those alone.
        """
        for index, (old, tally) in enumerate(self._on_grids):
            (up, old_rows, rows), (across, old_columns, columns) = (
                _merged(old.up, grid.up),
                _merged(old.across, grid.across),
            )
            shared = (len(old.up) + len(set(rows)) - len(up)) * (len(old.across) + len(set(columns)) - len(across))
            if 3 * shared < len(up) * len(across) or (old.vertical != grid.vertical).any():
                continue
            whole = Grid(across, up, grid.vertical)
            if whole.shape != old.shape:
                picks = [self._extended(*each, whole, old_rows, old_columns) for each in enumerate(tally.picks)]
                tally = Tally(np.zeros((self.classes, *whole.shape)), picks)
            del self._on_grids[index]
            break
        else:
            (up, _, rows), (across, _, columns) = (_merged(lines[:0], lines) for lines in (grid.up, grid.across))
            whole = Grid(across, up, grid.vertical)
            tally = Tally(np.zeros((self.classes, *whole.shape)))
        self._on_grids = [*self._on_grids, (whole, tally)][-KEPT_TALLIES:]
        return whole, tally, rows, columns

    def _extended(self, member: int, known: Array, whole: Grid, old_rows: Array, old_columns: Array) -> Array:
        picks = np.empty(whole.shape, known.dtype)
        picks[old_rows[:, None], old_columns] = known
        if len(rows := np.delete(np.arange(len(whole.up)), old_rows)):
            picks[rows] = self._picks(member, Grid(whole.across, whole.up[rows], whole.vertical))
        if len(columns := np.delete(np.arange(len(whole.across)), old_columns)):
            picks[:, columns] = self._picks(member, Grid(whole.across[columns], whole.up, whole.vertical))
        return picks


def _merged(old: Array, new: Array) -> tuple[Array, Array, Array]:
    """The distinct lines of both in order, and the place there of each old and each new line."""
    lines = np.vstack([old, new])
    order = np.lexsort(lines.T[::-1])  # np.unique sorts whole rows several times more slowly
    fresh = np.append(True, (lines[order[1:]] != lines[order[:-1]]).any(axis=1))
    places = (fresh.cumsum() - 1)[order.argsort()]
    return lines[order[fresh]], places[: len(old)], places[len(old) :]
