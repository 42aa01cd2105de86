"""Grid search: choose by cross-validation, and only then open the test set."""

from collections.abc import Generator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.validation.cross_validation import cross_validate
from playground.textbook.validation.scoring import Failed, Fit, Score, first_best


class Chosen(NamedTuple):
    setting: dict[str, Any]
    model: Any


class Tested(NamedTuple):
    score: float


def grid_search(
    X: Array,
    y: Array,
    folds: list[Array],
    grid: list[dict[str, Any]],
    fit: Fit,
    score: Score,
    scale: float = 1,
) -> Generator[tuple[Any, ...], None, None]:
    """grid: settings to hand to `fit`. The rows in no fold are the test set."""
    means = np.full(len(grid), np.nan)
    for index, setting in enumerate(grid):
        fit_setting = partial(fit, **setting)
        try:
            means[index] = yield from cross_validate(X, y, folds, fit_setting, score)
        except ValueError as error:  # one impossible value need not end the search
            yield Failed(error)

    best = grid[first_best(means, scale)]
    train = np.sort(np.concatenate(folds))
    model = fit(X[train], y[train], **best)
    yield Chosen(best, model)

    test = np.setdiff1d(np.arange(len(X)), train)
    if len(test):
        yield Tested(score(model, X[test], y[test]))
