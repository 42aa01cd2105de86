"""The anomaly detectors against scikit-learn and brute force, and how their alarms are checked."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import median_abs_deviation
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors

from playground.algorithms import find
from playground.algorithms.anomalies import contextual_anomaly, isolation_forest
from playground.data import catalogue, edits
from playground.data.dataset import UNLABELLED, Recipe, drawn
from playground.data.synthetic.generators import ANOMALIES, GENERATORS, generate
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.errors import InputError
from playground.textbook.anomalies.isolation_trees import usual_length
from playground.textbook.anomalies.neighbours import neighbour_table
from tests.stock import stock_scene
from tests.support import run_on

# Without ties between distances, which each library breaks its own way.
TABLES = [("all-anomalies", None), ("wine", catalogue.load("wine").trainable), ("diabetes", ["bmi", "s1", "s2", "s5"])]


def outcome(run):
    return run.training.data.X, run[-1].model


def example(algorithm, case):
    return Run(example_scene(algorithm, getattr(find(algorithm), case))).advance()


def marked(run, label):
    return next(mark.at for mark in run[-1].story.marks if mark.label == label)


def others_near(X):
    return X[:20] + np.random.default_rng(0).normal(size=X[:20].shape) * X.std(axis=0) / 2


@pytest.mark.parametrize(("name", "features"), TABLES)
@pytest.mark.parametrize("method", ["kth", "mean"])
def test_neighbour_distances_are_scikit_learns(name, features, method):
    X, model = outcome(run_on(name, "knn-anomaly", features, method=method, n_neighbors=7))
    oracle, new = NearestNeighbors(n_neighbors=7).fit(X), others_near(X)
    for ours, (distances, _) in ((model.scores, oracle.kneighbors()), (model.predict(new), oracle.kneighbors(new))):
        np.testing.assert_allclose(ours, distances[:, -1] if method == "kth" else distances.mean(axis=1))


@pytest.mark.parametrize(("name", "features"), TABLES)
def test_local_outlier_factors_and_alarms_are_scikit_learns(name, features, k=5):
    run = run_on(name, "lof", features, n_neighbors=k, contamination=0.1)
    (X, model), oracle = outcome(run), LocalOutlierFactor(k, contamination=0.1)
    np.testing.assert_array_equal(marked(run, "flagged"), np.flatnonzero(oracle.fit_predict(X) == -1))
    np.testing.assert_allclose(model.scores, -oracle.negative_outlier_factor_, rtol=1e-6)
    new = others_near(X)
    np.testing.assert_allclose(model.predict(new), -LocalOutlierFactor(k, novelty=True).fit(X).score_samples(new), 1e-6)


@pytest.mark.parametrize("name", ["all-anomalies", "iris"])
def test_the_index_finds_the_textbooks_neighbours(name):
    X, model = outcome(run_on(name, "knn-anomaly"))
    distances, rows = neighbour_table(X, 5, model.neighbours.scale)
    np.testing.assert_array_equal(model.neighbours.indices, rows)
    np.testing.assert_allclose(model.neighbours.distances, distances)


def test_a_path_length_is_the_depth_of_the_leaf_whose_box_holds_the_point():
    run = run_on("auto-mpg", "isolation-forest", n_estimators=6, max_samples=64)
    X, final = outcome(run)
    lengths = []
    for tree in final.forest.trees:
        leaves = [node for node in tree.nodes if node.left is None]
        inside = np.array([((leaf.low < X) & (leaf.high >= X)).all(axis=1) for leaf in leaves])
        assert (inside.sum(axis=0) == 1).all() and sum(len(leaf.rows) for leaf in leaves) == 64
        assert all(holds[leaf.rows].all() and 0 < leaf.depth <= 6 for leaf, holds in zip(leaves, inside, strict=True))
        lengths.append([leaf.depth + usual_length(len(leaf.rows)) for leaf in leaves] @ inside)
    for model in [step.model for step in run if step.line is isolation_forest.Line.AVERAGE][
        ::-1
    ]:  # backwards, as when scrubbing
        expected = 2 ** (-np.mean(lengths[: model.trees], axis=0) / usual_length(64))
        np.testing.assert_allclose(model.scores, expected)
        np.testing.assert_allclose(model.predict(X), expected)
        np.testing.assert_allclose(model.predict(X[:1]), expected[:1])


@pytest.mark.parametrize(("name", "features"), [*TABLES, ("penguins", None)])
def test_cluster_scores_are_distances_to_the_large_clusters_of_k_means(name, features):
    X, model = outcome(run_on(name, "cluster-anomaly", features, min_share=0.15))
    oracle = KMeans(5, init=model.clustering.centroids, n_init=1).fit(X)
    large = np.bincount(oracle.labels_) >= 0.15 * len(X)
    assert 0 < large.sum() < 5 and oracle.inertia_ < 1.1 * KMeans(5, n_init=10, random_state=0).fit(X).inertia_
    np.testing.assert_allclose(model.scores, oracle.transform(X)[:, large].min(axis=1), atol=1e-5)
    np.testing.assert_allclose(model.predict(X), model.scores)


def test_when_every_cluster_is_small_the_largest_is_normal():
    run = run_on("blobs", "cluster-anomaly", min_share=0.5)
    assert run[-1].model.clustering.large.sum() == 1 and any("the largest alone" in step.caption for step in run)


@pytest.mark.parametrize(("name", "features"), [("uneven-noise", None), TABLES[1]])
@pytest.mark.parametrize("method", ["mean", "median"])
def test_contextual_scores_are_those_of_brute_force(name, features, method):
    X, model = outcome(run_on(name, "contextual-anomaly", features, method=method, n_neighbors=12))
    x, new = np.delete(X, 1, axis=1), others_near(X)
    for ours, points, own in ((model.scores, X, np.diag([np.inf] * len(X))), (model.predict(new), new, 0)):
        distances = cdist(np.delete(points, 1, axis=1), x) + own
        untied = np.diff(np.sort(distances)[:, 11:13])[:, 0] > 1e-9
        peers = X[distances.argsort()[:, :12], 1]
        usual = peers.mean(axis=1) if method == "mean" else np.median(peers, axis=1)
        spread = peers.std(axis=1) if method == "mean" else median_abs_deviation(peers, axis=1, scale="normal")
        assert untied.mean() > 0.9
        deviations = np.abs(points[:, 1] - usual).round(12)  # 0 for a point that is exactly usual
        np.testing.assert_allclose(ours[untied], (deviations / spread)[untied])


def test_in_seattle_a_warm_spring_day_is_flagged_and_the_same_warmth_in_july_is_not():
    run = run_on("seattle-weather", "contextual-anomaly", contamination=0.01)
    (X, model), flagged = outcome(run), marked(run, "flagged")
    day, warmth = X.T
    waves = np.column_stack([f(2 * np.pi * n * day / 365.25) for n in range(3) for f in (np.sin, np.cos)])
    residuals = np.abs(warmth - waves @ np.linalg.lstsq(waves, warmth, rcond=None)[0])
    assert np.corrcoef(model.scores, residuals)[0, 1] > 0.85
    spring = min((row for row in flagged if 80 < day[row] < 172 and warmth[row] > 20), key=warmth.__getitem__)
    assert model.predict(np.array([[200, warmth[spring]]]))[0] < 1
    assert model.predict(np.array([[15, 20.0]]))[0] > 3  # as the module's docstring has it


def test_peers_that_all_agree_get_a_floor_and_a_sentence():
    data = catalogue.load("seattle-weather").with_roles(["day_of_year", "precipitation"])
    run = Run(Scene(data, "contextual-anomaly", {"method": "median"})).advance()
    assert np.isfinite(run[-1].model.scores).all() and any(
        "floor" in step.caption for step in run if step.line is contextual_anomaly.Line.USUAL
    )
    with pytest.raises(InputError, match="Two columns"):
        run_on("wine", "contextual-anomaly", ["alcohol"])


@pytest.mark.parametrize(
    ("algorithm", "least_recall_where_it_works", "most_recall_where_it_fails"),
    [("isolation-forest", 1, 0.4), ("cluster-anomaly", 1, 0.2)],
)
def test_planted_anomalies_are_found_where_it_works_and_missed_where_it_fails(
    algorithm, least_recall_where_it_works, most_recall_where_it_fails
):
    assert Run(stock_scene(algorithm)).advance().metrics["recall"] >= least_recall_where_it_works
    assert example(algorithm, "fails").metrics["recall"] <= most_recall_where_it_fails


def test_a_clump_is_its_own_context():
    assert example("contextual-anomaly", "fails").metrics["collective"] <= 1  # of 7


def test_precision_recall_and_roc_are_scikit_learns_on_the_labelled_rows():
    data = edits.relabel_rows(catalogue.load("all-anomalies"), np.arange(0, 100, 4), UNLABELLED)
    run = Run(Scene(data, "lof", {"contamination": 0.2})).advance()
    kept, scores = data.labels != UNLABELLED, run[-1].model.scores
    truth, alarms = data.labels[kept] > 0, np.isin(np.arange(100), marked(run, "flagged"))[kept]
    assert run.metrics["precision"] == pytest.approx(metrics.precision_score(truth, alarms))
    assert run.metrics["recall"] == pytest.approx(metrics.recall_score(truth, alarms))
    assert run.metrics["auc"] == pytest.approx(metrics.roc_auc_score(truth, scores[kept]))
    for label, kind in enumerate(edits.ANOMALY_KINDS, 1):
        assert run.metrics[kind] == alarms[data.labels[kept] == label].sum()
    assert len(marked(run, "missed")) == (truth & ~alarms).sum()
    chart = run[-1].story.charts[-1]
    across, up, _ = metrics.roc_curve(truth, scores[kept], drop_intermediate=False)
    np.testing.assert_allclose([chart.curves[0].x, chart.curves[0].y], [across, up])
    assert chart.spot in zip(across, up, strict=True)


@pytest.mark.parametrize(
    ("classes", "sizes", "words"),
    [
        (("fine", "Outlier"), (10, 30), "of 30 anomalies"),
        (("A", "B", "anomaly"), (19, 20, 1), "of 1 anomaly"),
        (("fraud", "honest"), (4, 36), "rarer class, fraud,"),
        (("A", "B"), (15, 25), None),
        (("A", "B", "C"), (2, 19, 19), None),
        (("normal", "global"), (40, 0), None),
        (("normal", "global"), (0, 40), None),
    ],
)
def test_which_classes_count_as_anomalies(classes, sizes, words):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    data = drawn("Drawing", np.random.default_rng(0).normal(size=(40, 2)), labels, classes)
    run = Run(Scene(data, "knn-anomaly")).advance()
    assert ("auc" in run.metrics) == bool(words) and (words or "of all") in run[-1].caption


def test_with_no_alarm_there_is_no_precision():
    found = run_on("all-anomalies", "lof", contamination=0).metrics
    assert "precision" not in found and found["recall"] == 0


@pytest.mark.parametrize("name", [name for name, shape in GENERATORS.items() if shape.family == ANOMALIES])
def test_generators_hold_their_kinds_at_any_size(name):
    for size in (1, 2, 17, 100, 2000):
        data = generate(Recipe(name, size, noise=size % 2))
        assert len(data) == size and data.classes == ("normal", *edits.ANOMALY_KINDS)
    kinds = {data.classes[label] for label in data.labels} - {"normal"}
    assert kinds == {kind for kind in edits.ANOMALY_KINDS if name.startswith((kind, "all"))}
    for kind in kinds - {"collective"}:  # the tool would call them the same
        data = catalogue.load(name)
        spots = data.matrix(data.axes)[data.labels == data.classes.index(kind)]
        assert all(data.classes[edits.add_anomalies(data, spot[None]).labels[-1]] == kind for spot in spots)


def test_an_anomaly_in_a_table_without_classes_makes_the_other_rows_normal():
    cars = catalogue.load("auto-mpg").with_roles(None, "mpg")
    far = cars.matrix(cars.axes).max(axis=0, keepdims=True) * 2
    marked_cars = edits.add_anomalies(replace(cars, target=None), far)
    assert marked_cars.classes == ("normal", "global") and marked_cars.labels.tolist() == [0] * len(cars) + [1]
    with pytest.raises(InputError, match="is a quantity"):
        edits.add_anomalies(cars, far)
