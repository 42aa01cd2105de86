"""What every classifier inherits."""

import numpy as np
import pytest

from playground.core.models import Partition
from playground.textbook import ties


class Given(Partition):
    def scores(self, X):
        return X


@pytest.mark.parametrize(
    ("scores", "winner"),
    [
        ([0.3, 0.1 + 0.2], 0),
        ([-1e300, -0.1 - 0.2, -0.3], 1),
        ([-np.inf, 1, 2], 2),
        ([-np.inf, -np.inf], 0),
        ([1, np.inf], 1),
        ([0, 1e-200], 1),
        ([1_700_000_000, 1_700_000_001], 1),
    ],
)
def test_the_first_wins_a_tie_and_no_real_lead_is_lost(scores, winner):
    assert Given().predict(np.array([scores])).tolist() == [winner]
    assert Given().probabilities(np.array([scores]))[0, winner] == 1


def test_settled_scores_tie_exactly():
    scores = ties.settled(np.array([[0, 2005.3 - 2005 - 0.3, -1], [0.1, 2005.3 - 2005, 0.3]]), 2005)
    assert scores.tolist() == [[0, 0, -1], [0.1, 0.3, 0.3]]
