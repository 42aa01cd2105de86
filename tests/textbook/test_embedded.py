"""Choosing columns by a linear model's weights, against scikit-learn."""

import numpy as np
from sklearn.feature_selection import RFE
from sklearn.linear_model import Lasso, Ridge, orthogonal_mp
from sklearn.preprocessing import scale

from playground.textbook.feature_selection.embedded import lasso_selection, matching_pursuit, recursive_elimination

RNG = np.random.default_rng(0)
Z = scale(RNG.normal(size=(30, 5)) @ RNG.normal(size=(5, 5)))
TARGET = scale(Z @ [1, 0, -2, 0.5, 0] + RNG.normal(size=30))


def test_matching_pursuit_adds_scikit_learns_columns():
    chosen = [sorted(event.columns) for event in matching_pursuit(Z, TARGET[:, None])]
    assert chosen == [np.flatnonzero(orthogonal_mp(Z, TARGET, n_nonzero_coefs=k)).tolist() for k in range(1, 6)]


def test_recursive_elimination_drops_scikit_learns_columns():
    _, *drops = recursive_elimination(Z, TARGET[:, None])
    ranking = RFE(Ridge(), n_features_to_select=1).fit(Z, TARGET).ranking_
    assert [event.moved for event in drops] == np.argsort(-ranking)[:-1].tolist()


def test_the_lasso_keeps_scikit_learns_columns_largest_first():
    for event in lasso_selection(Z, TARGET[:, None], np.array([0.3, 0.1, 0.01])):
        sizes = np.abs(Lasso(event.alpha, tol=1e-12, max_iter=100_000).fit(Z, TARGET).coef_)
        assert list(event.columns) == np.argsort(-sizes)[: np.count_nonzero(sizes)].tolist()
