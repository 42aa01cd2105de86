"""ROC, bias and variance, and fairness, handed scikit-learn's learners."""

import numpy as np
import pytest
from sklearn import metrics as oracle
from sklearn.datasets import make_moons
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier

from playground.textbook.diagnostics import biased_data
from playground.textbook.diagnostics.bias_variance import bias_variance, class_vectors, decompose
from playground.textbook.diagnostics.fairness import balancing_weights, compare_groups, model_per_group, one_model
from playground.textbook.diagnostics.roc import all_thresholds, area_under_roc, roc

X, y = make_moons(120, noise=0.4, random_state=0)
TRAIN, TEST = np.arange(60), np.arange(60, 120)
GROUPS = np.arange(120) % 3 // 2


def fit(X, y):
    return KNeighborsClassifier().fit(X, y)


def test_the_falling_threshold_and_the_single_sort_both_give_scikit_learns_curve():
    positive = y[TEST] == 1
    ranked, *lowered = roc(X[TRAIN], y[TRAIN], X[TEST], positive, fit, lambda model, X: model.predict_proba(X)[:, 1])
    fpr, tpr, thresholds = oracle.roc_curve(positive, ranked.scores, drop_intermediate=False)
    theirs = np.column_stack([thresholds, tpr * positive.sum(), fpr * (~positive).sum()])
    np.testing.assert_allclose(lowered, theirs[1:])
    np.testing.assert_allclose(np.transpose(all_thresholds(positive, ranked.scores)), theirs)
    assert area_under_roc(positive, ranked.scores) == pytest.approx(oracle.roc_auc_score(positive, ranked.scores))


def test_the_terms_by_hand():
    assert decompose(np.array([[[1.0]], [[3.0]]]), np.array([[[4.0], [6.0]]])) == (9, 1, 1, 11)


def test_a_classifiers_error_is_the_share_that_it_gets_wrong():
    predictions, truth = class_vectors(np.array([[0, 1, 2, 2]]), 3), class_vectors(np.array([[0], [1], [2], [0]]), 3)
    assert decompose(predictions, truth).error == pytest.approx(1 / 4)


def test_a_line_through_a_parabola_has_the_bias_and_variance_of_theory():
    x, rng = np.linspace(-1, 1, 20)[:, None], np.random.default_rng(0)
    samples = ((x, x**2 + rng.normal(0, 0.5, x.shape)) for _ in range(150))
    *_, bias, variance = bias_variance(samples, x, x[:, None] ** 2, LinearRegression().fit, LinearRegression.predict)
    assert bias.bias == pytest.approx(np.var(x**2), rel=0.05)
    assert variance.variance == pytest.approx(2 * 0.5**2 / 20, rel=0.25)


def test_each_groups_rates_are_scikit_learns():
    _, (predicted,) = one_model(X, y, TRAIN, fit, KNeighborsClassifier.predict)
    *counted, compared = compare_groups(y, predicted, GROUPS, TEST, 1)
    theirs = [
        [
            oracle.zero_one_loss(y[rows], predicted[rows]),
            oracle.recall_score(y[rows], predicted[rows]),
            predicted[rows].mean(),
        ]
        for rows in (TEST[GROUPS[TEST] == group] for group in (0, 1))
    ]
    np.testing.assert_allclose([np.divide(*each.counts.T) for each in counted], theirs)
    np.testing.assert_allclose(compared.gaps, np.ptp(theirs, axis=0))


def test_a_model_per_group_learns_from_and_speaks_for_its_own_rows():
    *_, (predicted,) = model_per_group(X, y, GROUPS, TRAIN, fit, KNeighborsClassifier.predict)
    for own in (GROUPS == 0, GROUPS == 1):
        rows = TRAIN[own[TRAIN]]
        assert predicted[own].tolist() == fit(X[rows], y[rows]).predict(X[own]).tolist()


def test_weights_make_groups_equal_and_independent_of_the_class():
    groups, y = np.repeat([0, 0, 1, 1], [30, 50, 15, 5]), np.repeat([0, 1, 0, 1], [30, 50, 15, 5])
    totals = np.bincount(2 * groups + y, balancing_weights(groups, y))
    np.testing.assert_allclose(totals, [22.5, 27.5, 22.5, 27.5])


def test_a_split_tests_the_same_share_of_every_cell_but_leaves_a_row_to_train_on():
    groups, y = np.repeat([0, 0, 1, 1], [20, 10, 5, 1]), np.repeat([0, 1, 0, 1], [20, 10, 5, 1])
    train, test = biased_data.split_by_group(groups, y, 0.6, np.random.default_rng(0))
    assert np.bincount((2 * groups + y)[train]).tolist() == [8, 4, 2, 1] and len(test) == 21


def test_a_bias_is_as_strong_as_asked():
    rng, ones = np.random.default_rng(0), np.ones(2000, int)
    recorded = biased_data.historical_bias(ones, np.arange(10), 1, 0, 0.3, rng)
    assert (recorded[:10].sum(), recorded[10:].all()) == (7, True)
    assert biased_data.noisy_numbers(ones, np.array([-3, 3]), 0.5, rng).std() == pytest.approx(3, rel=0.05)
    assert biased_data.noisy_categories(ones, np.array([0]), 0.3, rng).mean() == pytest.approx(0.7, abs=0.03)
