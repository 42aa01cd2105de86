"""Bagging: train one learner on many random samples, and let the models vote.

The rows that a sample leaves out are a test set for free: the out-of-bag error.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ensembles.members import Model


class Drawn(NamedTuple):
    copies: Array  # (n,) how often each row was drawn
    features: Array


class Trained(NamedTuple):
    member: Model
    mistakes: Array  # out-of-bag rows


class Voted(NamedTuple):
    judged: int  # how many rows have been out of some bag
    wrong: int  # how many of those the out-of-bag vote gets wrong


def bagging(
    X: Array,
    y: Array,
    fit: Callable[[Array, Array], Model],
    n_members: int,
    n_rows: int,
    n_features: int,
    rng: np.random.Generator,
    replace: bool = True,
) -> Iterator[Drawn | Trained | Voted]:
    """X: (n, d). y: (n,) classes. fit(rows, features) trains a member on those."""
    n, d = X.shape
    votes = np.zeros((n, y.max() + 1))
    for _ in range(n_members):
        rows = np.sort(rng.choice(n, n_rows, replace))
        features = np.sort(rng.permutation(d)[:n_features])
        copies = np.bincount(rows, minlength=n)
        yield Drawn(copies, features)

        member = fit(rows, features)
        out_of_bag = np.flatnonzero(copies == 0)
        predicted = member.predict(X[out_of_bag]) if len(out_of_bag) else out_of_bag
        yield Trained(member, mistakes=out_of_bag[predicted != y[out_of_bag]])

        votes[out_of_bag, predicted] += 1
        yield out_of_bag_vote(votes, y)


def out_of_bag_vote(votes: Array, y: Array) -> Voted:
    """votes: (n, k) from the members that did not see each row."""
    judged = votes.any(axis=1)
    wrong = judged & (votes.argmax(axis=1) != y)
    return Voted(int(judged.sum()), int(wrong.sum()))
