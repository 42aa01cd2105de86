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
