"""A hierarchy as a list of merges, and cutting it into clusters.

As in scipy, the n points are clusters 0 to n − 1, and merge t makes cluster n + t.
"""

from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ties import below


class Merged(NamedTuple):
    left: int
    right: int
    height: float


def peak_heights(merges: list[Merged]) -> Array:
    """(n − 1,) the highest merge within each: its own, unless there is an inversion."""
    n = len(merges) + 1
    peaks = [0.0] * n
    for left, right, height in merges:
        peaks.append(max(height, peaks[left], peaks[right]))
    return np.array(peaks[n:])


def cut_at(peaks: Array, height: float, scale: Array | float = 0) -> Array:
    """(n − 1,) which merges are kept. One at exactly this height is undone."""
    return below(peaks, height, scale + height)


def cut_into(peaks: Array, k: int) -> tuple[Array, float]:
    """Undoes the last k − 1 merges. The height is midway between kept and undone."""
    n_kept = len(peaks) - (k - 1)
    kept = np.arange(len(peaks)) < n_kept
    levels = np.concatenate([[0], np.sort(peaks), [1.1 * peaks.max(initial=0)]])
    height = (levels[n_kept] + levels[n_kept + 1]) / 2
    return kept, float(height)
