"""Trees, neighbours, votes and Bayes classifiers decide ties as exact arithmetic does."""

from fractions import Fraction
from itertools import pairwise, product
from math import prod

import numpy as np
import pytest

from playground.algorithms.ensembles.committee import Committee
from playground.algorithms.shared.fitting import Widened
from playground.core.models import Grid
from playground.core.preparation import Preparation
from playground.data.dataset import Column, Dataset
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run

GRIDS = pytest.mark.parametrize(
    ("step", "offset", "scaling"),
    [
        (Fraction(1, 10), 0, "none"),
        (Fraction(1, 10), 2005, "none"),
        (Fraction(1, 3), 2005, "none"),
        (Fraction(1, 10**9), 0, "none"),
        (Fraction(1, 10), 2005, "min-max"),
    ],
)


def grid_rows(seed, step, offset, size=12, width=2):
    """Rows on every other line of a grid, and all of the grid's spots. Every column has the same range."""
    rng = np.random.default_rng(seed)
    cells = np.vstack([[0] * width, [3] * width, [1] * width, rng.integers(4, size=(size - 3, width))]) * 2 + 1
    rows = [[offset + step * cell for cell in row] for row in cells.tolist()]
    spots = [[offset + step * cell for cell in spot] for spot in product(range(1, 8), repeat=width)]
    return rows, [0, 1, *rng.integers(2, size=size - 2).tolist()], spots


def trained(name, rows, y, scaling="none", classes=("a", "b"), **parameters):
    columns = [Column(f"x{j}", "numeric", values) for j, values in enumerate(np.array(rows, float).T)]
    target = Column("y", "nominal" if classes else "numeric", np.array(y, float), classes)
    data = table_of(columns, target)
    return Run(Scene(data, name, parameters, preparation=Preparation(scaling=scaling))).advance()


def table_of(columns, target):
    names = tuple(column.name for column in columns)
    return Dataset("grid", (*columns, target), (*names, target.name)[:2], target.name, names)


def predictions(run, spots):
    return run[-1].model.predict(run.training.pipeline.apply(np.array(spots, float))).tolist()


def first_greatest(values):
    return values.index(max(values))


def exact_tree(rows, y, spread, answer, most_leaves):
    """Best first. Ties go to the leftmost leaf, the first feature and the lowest threshold."""

    def best_split(members):
        found = []
        for j in range(len(rows[0])):
            for low, high in pairwise(sorted({rows[i][j] for i in members})):
                sides = [[i for i in members if (rows[i][j] > low) == right] for right in (False, True)]
                gain = spread([y[i] for i in members]) - sum(spread([y[i] for i in side]) for side in sides)
                found.append((gain, j, (low + high) / 2, sides))
        return max(found, key=lambda each: each[0]) if found and len({y[i] for i in members}) > 1 else None

    leaves, splits = {(): list(range(len(rows)))}, {}
    while len(leaves) < most_leaves:
        options = [(path, split) for path in sorted(leaves) if (split := best_split(leaves[path]))]
        if not options:
            break
        path, (_, j, threshold, sides) = max(options, key=lambda each: each[1][0])
        splits[path] = j, threshold
        del leaves[path]
        leaves |= {(*path, branch): side for branch, side in enumerate(sides)}

    def predict(spot, path=()):
        if path in leaves:
            return answer([y[i] for i in leaves[path]])
        j, threshold = splits[path]
        return predict(spot, (*path, int(spot[j] > threshold)))

    return predict


def total_gini(labels):
    return len(labels) - Fraction(labels.count(0) ** 2 + labels.count(1) ** 2, len(labels))


def majority(labels):
    return first_greatest([labels.count(0), labels.count(1)])


def mean(values):
    return sum(values) / Fraction(len(values))


def total_variance(values):
    return sum((value - mean(values)) ** 2 for value in values)


@GRIDS
def test_a_tree_splits_and_routes_as_by_hand(step, offset, scaling):
    for seed in range(12):
        rows, y, spots = grid_rows(seed, step, offset)
        run = trained("decision-tree", rows, y, scaling, criterion="gini", max_leaf_nodes=4)
        assert predictions(run, spots) == list(map(exact_tree(rows, y, total_gini, majority, 4), spots)), seed


@GRIDS
def test_a_regression_tree_splits_and_routes_as_by_hand(step, offset, scaling):
    for seed in range(12):
        rows, labels, spots = grid_rows(seed, step, offset, size=8)
        y = [offset + step * (1 + 2 * label) for label in labels]
        run = trained("regression-tree", rows, y, scaling, (), max_depth=None, max_leaf_nodes=4)
        exact = np.array(list(map(exact_tree(rows, y, total_variance, mean, 4), spots)), float)
        assert np.abs(predictions(run, spots) - exact).max() < step / 1000, seed


@pytest.mark.parametrize("name", ["decision-tree", "one-r", "adaboost"])
@pytest.mark.parametrize("scaling", ["none", "z-score"])
def test_a_row_on_a_midpoint_goes_to_the_lower_side(name, scaling):
    parameters = {"min_bucket_size": 1} if name == "one-r" else {}
    for offset, high in product((0, 2005), range(3, 20, 2)):
        low, middle, high = (offset + Fraction(tenths, 10) for tenths in (1, (1 + high) // 2, high))
        run = trained(name, [[low], [high]], [0, 1], scaling, **parameters)
        assert predictions(run, [[middle], [middle + Fraction(1, 10**6)]]) == [0, 1]


def test_a_gain_of_exactly_the_least_is_enough():
    rows, y = [[x] for x in range(10)], [0, 1, 1, 1, 1, 1, 1, 1, 1, 1]  # the Gini gain is 0.18
    leaves = [
        trained("decision-tree", rows, y, criterion="gini", min_impurity_decrease=least)[-1].metrics["leaves"]
        for least in (0.18, 0.180001)
    ]
    assert leaves == [2, 1]


def test_a_branch_of_equal_values_has_no_deviation():
    run = trained("regression-tree", [[x] for x in range(7)], [0.1] * 4 + [0.7] * 3, classes=(), criterion="deviation")
    assert run[1].caption.endswith("to 0.")


def manhattan(a, b):
    return sum(abs(x - y) for x, y in zip(a, b, strict=True))


def squared_distance(a, b):
    return sum((x - y) ** 2 for x, y in zip(a, b, strict=True))


@GRIDS
@pytest.mark.parametrize("size", [8, 60])  # compared with all, and searched by a tree
def test_equally_near_neighbours_are_taken_in_row_order(step, offset, scaling, size):
    for seed in range(3):
        rows, y, spots = grid_rows(seed, step, offset, size)
        run = trained("knn", rows, y, scaling)
        found = run[-1].model.finder.nearest(run.training.pipeline.apply(np.array(spots, float)), 3)[1]
        for spot, nearest in zip(spots, found.tolist(), strict=True):
            assert nearest == sorted(range(size), key=lambda i: squared_distance(rows[i], spot))[:3]


def test_a_small_difference_beside_timestamps_is_no_tie():
    run = trained("knn", [[1_700_003_600, 0.2], [1_700_003_600, 0.1]], [0, 1], n_neighbors=1)
    assert predictions(run, [[1_700_000_000, 0]]) == [1]


@GRIDS
@pytest.mark.parametrize("weights", ["distance", "linear"])
def test_weighted_votes_tie_as_by_hand(step, offset, scaling, weights):
    def winner(spot):
        nearest = sorted(zip((manhattan(row, spot) for row in rows), y, strict=True), key=lambda each: each[0])[:5]
        least, most, votes = nearest[0][0], nearest[-1][0], [0, 0]
        for d, label in nearest:
            if weights == "distance":
                votes[label] += 1 / d if least else d == 0
            else:
                votes[label] += 1 - d / most if least < most else 1
        return first_greatest(votes)

    for seed in range(6):
        rows, y, spots = grid_rows(seed, step, offset)
        run = trained("knn", rows, y, scaling, metric="manhattan", weights=weights)
        assert predictions(run, spots) == list(map(winner, spots)), seed


def median(values):
    ordered = sorted(values)
    return (ordered[len(values) // 2] + ordered[~(len(values) // 2)]) / 2


@GRIDS
@pytest.mark.parametrize(
    ("metric", "centre", "distance"), [("euclidean", mean, squared_distance), ("manhattan", median, manhattan)]
)
def test_equally_near_centroids_go_to_the_first_class(step, offset, scaling, metric, centre, distance):
    for seed in range(12):
        rows, y, spots = grid_rows(seed, step, offset, size=4)
        centres = [
            [centre([row[j] for row, own in zip(rows, y, strict=True) if own == c]) for j in (0, 1)] for c in (0, 1)
        ]
        exact = [first_greatest([-distance(each, spot) for each in centres]) for spot in spots]
        assert predictions(trained("nearest-centroid", rows, y, scaling, metric=metric), spots) == exact, seed


@GRIDS
def test_bernoulli_bayes_cuts_at_the_mean_and_ties_as_by_hand(step, offset, scaling):
    def joint(spot, c):
        own = [row for row, label in zip(rows, y, strict=True) if label == c]
        alike = (sum((row[j] > cut) == (spot[j] > cut) for row in own) for j, cut in enumerate(means))
        return len(own) * prod(Fraction(size + 1, len(own) + 2) for size in alike)

    for seed in range(12):
        rows, y, spots = grid_rows(seed, step, offset, size=6)
        means = [mean(column) for column in zip(*rows, strict=True)]
        run = trained("naive-bayes", rows, y, scaling, likelihood="bernoulli")
        assert predictions(run, spots) == [first_greatest([joint(spot, c) for c in (0, 1)]) for spot in spots], seed


@pytest.mark.parametrize("name", ["naive-bayes", "bayes-decision"])
@pytest.mark.parametrize("offset", [0, 2005])
def test_halfway_between_two_like_bells_is_the_first_class(name, offset):
    for gap in range(2, 8):
        rows = [[offset + Fraction(tenths, 10)] for tenths in (1, 3, 1 + 2 * gap, 3 + 2 * gap)]
        middle = offset + Fraction(2 + gap, 10)
        run = trained(name, rows, [0, 0, 1, 1])
        assert predictions(run, [[middle], [middle + Fraction(1, 10**6)]]) == [0, 1]
        assert "A tie goes to the first, a" in run[-1].model.explain(np.array([float(middle)])).caption


def test_typed_weights_tie_in_the_vote_and_in_its_regions():
    classes, grid = ("a", "b"), Grid(np.zeros((2, 1)), np.zeros((2, 1)), np.zeros(1, bool))
    for first, second, lone in product(range(1, 8), range(1, 8), (0, 1)):
        committee = Committee.empty(classes, 1)
        for says, tenths in ((1 - lone, first), (1 - lone, second), (lone, first + second)):
            committee = committee.joined_by(Widened(None, np.array([says]), classes), tenths / 10)
        assert committee.predict(np.zeros((1, 1))) == 0 and not committee.grid_scores(grid).argmax(axis=2).any()
