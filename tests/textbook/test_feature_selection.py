"""Filters, wrappers and leakage, handed scikit-learn's learners."""

from functools import partial
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import chi2_contingency, pearsonr
from sklearn.datasets import load_wine
from sklearn.feature_selection import SelectKBest, SequentialFeatureSelector, f_classif
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import mutual_info_score
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import scale

from playground.textbook.feature_selection import column_scores, wrappers
from playground.textbook.feature_selection.embedded import ridge_weights
from playground.textbook.feature_selection.filters import select_k_best
from playground.textbook.feature_selection.leakage import eta_squared, leakage, r_squared
from playground.textbook.validation.folds import stratified_folds

X, y = load_wine(return_X_y=True)
ROWS = np.arange(len(y))
FOLDS = stratified_folds(ROWS, y, 3, np.random.default_rng(0))
CV = [(np.setdiff1d(ROWS, fold), fold) for fold in FOLDS]


def fit(X, y):
    return GaussianNB().fit(X, y)


def selected(search, d, k):
    best_of = partial(wrappers.best_subset, X[:, :d], y, FOLDS, fit, GaussianNB.score)
    return [event.columns for event in search(d, k, best_of) if isinstance(event, wrappers.Selected)]


def test_the_filter_keeps_what_select_k_best_does():
    *rated, kept, trained = select_k_best(X, y, 3, fit, lambda x, y: column_scores.anova_f(x, y).score)
    theirs = SelectKBest(f_classif, k=3).fit(X, y)
    assert [each.score for each in rated] == pytest.approx(theirs.scores_)
    assert sorted(kept.columns) == theirs.get_support(indices=True).tolist() and trained.model.n_features_in_ == 3


def test_the_scores_of_a_table_of_counts():
    counts = np.array([[9, 0, 2], [3, 7, 1], [0, 4, 8]])
    bits = mutual_info_score(None, None, contingency=counts) / np.log(2)
    assert column_scores.mutual_information(counts).score == pytest.approx(bits)
    assert column_scores.chi_squared(counts).score == pytest.approx(chi2_contingency(counts)[0])


def test_a_score_for_two_classes_takes_the_best_class_against_the_rest():
    theirs = max(abs(pearsonr(X[:, 0], 1.0 * (y == label))[0]) for label in range(3))
    assert column_scores.best_class(column_scores.correlation, X[:, 0], y).score == pytest.approx(theirs)
    assert column_scores.signal_to_noise(np.array([0.0, 2, 7, 11]), np.arange(4) < 2).score == pytest.approx(8 / 3)


@pytest.mark.parametrize(
    ("search", "direction"), [(wrappers.forward_selection, "forward"), (wrappers.backward_elimination, "backward")]
)
def test_a_greedy_wrapper_is_sequential_selection(search, direction):
    theirs = SequentialFeatureSelector(GaussianNB(), n_features_to_select=2, direction=direction, cv=CV)
    assert sorted(selected(search, 4, 2)[-1]) == theirs.fit(X[:, :4], y).get_support(indices=True).tolist()


def test_an_exhaustive_search_finds_the_best_of_each_size():
    def mean(columns):
        return cross_val_score(GaussianNB(), X[:, columns], y, cv=CV).mean()

    theirs = [max(combinations(range(4), size), key=mean) for size in (1, 2)]
    assert selected(wrappers.exhaustive_search, 4, 2) == theirs


def test_noise_scores_high_only_if_the_columns_are_chosen_outside_the_folds():
    noise, best = np.random.default_rng(0).normal(size=(len(y), 500)), partial(SelectKBest, k=20)
    *_, compared = leakage(noise, y, FOLDS, lambda X, y: best().fit(X, y), fit, GaussianNB.score)
    outside = cross_val_score(GaussianNB(), best().fit_transform(noise, y), y, cv=CV).mean()
    inside = cross_val_score(make_pipeline(best(), GaussianNB()), noise, y, cv=CV).mean()
    assert compared == pytest.approx((outside, inside)) and compared.outside > compared.inside + 0.1


def test_explained_variance_follows_from_f_and_from_r():
    F = f_classif(X, y)[0]
    np.testing.assert_allclose(eta_squared(scale(X), y), 2 * F / (2 * F + len(y) - 3))
    np.testing.assert_allclose(r_squared(scale(X), X[:, 0]), np.corrcoef(X.T)[0] ** 2)


def test_ridge_weights_hold_with_more_columns_than_rows():
    Z, y = scale(np.random.default_rng(0).normal(size=(10, 30))), np.arange(10) % 2
    weights = ridge_weights(Z, 2.0 * y[:, None] - 1)
    np.testing.assert_allclose(weights.ravel(), RidgeClassifier().fit(Z, y).coef_.ravel())
