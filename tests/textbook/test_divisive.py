"""Divisive clustering, against the definitions worked out the slow way."""

from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from playground.textbook.clustering.divisive import Split, diameter, divisive, sum_of_squares
from playground.textbook.clustering.two_way_splits import splinter, two_means
from tests.support import arrays


def splits(X, measure, split):
    return (event for event in divisive(X, measure, split) if isinstance(event, Split))


def spread(points):
    return ((points - points.mean(axis=0)) ** 2).sum()


def splinter_by_definition(X, members):
    def mean_distance(point, others):
        return cdist(X[[point]], X[[other for other in others if other != point]]).mean()

    rest = list(members)
    gone = [max(rest, key=lambda point: mean_distance(point, rest))]
    rest.remove(gone[0])
    while len(rest) > 1:
        gain, point = max((mean_distance(point, rest) - mean_distance(point, gone), point) for point in rest)
        if gain <= 0:
            break
        gone.append(point)
        rest.remove(point)
    return gone


def least_spread(X):
    everyone = range(len(X))
    halves = (list(half) for size in range(1, len(X) // 2 + 1) for half in combinations(everyone, size))
    return min(spread(X[half]) + spread(np.delete(X, half, axis=0)) for half in halves)


@pytest.mark.parametrize("X", [np.random.default_rng(0).normal(size=(40, 3)), arrays("breast-cancer")[0][:50]])
def test_each_splinter_leaves_the_widest_cluster_as_defined(X):
    clusters = [list(range(len(X)))]
    for split in splits(X, diameter, splinter):
        widest = max(clusters, key=lambda members: cdist(X[members], X[members]).max())
        assert sorted([*split.staying, *split.leaving]) == widest
        assert split.height == pytest.approx(cdist(X[widest], X[widest]).max())
        assert split.leaving.tolist() == splinter_by_definition(X, widest)
        clusters = [each for each in clusters if each != widest] + [sorted(split.staying), sorted(split.leaving)]
    assert len(clusters) == len(X)


@pytest.mark.parametrize("size", [3, 7, 10, 11, 12])
def test_two_means_finds_the_best_of_all_divisions(size):
    for X in np.random.default_rng(size).normal(size=(3, size, 2)):
        half = next(two_means(X)).leaving
        assert spread(X[half]) + spread(np.delete(X, half, axis=0)) == pytest.approx(least_spread(X))


@pytest.mark.parametrize("name", ["penguins", "wine", "auto-mpg"])
def test_two_means_splits_the_most_mixed_as_well_as_scikit_learn(name):
    X = arrays(name)[0]
    clusters = [np.arange(len(X))]
    for split, _ in zip(splits(X, sum_of_squares, two_means), range(4), strict=False):
        mixed = clusters.pop(int(np.argmax([spread(X[each]) for each in clusters])))
        assert sorted([*split.staying, *split.leaving]) == sorted(mixed) and split.height == pytest.approx(
            spread(X[mixed])
        )
        theirs = KMeans(2, n_init=10, random_state=0).fit(X[mixed]).inertia_
        assert spread(X[split.staying]) + spread(X[split.leaving]) <= theirs * 1.001
        clusters += [split.staying, split.leaving]
