from itertools import pairwise, product

import numpy as np
import pytest

from playground.textbook.sequences.viterbi import best_path, viterbi


def total(emissions, transitions, path):
    return sum(emissions[t, state] for t, state in enumerate(path)) + sum(transitions[pair] for pair in pairwise(path))


def paths(length, states):
    return list(product(range(states), repeat=length))


@pytest.mark.parametrize(("length", "states"), [(1, 2), (2, 4), (5, 3), (8, 2)])
def test_it_agrees_with_brute_force(length, states):
    rng = np.random.default_rng(length)
    for _ in range(10):
        emissions, transitions = rng.normal(size=(length, states)), rng.normal(size=(states, states))
        totals = {path: total(emissions, transitions, path) for path in paths(length, states)}
        assert tuple(best_path(emissions, transitions)) == max(totals, key=totals.get)


def test_each_row_holds_the_best_score_of_a_path_that_ends_there():
    rng = np.random.default_rng(0)
    emissions, transitions = rng.normal(size=(4, 3)), rng.normal(size=(3, 3))
    *advances, _ = viterbi(emissions, transitions)
    assert [event.t for event in advances] == [1, 2, 3]
    for t, best in advances:
        ways = [[total(emissions, transitions, (*path, state)) for path in paths(t, 3)] for state in range(3)]
        np.testing.assert_allclose(best[t], np.max(ways, axis=1))


def test_it_decodes_a_hidden_markov_model_in_which_some_moves_cannot_happen():
    first, moves = np.array([1.0, 0, 0]), np.array([[0.6, 0.4, 0], [0, 0.7, 0.3], [0, 0, 1]])
    outputs = np.array([[0.8, 0.2], [0.3, 0.7], [0.9, 0.1]])
    for seen in product(range(2), repeat=4):

        def probability(path, seen=seen):
            return first[path[0]] * moves[path[:-1], path[1:]].prod() * outputs[path, seen].prod()

        with np.errstate(divide="ignore"):
            emissions, transitions = np.log(outputs.T[list(seen)]), np.log(moves)
            emissions[0] += np.log(first)
        assert probability(best_path(emissions, transitions)) == pytest.approx(max(map(probability, paths(4, 3))))
