"""Holte's One-R: make a rule from each feature alone, and keep the best.

A number is first cut into ranges. "Missing" counts as one more value.
"""

from collections.abc import Iterator
from operator import add
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.trees.features import ALL_NUMBERS, NUMBER, Kinds, midpoint


class Rule(NamedTuple):
    feature: int
    gaps: list[tuple[float, float]]  # the values on either side of each threshold
    thresholds: Array
    counts: Array  # (values, k); the last value is "missing"


class Tabulated(NamedTuple):
    rule: Rule


class Labelled(NamedTuple):
    value: int
    majority: int


class Scored(NamedTuple):
    errors: int


class Chosen(NamedTuple):
    rule: Rule
    errors: int


def one_r(
    X: Array, y: Array, k: int, min_rows: int, kinds: Kinds = ALL_NUMBERS
) -> Iterator[Tabulated | Labelled | Scored | Chosen]:
    """X: (n, d). y: (n,) of k classes."""
    rules, errors = [], [0] * X.shape[1]
    for feature, x in enumerate(X.T):
        kind = kinds.get(feature, NUMBER)
        gaps = between_levels(kind.levels) if kind.levels else ranges(x, y, min_rows)
        thresholds = np.array([midpoint(low, high, kind) for low, high in gaps])
        counts = np.zeros((len(gaps) + 2, k), int)
        np.add.at(counts, (which_value(x, thresholds), y), 1)
        rules.append(Rule(feature, gaps, thresholds, counts))
        yield Tabulated(rules[feature])

        for value, tally in enumerate(counts.tolist()):
            if any(tally):
                majority = tally.index(max(tally))
                errors[feature] += sum(tally) - tally[majority]
                yield Labelled(value, majority)
        yield Scored(errors[feature])
    best = errors.index(min(errors))
    yield Chosen(rules[best], errors[best])


def rule_probabilities(rule: Rule, X: Array) -> Array:
    """(n, k) A value that training never had falls back on all the rows."""
    seen = rule.counts.any(axis=1, keepdims=True)
    counts = np.where(seen, rule.counts, rule.counts.sum(axis=0))
    values = which_value(X[:, rule.feature], rule.thresholds)
    return (counts / counts.sum(axis=1, keepdims=True))[values]


def which_value(x: Array, thresholds: Array) -> Array:
    return np.where(np.isnan(x), len(thresholds) + 1, np.searchsorted(thresholds, x))


def between_levels(levels: int) -> list[tuple[float, float]]:
    return [(level - 1, level) for level in range(1, levels)]


def ranges(x: Array, y: Array, min_rows: int) -> list[tuple[float, float]]:
    """The gaps between them. A range ends once one class has `min_rows` in it and the
    next value favours another. Neighbours that say the same class are merged."""
    known = ~np.isnan(x)
    values, places = np.unique(x[known], return_inverse=True)
    table = np.zeros((len(values), y.max() + 1), int)
    np.add.at(table, (places, y[known]), 1)
    tallies = table.tolist()
    gaps, start, previous = [], 0, None
    counts = empty = [0] * table.shape[1]
    for end, tally in enumerate(tallies, 1):
        counts = list(map(add, counts, tally))
        majority = counts.index(max(counts))
        full = counts[majority] >= min_rows
        if end == len(values) or (full and tallies[end][majority] < max(tallies[end])):
            if previous not in (None, majority):
                gaps.append((values[start - 1], values[start]))
            counts, start, previous = empty, end, majority
    return gaps
