"""How good a split is. A table of counts has one row for each branch and one column for each class."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from playground.algorithms.trees.midpoints import Midpoint
from playground.algorithms.trees.nodes import Sample, Split
from playground.core.algorithm import Data
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.ties import SUMMED

MOST_COUNTS_AT_ONCE = 200_000


def weights_of(data: Data, sample: Sample) -> Array:
    """How much each row counts here: the part of it that arrives, times its own weight."""
    return sample.weights if data.weights is None else sample.weights * data.weights[sample.rows]


def proportions(counts: Array) -> Array:
    return counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-300)


def entropy(counts: Array) -> Array:
    """−Σ p log₂ p over the last axis."""
    p = proportions(counts)
    return 0.0 - (p * np.log2(np.where(p > 0, p, 1))).sum(axis=-1)


def gini(counts: Array) -> Array:
    """1 − Σ p² over the last axis."""
    return 1 - (proportions(counts) ** 2).sum(axis=-1)


@dataclass(frozen=True)
class Rules:
    criterion: str
    min_samples_leaf: int
    missing: str

    def impurity(self, counts: Array) -> Array:
        return gini(counts) if self.criterion == "gini" else entropy(counts)

    def remainder(self, tables: Array) -> Array:
        """The branches' impurities, weighted by their sizes."""
        return (proportions(tables.sum(axis=-1)) * self.impurity(tables)).sum(axis=-1)


@dataclass(frozen=True, eq=False)
class Candidate:
    """As in C4.5, rows that lack the feature scale its gain down, and are one more branch in its split information."""

    split: Split
    table: Array
    unknown: float
    before: float
    after: float
    by_ratio: bool

    @property
    def known_share(self) -> float:
        return float(self.table.sum() / (self.table.sum() + self.unknown))

    @property
    def gain(self) -> float:
        return self.known_share * max(ties.zeroed(self.before - self.after, SUMMED), 0)

    @property
    def split_information(self) -> float:
        return float(entropy(np.append(self.table.sum(axis=1), self.unknown)))

    @property
    def merit(self) -> float:
        return self.gain / self.split_information if self.by_ratio else self.gain

    def chi_squared(self) -> tuple[float, float]:
        """The statistic, and the chance of one as large if branch and class were independent."""
        observed = self.table[:, self.table.any(axis=0)]
        expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
        statistic = float((ties.zeroed(observed - expected, SUMMED * expected) ** 2 / expected).sum())
        freedom = (observed.shape[0] - 1) * (observed.shape[1] - 1)
        return statistic, float(scipy.special.chdtrc(freedom, statistic)) if freedom else 1.0


def candidates(data: Data, sample: Sample, rules: Rules, stretches: int = 1) -> list[Candidate]:
    """Each feature's best split, or its best in each of several stretches of its range. The best of all comes first."""
    found = [
        each for feature in range(len(data.features)) for each in _splits_of(feature, data, sample, rules, stretches)
    ]
    return [found[index] for index in ties.argsort(-_merits(found), SUMMED)]


def best_candidate(data: Data, sample: Sample, rules: Rules, features: Sequence[int] | None = None) -> Candidate | None:
    """The first of `candidates`, among `features` if they are given. Plain numbers are all tried in one sweep."""
    features = range(len(data.features)) if features is None else features
    values = data.X[sample.rows[:, None], features]
    if (
        rules.criterion == "gain_ratio"
        or values.size * len(data.classes) > MOST_COUNTS_AT_ONCE
        or any(data.features[feature].kind == "nominal" for feature in features)
        or np.isnan(values).any()
    ):
        found = [each for feature in features for each in _splits_of(feature, data, sample, rules, 1)]
        return found[ties.argmax(_merits(found), SUMMED)] if found else None

    weights, least = weights_of(data, sample), rules.min_samples_leaf
    # Whole numbers add up the same in any order, so equal values may then be sorted the quick way.
    order = values.T.argsort(axis=1, kind=None if (weights == 1).all() else "stable")  # (features, rows)
    values = values[order, np.arange(len(features))[:, None]]
    allowed = values[:, 1:] > values[:, :-1]
    allowed[:, : least - 1] = allowed[:, max(len(sample.rows) - least, 0) :] = False
    if not allowed.any():
        return None
    counts = np.zeros((len(data.classes), len(sample.rows)))
    counts[data.y[sample.rows], np.arange(len(sample.rows))] = weights
    counts = counts.take(order, axis=1)  # classes first, because numpy is slow to sum along a short last axis
    tables = np.array([counts.cumsum(axis=2)[..., :-1], counts[..., ::-1].cumsum(axis=2)[..., -2::-1]])
    remainders = np.where(allowed, rules.remainder(tables.transpose(2, 3, 0, 1)), np.inf)
    column, cut = divmod(int(ties.argmin(remainders.ravel(), SUMMED)), remainders.shape[1])
    feature, table = int(features[column]), tables[:, :, column, cut].copy()
    midpoint = Midpoint(data, feature, *values[column, cut : cut + 2].tolist())
    split = Split(feature, midpoint, (), _shares(table, rules))
    return Candidate(split, table, 0, float(rules.impurity(table.sum(axis=0))), float(remainders[column, cut]), False)


def _merits(found: list[Candidate]) -> Array:
    return np.array([each.merit for each in found])


def _shares(table: Array, rules: Rules) -> Array:
    sizes = table.sum(axis=1)
    if rules.missing == "fractional":
        return proportions(sizes)
    return np.eye(len(sizes))[ties.argmax(sizes, SUMMED * sizes.sum())]


def _splits_of(feature: int, data: Data, sample: Sample, rules: Rules, stretches: int) -> list[Candidate]:
    values = data.X[sample.rows, feature]
    order = np.argsort(values, kind="stable")[: np.count_nonzero(~np.isnan(values))]  # NaN sorts last
    weights = weights_of(data, sample)
    values, unknown = values[order], float(np.delete(weights, order).sum())
    counts = np.eye(len(data.classes))[data.y[sample.rows[order]]] * weights[order, None]
    starts = np.flatnonzero(np.diff(values)) + 1  # where each new value begins

    def candidate(table: Array, midpoint: Midpoint | None, levels: tuple[int, ...] = ()) -> Candidate:
        before, after = float(rules.impurity(table.sum(axis=0))), float(rules.remainder(table))
        split = Split(feature, midpoint, levels, _shares(table, rules))
        return Candidate(split, table, unknown, before, after, rules.criterion == "gain_ratio")

    if data.features[feature].kind == "nominal":
        starts = np.append(0, starts)
        if len(starts) < 2 or np.diff(starts, append=len(values)).min() < rules.min_samples_leaf:
            return []
        return [candidate(np.add.reduceat(counts, starts), None, tuple(values[starts].astype(int).tolist()))]

    starts = starts[(starts >= rules.min_samples_leaf) & (len(values) - starts >= rules.min_samples_leaf)]
    below, above = counts.cumsum(axis=0)[starts - 1], counts[::-1].cumsum(axis=0)[::-1][starts]
    tables = np.stack([below, above], axis=1)
    # Also under gain ratio a feature's threshold is chosen by gain, or the ratio would favour cutting off one row.
    remainders, parts = rules.remainder(tables), np.array_split(np.arange(len(starts)), stretches)
    best = [part[ties.argmin(remainders[part], SUMMED)] for part in parts if len(part)]
    return [
        candidate(tables[cut], Midpoint(data, feature, values[starts[cut] - 1], values[starts[cut]])) for cut in best
    ]
