from functools import partial
from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest
import scipy
from sklearn.naive_bayes import GaussianNB
from sklearn.semi_supervised import SelfTrainingClassifier

from playground.data import dataset
from playground.textbook.information import entropy
from playground.textbook.semi_supervised.active_learning import Asked, active_learning, by_committee, by_uncertainty
from playground.textbook.semi_supervised.learners import UNLABELLED, Trained
from playground.textbook.semi_supervised.self_training import PseudoLabelled, above_threshold, k_best, self_training
from playground.textbook.semi_supervised.uncertainty import least_confidence, smallest_margin
from tests.support import arrays

X, TRUTH = arrays("penguins")
Y = np.where(np.arange(len(X)) % 15 == 0, TRUTH, UNLABELLED)
POOL = np.flatnonzero(Y == UNLABELLED)


def fit(rows, labels):
    model = GaussianNB().fit(X[rows], labels)
    return SimpleNamespace(predict=model.predict, probabilities=model.predict_proba)


def test_the_table_marks_a_missing_label_in_the_same_way():
    assert dataset.UNLABELLED == UNLABELLED


@pytest.mark.parametrize(
    ("pick", "settings"),
    [
        (partial(above_threshold, threshold=0.9), {"threshold": 0.9}),
        (partial(k_best, k=40), {"criterion": "k_best", "k_best": 40}),
    ],
)
def test_self_training_labels_each_point_in_scikit_learns_round(pick, settings):
    events = list(self_training(X, Y, fit, pick, max_iter=2))
    oracle = SelfTrainingClassifier(GaussianNB(), max_iter=2, **settings).fit(X, Y)
    rounds = [sorted(event.rows) for event in events if isinstance(event, PseudoLabelled)]
    assert rounds == [np.flatnonzero(oracle.labeled_iter_ == number).tolist() for number in (1, 2)]
    assert isinstance(events[-1], Trained) and events[-1].labels.tolist() == oracle.transduction_.tolist()


@pytest.mark.parametrize(
    ("measure", "by_hand"),
    [
        (least_confidence, lambda p: -max(p)),
        (smallest_margin, lambda p: sorted(p)[-2] - max(p)),
        (entropy, scipy.stats.entropy),
    ],
)
def test_active_learning_asks_about_the_most_uncertain_point_and_learns_the_answer(measure, by_hand):
    rank, labels = partial(by_uncertainty, measure=measure), Y.copy()
    for event in islice(active_learning(X, Y, POOL, fit, rank, lambda row: (row, TRUTH[row])), 12):
        if isinstance(event, Trained):
            assert event.labels.tolist() == labels.tolist()
        elif isinstance(event, Asked):
            P = GaussianNB().fit(X[labels >= 0], labels[labels >= 0]).predict_proba(X)
            assert event.row == max(np.flatnonzero(labels < 0), key=lambda row: by_hand(P[row]))
            labels[event.row] = TRUTH[event.row]
    assert (labels != Y).sum() == 4


def test_a_committee_ranks_by_the_entropy_of_its_votes():
    P = np.full((len(POOL), 3), 1 / 3)
    ranked = by_committee(POOL, P, Y, X, fit, 5, np.random.default_rng(0))
    votes = np.array([member.predict(X[ranked.rows]) for member in ranked.committee])
    entropies = [scipy.stats.entropy(np.bincount(column)) for column in votes.T]
    assert len(votes) == 5 and entropies[0] > 0.6 and (np.diff(entropies) < 1e-12).all()
