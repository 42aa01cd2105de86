from itertools import islice

import numpy as np
import pytest
from sklearn.linear_model import Perceptron

from playground.textbook.linear.perceptron import (
    EpochEnded,
    Scored,
    Updated,
    batch_perceptron,
    perceptron,
    perceptron_scores,
    zero_one_rule,
)
from tests.support import arrays

X, Y = np.array([[1.0, 2, 1], [1, -1, 1], [1, 1, -2]]), np.array([1, -1, -1])


def theta_after(events, epochs):
    for event in events:
        if isinstance(event, Updated):
            theta = event.theta
        epochs -= isinstance(event, EpochEnded)
        if not epochs:
            break
    return theta


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", ["separable", "xor"])
def test_the_weights_and_scores_are_scikit_learns(name):
    X, y = arrays(name)
    theta = theta_after(perceptron(np.c_[np.ones(len(X)), X], 2 * y - 1, np.zeros(3), eta=0.5), 8)
    oracle = Perceptron(eta0=0.5, max_iter=8, tol=None, shuffle=False).fit(X, y)
    np.testing.assert_allclose(theta, np.append(oracle.intercept_, oracle.coef_), atol=1e-9)
    np.testing.assert_allclose(perceptron_scores(X, theta[None])[:, 0], oracle.decision_function(X), atol=1e-9)


def test_the_rules_differ_at_a_score_of_zero():
    # Point 1 makes θ = (1, 2, 1), which scores point 2 exactly 0 and point 3 as 1.
    assert list(islice(perceptron(X, Y, np.zeros(3)), 3))[2] == Scored(1, 0, True)
    assert theta_after(perceptron(X, Y, np.zeros(3)), 1).tolist() == [-1, 2, 2]
    assert theta_after(perceptron(X, Y, np.zeros(3), is_mistake=zero_one_rule), 1).tolist() == [0, 1, 3]


def test_a_batch_adds_all_corrections_at_once():
    assert theta_after(batch_perceptron(X, Y, np.zeros(3)), 1).tolist() == [-1, 2, 2]
    summed, updated, ended = islice(batch_perceptron(X, Y, np.array([0.0, 0, 1]), eta=0.5), 3)
    assert summed.wrong.tolist() == [False, True, False] and ended.mistakes == 1
    assert updated.theta.tolist() == [-0.5, 0.5, 0.5]


def test_the_and_gate_ends_after_nine_epochs_as_by_hand():
    gate = np.array([[1.0, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]])
    events = list(perceptron(gate, np.array([-1, -1, -1, 1]), np.zeros(3), eta=0.1))
    assert sum(isinstance(event, EpochEnded) for event in events) == 9 and events[-1].mistakes == 0
    np.testing.assert_allclose(theta_after(events, 9), [-0.4, 0.3, 0.2])
