"""Thresholds and ROC, against scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics as oracle
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from playground.algorithms import registry
from playground.algorithms.members import can_be_member
from playground.core.algorithm import Task
from playground.core.evidence import evidence
from playground.core.models import Grid
from playground.core.preparation import Preparation
from playground.core.step import TESTED
from playground.data import catalogue
from playground.data.dataset import Recipe, drawn
from playground.data.synthetic.generators import generate
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.engine.timeline.scoring import matrices
from playground.errors import InputError
from playground.experiments.diagnostics.roc import ROC
from playground.experiments.diagnostics.roc.ranking import round_number_between

CLASSIFIERS = [name for name, algorithm in registry().items() if can_be_member(algorithm, Task.CLASSIFY)]


def swept(data, test_share=0.3, **parameters):
    return Run(Scene(catalogue.load(data), "roc", parameters, test_share=test_share)).advance()


def chart_of(run):
    return run[-1].story.charts[0]


def counts(run, index=-1):
    return matrices(run, run[index])[-1].counts.tolist()


def check_every_threshold(run):
    """The chart, scikit-learn and the model on the canvas all count alike."""
    chart, data = chart_of(run), run.training.data
    positive = chart.groups == chart.positive
    across, up, _ = oracle.roc_curve(positive, chart.scores, drop_intermediate=False)
    np.testing.assert_allclose([chart.alarms / chart.alarms[-1], chart.hits / chart.hits[-1]], [across, up])
    for step, hits, alarms in zip(chart.steps, chart.hits, chart.alarms, strict=True):
        called = run[step].model.predict(data.X[run[step].parts == TESTED]) == chart.positive
        assert ((called & positive).sum(), (called & ~positive).sum()) == (hits, alarms)


@pytest.mark.parametrize(("data", "number"), [("breast-cancer", 2), ("penguins", 1), ("penguins", 2), ("wine", 3)])
def test_the_areas_are_those_of_scikit_learns_own_model(data, number):
    run = swept(data, positive_class=catalogue.load(data).classes[number - 1])
    X, y, test = run.training.data.X, run.training.data.y, run.training.data.held_out
    theirs = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-9)).fit(X[~test], y[~test])
    scores, positive = theirs.predict_proba(X[test])[:, number - 1], y[test] == number - 1
    assert run.metrics["auc"] == pytest.approx(oracle.roc_auc_score(positive, scores), abs=1e-3)
    assert run.metrics["average_precision"] == pytest.approx(oracle.average_precision_score(positive, scores), abs=2e-3)
    check_every_threshold(run)


@pytest.mark.parametrize("learner", CLASSIFIERS)
def test_any_classifier_can_be_swept(learner):
    scene = Scene(generate(Recipe("moons", 30, 0.9)), "roc", {"learner": [{"id": learner}]}, test_share=0.4)
    run = Run(scene).advance()
    check_every_threshold(run)
    assert Framer(run, (0, 0)).frame(len(run) - 1, Viewport(width=120, height=90).fitted(scene)).background


def test_a_score_is_cut_at_0_where_the_model_itself_decides():
    run = swept("penguins", learner=[{"id": "nearest-centroid"}])
    X = run.training.data.X
    assert (chart_of(run).score_label, chart_of(run).threshold, chart_of(run).names[0]) == ("score", 0, "Chinstrap")
    np.testing.assert_array_equal(run[-1].model.predict(X), run[1].model.predict(X))


def test_the_kept_grid_gives_what_a_fresh_one_would():
    model = swept("moons", learner=[{"id": "knn"}])[-1].model
    for extra in ([], [0.123], [0.4, -0.77]):
        lines = np.outer(np.sort([*np.linspace(-1, 2, 9), *extra]), [1, 1])
        grid = Grid(lines, lines[1:], np.array([False, True]))
        np.testing.assert_array_equal(model.grid_scores(grid).reshape(-1, 2), model.scores(grid.points()))


def test_reaching_the_threshold_is_enough():
    run = swept("moons", learner=[{"id": "knn"}], threshold=1)
    chart = chart_of(run)
    assert np.array(counts(run))[:, chart.positive].sum() == (chart.scores == 1).sum() > 0


def test_the_test_rows_do_not_reach_the_model():
    scene = Scene(catalogue.load("moons"), "roc", preparation=Preparation(scaling="z-score"), test_share=0.3)
    X = scene.data.matrix(scene.data.axes)
    same, moved = (
        Run(replace(scene, data=drawn("d", X + shift * scene.test_rows()[:, None], scene.data.labels, "AB"))).advance()
        for shift in (0, 50)
    )
    assert chart_of(same).scores[0] != chart_of(moved).scores[0]
    np.testing.assert_array_equal(evidence(same[1].model, X), evidence(moved[1].model, X))


def test_what_it_cannot_do_is_explained_and_offered():
    assert "flatters" in (first := swept("moons", 0)[0].story).caption and first.offer[1].changes["test_share"]
    assert "undefined" in swept("moons")[2].caption and "undefined" in swept("moons", threshold=2)[-1].caption
    for parameters, words in (
        ({"learner": [{"id": "linear-regression"}]}, "classifier"),
        ({"positive_class": "C"}, "have A, B"),
    ):
        with pytest.raises(InputError, match=words) as refusal:
            swept("moons", **parameters)
        assert swept("moons", **refusal.value.offer.changes["parameters"]).outcome == "swept"


def test_a_large_table_is_swept_in_few_steps_with_an_exact_area():
    run = Run(Scene(generate(Recipe("moons", 1200, 1)), "roc")).advance()
    chart = chart_of(run)
    assert len(run) <= 404
    assert run.metrics["auc"] == pytest.approx(oracle.roc_auc_score(chart.groups == chart.positive, chart.scores))


@pytest.mark.parametrize(
    ("low", "high", "expected"), [(0.41, 0.57, 0.5), (0.991, 0.9931, 0.992), (-3, 40, 20), (1 - 2**-53, 1, 1)]
)
def test_thresholds_are_round(low, high, expected):
    assert round_number_between(low, high) == expected


def test_the_examples_show_what_they_say():
    works, fails = (Run(example_scene("roc", example)).advance() for example in (ROC.works, ROC.fails))
    assert 0.8 < works.metrics["auc"] < 0.95 and len(chart_of(works).thresholds) == 21
    assert len(chart_of(fails).thresholds) == 3
    crosses = next(mark for mark in works[-1].story.marks if mark.label == "misclassified")
    assert len(crosses.at) == np.trace(np.fliplr(counts(works))) > 0
