"""Each ensemble over scikit-learn's own learners, so that only the ensemble is on trial."""

from itertools import product

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from playground.textbook.ensembles import adaboost, bagging, gradient_boosting, stacking, voting
from playground.textbook.ensembles.gate import RIDGE, random_gate, train_gate
from playground.textbook.ensembles.members import fraction_of, resample_by_weight
from playground.textbook.ensembles.mixture_of_experts import GateTrained, Settled, mixture_of_experts
from playground.textbook.ensembles.random_forest import Branched, random_forest
from playground.textbook.information import gini
from playground.textbook.trees.splits import Rules
from playground.textbook.trees.tree import route
from tests.support import arrays
from tests.textbook.test_decision_tree import WINE, one_hot


class Bayes(GaussianNB):
    probabilities = GaussianNB.predict_proba


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


def stumps(X, y):
    return lambda weights: DecisionTreeClassifier(max_depth=1, random_state=0).fit(X, y, weights)


def test_a_fraction_of_the_rows_is_rounded_down_as_by_hand():
    for percent, rows in product(range(5, 101), (90, 100, 150)):
        assert fraction_of(rows, percent / 100) == percent * rows // 100


def test_resampling_gives_each_row_its_due_copies():
    rng = np.random.default_rng(0)
    weights = rng.exponential(size=200)
    assert np.abs(np.bincount(resample_by_weight(weights, rng), minlength=200) - weights / weights.mean()).max() < 1


def test_bagging_judges_each_row_by_the_members_that_did_not_see_it():
    X, y = arrays("moons")
    events = list(
        bagging.bagging(X, y, lambda rows, _: Bayes().fit(X[rows], y[rows]), 4, 60, 2, np.random.default_rng(0))
    )
    copies = np.array([event.copies for event in only(bagging.Drawn, events)])
    predicted = np.array([event.member.predict(X) for event in only(bagging.Trained, events)])
    votes = {row: predicted[copies[:, row] == 0, row] for row in range(len(X)) if not copies[:, row].all()}
    assert set(copies.sum(axis=1)) == {60}
    assert events[-1] == (len(votes), sum(np.bincount(own).argmax() != y[row] for row, own in votes.items()))


@pytest.mark.parametrize("few", [1, 3, 6, 13])
def test_each_split_of_a_forest_is_the_best_of_freshly_drawn_features(few):
    X, y = arrays("wine", WINE)
    splits = only(Branched, random_forest(X, one_hot(y), 1, few, Rules(gini), np.random.default_rng(0), replace=False))
    reaching = {path: sample.rows for path, _, sample in route(splits[-1].tree, X, np.arange(len(X)))}
    for _, path, features, best in splits:
        assert len(features) == few and best.split.feature in features
        rows = reaching[path]
        stump = DecisionTreeClassifier(max_depth=1).fit(X[rows][:, features], y[rows]).tree_
        assert best.after == pytest.approx(stump.impurity[1:] @ stump.n_node_samples[1:] / len(rows))
    assert few == 13 or len({frozenset(split.features) for split in splits}) > 2


def test_a_round_of_adaboost_by_hand():
    X, y = np.arange(5.0)[:, None], np.array([0, 0, 1, 1, 0])
    _, trained, joined, reweighted = adaboost.adaboost(X, y, 2, stumps(X, y), rounds=1)
    assert (trained.error, joined.alpha) == pytest.approx((0.2, np.log(4)))
    np.testing.assert_allclose(reweighted.weights, [1 / 8, 1 / 8, 1 / 8, 1 / 8, 1 / 2])


def test_adaboost_weighs_three_classes_as_scikit_learn_does():
    X, y = arrays("penguins")
    joined = only(adaboost.Joined, adaboost.adaboost(X, y, 3, stumps(X, y), 8, learning_rate=0.4))
    oracle = AdaBoostClassifier(n_estimators=8, learning_rate=0.4, random_state=0).fit(X, y)
    np.testing.assert_allclose([event.alpha for event in joined], oracle.estimator_weights_)


def test_each_round_of_gradient_boosting_is_scikit_learns():
    X, y = arrays("sine")
    events = list(
        gradient_boosting.gradient_boosting(X, y, lambda r: DecisionTreeRegressor(max_depth=2).fit(X, r), 8, 0.3)
    )
    stages = list(GradientBoostingRegressor(n_estimators=8, learning_rate=0.3, max_depth=2).fit(X, y).staged_predict(X))
    np.testing.assert_allclose([event.F for event in only(gradient_boosting.Added, events)], stages)
    members = [event.member for event in only(gradient_boosting.Fitted, events)]
    np.testing.assert_allclose(gradient_boosting.boosted(X, events[0].mean, members, 0.3), stages[-1])


def test_voting_and_stacking_hold_out_folds_as_scikit_learn_does():
    X, y = arrays("penguins")
    folds, learners = np.arange(len(X)) % 3, [lambda rows: Bayes().fit(X[rows], y[rows])]
    oracle = cross_val_predict(GaussianNB(), X, y, cv=PredefinedSplit(folds), method="predict_proba")
    _, weighed = voting.train_and_weigh(X, y, learners, folds)
    assert weighed.weight == pytest.approx(np.mean(oracle.argmax(axis=1) == y))
    *_, stacked = stacking.stacking(X, 3, learners, lambda Z: Z, folds)
    np.testing.assert_allclose(stacked.meta, oracle)


def test_a_sure_member_wins_a_soft_vote_but_not_a_hard_one():
    P, weights = np.array([[[0.6, 0.4]], [[0.6, 0.4]], [[0, 1]]]), np.ones(3)
    np.testing.assert_allclose(voting.hard_vote(P.argmax(axis=2), weights, 2), [[2, 1]])
    np.testing.assert_allclose(voting.soft_vote(P, weights), [[0.4, 0.6]])


def test_the_gate_is_softmax_regression_on_responsibilities():
    (X, y), rng = arrays("penguins"), np.random.default_rng(0)
    r, Z = 0.7 * one_hot(y) + 0.3 * rng.dirichlet(np.ones(3), len(X)), (X - X.mean(axis=0)) / X.std(axis=0)
    gate = train_gate(train_gate(random_gate(X, 3, rng), X, r), X, r)
    oracle = LogisticRegression(C=1 / RIDGE, tol=1e-10).fit(np.repeat(Z, 3, axis=0), [0, 1, 2] * len(X), r.ravel())
    np.testing.assert_allclose(gate.probabilities(X), oracle.predict_proba(Z), atol=1e-4)


def test_a_mixture_converges_at_the_first_round_that_gains_too_little():
    X, y = arrays("moons")
    learners = [lambda weights: Bayes().fit(X, y, weights)] * 2
    events = list(mixture_of_experts(X, y, learners, 50, 0.002, np.random.default_rng(0)))
    gains = -np.diff([event.loss for event in only(GateTrained, events)])
    assert isinstance(events[-1], Settled) and gains[-1] < 0.002 <= gains[:-1].min()
