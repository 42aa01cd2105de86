"""The structured SVM: label all the points of a sequence at once.

The true labelling y must outscore every other ŷ by as many points as ŷ gets wrong:
ξ = max over ŷ of mistakes(ŷ) + w·ψ(ŷ) − w·ψ(y). There are kⁿ labellings, but Viterbi
finds the one that breaks this rule most, and a few dozen of those settle w.
"""

from collections.abc import Callable

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.sequences.viterbi import best_path
from playground.textbook.svm.cutting_planes import Cut, Rounds, cutting_planes
from playground.textbook.svm.multiclass_svm import class_scores


def unordered_features(X: Array, one_hot: Array) -> Array:
    """ψ: each class's count and sum of points, and k² zeros for the switches."""
    return np.append(one_hot.T @ X, np.zeros(one_hot.shape[1] ** 2))


def chain_features(X: Array, one_hot: Array) -> Array:
    """ψ with a count of each kind of switch. Staying in a class scores 0."""
    switches = one_hot[:-1].T @ one_hot[1:]
    np.fill_diagonal(switches, 0)
    return np.append(one_hot.T @ X, switches)


def structured_svm(
    X: Array,
    y: Array,
    k: int,
    C: float,
    max_rounds: int,
    psi: Callable[[Array, Array], Array] = chain_features,
    scales: Array | float = 0,
) -> Rounds:
    """X: (n, d) in order, measured here from its mean. y: (n,) classes under k."""
    inputs = np.column_stack([np.ones(len(X)), X - X.mean(axis=0)])
    truth = psi(inputs, np.eye(k)[y])

    def violators(w: Array) -> Cut:
        rival = most_violating(X, y, *split_weights(w, k))
        return Cut(truth - psi(inputs, np.eye(k)[rival]), (rival != y).sum())

    scales = np.tile(np.append(1, np.maximum(np.abs(X).max(axis=0), scales)), k)
    yield from cutting_planes(violators, C, max_rounds, np.r_[scales, np.ones(k * k)])


def most_violating(X: Array, y: Array, W: Array, switches: Array) -> Array:
    """A bonus of 1 for every wrong label turns the search into ordinary decoding."""
    scores = class_scores(X, W, X.mean(axis=0))
    bonus = np.arange(len(W)) != y[:, None]
    return best_path(scores + bonus, switches)


def split_weights(w: Array, k: int) -> tuple[Array, Array]:
    """W: (k, 1 + d) for the points, and (k, k) for a switch from row to column."""
    return w[: -k * k].reshape(k, -1), w[-k * k :].reshape(k, k)
