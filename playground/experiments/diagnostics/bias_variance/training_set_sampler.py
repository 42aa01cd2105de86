"""Where the bias-variance experiment gets its many training sets, and the targets that models are scored against."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import scipy

from playground.core.algorithm import Data
from playground.core.models import Regressor
from playground.data.dataset import Array, Dataset, Recipe
from playground.data.synthetic.generators import GENERATORS, generate
from playground.data.synthetic.trends import TRUTHS
from playground.errors import InputError
from playground.textbook.diagnostics.bias_variance import class_vectors

TEST_POINTS = 500
DENSE_SAMPLE, NEAREST = 20_000, 25
TEST_SHARE = 0.3
LEAST_ROWS = 4


@dataclass(frozen=True, eq=False)
class Truth(Regressor):
    function: Callable[[Array], Array]

    def predict(self, X: Array) -> Array:
        return self.function(X)


class Sample(NamedTuple):
    data: Data
    rows: Array  # to train on


@dataclass(frozen=True, eq=False)
class Sampler:
    """Each point of `X_test`, (m, d), has several targets in `Y_test`, (m, repeats, width), which differ only by noise.

    A table has one target a row, and its test points are the rows `tested`. A generator has none of those.
    """

    draw: Callable[[], Sample]
    size: int
    X_test: Array
    Y_test: Array
    truth: Truth | None = None
    tested: Array | None = None

    @property
    def fresh(self) -> bool:
        return self.tested is None


def as_vectors(values: Array, data: Data) -> Array:
    return class_vectors(values, len(data.classes)) if data.classes else values[..., None]


def sampler_for(data: Data, size: int | None, rng: np.random.Generator) -> Sampler:
    if len(data.X) < LEAST_ROWS:
        raise InputError(f"Resampling needs at least {LEAST_ROWS} rows, and there are {len(data.X)}. Add points.")
    recipe = _known_recipe(data)
    return _generated(data, recipe, size or len(data.X), rng) if recipe else _bootstrapped(data, size, rng)


def _known_recipe(data: Data) -> Recipe | None:
    """Only while the points are exactly the generator's, and it is asked for what it was made to give."""
    table = data.table
    if table is None or table.recipe is None:
        return None
    made, features = generate(table.recipe), {feature.name for feature in data.features}
    if not _same_cells(table, made):
        return None
    if data.classes:
        plain = not GENERATORS[table.recipe.generator].family and features == set(made.axes)
        return table.recipe if plain and (data.target, data.classes) == (made.target, made.classes) else None
    inputs = [name for name in made.names if name not in ("y", "class")]
    suits = data.target == "y" and [feature.name for feature in data.features] == inputs
    return table.recipe if suits and table.recipe.generator in TRUTHS else None


def _same_cells(table: Dataset, made: Dataset) -> bool:
    return all(
        column.name in table.names
        and table.column(column.name).kind == column.kind
        and np.array_equal(table.column(column.name).values, column.values)
        for column in made.columns
    )


def _generated(data: Data, recipe: Recipe, size: int, rng: np.random.Generator) -> Sampler:
    def fresh(size: int) -> Data:
        table = generate(replace(recipe, size=size, seed=int(rng.integers(2**31))))
        X = table.matrix([feature.name for feature in data.features])
        y = table.labels if data.classes else table.column(data.target).values
        return replace(data, X=X, y=y, rows=np.arange(size), held_out=None, table=None)

    def draw() -> Sample:
        return Sample(fresh(size), np.arange(size))

    test = fresh(TEST_POINTS)
    if data.classes:  # the classes that turn up at a spot are read off a large sample
        dense = fresh(DENSE_SAMPLE)
        nearest = scipy.spatial.KDTree(dense.X, balanced_tree=False).query(test.X, NEAREST)[1]
        return Sampler(draw, size, test.X, as_vectors(dense.y[nearest], data))
    # Each noise is used once up and once down. It then averages to exactly 0, as it would in an endless test set.
    truth = Truth(TRUTHS[recipe.generator])
    values = np.column_stack([test.y, 2 * truth.predict(test.X) - test.y])
    return Sampler(draw, size, test.X, as_vectors(values, data), truth)


def _bootstrapped(data: Data, size: int | None, rng: np.random.Generator) -> Sampler:
    """Tested on the scene's held-out rows, or on some set aside here if it has none."""
    everyone, held_out = np.arange(len(data.X)), data.held_out
    if held_out is None or not held_out.any() or held_out.all():
        held_out = rng.permutation(everyone) < TEST_SHARE * len(everyone)
    pool, tested = everyone[~held_out], everyone[held_out]
    drawn = size or len(pool)

    def draw() -> Sample:
        return Sample(data, np.sort(rng.choice(pool, drawn)))

    return Sampler(draw, drawn, data.X[tested], as_vectors(data.y[tested, None], data), tested=tested)
