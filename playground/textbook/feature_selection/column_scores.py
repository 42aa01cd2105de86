"""How much one column says about the target. Higher is better, and 0 is nothing.

x, y: (n,) the column and the target. counts: (bins, k) the rows by bin and class.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.feature_selection.filters import strongest
from playground.textbook.information import entropy
from playground.textbook.ties import magnitude, zeroed

CEILING = 1e6  # stands for a ratio whose denominator is 0


class Rating(NamedTuple):
    score: float
    terms: tuple[Any, ...]  # what it was worked out from


def mutual_information(counts: Array) -> Rating:
    before = float(entropy(counts.sum(axis=0)))
    after = counts.sum(axis=1) @ entropy(counts) / counts.sum()
    bits = float(zeroed(before - after, before))
    return Rating(bits, (before, after))


def chi_squared(counts: Array) -> Rating:
    expected = expected_counts(counts)
    observed, expected = counts[expected > 0], expected[expected > 0]
    terms = (observed - expected) ** 2 / expected
    return Rating(float(terms.sum()), (observed, expected, terms))


def expected_counts(counts: Array) -> Array:
    """What the table would hold if the column had nothing to do with the class."""
    return np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)


def signal_to_noise(x: Array, y: Array) -> Rating:
    """y: a mask of one class."""
    scale = magnitude(x)
    means = zeroed(np.array([x[y].mean(), x[~y].mean()]), scale)
    deviations = zeroed(np.array([x[y].std(), x[~y].std()]), scale)
    signal = abs(zeroed(means[0] - means[1], scale))
    return Rating(capped_ratio(signal, deviations.sum()), (*means, *deviations))


def anova_f(x: Array, y: Array) -> Rating:
    scale = magnitude(x)
    classes = [x[y == label] for label in np.unique(y)]
    between = sum(len(c) * zeroed(c.mean() - x.mean(), scale) ** 2 for c in classes)
    within = sum(len(c) * zeroed(c.std(), scale) ** 2 for c in classes)
    df_between = len(classes) - 1
    df_within = max(len(x) - len(classes), 1)
    F = capped_ratio(between / df_between, within / df_within)
    return Rating(F, (between, within, df_between, df_within))


def correlation(x: Array, y: Array) -> Rating:
    """Pearson's r without its sign. A mask counts as 1 and 0."""
    y = y.astype(float)
    std_x, std_y = x.std(), y.std()
    scale = magnitude(x) * std_y + magnitude(y) * std_x
    covariance = float(zeroed(np.mean((x - x.mean()) * (y - y.mean())), scale))
    return Rating(
        abs(covariance) / float(std_x * std_y or 1), (covariance, std_x, std_y)
    )


def best_class(rate: Callable[[Array, Array], Rating], x: Array, y: Array) -> Rating:
    """A score for two classes, taken of each class against the rest."""
    ratings = [rate(x, y == label) for label in np.unique(y)]
    return ratings[strongest(np.array([each.score for each in ratings]), 1)[0]]


def capped_ratio(signal: float, noise: float) -> float:
    return CEILING if signal >= CEILING * noise else float(signal / noise)
