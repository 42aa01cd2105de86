"""The playground's learners, as the textbook's experiments call them."""

import numpy as np

from playground.core.algorithm import Data
from playground.experiments.shared.learner import indexed


def test_cells_know_their_rows_and_columns_however_they_are_picked():
    cells = np.arange(20.0).reshape(5, 4)
    X = indexed(Data(cells, np.zeros(5), (), (), np.arange(5)))
    assert X[[3, 1]].columns is None
    for picked in (X[[4, 1, 3]][:, (2, 0)][1:], X[:, (3, 2, 0)][[1, 3]][:, 1:]):
        assert (picked.rows.tolist(), picked.columns.tolist()) == ([1, 3], [2, 0])
        assert picked.tolist() == [[6, 4], [14, 12]]
    assert X[:, ()].columns.size == 0 and X[:, 2].columns == 2
