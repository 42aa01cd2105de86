"""The calculator that the contract suite relies on must catch what is false, and only that."""

import pytest

from tests.calculator import false_in_formula, false_in_sentence

FORMULAS = [
    ([r"\text{gain} = 0.648 - 0.406 = {}"], "0.242", "0.241"),
    ([r"H = -\frac{9}{14} \log_2 \frac{9}{14}", r"-\ \frac{5}{14} \log_2 \frac{5}{14} = {}"], "0.940", "0.941"),
    ([r"\theta \cdot x = (1,\ \text{−}2)", r"\cdot\ (3,\ 0.25) = {}"], "2.5", "2.6"),
    ([r"\mu = (192.3,\ 48.7) / 80", r"= (2.404,\ {})"], "0.609", "0.608"),
    ([r"d = \|(3{\cdot}10^{-5},\ 4{\cdot}10^{-5})\| = {}{\cdot}10^{-5}"], "5", "6"),
    ([r"z = b + \sum w\,a = {}", r"= 0.24 + 0.18 \cdot (\text{−}0.5)"], "0.15", "0.16"),
    ([r"\max P = {} > 0.9"], "0.9003", "0.9"),
    ([r"P = 1 / (1 + e^{-2}) = {},\quad n = 3"], "0.881", "0.119"),
]


@pytest.mark.parametrize(("lines", "right", "wrong"), FORMULAS)
def test_formulas(lines, right, wrong):
    assert not false_in_formula([line.replace("{}", right) for line in lines])
    assert false_in_formula([line.replace("{}", wrong) for line in lines])


def test_sentences():
    assert false_in_sentence("The votes give 2006 − 2005 = 0.5, so year 2006 > 2006.") == [
        "2006 - 2005 = 0.5",
        "2006 > 2006",
    ]
    assert not false_in_sentence("θ·x = (1, −2)·(1, 0.25) = 0.5. Then x − 3 = 4, and 1,200 / 2 = 600.")
