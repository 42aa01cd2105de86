"""One-R, and Zero-R before it, on the book's tennis days."""

import numpy as np

from playground.textbook.trees import zero_r
from playground.textbook.trees.features import Kind
from playground.textbook.trees.one_r import Scored, Tabulated, one_r, rule_probabilities
from tests.support import arrays

TEMPERATURE = [85, 80, 83, 70, 68, 65, 64, 72, 69, 75, 75, 72, 81, 71]
HUMIDITY = [85, 90, 86, 96, 80, 70, 65, 95, 70, 80, 70, 90, 75, 91]
PLAY = np.array([0, 0, 1, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1, 0])


def test_zero_r_counts_class_by_class():
    first, _, end = zero_r.zero_r(PLAY)
    assert (first.counts.tolist(), end.counts.tolist(), end.majority) == ([5], [5, 9], 1)


def test_the_first_of_the_best_rules_wins_and_an_unseen_value_gets_the_majority():
    X, y = arrays("play-tennis", ["Outlook", "Temp", "Humidity", "Wind"])
    *events, end = one_r(X, y, 2, 6, dict.fromkeys(range(4), Kind(3, nominal=True)))
    assert [event.errors for event in events if isinstance(event, Scored)] == [4, 5, 4, 5]
    assert end.rule.feature == 0
    np.testing.assert_allclose(rule_probabilities(end.rule, np.full((1, 4), np.nan)), [[5 / 14, 9 / 14]])


def test_numbers_are_cut_into_the_books_ranges():
    *events, end = one_r(np.column_stack([TEMPERATURE, HUMIDITY]).astype(float), PLAY, 2, 3)
    temperature, humidity = (event.rule for event in events if isinstance(event, Tabulated))
    np.testing.assert_allclose(temperature.thresholds, [77.5])
    np.testing.assert_allclose(humidity.thresholds, [82.5, 95.5])
    assert [event.errors for event in events if isinstance(event, Scored)] == [5, 3] and end.rule is humidity
