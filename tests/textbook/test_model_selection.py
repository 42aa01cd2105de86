"""Holdout, cross-validation, grid search and the learning curve, handed scikit-learn's learners."""

from functools import partial

import numpy as np
import pytest
from sklearn import model_selection as oracle
from sklearn.datasets import load_wine
from sklearn.neighbors import KNeighborsClassifier

from playground.textbook.validation import folds as dealing
from playground.textbook.validation import grid_search as searching
from playground.textbook.validation.cross_validation import cross_validate
from playground.textbook.validation.holdout import holdout, random_test_set, stratified_test_set
from playground.textbook.validation.learning_curve import Plotted, generalisation_gap, learning_curve, stratified_order
from playground.textbook.validation.scoring import Averaged, Failed, Scored, Split

X, y = load_wine(return_X_y=True)
ROWS = np.arange(len(y))
score = KNeighborsClassifier.score


def fit(X, y, **setting):
    return KNeighborsClassifier(**setting).fit(X, y)


def of_kind(events, kind):
    return [event for event in events if isinstance(event, kind)]


def three_folds(rows=ROWS):
    folds = dealing.stratified_folds(rows, y, 3, np.random.default_rng(0))
    return folds, [(np.setdiff1d(rows, fold), fold) for fold in folds]


@pytest.mark.parametrize("draw", [random_test_set, stratified_test_set])
def test_holdout_scores_each_split_and_only_a_stratified_one_has_every_classs_share(draw):
    events = list(holdout(X, y, 4, partial(draw, y, 53, np.random.default_rng(0)), fit, score))
    cv = [(split.train, split.held_out) for split in of_kind(events, Split)]
    assert all(len(test) == 53 and sorted([*train, *test]) == ROWS.tolist() for train, test in cv)
    theirs = oracle.cross_val_score(KNeighborsClassifier(), X, y, cv=cv)
    assert [each.score for each in of_kind(events, Scored)] == pytest.approx(theirs)
    assert events[-1].mean == pytest.approx(theirs.mean())
    off = max(np.abs(np.bincount(y[test]) - np.bincount(y) * 53 / len(y)).max() for _, test in cv)
    assert (off < 1) == (draw is stratified_test_set)


def test_cross_validation_on_unshuffled_folds_is_cross_val_score():
    events = list(cross_validate(X, y, dealing.unshuffled(three_folds()[0], y), fit, score))
    assert [type(event) for event in events] == [Split, Scored] * 3 + [Averaged]
    theirs = oracle.cross_val_score(KNeighborsClassifier(), X, y, cv=3)
    assert [each.score for each in of_kind(events, Scored)] == pytest.approx(theirs)
    assert events[-1].mean == pytest.approx(theirs.mean())


def test_leaving_one_out_trains_on_all_the_others():
    folds = dealing.leave_one_out(np.arange(4))
    ours = [(dealing.other_folds(folds, index).tolist(), fold.tolist()) for index, fold in enumerate(folds)]
    assert ours == [(train.tolist(), test.tolist()) for train, test in oracle.LeaveOneOut().split(X[:4])]


def test_grid_search_passes_over_a_failure_and_tests_what_scikit_learn_chooses():
    rows, test = ROWS[ROWS % 4 > 0], ROWS[::4]
    folds, cv = three_folds(rows)
    events = list(searching.grid_search(X, y, folds, [{"n_neighbors": k} for k in (0, 60, 1, 9)], fit, score))
    theirs = oracle.GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [60, 1, 9]}, cv=cv, refit=False).fit(X, y)
    assert len(of_kind(events, Failed)) == 1
    assert [each.mean for each in of_kind(events, Averaged)] == pytest.approx(theirs.cv_results_["mean_test_score"])
    assert events[-2].setting == theirs.best_params_
    assert events[-1] == searching.Tested(fit(X[rows], y[rows], **theirs.best_params_).score(X[test], y[test]))


def test_the_learning_curve_is_scikit_learns_from_the_first_size_that_works():
    folds, cv = three_folds()
    orders = [stratified_order(train, y, np.random.default_rng(0)) for train, _ in cv]
    assert all(set(y[order[:3]]) == {0, 1, 2} for order in orders)
    events = list(learning_curve(X, y, folds, orders, [3, 20, 100], fit, score))
    cv = list(zip(orders, folds, strict=True))
    _, training, validation = oracle.learning_curve(KNeighborsClassifier(), X, y, train_sizes=[20, 100], cv=cv)
    assert len(of_kind(events, Failed)) == 1
    np.testing.assert_allclose(
        of_kind(events, Plotted), np.c_[[20, 100], training.mean(axis=1), validation.mean(axis=1)]
    )
    assert generalisation_gap(events[-1]) == pytest.approx(training[-1].mean() - validation[-1].mean())
