"""Holdout: train on some of the rows and test on the rest, again and again."""

from collections.abc import Callable, Iterator

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.validation.scoring import Averaged, Fit, Score, Scored, Split


def holdout(
    X: Array, y: Array, n_splits: int, draw: Callable[[], Array], fit: Fit, score: Score
) -> Iterator[Split | Scored | Averaged]:
    """X: (n, d). y: (n,). draw: gives the rows of a new test set."""
    scores = []
    for split in range(n_splits):
        test = draw()
        train = np.setdiff1d(np.arange(len(X)), test)
        yield Split(split, train, test)

        model = fit(X[train], y[train])
        scores.append(score(model, X[test], y[test]))
        yield Scored(split, model, scores[-1])
    yield Averaged(float(np.mean(scores)))


def random_test_set(y: Array, size: int, rng: np.random.Generator) -> Array:
    return np.sort(rng.permutation(len(y))[:size])


def stratified_test_set(y: Array, size: int, rng: np.random.Generator) -> Array:
    """Each class gets its share. Places left over go to the largest remainders."""
    shuffled = rng.permutation(len(y))
    due = np.bincount(y) * size / len(y)
    quotas = np.floor(due).astype(int)
    by_remainder = np.lexsort((rng.random(len(due)), quotas - due))
    quotas[by_remainder[: size - quotas.sum()]] += 1
    drawn = [shuffled[y[shuffled] == c][:quota] for c, quota in enumerate(quotas)]
    return np.sort(np.concatenate(drawn))
