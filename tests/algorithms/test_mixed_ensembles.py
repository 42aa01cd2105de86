"""Voting, stacking and the mixture of experts; and every classifier as a member of every ensemble."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from playground.algorithms import find, registry
from playground.algorithms.ensembles.examples import different_mistakes, unequal_members
from playground.algorithms.ensembles.heterogeneous import deal_folds
from playground.algorithms.ensembles.mixture_of_experts import Line
from playground.algorithms.members import can_be_member
from playground.algorithms.shared.fitting import subset
from playground.core.algorithm import Task
from playground.core.parameters import specs
from playground.data import catalogue
from playground.data.dataset import Recipe
from playground.data.synthetic.generators import generate
from playground.engine.fields.field_maker import Fields
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.errors import InputError
from tests.algorithms.ensemble_errors import held_out_errors
from tests.support import run_on

WINE = [column.name for column in catalogue.load("wine").columns if column.name != "cultivar"]
CLASSIFIERS = [name for name, algorithm in registry().items() if can_be_member(algorithm, Task.CLASSIFY)]
BRIEF = {"n_estimators": 2, "max_iter": 10, "cv": 2}


def their_members():
    models = LogisticRegression(tol=1e-10, max_iter=5000), GaussianNB(), KNeighborsClassifier(5)
    return [(str(number), model) for number, model in enumerate(models)]


def example(name, case):
    return Run(example_scene(name, getattr(find(name), case))).advance()


def accuracy(model, run):
    """On all the rows of the table."""
    rows = run.training.usable
    return np.mean(model.predict(run.training.prepared[rows]) == run.training.truth[rows])


@pytest.mark.parametrize("name", CLASSIFIERS)
@pytest.mark.parametrize("ensemble", ["bagging", "adaboost", "voting", "stacking", "mixture-of-experts"])
def test_any_classifier_can_be_a_member(ensemble, name):
    member = {"id": name} | {key: value for key, value in BRIEF.items() if key in specs(find(name).parameters)}
    declared = specs(find(ensemble).parameters)
    settings = {key: 2 for key in BRIEF if key in declared}
    settings |= {key: [member] * min(int(spec.high), 2) for key, spec in declared.items() if spec.kind == "learners"}
    scene = Scene(generate(Recipe("blobs", 30, 0.5)), ensemble, settings, test_share=0.2)
    run, viewport = Run(scene).advance(), Viewport(width=120, height=90)
    frame = Framer(run, (0.0, 0.0)).frame(len(run) - 1, viewport)
    assert frame.background.regions and frame.probe.text and None not in run.predictions
    np.testing.assert_allclose(run[-1].model.probabilities(run.training.data.X).sum(axis=1), 1, rtol=1e-5)


@pytest.mark.parametrize("weights", [(), (1, 3, 1.5)])
@pytest.mark.parametrize("voting", ["hard", "soft"])
@pytest.mark.parametrize("name", ["wine", "moons"])
def test_voting_matches_scikit_learn(name, voting, weights):
    run = run_on(name, "voting", voting=voting, weights=weights)
    data, model = run.training.data, run[-1].model
    theirs = VotingClassifier(their_members(), voting=voting, weights=weights or None).fit(data.X, data.y)
    spots = np.random.default_rng(0).normal(size=(1000, 2))
    assert np.mean(model.predict(spots) == theirs.predict(spots)) >= 0.99
    if voting == "soft":
        np.testing.assert_allclose(model.probabilities(spots), theirs.predict_proba(spots), atol=2e-3)


@pytest.mark.parametrize("ensemble", ["voting", "stacking", "mixture-of-experts"])
def test_one_member_is_enough(ensemble):
    run = run_on("blobs", ensemble, estimators="naive-bayes")
    framer, viewport = Framer(run, (0.0, 0.0)), Viewport(width=120, height=90)
    assert all(framer.frame(index, viewport).caption for index in range(len(run)))
    assert run.predictions == run_on("blobs", "naive-bayes").predictions


def test_weights_by_accuracy_are_cross_validated():
    run = run_on("wine", "voting", weighting="accuracy")
    data = run.training.data
    folds = PredefinedSplit(deal_folds(data, 3, np.random.default_rng(run.scene.seed)))
    theirs = [np.mean(cross_val_predict(model, data.X, data.y, cv=folds) == data.y) for _, model in their_members()]
    np.testing.assert_allclose(run[-1].model.weights, theirs)


@pytest.mark.parametrize(("weights", "reason"), [("1, 2", "Type 3 weights"), ("0, 0, 0", "At least one member")])
def test_unusable_weights_are_refused(weights, reason):
    with pytest.raises(InputError, match=reason):
        Run(Scene(catalogue.load("moons"), "voting", {"weights": weights}))


def test_folds_are_stratified_and_never_part_the_copies_of_a_row():
    data, rng = Run(Scene(catalogue.load("iris"), "stacking")).training.data, np.random.default_rng(0)
    assert set(np.bincount(deal_folds(data, 5, rng) * 3 + data.y)) == {10}
    sample = subset(data, rng.choice(150, 150))
    assert len(set(zip(sample.rows, deal_folds(sample, 5, rng), strict=True))) == len(set(sample.rows))


@pytest.mark.parametrize(("name", "features"), [("moons", None), ("wine", WINE)])
def test_stacking_matches_scikit_learn_on_the_same_folds(name, features):
    run = run_on(name, "stacking", features)
    data, model = run.training.data, run[-1].model
    final, folds = LogisticRegression(tol=1e-10, max_iter=5000), PredefinedSplit(run[0].story.values["fold"])
    theirs = StackingClassifier(their_members(), final, cv=folds).fit(data.X, data.y)
    np.testing.assert_allclose(model.meta.theta[:, 1:], theirs.final_estimator_.coef_, rtol=1e-3, atol=2e-3)
    np.testing.assert_allclose(model.probabilities(data.X), theirs.predict_proba(data.X), atol=2e-3)


@pytest.mark.parametrize("data", ["moons", "circles", "blobs", "stretched"])
def test_of_members_that_tie_the_stack_relies_most_on_the_first(data):
    run = run_on(data, "stacking", estimators="naive-bayes; naive-bayes; naive-bayes")
    assert run[-2].caption.endswith(f"It relies most on {run[-1].model.names[0]}.")


def test_stacking_is_not_fooled_by_a_member_that_memorises():
    members = "knn n_neighbors=1; logistic-regression"
    run = Run(Scene(generate(Recipe("imbalanced", 300, 1)), "stacking", {"estimators": members})).advance()
    memoriser, line = run[-2].story.charts[-1].values
    assert accuracy(run[-1].model.members[0], run) == 1 and line > memoriser


@pytest.mark.parametrize(
    "experts", ["logistic-regression; logistic-regression", "naive-bayes; decision-tree max_depth=1"]
)
@pytest.mark.parametrize("name", ["circles", "penguins"])
def test_no_step_of_the_mixture_raises_its_penalised_loss(name, experts):
    run = run_on(name, "mixture-of-experts", estimators=experts)
    data, models = run.training.data, [step.model for step in run[2:]]
    losses = [model.loss(data.X, data.y) + model.gate.penalty() / len(data.X) for model in models]
    assert np.diff(losses).max() < 1e-9 and losses[-1] < losses[0]


@pytest.mark.parametrize("combination", ["weighted", "best"])
def test_the_mixture_by_brute_force(combination):
    run = run_on("moons", "mixture-of-experts", combination=combination, max_iter=2)
    data, step = run.training.data, [step for step in run if step.line == Line.RESPONSIBILITIES][-1]
    for row, (x, y) in enumerate(zip(data.X, data.y, strict=True)):
        g = np.exp(step.model.gate.scores(x[None])[0])
        g, P = g / g.sum(), np.vstack([expert.probabilities(x[None]) for expert in step.model.experts])
        np.testing.assert_allclose(step.model.scores(x[None])[0], g @ P if combination == "weighted" else P[g.argmax()])
        if row < 5:
            joint = g * np.maximum(P[:, y], 0.001)
            np.testing.assert_allclose([r[row] for r in step.story.values.values()], joint / joint.sum())


@pytest.mark.parametrize(
    "ensemble", ["bagging", "random-forest", "adaboost", "voting", "stacking", "mixture-of-experts"]
)
def test_defaults_succeed_in_raw_units(ensemble):
    for name, features, least in (("penguins", None, 0.9), ("wine", WINE, 0.95), ("auto-mpg", None, 0.65)):
        assert run_on(name, ensemble, features).metrics["train_accuracy"] > least


@pytest.mark.parametrize(("name", "table"), [("voting", different_mistakes), ("stacking", unequal_members)])
def test_combining_beats_the_best_member_on_the_test_rows_of_most_seeds(name, table):
    scene = example_scene(name, find(name).works)
    errors = np.array(
        [held_out_errors(Run(replace(scene, data=table(seed), seed=seed)).advance()) for seed in range(10)]
    )
    together, best = errors[:, -1], errors[:, :-1].min(axis=1)
    assert (together < best).sum() >= 8 and together.sum() < 0.6 * best.sum()


def test_the_bars_count_the_test_rows_or_else_the_training_rows():
    for test_share, part in (0.3, "test"), (0, "train"):
        run = Run(Scene(catalogue.load("wine"), "voting", test_share=test_share)).advance()
        rows = run.scored_rows(run[-1])[part]
        models, X = [*run[-1].model.members, run[-1].model], run.training.prepared[rows]
        assert held_out_errors(run) == [(model.predict(X) != run.training.truth[rows]).sum() for model in models]


def test_the_diagram_shows_the_meta_learners_weights():
    run = example("stacking", "works")
    weights = run[-1].story.charts[0].weights
    np.testing.assert_allclose(weights, run[-1].model.meta.theta[0, 1:])
    assert abs(weights[0]) < 0.3 * min(weights[1:])
    assert held_out_errors(run)[-1] < held_out_errors(Run(replace(run.scene, algorithm="voting")).advance())[-1]


def test_the_examples_show_what_they_say():
    def both(name, case):
        run = example(name, case)
        model = run[-1].model
        parts = model.experts if name == "mixture-of-experts" else model.members
        return accuracy(model, run), sorted(accuracy(part, run) for part in parts), run

    together, alone, _ = both("voting", "fails")
    assert together < alone[-1] - 0.05
    assert both("stacking", "fails")[0] < 0.7
    together, alone, _ = both("mixture-of-experts", "works")
    assert together > 0.95 and alone[-1] < 0.8
    together, _, run = both("mixture-of-experts", "fails")
    bendy = Run(replace(run.scene, algorithm="knn", parameters={"n_neighbors": 1})).advance()
    assert together < accuracy(bendy[-1].model, bendy) - 0.1


@pytest.mark.parametrize("name", ["stacking", "mixture-of-experts"])
def test_the_shading_is_exact_on_a_large_canvas(name):
    run, viewport = Run(example_scene(name, find(name).works)).advance(), Viewport(width=1500, height=950)
    fields, model = Fields(Framer(run).projection, viewport.fitted(run.scene)), run[-1].model
    doubt = fields.regions(model).doubt
    scores = np.sort(model.scores(fields.grid(*doubt.shape[::-1]).points()), axis=1)
    wanted = (1 - (scores[:, -1] - scores[:, -2]) / model.sure_at).clip(0, 1)
    np.testing.assert_allclose(doubt.ravel(), 255 * wanted, atol=1)
