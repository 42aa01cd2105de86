from functools import partial

import numpy as np
import pytest
import scipy
from sklearn.naive_bayes import CategoricalNB, ComplementNB, GaussianNB, MultinomialNB

from playground.textbook.bayes.bayes_decision import decide
from playground.textbook.bayes.bayes_optimal import Refuted, bayes_optimal
from playground.textbook.bayes.categorical import learn_categorical
from playground.textbook.bayes.gaussian import learn_gaussian
from playground.textbook.bayes.hypotheses import draw_hypotheses
from playground.textbook.bayes.multinomial import learn_complement, learn_multinomial, log_likelihood_of_counts
from playground.textbook.bayes.naive_bayes import Learnt, classify, count_classes, log_joints, train
from playground.textbook.bayes.normal_densities import diagonal, fit_normals, full, tied
from tests.support import arrays

X, y = arrays("wine")
COUNTS = np.random.default_rng(0).integers(3, size=(len(y), 4)).astype(float)


@pytest.mark.parametrize(
    ("X", "learner", "oracle"),
    [
        (X, partial(learn_gaussian, epsilon=0), GaussianNB(var_smoothing=0)),
        (COUNTS, partial(learn_categorical, borders=np.arange(4) - 0.5, alpha=2), CategoricalNB(alpha=2)),
    ],
    ids=["gaussian", "categorical"],
)
def test_naive_bayes_multiplies_its_way_to_scikit_learns_posterior(X, learner, oracle):
    counted, *events = train(X, y, [learner] * X.shape[1])
    logs = dict(enumerate(event.likelihood.log for event in events if isinstance(event, Learnt)))
    joints = oracle.fit(X, y).predict_joint_log_proba(X)
    np.testing.assert_allclose(log_joints(X, counted.log_priors, logs), joints)
    *multiplied, normalised = classify(X[70], counted.log_priors, logs)
    assert [event.feature for event in multiplied] == list(logs)
    np.testing.assert_allclose(multiplied[-1].log_joint, joints[70])
    np.testing.assert_allclose(normalised.posterior, oracle.predict_proba(X)[70])


@pytest.mark.parametrize(("learn", "oracle"), [(learn_multinomial, MultinomialNB), (learn_complement, ComplementNB)])
def test_counts_score_as_in_scikit_learn(learn, oracle):
    scores = log_likelihood_of_counts(COUNTS, learn(COUNTS, y, 0.5, 0).log_factors)
    priors = count_classes(y).log_priors if learn is learn_multinomial else 0
    np.testing.assert_allclose(priors + scores, oracle(alpha=0.5).fit(COUNTS, y).predict_joint_log_proba(COUNTS))


@pytest.mark.parametrize("covariance", [full, tied, diagonal])
def test_normal_densities_are_scipys(covariance):
    own = np.array([np.cov(X[y == c].T, bias=True) for c in range(3)])
    pooled = np.average(own, axis=0, weights=np.bincount(y))
    sigmas = {full: own, tied: [pooled] * 3, diagonal: own * np.eye(2)}[covariance]
    expected = [scipy.stats.multivariate_normal(X[y == c].mean(axis=0), sigmas[c]).logpdf(X) for c in range(3)]
    np.testing.assert_allclose(fit_normals(X, y, covariance).log(X), expected, atol=1e-5)


def test_the_three_rules_are_their_definitions():
    densities = np.random.default_rng(0).random((3, 50))
    priors, losses = np.array([0.1, 0.2, 0.7]), np.array([[0, 2, 9], [1, 0, 1], [5, 3, 0.5]])
    joint = densities.T * priors
    expected = [densities.argmax(axis=0), joint.argmax(axis=1), (joint @ losses).argmin(axis=1)]
    np.testing.assert_array_equal([event.decisions for event in decide(np.log(densities), priors, losses)], expected)


def test_the_posterior_and_the_vote_follow_bayes_rule():
    said = draw_hypotheses(X, 3, 60, np.random.default_rng(0)).predict(X[::15])
    labels, posterior = y[::15], np.full(60, 1 / 60)
    *updates, voted = bayes_optimal(said, labels, 3, 0.3)
    for row, label, updated in zip(said, labels, updates, strict=True):
        posterior = posterior * np.where(row == label, 0.7, 0.15)
        posterior /= posterior.sum()
        np.testing.assert_allclose(updated.posterior, posterior)
    np.testing.assert_allclose(voted.votes.T, [(said == c) @ posterior for c in range(3)], atol=1e-5)


def test_without_noise_two_contradictions_refute_two_hypotheses():
    updated, last = bayes_optimal(np.array([[0, 1], [0, 1]]), np.array([0, 1]), 2, 0)
    assert updated.posterior.tolist() == [1, 0] and isinstance(last, Refuted)
