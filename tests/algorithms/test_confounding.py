"""Slopes held to scikit-learn, and their gap to the closed form of omitted-variable bias."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from playground.algorithms.foundations.confounding import CONFOUNDING, Line
from playground.algorithms.foundations.confounding.study import exercise
from playground.core.charts.panels import CausalDiagram
from playground.data import catalogue
from playground.data.dataset import Recipe, drawn
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.errors import InputError
from playground.textbook.foundations.confounding import intervene

COMMON_CAUSE = {"diagram": "common-cause"}


def finished(data, parameters=None, seed=0):
    return Run(Scene(data, "confounding", parameters or {}, seed=seed)).advance()


def test_the_penguins_slopes_and_their_omitted_variable_bias():
    penguins = catalogue.load("penguins").with_roles(["bill_length_mm", "bill_depth_mm"])
    known = ~np.isnan(penguins.matrix(penguins.axes)).any(axis=1)
    (x, y), z = penguins.matrix(penguins.axes)[known].T, penguins.labels[known]
    run, x, dummies = finished(penguins), x[:, None], np.eye(3)[z][:, 1:]
    beta, *gamma = LinearRegression().fit(np.hstack([x, dummies]), y).coef_
    delta = LinearRegression().fit(x, dummies).coef_[:, 0]
    assert run.metrics["pooled_slope"] == pytest.approx(LinearRegression().fit(x, y).coef_[0])
    assert run.metrics["adjusted_slope"] == pytest.approx(beta)
    assert run.metrics["pooled_slope"] == pytest.approx(beta + gamma @ delta)
    own = [LinearRegression().fit(x[z == each], y[z == each]).coef_[0] for each in range(3)]
    assert [line.slope for line in run[-1].model.within] == pytest.approx(own)
    assert "Simpson's paradox" in run[-1].caption


def test_an_intervention_reruns_the_structural_equation():
    z, noise, new_x = np.random.default_rng(0).normal(size=(3, 50))
    [outcome] = intervene(2 * z, 5 * z - 0.5 * (2 * z) + noise, -0.5, [new_x])
    np.testing.assert_allclose(outcome.y, 5 * z - 0.5 * new_x + noise)


@pytest.mark.parametrize("seed", range(10))
def test_the_example_reverses_and_recovers_the_true_effect(seed):
    run = finished(exercise(seed), seed=seed)
    assert run.metrics["pooled_slope"] > 0.15
    assert run.metrics["adjusted_slope"] == pytest.approx(-0.2, abs=0.06)
    assert "Simpson's paradox" in run[-1].caption


def test_a_common_cause_leaves_no_slope():
    runs = [finished(catalogue.load(Recipe("ice-cream", seed=seed)), COMMON_CAUSE, seed) for seed in range(10)]
    assert all(run.metrics["pooled_slope"] > 0.1 for run in runs)
    assert sum(abs(run.metrics["adjusted_slope"]) < 0.03 for run in runs) >= 9
    assert sum("within two standard errors" in run[-1].caption for run in runs) >= 9


def test_the_wrong_column_keeps_the_wrong_sign():
    assert Run(example_scene("confounding", CONFOUNDING.fails)).advance().metrics["adjusted_slope"] > 0.15


def test_a_diagram_that_the_data_contradict_is_called_out():
    story = finished(exercise(), COMMON_CAUSE)[-1].story
    assert "speak against this diagram" in story.caption and story.offer


def test_every_intervention_is_called_simulated_and_cuts_the_arrow_into_x():
    steps = [step for step in finished(exercise()) if step.line is Line.INTERVENE]
    assert len(steps) == 6
    for step in steps:
        [diagram] = (panel for panel in step.story.charts[0].panels if isinstance(panel, CausalDiagram))
        assert "simulated" in step.caption and "diagram" in step.caption and "assumed" in diagram.heading
        assert [diagram.variables[arrow.effect] for arrow in diagram.arrows if arrow.cut] == ["exercise"]


def test_points_without_groups_get_an_offer_that_runs():
    scene = Scene(drawn("One class", np.arange(12.0).reshape(6, 2), np.zeros(6, int)), "confounding")
    with pytest.raises(InputError, match="2 to 10 groups") as refusal:
        Run(scene)
    assert len(Run(replace(scene, **refusal.value.offer.changes))) == 1
