"""Every way to split a leaf, with the sum of Y over each branch.

Y has a row for each of the leaf's rows. An impurity needs only its sums: with Y
one-hot they are the class counts, and with Y = (1, y, y²) they give the variance.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.information import entropy, proportions
from playground.textbook.ties import SUMMED, argmax
from playground.textbook.trees.features import ALL_NUMBERS, NUMBER, Kinds, midpoint
from playground.textbook.trees.tree import Split

MOST_SUMS_AT_ONCE = 200_000


class Rules(NamedTuple):
    impurity: Callable[[Array], Array] = entropy
    min_rows: int = 1  # in each branch
    kinds: Kinds = ALL_NUMBERS
    if_missing: Callable[[Array], Array] = proportions  # of the branches' sizes


class Splits(NamedTuple):
    features: Array  # (splits,)
    sums: Array  # (splits, branches, k)
    values: Array  # (splits, branches) beside a threshold, or each branch's category
    missing: float = 0  # the sum of Y over the rows that have no value

    def split(self, index: int, sizes: Array, rules: Rules) -> Split:
        feature, values = int(self.features[index]), self.values[index].tolist()
        kind, if_missing = rules.kinds.get(feature, NUMBER), rules.if_missing(sizes)
        if kind.nominal:
            return Split(feature, if_missing, levels=tuple(map(int, values)))
        low, high = values
        return Split(feature, if_missing, midpoint(low, high, kind), (low, high))


def possible_splits(
    X: Array, rows: Array, Y: Array, features: Sequence[int], rules: Rules
) -> Iterator[Splits]:
    """Feature by feature, or in one sweep if all are numbers with no gaps."""
    columns = X.T[np.array(features)[:, None], rows]
    nominal = [rules.kinds.get(feature, NUMBER).nominal for feature in features]
    small = columns.size * Y.shape[1] <= MOST_SUMS_AT_ONCE
    if small and not any(nominal) and not np.isnan(columns).any():
        yield from by_threshold(columns, Y, features, rules.min_rows)
        return
    for x, feature, is_nominal in zip(columns, features, nominal, strict=True):
        known = ~np.isnan(x)
        find = by_category if is_nominal else by_threshold
        for splits in find(x[None, known], Y[known], [feature], rules.min_rows):
            yield splits._replace(missing=float(Y[~known].sum()))


def by_threshold(
    columns: Array, Y: Array, features: Sequence[int], min_rows: int
) -> Iterator[Splits]:
    """columns: (features, n). Running sums along each give all its cuts at once."""
    n, k = Y.shape
    exact = (np.rint(Y) == Y).all()  # whole numbers add up the same in any order
    order = columns.argsort(axis=1, kind=None if exact else "stable")
    ascending = columns[np.arange(len(columns))[:, None], order]
    allowed = np.zeros(columns.shape, bool)  # to cut after this row
    allowed[:, :-1] = ascending[:, :-1] < ascending[:, 1:]
    allowed[:, : min_rows - 1] = allowed[:, max(n - min_rows, 0) :] = False
    (cuts,) = allowed.ravel().nonzero()
    if len(cuts):
        ordered = Y.T.take(order, axis=1)  # numpy is slow along a short last axis
        below = ordered.cumsum(axis=2).reshape(k, -1)
        above = ordered[..., ::-1].cumsum(axis=2)[..., ::-1].reshape(k, -1)
        sums = np.array([below.take(cuts, axis=1), above.take(cuts + 1, axis=1)])
        gaps = ascending.take([cuts, cuts + 1]).T
        yield Splits(np.array(features)[cuts // n], sums.transpose(2, 0, 1), gaps)


def by_category(
    columns: Array, Y: Array, features: Sequence[int], min_rows: int
) -> Iterator[Splits]:
    """columns: (1, n). There is one such split, with a branch for each category."""
    levels, branches, sizes = np.unique(
        columns[0], return_inverse=True, return_counts=True
    )
    if len(levels) > 1 and sizes.min() >= min_rows:
        sums = np.column_stack([np.bincount(branches, column) for column in Y.T])
        yield Splits(np.array(features), sums[None], levels[None])


def largest_branch(sizes: Array) -> Array:
    """For `Rules.if_missing`: the whole row follows the majority."""
    return np.eye(len(sizes))[argmax(sizes, SUMMED * sizes.sum())]
