"""From scores to probabilities: a score is the natural logarithm of the odds, and P = odds / (1 + odds)."""

import math

import numpy as np

from playground.core.charts import Table
from playground.printing.rounding import operands, threshold
from playground.wording import num

LANDMARKS = (0.2, 0.4, 0.5, 0.6, 0.8)  # probabilities


def odds_of(log_odds: float) -> float:
    return math.exp(min(log_odds, 700))


def probability_of(log_odds: float) -> float:
    """By way of the odds, as it is printed, which also keeps the digits of a tiny one."""
    return odds_of(log_odds) / (1 + odds_of(log_odds))


def printed_odds(log_odds: float) -> tuple[float, float, float]:
    """Log-odds, odds and probability, each with the digits that the next one needs."""
    p = threshold(probability_of(log_odds), [0.5])  # it reads 0.5 only if it is, since the class changes there
    [odds] = operands(p, lambda odds: odds / (1 + odds), odds_of(log_odds))
    [shown] = operands([odds, p], lambda z: np.array([odds_of(z), probability_of(z)]), log_odds)
    return shown, odds, p


def odds_words(log_odds: float, odds: float, p: float, name: str) -> str:
    ratio = num(odds) if log_odds < 700 else "over 1e300"
    return f"log-odds {num(log_odds)} are odds of {ratio} to 1, so P({name}) = {num(p)}"


def odds_table(name: str, log_odds: float | None) -> Table:
    """The landmark probabilities, with one point's among them."""
    levels = sorted({math.log(p / (1 - p)) for p in LANDMARKS} | (set() if log_odds is None else {log_odds}))
    rows = [tuple(map(num, printed_odds(z) if z == log_odds else (z, odds_of(z), probability_of(z)))) for z in levels]
    focus = [] if log_odds is None else [levels.index(log_odds)]
    return Table("Odds", ("log-odds θ·x", "odds", f"P({name})"), rows, focus)
