"""Stacking: a meta-learner learns what to make of the members' predictions.

It must learn from predictions for rows that a member was not trained on, or it would
trust most the member that has best memorised them.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ensembles.members import Learner, Model


class FoldPredicted(NamedTuple):
    fold: int
    copy: Model  # trained without the fold
    held_out: Array  # (n, k) probabilities; NaN for the folds to come


class Trained(NamedTuple):
    member: Model


class Stacked(NamedTuple):
    meta: Model


def stacking(
    X: Array, k: int, learners: Sequence[Learner], fit_meta: Learner, folds: Array
) -> Iterator[FoldPredicted | Trained | Stacked]:
    """X: (n, d) of k classes. folds: (n,) each row's.

    A learner's fit(rows) trains on those. fit_meta(Z) trains on Z in place of X.
    """
    answers = []
    for fit in learners:
        held_out = np.full((len(X), k), np.nan)
        for fold in range(folds.max() + 1):
            copy = fit(np.flatnonzero(folds != fold))
            held_out[folds == fold] = copy.probabilities(X[folds == fold])
            yield FoldPredicted(fold, copy, held_out.copy())
        answers.append(held_out)
        member = fit(np.arange(len(X)))
        yield Trained(member)

    Z = meta_features(answers)
    meta = fit_meta(Z)
    yield Stacked(meta)


def meta_features(probabilities: Sequence[Array]) -> Array:
    """The members' side by side. Of two classes, the second's says it all."""
    return np.hstack([P[:, 1:] if P.shape[1] == 2 else P for P in probabilities])


def stacked_prediction(X: Array, members: Sequence[Model], meta: Model) -> Array:
    Z = meta_features([member.probabilities(X) for member in members])
    return meta.predict(Z)
