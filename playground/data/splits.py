"""Which rows are held out or sampled.

Each row draws a lot from its id and the seed alone. A shuffle would deal every row anew whenever a point is
added or erased; with lots, an edit moves at most one other row of each class across the split.
"""

import numpy as np

from playground.data.dataset import UNLABELLED, Array, Dataset


def lots(ids: Array, seed: int, stream: int = 0) -> Array:
    """A fixed pseudo-random number in [0, 1) for each id: the SplitMix64 mixing function."""
    mixed = ids.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + np.uint64((seed * 8 + stream + 1) % 2**64)
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(multiplier)
    return (mixed >> np.uint64(11)) / 2.0**53


def held_out(data: Dataset, share: float, seed: int, strata: Array, stream: int = 0) -> Array:
    """A mask of test rows: the share of each stratum, such as a class, always leaving one row of it to train on."""
    mask = np.zeros(len(data), bool)
    if share == 0:
        return mask
    lot = lots(data.ids, seed, stream)
    for label in np.unique(strata[strata != UNLABELLED]):
        rows = np.flatnonzero(strata == label)
        wanted = min(round(share * len(rows)), len(rows) - 1)
        mask[rows[np.argsort(lot[rows])[:wanted]]] = True
    return mask


def sampled(data: Dataset, rows: Array, size: int, seed: int) -> Array:
    """At most `size` of the rows, in their order."""
    return np.sort(rows[np.argsort(lots(data.ids[rows], seed, stream=1))[:size]])
