"""Fairness, against scikit-learn and the generator's known truth."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, recall_score
from sklearn.neighbors import KNeighborsClassifier

from playground.core.preparation import Preparation
from playground.core.step import TESTED, TRAINED
from playground.data import catalogue
from playground.data.dataset import Recipe
from playground.data.synthetic.generators import generate
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.errors import InputError
from playground.experiments.diagnostics.fairness import FAIRNESS
from tests.support import run_on

APPLICANTS = generate(Recipe("two-groups", 400, 0.1))
BIASES = ["none", "historical", "sampling", "measurement", "model", "evaluation"]


def audited(data=APPLICANTS, **parameters):
    return Run(Scene(data, "fairness", parameters)).advance()


def rates(run):
    """Error, recall and positive rate by group, as the last chart has them."""
    rows = run[-1].story.charts[0].rows
    return {row.label: [some / of if of else None for some, of in row.counts.tolist()] for row in rows}


def test_the_generator_has_the_truth_that_it_states():
    score, group, qualified = generate(Recipe("two-groups", 400, 0)).matrix(["test score", "group", "qualified"]).T
    np.testing.assert_array_equal(qualified, score > np.where(group, 42, 60))
    assert group.mean() == 0.25 and qualified[group == 0].mean() == qualified[group == 1].mean() == 0.5


@pytest.mark.parametrize(("name", "group"), [("titanic", "sex"), ("titanic", "class"), ("penguins", "sex")])
def test_each_groups_rates_agree_with_scikit_learn(name, group):
    run = run_on(name, "fairness", group=group)
    data, ours = run.training.data, rates(run)
    column, tested = data.table.column(group), run[-1].parts == TESTED
    said, positive = run[-1].model.predict(data.X), len(data.classes) - 1
    for code, level in enumerate(column.levels):
        rows = tested & (column.values[data.rows] == code)
        recall = recall_score(data.y[rows] == positive, said[rows] == positive)
        error = 1 - accuracy_score(data.y[rows], said[rows])
        assert ours[level] == pytest.approx([error, recall, np.mean(said[rows] == positive)])
    assert ("unknown" in ours) == (name == "penguins")


def test_the_model_is_scikit_learns_on_the_same_rows():
    run = audited(learner="knn n_neighbors=5")
    data, trained = run.training.data, run[-1].parts == TRAINED
    theirs = KNeighborsClassifier(5).fit(data.X[trained], data.y[trained]).predict(data.X)
    assert np.mean(theirs == run[-1].model.predict(data.X)) >= 0.99


@pytest.mark.parametrize("bias", ["historical", "sampling", "measurement", "model"])
def test_a_bias_harms_the_minority_alone(bias):
    fair, biased = rates(audited()), rates(audited(bias=bias, strength=0.9))
    assert biased["minority"][0] > fair["minority"][0] + 0.1 and biased["majority"][0] < 0.07


def test_evaluation_bias_flatters_the_same_model():
    stump = "decision-tree max_depth=1"
    fair, biased = audited(learner=stump), audited(learner=stump, bias="evaluation")
    X = fair.training.data.X
    np.testing.assert_array_equal(fair[-1].model.predict(X), biased[-1].model.predict(X))
    assert rates(biased)["all"][0] < rates(fair)["all"][0] - 0.05
    assert f"whole test set it is {rates(fair)['all'][0]:.0%}" in biased[-1].caption


@pytest.mark.parametrize(("bias", "remedy"), [("historical", "reweighting"), ("model", "per-group")])
def test_a_remedy_narrows_the_gap(bias, remedy):
    assert audited(bias=bias, remedy=remedy).metrics["error_gap"] < audited(bias=bias).metrics["error_gap"] - 0.1


@pytest.mark.parametrize("remedy", ["reweighting", "per-group"])
@pytest.mark.parametrize("bias", BIASES)
def test_test_rows_reach_no_model_and_the_canvas_agrees_with_the_chart(bias, remedy):
    data = generate(Recipe("two-groups"))
    scene = Scene(data, "fairness", {"bias": bias, "remedy": remedy}, Preparation(scaling="z-score"))
    run = Run(scene).advance()
    score = data.column("test score")
    changed = replace(score, values=np.where(run[1].parts == TESTED, score.values * -7, score.values))
    other, X = Run(replace(scene, data=data.with_columns(changed))).advance(), run.training.data.X
    fitted = [(one.model, two.model) for one, two in zip(run, other, strict=True) if hasattr(one.model, "scores")]
    assert len({id(one) for one, _ in fitted}) > 1
    for one, two in fitted:
        np.testing.assert_array_equal(one.scores(X), two.scores(X))
    assert run.metrics["test_accuracy"] == pytest.approx(1 - rates(run)["all"][0])


def test_the_example_fails_the_minority_until_each_group_has_its_model():
    run = Run(example_scene("fairness", FAIRNESS.works)).advance()
    before, after = (step for step in run if "error_gap" in step.metrics)
    assert before.metrics["error_gap"] > 0.25 and after.metrics["error_gap"] < 0.06
    for step, failed in ((before, ["minority"]), (after, [])):
        chart = step.story.charts[0]
        assert [row.label for row in chart.rows if row.failed] == failed
        assert [panel.wrong.sum() for panel in chart.above] == [row.counts[0, 0] for row in chart.rows[:2]]


def test_an_undefined_rate_is_explained():
    run = run_on("penguins", "fairness", group="island")
    assert rates(run)["Dream"][1] is None and any("recall is undefined" in step.caption for step in run)
    assert "Recall is undefined in Dream, Torgersen" in run[-1].caption
    assert any("No test row is in minority" in step.caption for step in audited(bias="evaluation", strength=1))


def test_one_undefined_recall_does_not_hide_the_gap_between_the_others():
    data = catalogue.load("penguins").with_roles(["bill_length_mm", "bill_depth_mm"], "sex")
    gentoo = data.column("species").values == data.column("species").levels.index("Gentoo")
    sex = data.column("sex")
    data = data.with_columns(replace(sex, values=np.where(gentoo, 0, sex.values)))
    run = audited(data, group="species")
    assert rates(run)["Gentoo"][1] is None and "Recall runs from" in run[-1].caption


def test_many_groups_are_folded():
    assert "others" in rates(run_on("titanic", "fairness", group="name"))


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"group": "qualified"}, "is the target"),
        ({"group": "distance"}, "is a quantity"),
        ({"positive_class": "C"}, "no class 'C'"),
        ({"bias": "sampling", "against": 3}, "no group 3"),
        ({"learner": "linear-regression"}, "Choose a classifier"),
    ],
)
def test_what_cannot_be_done_is_refused(parameters, words):
    with pytest.raises(InputError, match=words):
        audited(**parameters)


def test_data_without_groups_gets_an_offer_that_works():
    scene = Scene(catalogue.load("moons"), "fairness")
    with pytest.raises(InputError) as refusal:
        Run(scene)
    assert Run(replace(scene, **refusal.value.offer.changes)).advance().outcome == "compared"


def test_the_bias_can_be_turned_against_a_group_by_its_name():
    text, offer = audited(bias="sampling", strength=0.5)[2].story.offer
    assert (text, offer.label) == ("Against minority.", "Against majority instead")
    turned = audited(**offer.changes["parameters"])
    assert "majority is hard to reach" in turned[2].caption and turned.scene.settings().strength == 0.5
