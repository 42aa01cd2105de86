"""From scores to probabilities: a score is the natural logarithm of the odds, and P = odds / (1 + odds)."""

import math

import numpy as np

from playground.core.charts import Table
from playground.printing.rounding import operands, threshold
from playground.textbook.arrays import Array
from playground.wording import Rounded, num

LANDMARKS = (0.2, 0.4, 0.5, 0.6, 0.8)  # probabilities


def softplus(z: Array) -> Array:
    """ln(1 + exp z), without overflow."""
    return np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))


def mean_softplus(across: Array, up: Array) -> Array:
    """The mean of softplus(a + b) for each row a of `across` and b of `up`, in single precision: enough for a map."""
    across, up = across.astype(np.float32), up.astype(np.float32)
    shares, means = np.full(across.shape[1], 1 / across.shape[1], np.float32), []
    if np.abs(across).max() + np.abs(up).max() < 80:  # exp(a + b) = exp a · exp b, while that cannot overflow
        factors = np.exp(across)
        return np.array([np.log(1 + factors * row) @ shares for row in np.exp(up)], float)
    for row in up:
        z = across + row
        curve = np.log(1 + np.exp(z.clip(-40, 40)))  # beyond that, softplus is 0 or z; log1p is far slower
        means.append(np.maximum(curve, z, out=curve) @ shares)
    return np.array(means, float)


def log_total(z: Array) -> Array:
    """ln Σ exp z down each column, without overflow."""
    top = z.max(axis=0)
    return top + np.log(np.exp(z - top).sum(axis=0))


def softmax(scores: Array) -> Array:
    powers = np.exp(scores - scores.max())
    return powers / powers.sum()


def odds_of(log_odds: float) -> float:
    return math.exp(min(log_odds, 700))


def sigmoid(log_odds: float) -> float:
    odds = odds_of(log_odds)
    return odds / (1 + odds)


def printed_probability(p: float) -> Rounded:
    """It reads 0.5 only if it is, since that is where the class changes."""
    return threshold(p, [0.5])


def printed_odds(log_odds: float) -> tuple[float, float, float]:
    """Log-odds, odds and probability, each with the digits that the next one needs."""
    p = printed_probability(sigmoid(log_odds))
    [odds] = operands(p, lambda odds: odds / (1 + odds), odds_of(log_odds))
    [shown] = operands([odds, p], lambda z: np.array([odds_of(z), sigmoid(z)]), log_odds)
    return shown, odds, p


def odds_words(log_odds: float, odds: float, p: float, name: str) -> str:
    ratio = num(odds) if log_odds < 700 else "over 1e300"
    return f"log-odds {num(log_odds)} are odds of {ratio} to 1, so P({name}) = {num(p)}"


def odds_table(name: str, log_odds: float | None) -> Table:
    """The landmark probabilities, with one point's among them."""
    levels = sorted({math.log(p / (1 - p)) for p in LANDMARKS} | (set() if log_odds is None else {log_odds}))
    rows = [tuple(map(num, printed_odds(z) if z == log_odds else (z, odds_of(z), sigmoid(z)))) for z in levels]
    focus = [] if log_odds is None else [levels.index(log_odds)]
    return Table("Odds", ("log-odds θ·x", "odds", f"P({name})"), rows, focus)
