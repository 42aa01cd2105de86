"""Printed numbers, and comparisons that tie by hand."""

import operator
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground.printing.rounding import apart, operands, threshold
from playground.textbook import ties
from playground.wording import num, tex
from tests.calculator import false_in_formula


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (2005.5, "2005.5"),
        (-122.3321, "−122.3321"),
        (0.1 + 0.2, "0.3"),
        (1 / 3, "0.333"),
        (4000 / 3, "1333"),
        (999.97531, "1000"),
        (1_700_000_123, "1700000123"),
        (1_700_000_120, "1700000120"),
        (2e9, "2e9"),
        (1e9 / 3, "3.33e8"),
        (2e-6 / 3, "6.67e−7"),
        (-0.0, "0"),
        (-np.inf, "−∞"),
    ],
)
def test_short_decimals_and_whole_numbers_are_printed_as_they_are(value, text):
    assert num(value) == num(np.float64(value)) == text


@given(st.sampled_from([0, 47.6, 2005, 1.7e9]), st.floats(0.001, 10), st.floats(0.001, 10))
def test_operands_give_the_printed_result(offset, first, second):
    result = (offset + first) - (offset + second)
    a, b = operands(result, operator.sub, offset + first, offset + second)
    assert not false_in_formula([f"{tex(a)} - {tex(b)} = {tex(result)}"])


def test_operands_get_no_more_digits_than_they_need():
    assert list(map(num, operands(1 / 3 + 1 / 7, operator.add, 1 / 3, 1 / 7))) == ["0.333", "0.143"]
    [terms] = operands(2 / 3, np.sum, np.array([1 / 3, 1 / 3]))
    assert list(map(num, terms)) == ["0.3333", "0.3333"]


def test_a_threshold_separates_and_a_comparison_holds():
    assert num(threshold(2005 + 2 / 3, [2005, 2006, np.nan])) == "2005.7"
    assert num(threshold(2005 + 2 / 3, [1990, 2020])) == "2006"
    assert list(map(num, apart(0.9 + 1e-4 / 3, 0.9))) == ["0.90003", "0.9"]


@given(st.sampled_from([0, 2005, 1_700_000_000]), st.lists(st.integers(-5, 5), min_size=1, max_size=8))
def test_distances_tie_as_fractions_do(offset, tenths):
    exact = [abs(Fraction(each - 1, 10)) for each in tenths]
    values = offset + np.array(tenths) / 10
    distances, scale = np.abs(values - (offset + 0.1)), ties.magnitude(values, offset + 0.1)
    assert ties.argsort(distances, scale).tolist() == sorted(range(len(exact)), key=exact.__getitem__)
    assert ties.argmin(distances, scale) == exact.index(min(exact))
    assert ties.argmax(distances, scale) == exact.index(max(exact))
    assert ties.at_most(distances, 0.3, scale).tolist() == [each <= Fraction(3, 10) for each in exact]
    assert ties.below(distances, 0.3, scale).tolist() == [each < Fraction(3, 10) for each in exact]
    assert (ties.zeroed(distances - 0.3, scale) == 0).tolist() == [each == Fraction(3, 10) for each in exact]
