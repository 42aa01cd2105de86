"""The example of each clustering and detector makes its point, and its picture says no more than is so."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors

from playground.algorithms import find
from playground.algorithms.anomalies import cluster_anomaly, isolation_forest
from playground.core.marks import Contour, Hull
from playground.engine.scene import example_scene
from playground.engine.timeline.run import Run
from tests.support import run_on


def example(name, **changes):
    scene = example_scene(name, find(name).works)
    return Run(replace(scene, **changes)).advance()


def mark(step, label):
    return next(each for each in step.story.marks if each.label == label)


def flagged(run):
    return mark(run[-1], "flagged").at.tolist()


def test_k_means_recovers_from_a_poor_start_with_every_click_lowering_the_wcss():
    run = example("kmeans")
    assert run.metrics["v_measure"] == pytest.approx(1)
    assert (np.diff([step.metrics["wcss"] for step in run[1:-1]]) < 0).all()
    travelled = np.linalg.norm(run[-1].model.centroids - run[1].model.centroids, axis=1)
    assert (travelled > 4).sum() == 3


def test_k_means_shows_the_classes_only_at_the_end_and_only_if_it_missed_them():
    assert all("classes" in step.story.omits for step in example("kmeans"))
    *earlier, last = run_on("iris", "kmeans")
    assert all("classes" in step.story.omits for step in earlier) and not last.story.omits


@pytest.mark.parametrize("method", ["elbow", "silhouette", "calinski-harabasz"])
def test_the_rules_agree_on_four_clusters(method):
    assert example("choose-k", parameters={"method": method, "max_clusters": 7}).metrics["k"] == 4


@pytest.mark.parametrize("name", ["agglomerative", "divisive"])
def test_a_small_hierarchy_has_its_points_named_like_its_leaves_and_its_clusters_nested(name):
    run = example(name)
    assert adjusted_rand_score(run.predictions, [0] * 4 + [1] * 3 + [2] * 5) == 1
    story = run[-1].story
    labels, dendrogram = story.marks[-1], story.charts[0]
    assert list(labels.texts) == list(dendrogram.leaves) == [str(row + 1) for row in labels.at]
    hulls = [each for each in story.marks if isinstance(each, Hull)]
    assert len(hulls) == 12 - 3
    assert all(inner.margin < outer.margin for inner in hulls for outer in hulls if {*inner.at} < {*outer.at})


def test_single_linkage_is_drawn_as_the_minimum_spanning_tree():
    run = run_on("circles", "agglomerative", linkage="single", n_clusters=1)
    X, links = run.training.data.X, mark(run[-1], "link")
    lengths = np.linalg.norm(X[links.start] - X[links.end], axis=1)
    np.testing.assert_allclose(np.sort(lengths), np.sort(minimum_spanning_tree(cdist(X, X)).data))


def test_dbscan_finds_three_shapes_and_the_noise_lies_past_the_knee():
    run = example("dbscan")
    X, clusters, chart = run.training.data.X, np.array(run.predictions), run[-1].story.charts[0]
    assert np.bincount(clusters + 1).tolist() == [7, 54, 14, 22]
    np.testing.assert_allclose(chart.values, NearestNeighbors(n_neighbors=4).fit(X).kneighbors()[0][:, -1])
    assert "k = 4" in chart.measure and chart.values[clusters < 0].min() > 1.5 * chart.values[clusters >= 0].max()


def test_the_gaussians_share_their_overlaps_and_beat_k_means():
    run, truth = example("gmm"), np.repeat(range(3), 36)
    round_clusters = KMeans(3, n_init=5, random_state=0).fit_predict(run.training.data.X)
    assert adjusted_rand_score(truth, run.predictions) > adjusted_rand_score(truth, round_clusters) + 0.1
    assert (run[-1].story.memberships.max(axis=1) < 0.9).sum() >= 20


def test_fuzzy_c_means_is_sure_near_a_centre_and_torn_between_them():
    run = example("fuzzy-c-means")
    largest, distances = run[-1].story.memberships.max(axis=1), cdist(run.training.data.X, run[-1].model.centroids)
    assert adjusted_rand_score(np.repeat(range(3), 15), run.predictions) > 0.85
    assert largest[distances.min(axis=1) < 0.5].min() > 0.9 and largest.min() < 0.55


@pytest.mark.parametrize(
    ("name", "planted"),
    [
        ("knn-anomaly", [6, -2, -1]),
        ("lof", [-1]),
        ("cluster-anomaly", range(-6, 0)),
        ("gaussian-anomaly", [-2, -1]),
        ("contextual-anomaly", [13, 63]),
        ("isolation-forest", [-2, -1]),
    ],
)
def test_a_detector_flags_just_what_was_planted(name, planted):
    run = example(name)
    assert flagged(run) == [row % len(run.scene.data) for row in planted]


def test_the_contextual_anomalies_are_ordinary_values_in_other_seasons():
    run = example("contextual-anomaly")
    degrees = run.training.data.X[:, 1]
    assert (np.abs(degrees[flagged(run)] - degrees.mean()) < degrees.std()).all()


@pytest.mark.parametrize("name", ["cluster-anomaly", "gaussian-anomaly"])
def test_the_threshold_line_parts_the_flagged_points_from_the_rest(name):
    run = example(name)
    [line] = (each for each in run[-1].story.marks if isinstance(each, Contour))
    outside = line.model.scores(run.training.data.X)[:, line.column] > line.levels[0]
    assert np.flatnonzero(outside).tolist() == flagged(run)


def test_the_circles_round_a_point_give_its_local_outlier_factor():
    run = example("lof")
    factors = -LocalOutlierFactor(n_neighbors=4).fit(run.training.data.X).negative_outlier_factor_
    own = mark(run[-1], "its mean reachability distance")
    theirs = mark(run[-1], "typical of its neighbours")
    assert own.radius / theirs.radius == pytest.approx(factors.max())


def test_the_isolation_forest_follows_two_points_whose_boxes_shrink_with_the_cuts():
    run = example("isolation-forest")
    X = run.training.data.X
    first_tree = [step.story.charts[:2] for step in run if step.line is isolation_forest.Line.CUT]
    for pictures in zip(*first_tree, strict=True):
        boxes, [point] = [chart.marks[0] for chart in pictures], pictures[0].marks[-1].at
        inside = np.array([((box.low < X) & (box.high >= X)).all(axis=1) for box in boxes])
        assert inside[:, point].all() and (np.diff(inside.sum(axis=1)) <= 0).all()
        assert [chart.note.startswith("isolated") for chart in pictures] == (inside.sum(axis=1) == 1).tolist()
    assert [chart.note for chart in first_tree[-1]] == ["isolated by 2 cuts", "5 cuts so far"]


def test_the_small_cluster_is_measured_to_a_large_one_on_an_axis_that_holds_still():
    run = example("cluster-anomaly")
    measured = [step for step in run if step.line is cluster_anomaly.Line.SCORE]
    for step in measured:
        np.testing.assert_allclose(step.story.charts[1].eventual, run[-1].model.scores)
    X, lines = run.training.data.X, mark(measured[-1], "distance to centroid")
    np.testing.assert_allclose(np.linalg.norm(X[lines.start] - lines.end, axis=1), run[-1].model.scores)


@pytest.mark.parametrize("name", ["knn-anomaly", "lof"])
def test_the_worked_examples_are_few_on_any_data_and_include_the_top_score(name):
    run = run_on("penguins", name)
    scores = [run[index].metrics.get("score", 0) for index in run.stops[run.algorithm.opening_grain]]
    assert len(scores) <= 11 and max(scores) == pytest.approx(max(filter(None, run.predictions)))
