"""Scores over a grid, for a model that is costly to ask: a coarse grid first, made finer only near borders."""

from collections.abc import Callable

import numpy as np

from playground.core.models import Grid
from playground.textbook.arrays import Array

COARSE_STRIDE = 8
SMALL_GRID = 1_500


def refined_scores(grid: Grid, scores_of: Callable[[Array], Array], safe_score: float = 0) -> Array:
    """Shape (rows, columns, groups). A point that is not asked takes the scores of one nearby, with the same winner.

    A coarse cell with a corner whose best score is under `safe_score` may hide an island, so it is divided too.
    """
    if grid.shape[0] * grid.shape[1] <= SMALL_GRID or min(grid.shape) < 3:
        return scores_of(grid.points()).reshape(*grid.shape, -1)
    rows, columns = _coarse(grid.up), _coarse(grid.across)
    asked = scores_of(Grid(grid.across[columns], grid.up[rows], grid.vertical).points())
    # Each point of the grid so far holds its place in `asked`, and whether that answer is its own.
    source, own = np.arange(len(asked), dtype=np.int32).reshape(len(rows), -1), np.ones((len(rows), len(columns)), bool)
    doubtful = _any_corner((asked.max(axis=1) < safe_score)[source])
    while (len(rows), len(columns)) != grid.shape:
        winners = asked.argmax(axis=1).astype(np.int16).take(source)
        across, up = winners[:, 1:] != winners[:, :-1], winners[1:] != winners[:-1]
        divided = across[1:] | across[:-1] | up[:, 1:] | doubtful
        (rows, below, old_row), (columns, left, old_column) = _halved(rows), _halved(columns)
        source, own = source.take(left, 1)[below], own.take(left, 1)[below] & old_row[:, None] & old_column
        cells = np.zeros((len(rows) + 1, len(columns) + 1), bool)
        cells[1:-1, 1:-1] = divided.take(left[:-1], 1)[below[:-1]]
        row, column = np.divmod(np.flatnonzero(_any_corner(cells) & ~own), len(columns))
        if len(row):
            source[row, column], own[row, column] = len(asked) + np.arange(len(row)), True
            spots = np.where(grid.vertical, grid.up[rows[row]], grid.across[columns[column]])
            asked = np.vstack([asked, scores_of(spots)])
        doubtful = np.zeros((1, 1), bool)
    return asked.take(source, axis=0)


def _coarse(lines: Array) -> Array:
    return np.append(np.arange(0, len(lines) - 1, COARSE_STRIDE), len(lines) - 1)


def _halved(lines: Array) -> tuple[Array, Array, Array]:
    """With a line in the middle of each gap; for each line, the old one at or before it, and whether it is old."""
    finer = np.union1d(lines, (lines[:-1] + lines[1:]) // 2)
    before = np.searchsorted(lines, finer, side="right") - 1
    return finer, before, lines[before] == finer


def _any_corner(flags: Array) -> Array:
    return flags[1:, 1:] | flags[1:, :-1] | flags[:-1, 1:] | flags[:-1, :-1]
