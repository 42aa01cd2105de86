"""Dealing rows into the folds of a cross-validation."""

import numpy as np

from playground.textbook.arrays import Array


def deal(rows: Array, k: int) -> list[Array]:
    """Like cards, one to each fold in turn."""
    return [np.sort(rows[fold::k]) for fold in range(k)]


def random_folds(rows: Array, k: int, rng: np.random.Generator) -> list[Array]:
    return deal(rng.permutation(rows), k)


def stratified_folds(
    rows: Array, y: Array, k: int, rng: np.random.Generator
) -> list[Array]:
    """One class after another, so that each fold gets its share. `rows` index y."""
    shuffled = rng.permutation(rows)
    by_class = shuffled[np.argsort(y[shuffled], kind="stable")]
    return deal(by_class, k)


def leave_one_out(rows: Array) -> list[Array]:
    return list(rows[:, None])


def unshuffled(folds: list[Array], y: Array) -> list[Array]:
    """Folds of the same make-up, each with the next run of every class's rows."""
    rows = np.sort(np.concatenate(folds))
    fold_of = np.full(len(y), -1)
    for label in np.unique(y[rows]):
        sizes = [np.count_nonzero(y[fold] == label) for fold in folds]
        fold_of[rows[y[rows] == label]] = np.repeat(np.arange(len(folds)), sizes)
    return [np.flatnonzero(fold_of == index) for index in range(len(folds))]


def other_folds(folds: list[Array], index: int) -> Array:
    """The rows to train on while one fold is set aside."""
    return np.sort(np.concatenate(folds[:index] + folds[index + 1 :]))
