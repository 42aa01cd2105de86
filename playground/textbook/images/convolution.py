"""Convolution, ReLU and max pooling. The n images run along the last axis."""

import numpy as np

from playground.textbook.arrays import Array

SIDE = 3  # of a filter


def patches_of(images: Array) -> Array:
    """(rows, columns, n) → (9, rows, columns, n): what lies under the filter at each
    position. A border of zeros lets it reach the edges."""
    rows, columns, n = images.shape
    padded = np.zeros((rows + 2, columns + 2, n), images.dtype)
    padded[1:-1, 1:-1] = images
    shifts = [(i, j) for i in range(SIDE) for j in range(SIDE)]
    return np.stack([padded[i : i + rows, j : j + columns] for i, j in shifts])


def convolve(patches: Array, filters: Array, bias: Array | float = 0) -> Array:
    """Σ weight · pixel, for each (3, 3) filter at each position."""
    sums = filters.reshape(-1, SIDE**2) @ patches.reshape(SIDE**2, -1) + bias
    return sums.reshape(-1, *patches.shape[1:])


def relu(sums: Array) -> Array:
    return np.maximum(sums, 0)


def max_pool(maps: Array) -> Array:
    """(filters, rows, columns, n) → (filters, rows / 2, columns / 2, n)"""
    a, b, c, d = corners(maps)
    return np.maximum(np.maximum(a, b), np.maximum(c, d))


def unpool(d_pooled: Array, maps: Array, pooled: Array) -> Array:
    """Back through pooling and ReLU: only a block's first largest cell had any effect,
    and only if it was above 0."""
    d_sums = np.zeros_like(maps)
    unclaimed = pooled > 0
    for cell, d_cell in zip(corners(maps), corners(d_sums), strict=True):
        won = unclaimed & (cell == pooled)
        d_cell[:] = d_pooled * won
        unclaimed ^= won
    return d_sums


def corners(maps: Array) -> list[Array]:
    """Views of each 2×2 block's four cells. An odd last row or column is left out."""
    rows, columns = maps.shape[1] // 2 * 2, maps.shape[2] // 2 * 2
    return [maps[:, i:rows:2, j:columns:2] for i in (0, 1) for j in (0, 1)]
