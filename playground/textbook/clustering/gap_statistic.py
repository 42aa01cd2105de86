"""Choosing k by how much tighter the clusters are than those of structureless data.

After Tibshirani, Walther and Hastie (2001).
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.clustering.choose_k import Chosen, Clustered, Fit, Scored
from playground.textbook.clustering.restarts import Clustering


class Compared(NamedTuple):
    reference: Array  # (n, d)
    clustering: Clustering


def gap_statistic(
    fit: Fit,
    ks: range,
    references: Array,
    fit_reference: Callable[[Array, int], Clustering],
    rule: Callable[[Array, Array], int],
) -> Iterator[Clustered | Compared | Scored | Chosen]:
    """references: (B, n, d) sets of points, scattered evenly over the data's box."""
    gaps, deviations = [], []
    for k in ks:
        clustering = fit(k)
        yield Clustered(clustering)
        if clustering.wcss == 0:  # it has no logarithm, here or at any larger k
            yield Scored(None)
            break

        logs = []
        for reference in references:
            by_chance = fit_reference(reference, k)
            logs.append(np.log(by_chance.wcss))
            yield Compared(reference, by_chance)

        gaps.append(np.mean(logs) - np.log(clustering.wcss))
        deviations.append(np.std(logs) * np.sqrt(1 + 1 / len(logs)))
        yield Scored(gaps[-1], deviations[-1])
    yield Chosen(ks[rule(np.array(gaps), np.array(deviations))])


def first_near_the_next(gaps: Array, deviations: Array) -> int:
    """The first gap that the next beats by one deviation at most, or else the last."""
    enough = gaps[:-1] >= gaps[1:] - deviations[1:]
    return int(np.append(enough, True).argmax())


def first_near_the_peak(gaps: Array, deviations: Array) -> int:
    """The first gap within one deviation of the highest (Dudoit and Fridlyand)."""
    peak = gaps.argmax()
    enough = gaps >= gaps[peak] - deviations[peak]
    return int(enough.argmax())
