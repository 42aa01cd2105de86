"""Clusterings, detectors and rules decide ties as exact arithmetic does, wherever the data lies."""

import re
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

import playground
from playground.algorithms.clustering.divisive import divided
from playground.algorithms.clustering.kmeans import Line
from playground.algorithms.shared.scales import distance_scale
from playground.core.marks import Centres
from playground.data import catalogue
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run
from playground.textbook.clustering import agglomerative
from playground.textbook.clustering.divisive import Split

# The offset and the spacing of a grid.
GRIDS = [
    (0, Fraction(1, 10)),
    (2005, Fraction(1, 10)),
    (Fraction(-476, 10), Fraction(1, 3)),
    (1_700_000_000, Fraction(1)),
    (0, Fraction(1, 10**12)),
]
REPEATS = np.repeat([[0.0, 0], [1, 1], [5, 5]], 10, axis=0)
on_each_grid = pytest.mark.parametrize(("offset", "unit"), GRIDS)


def tables(offset, unit, rows=9, columns=2, count=12, width=5):
    """Exact points, and the same as floats."""
    for seed in range(count):
        cells = np.random.default_rng(seed).integers(width, size=(rows, columns)).tolist()
        points = [tuple(offset + unit * cell for cell in row) for row in cells]
        yield points, np.array(points, float)


def squared(a, b):
    return sum((x - y) ** 2 for x, y in zip(a, b, strict=True))


def mean(points):
    return tuple(sum(column) / len(points) for column in zip(*points, strict=True))


def spread(points):
    return sum(squared(point, mean(points)) for point in points)


def nearest(point, centres):
    return min(range(len(centres)), key=lambda index: squared(point, centres[index]))


def neighbours(points, row, k):
    others = (other for other in range(len(points)) if other != row)
    return sorted(others, key=lambda other: squared(points[row], points[other]))[:k]


def groups(labels):
    return {frozenset(np.flatnonzero(np.equal(labels, label)).tolist()) for label in labels}


@on_each_grid
def test_kmeans_gives_a_point_to_the_first_of_its_nearest_centroids(offset, unit):
    for points, X in tables(offset, unit):
        run, centres = playground.run("kmeans", X, init="manual", centroids=X[:3].tolist()), points[:3]
        for step in (step for step in run if step.line in (Line.ASSIGN, Line.REPEAT)):
            labels = [nearest(point, centres) for point in points]
            assert step.story.groups.tolist() == step.model.predict(X).tolist() == labels
            assert step.model.explain(X[-1]).caption.startswith(f"Cluster {labels[-1] + 1}:")
            members = [[point for point, own in zip(points, labels, strict=True) if own == j] for j in range(3)]
            centres = [mean(own) if own else centre for own, centre in zip(members, centres, strict=True)]
        assert run.outcome == "converged"


@on_each_grid
@pytest.mark.parametrize(
    ("name", "starts"), [("fuzzy-c-means", "centres"), ("gmm", "means_init")], ids=["fuzzy", "mixture"]
)
def test_equal_memberships_go_to_the_first_cluster(offset, unit, name, starts):
    settings = {"covariance_type": "spherical"} if name == "gmm" else {}
    for points, X in tables(offset, unit, count=5):
        step = playground.run(name, X, max_iter=1, **{starts: X[:3].tolist()}, **settings)[1]
        assert step.model.predict(X).tolist() == [nearest(point, points[:3]) for point in points]
        assert step.story.groups.tolist() == step.model.predict(X).tolist()


def test_a_tolerance_swallows_no_real_difference_beside_huge_numbers():
    X = np.array([[1.7e9 + day, y] for day in (0, 86_400) for y in (0, 0.01, 0.03, 0.04)])
    assert playground.run("kmeans", X, n_clusters=4, centroids=X[[0, 3, 4, 7]].tolist()).predictions == [
        *(0, 0, 1, 1),
        *(2, 2, 3, 3),
    ]
    stray = np.array([[0.1], [0.2], [5.1], [5.2], [1.5e20]])
    assert playground.run("dbscan", stray, eps=0.1, min_samples=2).metrics["clusters"] == 2
    assert groups(playground.run("agglomerative", stray).predictions) == groups([0, 0, 1, 1, 2])


def test_dbscan_at_exactly_its_radius_is_one_cluster():
    run = playground.run("dbscan", np.array([[0.1], [0.4], [0.7], [1.0]]), eps=0.3, min_samples=2)
    assert run.predictions == [0] * 4 and run[-1].model.predict(np.array([[1.3], [1.3000001]])).tolist() == [0, -1]
    assert "0.3000001 away, beyond ε = 0.3." in run[-1].model.explain(np.array([1.3000001])).caption
    assert run[-1].story.charts[0].values.tolist() == [0.3] * 4


@on_each_grid
def test_dbscan_counts_the_points_at_exactly_its_radius(offset, unit):
    for points, X in tables(offset, unit, rows=14, width=9):
        for eps in (unit, 3 * unit, 5 * unit):
            log = playground.run("dbscan", X, eps=float(eps), min_samples=3)[-1].model.log
            assert log.counts.tolist() == [sum(squared(a, b) <= eps**2 for b in points) for a in points]


def test_dbscan_at_exactly_its_radius_on_scaled_years():
    X = np.array([[2005.1], [2005.2], [2005.3], [2005.4], [2005.5], [2005.6]])
    run = playground.run("dbscan", X, eps=0.2, min_samples=2, prepare={"scaling": "min-max"})
    assert run[-1].model.log.counts.tolist() == [2, 3, 3, 3, 3, 2]


LINKAGES = {
    "single": lambda A, B: min(squared(a, b) for a in A for b in B),
    "complete": lambda A, B: max(squared(a, b) for a in A for b in B),
    "average": lambda A, B: sum(abs(a[0] - b[0]) for a in A for b in B) / (len(A) * len(B)),  # on a line
    "centroid": lambda A, B: squared(mean(A), mean(B)),
    "ward": lambda A, B: squared(mean(A), mean(B)) * len(A) * len(B) / (len(A) + len(B)),
}


def scale_of(X):
    return distance_scale(playground.run("agglomerative", X).training.data)


@on_each_grid
@pytest.mark.parametrize("linkage", LINKAGES)
def test_of_equally_close_clusters_the_earliest_pair_merges(offset, unit, linkage):
    for points, X in tables(offset, unit, rows=8, columns=1 if linkage == "average" else 2, count=8):
        clusters = {row: [point] for row, point in enumerate(points)}
        names = list(clusters)  # in the order of their earliest points
        _, *merges = agglomerative.agglomerative(X, getattr(agglomerative, linkage), scale_of(X))
        for new, merge in enumerate(merges, len(X)):
            a, b = min(combinations(names, 2), key=lambda pair: LINKAGES[linkage](*map(clusters.get, pair)))
            assert (merge.left, merge.right) == (a, b)
            clusters[new], names[names.index(a)] = clusters[a] + clusters[b], new
            names.remove(b)


def exact_splinter(points, members):
    def to(row, others):
        others = [other for other in others if other != row]
        return sum(abs(points[row][0] - points[other][0]) for other in others) / len(others)

    leaving = [max(members, key=lambda row: to(row, members))]
    while len(rest := [row for row in members if row not in leaving]) > 1:
        gains = {row: to(row, rest) - to(row, leaving) for row in rest}
        if max(gains.values()) <= 0:
            break
        leaving.append(max(gains, key=gains.get))
    return leaving


def exact_half(points, members):
    def cost(half):
        return spread([points[row] for row in half]) + spread([points[row] for row in members if row not in half])

    codes = range(1, 2 ** (len(members) - 1))
    halves = [[row for place, row in enumerate(members) if code >> place & 1] for code in codes]
    return min(halves, key=cost) if len(members) > 2 else members[1:]


@on_each_grid
@pytest.mark.parametrize("method", ["splinter", "2-means"])
def test_divisive_splits_the_earliest_of_those_that_tie(offset, unit, method):
    height = spread if method == "2-means" else lambda own: max(own)[0] - min(own)[0]
    for points, X in tables(offset, unit, rows=7, columns=1, count=6, width=7):
        clusters = [list(range(len(X)))]
        for split in (event for event in divided(X, method, scale_of(X)) if isinstance(event, Split)):
            waiting = sorted(members for members in clusters if len(members) > 1)
            members = max(waiting, key=lambda members: height([points[row] for row in members]))
            leaving = (exact_half if method == "2-means" else exact_splinter)(points, members)
            assert (sorted([*split.staying, *split.leaving]), split.leaving.tolist()) == (members, leaving)
            clusters.remove(members)
            clusters += [sorted(leaving), [row for row in members if row not in leaving]]


def test_a_cut_undoes_every_merge_at_exactly_its_height():
    X = np.array([[0.1], [0.4], [0.7], [1.0], [1.1]])
    assert playground.run("agglomerative", X, linkage="single", distance_threshold=0.3).metrics["clusters"] == 4
    assert "no height will do" in playground.run("agglomerative", X, linkage="single", n_clusters=3)[-1].caption


@pytest.mark.parametrize("name", ["agglomerative", "divisive"])
def test_a_printed_height_gives_the_clusters_that_it_is_said_to(name):
    X = np.cumsum([[0], [1000.01], [1000.02], [1000.04], [1000.08], [1000.16]], axis=0)
    for k in range(1, 7):
        run = playground.run(name, X, n_clusters=k)
        height = float(re.search(r"at height (\S+)", run[-1].caption)[1])
        assert groups(playground.run(name, X, distance_threshold=height).predictions) == groups(run.predictions)


@on_each_grid
def test_a_score_at_the_threshold_is_not_flagged(offset, unit):
    for points, X in tables(offset, unit, rows=11, columns=1, width=12):
        scores = [abs(point[0] - points[neighbours(points, row, 2)[-1]][0]) for row, point in enumerate(points)]
        limits = [({"threshold": float(unit * size)}, unit * size) for size in (1, 2)]
        for settings, limit in [*limits, ({"contamination": 0.3}, sorted(scores)[7])]:
            run = playground.run("knn-anomaly", X, n_neighbors=2, **settings)
            assert run.metrics["flagged"] == sum(score > limit for score in scores)
        assert f"most anomalous is point {scores.index(max(scores)) + 1}," in run[-2].caption


@on_each_grid
def test_lof_takes_the_earlier_of_equally_near_neighbours(offset, unit):
    for points, X in tables(offset, unit, rows=12):
        found, rows = playground.run("lof", X, n_neighbors=3)[-1].model.neighbours, range(len(X))
        assert found.indices.tolist() == [neighbours(points, row, 3) for row in rows]
        assert found.indices.tolist() == [found.search(row).tolist() for row in rows]


@pytest.mark.parametrize("name", ["knn-anomaly", "lof", "gaussian-anomaly", "cluster-anomaly"])
def test_points_that_are_all_alike_raise_no_alarm(name):
    corners = 2005 + np.array([[0.1, 0.1], [0.1, 0.7], [0.7, 0.1], [0.7, 0.7]])
    settings = {"knn-anomaly": {"n_neighbors": 2}, "lof": {"n_neighbors": 2}, "cluster-anomaly": {"n_clusters": 1}}
    assert playground.run(name, corners, contamination=0.3, **settings.get(name, {})).metrics["flagged"] == 0


def test_support_and_confidence_hold_at_exactly_their_values():
    for held in range(1, 100, 3):
        X = np.column_stack([np.ones(100), np.arange(100) < held])
        for share in (held / 100, held * 0.01):
            assert playground.run("apriori", X, min_support=share, min_confidence=share).metrics["rules"] == 2
        assert playground.run("apriori", X, min_support=held / 100 + 1e-12).outcome == "no rules"
        assert playground.run("apriori", X, min_support=0.01, min_confidence=held / 100 + 1e-12).metrics["rules"] == 1


def test_a_confidence_just_short_of_the_least_does_not_print_as_it():
    run = playground.run("apriori", np.column_stack([np.ones(23), np.arange(23) < 16]))
    assert any("confidence 69.57%. Below 70%: dropped." in step.caption for step in run)


def first_three_centres(run):
    marks = (mark for step in run for mark in step.story.marks)
    return next(mark.at for mark in marks if isinstance(mark, Centres) and len(mark.at) == 3)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("kmeans", {}),
        ("kmeans", {"init": "k-means++"}),
        ("fuzzy-c-means", {"max_iter": 1}),
        ("cluster-anomaly", {"n_clusters": 3, "n_init": 1}),
        ("gaussian-anomaly", {"n_components": 3}),
        *(("gmm", {"init_params": start}) for start in ("trials", "k-means++", "random_from_data", "kmeans")),
    ],
)
def test_no_two_starts_share_a_spot_while_another_is_free(name, settings):
    crowded = np.repeat([[0.1, 0.7], [1, 1], [5, 2]], [400, 1, 1], axis=0)
    for X, seeds in ((REPEATS, range(8)), (crowded, range(3))):
        for seed in seeds:
            starts = first_three_centres(playground.run(name, X, seed=seed, **settings))
            assert len(np.unique(starts.round(9), axis=0)) == 3


@pytest.mark.parametrize(("name", "settings"), [("choose-k", {"n_init": 1}), ("divisive", {"split": "2-means"})])
def test_repeated_points_stay_together(name, settings):
    for seed in range(5):
        run = playground.run(name, REPEATS, seed=seed, **settings)
        found = run[-2].story.groups if name == "choose-k" else run.predictions
        assert groups(found) == groups(REPEATS[:, 0])


def test_without_repeats_the_random_start_is_the_seeds_first_draw():
    run = Run(Scene(catalogue.load("blobs"), "kmeans", seed=4)).advance()
    data, rng = run.training.data, np.random.default_rng(0)
    steps = run.algorithm.steps(data, run.scene.settings(), rng)
    start, plain = next(step.model for step in steps if step.model).centroids, np.random.default_rng(0)
    assert start.tolist() == data.X[plain.choice(len(data.X), 3, replace=False)].tolist()
    assert rng.random() == plain.random()


def test_a_principal_axis_with_equal_weights_starts_positive():
    for offset in np.arange(0.1, 3, 0.1):
        X = offset + np.array([[0.1, 0.4], [0.4, 0.1], [0.2, 0.2], [0.3, 0.3]])
        assert np.sign(playground.run("pca", X)[-1].model.components).tolist() == [[1, -1]]


def test_a_small_determinant_of_large_entries_is_not_zero():
    run = playground.run("vectors", REPEATS, matrix=[999_999, 1_000_000, 999_998, 999_999])
    assert run.outcome != "singular" and any("a patch of area 1." in step.caption for step in run)


def test_a_point_on_the_edge_of_a_region_is_inside():
    for offset in (0, 0.7, 2005):
        X = offset + np.array([[0, 0], [0.4, 0.25], [0.62, 0.62], [0.97, 0.9], [1, 1]])
        events = playground.run("distributions", X, topic="regions")[-1].model
        assert (events.count(0), events.count(1)) == (2, 3)
