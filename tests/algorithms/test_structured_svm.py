"""The structured SVM against brute force, scipy and scikit-learn, and the claims of its lesson."""

from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
import scipy
from sklearn.svm import LinearSVC

from playground.algorithms.svm.structured_svm import STRUCTURED_SVM, Problem
from playground.algorithms.svm.viterbi import viterbi
from playground.data import catalogue
from playground.data.dataset import Recipe, drawn
from playground.data.edits import relabel_rows
from playground.data.synthetic.generators import generate
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from tests.support import arrays, lesson_runs, run_on


def stroke_run(seed, **parameters):
    scene = Scene(generate(Recipe("noisy-stroke", seed=seed)), "structured-svm", parameters, test_share=0.3)
    return Run(scene).advance()


def total(scores, switches, labels):
    return sum(scores[t, label] for t, label in enumerate(labels)) + sum(switches[pair] for pair in pairwise(labels))


@pytest.mark.parametrize(("length", "classes"), [(1, 2), (2, 4), (5, 3), (8, 2)])
def test_viterbi_agrees_with_brute_force(length, classes):
    rng = np.random.default_rng(length)
    for _ in range(10):
        scores, switches = rng.normal(size=(length, classes)), rng.normal(size=(classes, classes))
        totals = {labels: total(scores, switches, labels) for labels in product(range(classes), repeat=length)}
        assert tuple(viterbi(scores, switches)) == max(totals, key=totals.get)


def test_it_finds_the_optimum_under_every_labelling_written_out():
    X, y = np.random.default_rng(1).normal(size=(7, 2)), np.array([0, 0, 0, 1, 1, 0, 0])
    run = Run(Scene(drawn("short", X, y), "structured-svm", {"C": 2})).advance()

    def psi(labels):
        sums = [np.r_[np.sum(labels == k), (X - X.mean(axis=0))[labels == k].sum(axis=0)] for k in (0, 1)]
        return np.r_[*sums, np.sum(np.diff(labels) > 0), np.sum(np.diff(labels) < 0)]

    every = np.array(list(product((0, 1), repeat=7)))
    pulls, mistakes = np.array([psi(y) - psi(labels) for labels in every]), (every != y).sum(axis=1)
    rules = scipy.optimize.LinearConstraint(np.column_stack([pulls, np.ones(len(every))]), mistakes)
    best = scipy.optimize.minimize(
        lambda v: v[:-1] @ v[:-1] / 2 + 2 * v[-1], np.r_[np.zeros(8), 7], constraints=rules, method="SLSQP", tol=1e-12
    )
    chain = run[-1].model
    w = np.r_[chain.alone.weights.ravel(), chain.switches[0, 1], chain.switches[1, 0]]
    np.testing.assert_allclose(w, best.x[:-1], atol=1e-3)
    assert run.metrics["objective"] == pytest.approx(best.fun, rel=1e-5)

    problem = Problem(run.training.data, True, X, np.arange(7))
    for step in run[:12]:
        violations = mistakes + [step.model.score(X, labels) for labels in every]
        found = problem.most_violating(step.model)
        assert (found != y).sum() + step.model.score(X, found) == pytest.approx(violations.max())


def test_without_the_order_it_is_scikit_learns_multiclass_svm():
    X, y = arrays("iris")
    theirs = LinearSVC(multi_class="crammer_singer", tol=1e-8, max_iter=10**6).fit(X - X.mean(axis=0), y)
    ours = run_on("iris", "structured-svm", transitions=False)[-1].model
    np.testing.assert_allclose(ours.weights, np.column_stack([theirs.intercept_, theirs.coef_]), atol=3e-3)


@pytest.mark.parametrize("seed", range(4))
def test_it_beats_labelling_alone_on_held_out_rows_and_on_a_new_stroke(seed):
    together, alone = stroke_run(seed), stroke_run(seed, transitions=False)
    assert together.metrics["test_accuracy"] > alone.metrics["test_accuracy"]
    new = generate(Recipe("noisy-stroke", 400, seed=seed + 10))
    right = [(run[-1].model.predict(new.matrix(new.axes)) == new.labels).mean() for run in (together, alone)]
    assert right[0] > right[1] + 0.05


def test_the_results_are_the_whole_strokes_decoding_and_use_no_held_out_label():
    run = stroke_run(0)
    table, chain, test = run.scene.data, run[-1].model, run.training.test
    decoded = viterbi(chain.alone.scores(table.matrix(table.axes)), chain.switches)
    assert run.predictions == [table.classes[label] for label in decoded]
    assert run.metrics["test_accuracy"] == (decoded == table.labels)[test].mean()
    np.testing.assert_array_equal(chain.decoded, decoded)
    unlabelled = replace(run.scene, data=relabel_rows(table, np.flatnonzero(test), -1), test_share=0)
    assert Run(unlabelled).advance().predictions == run.predictions


def test_the_probe_counts_the_neighbours():
    chain = stroke_run(0)[-1].model
    caption = chain.explain(np.array([-3.5, -0.4])).caption
    assert "leans to B" in caption and "labelled A and A" in caption and "A wins" in caption


def test_shuffled_rows_fail_and_are_offered_a_stroke():
    run = Run(example_scene("structured-svm", STRUCTURED_SVM.fails)).advance()
    assert run.metrics["train_accuracy"] < 0.8 and run[-1].story.offer
    assert stroke_run(0)[-1].story.offer is None


@pytest.mark.parametrize("name", ["penguins", "wine"])
def test_it_converges_in_raw_units(name):
    data = catalogue.load(name)
    run = run_on(name, "structured-svm", [each for each in data.trainable if data.column(each).kind == "numeric"])
    assert run.outcome == "converged" and run.metrics["train_accuracy"] > 0.98


def test_the_lesson():
    together, alone = lesson_runs("sequences", 3)
    assert alone.metrics["test_accuracy"] < 0.9 < together.metrics["test_accuracy"]
    assert len(together.training.data.y) == 105 and "105 mistakes" in together[1].caption
    assert len(together.stops[1]) < 50 and together[-1].model.switches.sum() < 0
    (sorted_table,) = lesson_runs("sequences", 4)
    honest = Run(replace(sorted_table.scene, parameters={"transitions": False})).advance()
    assert sorted_table.metrics["test_accuracy"] > 0.95 and honest.metrics["test_accuracy"] < 0.9
