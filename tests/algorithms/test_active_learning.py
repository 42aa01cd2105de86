import re
from dataclasses import replace

import numpy as np
import pytest
import scipy
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from playground.algorithms import find
from playground.algorithms.members import Member
from playground.algorithms.semi_supervised.active_learning import Line, random_accuracies
from playground.core.preparation import Preparation
from playground.data import catalogue, edits
from playground.data.dataset import UNLABELLED, drawn
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.errors import InputError

ENTRY = find("active-learning")
DOUBTS = {
    "least-confidence": lambda p: -max(p),
    "margin": lambda p: sorted(p)[-2] - max(p),
    "entropy": scipy.stats.entropy,
}


def scene_on(name, **parameters):
    settings = {"n_queries": 6, "n_random_runs": 0} | parameters
    return Scene(catalogue.load(name), "active-learning", settings, hidden_share=0.97)


def marked(step, label):
    return [mark for mark in step.story.marks if mark.label == label]


def asked(run):
    return [int(marked(step, "query")[0].at[0]) for step in run if step.line == Line.ASK]


def asked_ids(run):
    return run.scene.data.ids[run.training.data.rows[asked(run)]].tolist()


def curves(run):
    return [curve.y for curve in run[-1].story.charts[0].curves]


def answered(scene, times):
    """After the user has given the true class so many times."""
    for _ in range(times):
        run = Run(scene).advance()
        row = run.training.data.rows[run[-1].story.prompt.row]
        answers = [*scene.settings().answers, (run[-1].moment, scene.data.ids[row], scene.data.labels[row])]
        scene = replace(scene, parameters={**scene.parameters, "answers": answers})
    return scene


@pytest.mark.parametrize("strategy", DOUBTS)
@pytest.mark.parametrize("name", ["wine", "penguins"])
def test_it_asks_what_a_loop_around_scikit_learn_asks(name, strategy):
    run = Run(scene_on(name, strategy=strategy, estimator="logistic-regression C=10")).advance()
    data = run.training.data
    labels, hidden, expected, accuracies = data.y.copy(), data.y == UNLABELLED, [], []
    for _ in range(7):
        model = LogisticRegression(C=10, tol=1e-9, max_iter=10_000).fit(data.X[labels >= 0], labels[labels >= 0])
        accuracies.append(model.score(data.X[hidden], data.oracle[hidden]))
        P = model.predict_proba(data.X)
        expected.append(max(np.flatnonzero(labels < 0), key=lambda row, P=P: DOUBTS[strategy](P[row])))
        labels[expected[-1]] = data.oracle[expected[-1]]
    np.testing.assert_array_equal(data.X[asked(run)], data.X[expected[:6]])  # equal rows may swap
    np.testing.assert_allclose(curves(run)[0], accuracies, atol=0.01)
    assert curves(run)[0][-1] == run.metrics["hidden_accuracy"]


def test_a_committee_asks_where_its_votes_are_most_divided():
    run = Run(scene_on("wine", strategy="committee", estimator="nearest-centroid")).advance()
    X, entropies = run.training.data.X, []
    for step, row in zip((step for step in run if step.line == Line.SCORE), asked(run), strict=True):
        votes = np.array([mark.model.predict(X) for mark in marked(step, "committee model")])
        entropy = np.array([scipy.stats.entropy(np.bincount(column)) for column in votes.T])
        assert len(votes) == 5 and entropy[row] == pytest.approx(entropy[step.story.labels == UNLABELLED].max())
        entropies.append(entropy[row])
    assert max(entropies) > 0.6


def test_random_questions_ignore_the_model():
    first, second = (
        asked(Run(scene_on("iris", strategy="random", estimator=learner)).advance()) for learner in ("knn", "zero-r")
    )
    assert first == second and len(set(first)) == 6
    assert first != asked(Run(replace(scene_on("iris", strategy="random"), seed=1)).advance())


def test_the_random_curve_is_the_mean_of_scikit_learns_on_the_same_draws():
    data = Run(scene_on("moons")).training.data
    hidden, given, rng = np.flatnonzero(data.y < 0), np.flatnonzero(data.y >= 0), np.random.default_rng(5)
    truth, orders = np.maximum(data.y, data.oracle), [rng.permutation(hidden) for _ in range(2)]
    ours = random_accuracies(Member.of({"id": "knn", "n_neighbors": 1}), data, 2, np.random.default_rng(5))
    for size in range(1, 6):
        samples = [np.append(given, order[:size]) for order in orders]
        models = [KNeighborsClassifier(1).fit(data.X[rows], truth[rows]) for rows in samples]
        assert next(ours) == pytest.approx(np.mean([model.score(data.X[hidden], truth[hidden]) for model in models]))


def test_a_truthful_user_gets_the_questions_that_the_hidden_labels_get():
    run = Run(answered(scene_on("iris", oracle="user", n_queries=4), 4)).advance()
    assert asked(run) == asked(Run(scene_on("iris", n_queries=4)).advance())
    assert run.outcome == "out of questions" and run[-1].story.prompt is None


def test_answers_stay_with_their_points_when_others_are_erased():
    scene = answered(scene_on("stretched", oracle="user"), 3)
    first, second, third = (int(row_id) for _, row_id, _ in scene.settings().answers)
    run = Run(replace(scene, data=edits.remove_rows(scene.data, np.array([first])))).advance()
    assert asked_ids(run)[:2] == [second, third] and run[-1].moment == 4
    assert any("now ranks" in step.caption for step in run)


def test_answers_that_no_longer_fit_are_skipped_and_malformed_ones_refused():
    scene = scene_on("blobs", oracle="user")
    grey, given = np.flatnonzero(scene.hidden_rows())[0], np.flatnonzero(~scene.hidden_rows())[0]
    answers = [(1, 999, 0), (2, given, 0), (3, grey, 7), (4, grey, 1), (5, grey, 2)]
    run = Run(replace(scene, parameters={"oracle": "user", "answers": answers})).advance()
    assert run.metrics["asked"] == 1 and run[-1].story.labels[grey] == 1
    with pytest.raises(InputError, match="three whole numbers"):
        Run(replace(scene, parameters={"oracle": "user", "answers": "1,2"}))


def test_points_drawn_grey_need_the_user():
    data = drawn("line", np.column_stack([[0, 1, 4.5, 10], np.zeros(4)]), np.array([0, -1, -1, 1]), "AB")
    with pytest.raises(InputError, match="no hidden labels") as refusal:
        Run(Scene(data, "active-learning"))
    run = Run(Scene(data, "active-learning", **refusal.value.offer.changes)).advance()
    assert run.outcome == "waiting for an answer" and run[-1].story.prompt.row == 2


def test_a_jittered_copy_takes_the_answer_and_is_never_asked_about():
    run = Run(replace(scene_on("moons"), preparation=Preparation(augmentation="jitter"))).advance()
    own, copies = np.split(run[-1].story.labels, 2)
    np.testing.assert_array_equal(own, copies)
    assert max(asked(run)) < len(own)


def test_a_learner_without_probabilities_is_pointed_to_the_committee():
    with pytest.raises(InputError, match="committee"):
        Run(scene_on("blobs", estimator="perceptron"))


def test_the_examples_show_what_they_say():
    ours, random = curves(Run(example_scene("active-learning", ENTRY.works)).advance())
    assert ours[3] == 1 > random.max()
    run = Run(example_scene("active-learning", ENTRY.fails)).advance()
    ours, random = curves(run)
    assert ours[-1] < 0.8 < random[-1] and unasked_clumps(run) == [0]


def unasked_clumps(run):
    """The accuracy on each of XOR's clumps that has no label at the end."""
    data, labels = run.training.data, run[-1].story.labels
    clumps, right = (data.X > 0) @ [1, 2], run[-1].model.predict(data.X) == data.oracle
    return [round(right[clumps == clump].mean(), 1) for clump in range(4) if (labels[clumps == clump] < 0).all()]


def test_a_class_with_next_to_no_chance_is_not_listed_as_one_per_cent():
    asked = Run(example_scene("active-learning", ENTRY.works)).advance()[2]
    assert sum(map(int, re.findall(r"(\d+)%", asked.caption))) == 100
