"""The k-NN entry, with its index and its columns of every kind, against scikit-learn, scipy and counts by hand."""

import csv
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import playground
from playground.algorithms.neighbours.distances import METRICS as METRIC_NAMES
from playground.algorithms.neighbours.knn import KNN, Line
from playground.bundled import DATASETS
from playground.core.marks import Outline
from playground.core.models import Grid
from playground.core.preparation import Preparation
from playground.data import catalogue
from playground.data.arrays import from_arrays
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.errors import InputError
from tests.support import arrays, lesson_runs, run_on

WINE = ["alcohol", "flavanoids", "color_intensity", "hue"]
METRICS = [
    ({}, {}),
    ({"metric": "manhattan"}, {"metric": "manhattan"}),
    ({"metric": "minkowski", "p": 3.5}, {"p": 3.5}),
    ({"metric": "cosine"}, {"metric": "cosine"}),
    ({"feature_weights": (1, 4, 0, 9)}, {"metric_params": {"w": np.array([1.0, 4, 0, 9])}}),
]


def linear(distances):
    return 1 - distances / distances[:, -1:]


def step_at(run, line):
    return next(step for step in run if step.line == line)


def distances_of(run):
    return step_at(run, Line.MEASURE).story.values["distance"]


def coded(run, *cells):
    return [feature.levels.index(cell) for feature, cell in zip(run.training.data.features, cells, strict=True)]


@pytest.mark.parametrize("weights", ["uniform", "distance", "linear"])
@pytest.mark.parametrize(("ours", "theirs"), METRICS)
def test_votes_match_scikit_learn(ours, theirs, weights):
    X, y = arrays("wine", WINE)
    spots = X + np.random.default_rng(0).normal(0, 0.3, X.shape)
    model = run_on("wine", "knn", WINE, n_neighbors=7, weights=weights, **ours)[-1].model
    oracle = KNeighborsClassifier(7, weights=linear if weights == "linear" else weights, **theirs).fit(X, y)
    np.testing.assert_allclose(model.probabilities(spots), oracle.predict_proba(spots), atol=1e-7)
    np.testing.assert_array_equal(model.predict(spots), oracle.predict(spots))


@pytest.mark.parametrize("name", ["penguins", "wine", "auto-mpg", "breast-cancer"])
def test_defaults_match_on_all_numeric_columns(name):
    data = catalogue.load(name)
    features = [each for each in data.trainable if data.column(each).kind == "numeric"]
    X, y = arrays(name, features)
    ours = run_on(name, "knn", features)[-1].model.predict(X)
    assert np.mean(ours == KNeighborsClassifier().fit(X, y).predict(X)) >= 0.99


@pytest.mark.parametrize("metric", ["hamming", "jaccard", "manhattan", "euclidean"])
def test_tied_distances_go_to_the_earlier_row(metric):
    rng = np.random.default_rng(1)
    X, spots = rng.integers(3, size=(300, 4)).astype(float), rng.integers(3, size=(50, 4)).astype(float)
    run = Run(Scene(from_arrays(X, rng.integers(2, size=300)), "knn", {"metric": metric})).advance()
    table = (
        cdist(spots > 0, X > 0, metric)
        if metric == "jaccard"
        else cdist(spots, X, metric.replace("manhattan", "cityblock"))
    )
    table = (table * (4 if metric == "hamming" else 1)).round(9)
    distances, rows = run[-1].model.finder.nearest(spots, 9)
    np.testing.assert_array_equal(rows, table.argsort(axis=1, kind="stable")[:, :9])
    np.testing.assert_allclose(distances, np.sort(table, axis=1)[:, :9], atol=1e-8)


def test_hamming_on_play_tennis_gives_the_numbers_by_hand():
    day = coded(run_on("play-tennis", "knn"), "sunny", "cool", "high", "strong")
    run = run_on("play-tennis", "knn", metric="hamming", n_neighbors=3, queries=[day])
    assert distances_of(run).tolist() == [2, 1, 3, 3, 3, 2, 2, 2, 2, 4, 2, 2, 4, 2]
    assert step_at(run, Line.MEASURE).story.formula[1:] == ["= 0 + 1 + 0 + 0", "= 1"]
    assert step_at(run, Line.VOTE).story.charts[0].values.tolist() == [3, 0]
    assert "leaves out 6" in step_at(run, Line.KEEP).caption
    assert "3 for no. So the class is no." in step_at(run, Line.VOTE).caption


def test_hamming_on_titanic_gives_the_numbers_by_hand():
    with (DATASETS / "titanic.csv").open(encoding="utf-8") as file:
        people = [row for row in csv.DictReader(file) if row["class"]]
    run = run_on("titanic", "knn", ["class", "sex"], metric="hamming", n_neighbors=301)
    for ticket, sex in (("1st", "female"), ("2nd", "male"), ("3rd", "female")):
        nearest = sorted(people, key=lambda row: (row["class"] != ticket) + (row["sex"] != sex))[:301]
        tally = Counter(row["survived"] for row in nearest)
        _, votes = run[-1].model.poll(np.array(coded(run, ticket, sex), float))
        assert dict(zip(run.training.data.classes, votes, strict=True)) == tally


def test_categories_without_an_order_are_one_apart_and_jaccard_takes_them_as_a_set():
    day = coded(run_on("play-tennis", "knn"), "sunny", "cool", "high", "strong")
    hamming, euclidean, jaccard = (
        distances_of(run_on("play-tennis", "knn", metric=metric, queries=[day]))
        for metric in ("hamming", "euclidean", "jaccard")
    )
    np.testing.assert_allclose(euclidean, np.sqrt(hamming))
    np.testing.assert_allclose(jaccard, 1 - (4 - hamming) / (4 + hamming))


def test_normalised_ranks_run_from_0_to_1():
    run = run_on("titanic", "knn", ["class", "sex"], metric="ranks", queries=[[0, 0]])
    X = run.training.data.X
    np.testing.assert_allclose(distances_of(run), X[:, 0] / 2 + X[:, 1])
    uneven = from_arrays(np.array([[1.0], [2], [50], [51], [9000]]), [0, 0, 1, 1, 1])
    run = Run(Scene(uneven, "knn", {"metric": "ranks", "queries": [[2]]})).advance()
    np.testing.assert_allclose(distances_of(run), [0.25, 0, 0.25, 0.5, 0.75])


@pytest.mark.parametrize(
    ("metric", "oracle"), [("euclidean", {"p": 2}), ("manhattan", {"p": 1}), ("minkowski", {"p": 3}), ("cosine", {})]
)
def test_the_outline_runs_at_the_last_neighbours_distance(metric, oracle):
    spot, w = [[0.5, 0.3]], [1, 4]
    run = run_on("moons", "knn", metric=metric, feature_weights=w, queries=spot)
    rim = next(mark.at for mark in step_at(run, Line.KEEP).story.marks if isinstance(mark, Outline))
    name, rim = ("cosine", rim[[1, -1]]) if metric == "cosine" else ("minkowski", rim)
    fifth = np.sort(cdist(spot, run.training.data.X, name, w=w, **oracle)[0])[4]
    np.testing.assert_allclose(cdist(spot, rim, name, w=w, **oracle), fifth, rtol=1e-6)


@pytest.mark.parametrize("k", [1, 5, 25])
def test_the_refined_grid_agrees_with_asking_every_point(k):
    model = replace(lesson_runs("choosing-k", 2)[0][-1].model, k=k)
    across, up = np.linspace([-2, -2], [3, 3], 201), np.linspace([-1.5, -1.5], [2, 2], 143)
    grid = Grid(across, up, np.array([False, True]))
    assert np.mean(model.grid_scores(grid).argmax(axis=2).ravel() == model.predict(grid.points())) > 0.999


def test_the_sweep_reports_leave_one_out_accuracy_and_ends_at_the_chosen_k():
    X, y = arrays("spirals")
    run = run_on("spirals", "knn", n_neighbors=11)
    curve = run[-1].story.charts[0].curves[1]
    expected = cross_val_score(KNeighborsClassifier(11), X, y, cv=LeaveOneOut()).mean()
    assert run[-1].model.k == 11 and curve.y[curve.x == 11] == pytest.approx(expected)


@pytest.mark.parametrize("weights", [(1,), (0, 0)])
def test_unusable_feature_weights_are_refused(weights):
    with pytest.raises(InputError, match="2 feature weights"):
        run_on("moons", "knn", feature_weights=weights)


def test_the_examples_show_what_they_say():
    works = Run(example_scene("knn", KNN.works)).advance()
    left_out = works[-1].story.charts[0].curves[1]
    assert left_out.x[left_out.y.argmax()] == works[-1].model.k and left_out.y.max() >= 0.9
    captions = {step.model.k: step.caption for step in works if step.line == Line.SWEEP}
    assert captions[1].endswith("overfitting.") and captions[45].endswith("underfitting.")
    assert "fitting" not in captions[9]
    raw = example_scene("knn", KNN.fails)
    scaled = Scene(raw.data, "knn", preparation=Preparation(scaling="z-score"), test_share=raw.test_share)
    assert Run(raw).advance().metrics["test_accuracy"] + 0.1 < Run(scaled).advance().metrics["test_accuracy"]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_the_short_cuts_over_many_columns_find_the_same_neighbours(metric):
    rng = np.random.default_rng(0)
    X = rng.integers(4, size=(300, 30)) + 1e6  # many ties, far from the origin
    steps = playground.run("knn", X, ["a", "b"] * 150, metric=metric)
    finder, in_a_plane = steps[-1].model.finder, np.tile(X[0], (100, 1))
    in_a_plane[:, :2] += rng.integers(-3, 4, size=(100, 2))
    finder.remember(np.arange(0, 300, 2), 9)
    for spots in (X, in_a_plane, X[::-1] + (np.arange(300) % 2)[:, None]):
        table = cdist(spots, X, {"manhattan": "cityblock"}.get(metric, metric))
        distances, rows = finder.nearest(spots, 7)
        np.testing.assert_array_equal(rows, table.argsort(axis=1, kind="stable")[:, :7])
        np.testing.assert_allclose(distances, np.sort(table, axis=1)[:, :7], rtol=1e-12)


@pytest.mark.parametrize("weights", ["uniform", "distance", "linear"])
@pytest.mark.parametrize("metric", METRIC_NAMES)
def test_the_index_gives_the_textbooks_neighbours_and_votes(metric, weights):
    rng = np.random.default_rng(2)
    X, spots = np.split(rng.integers(6, size=(240, 3)) / 10 + [2005, 0, -0.2], [200])  # full of ties
    settings = {"metric": metric, "weights": weights, "feature_weights": (1, 0.3, 2)}
    model = Run(Scene(from_arrays(X, rng.integers(3, size=200)), "knn", settings)).advance()[-1].model
    distances, rows = model.finder.nearest(spots, model.k)
    polls = [model.poll(spot) for spot in spots]
    assert [near.rows.tolist() for near, _ in polls] == rows.tolist()
    np.testing.assert_allclose([near.distances for near, _ in polls], distances, rtol=1e-9)
    np.testing.assert_allclose([votes for _, votes in polls], model.votes(distances, rows), rtol=1e-6)
    assert [votes.argmax() for _, votes in polls] == model.predict(spots).tolist()
