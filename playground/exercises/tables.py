"""The small tables that exercises are set on, and their runs."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Any

import numpy as np

from playground.core.preparation import Preparation
from playground.data.column import Column
from playground.data.dataset import Dataset
from playground.engine.scene import Scene
from playground.textbook.arrays import Array

WEIGHTS = ("θ₀", "θ₁", "θ₂")
ANSWERS, SIGNS, BITS = ("no", "yes"), ("−1", "+1"), ("0", "1")  # pairs of classes
# A target, then a feature of three values and two of two.
SETTINGS = (
    ("cycles", {"sky": ("clear", "cloudy", "wet"), "wind": ("calm", "strong"), "trip": ("long", "short")}),
    ("buys", {"price": ("high", "low", "mid"), "brand": ("known", "new"), "size": ("large", "small")}),
    ("passes", {"study": ("daily", "never", "weekly"), "sleep": ("good", "poor"), "seat": ("back", "front")}),
    ("ripe", {"colour": ("green", "red", "yellow"), "skin": ("firm", "soft"), "smell": ("faint", "sweet")}),
)


def distinct_points(rng: np.random.Generator, size: int, low: int = 0, high: int = 9) -> Array:
    """(size, 2) whole numbers from `low` to `high`."""
    side = high - low + 1
    return low + np.column_stack(np.divmod(rng.choice(side**2, size, replace=False), side)).astype(float)


def letters(size: int) -> tuple[str, ...]:
    return tuple(ascii_uppercase[:size])


def named(rows: Array) -> list[str]:
    """The letters of the rows in a mask."""
    return [ascii_uppercase[row] for row in np.flatnonzero(rows)]


def with_ones(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), X])


def categorical_features(rng: np.random.Generator, size: int) -> tuple[str, list[Column]]:
    """The name of a target, and three features with random values."""
    target, features = SETTINGS[rng.integers(len(SETTINGS))]
    return target, [
        Column(name, "nominal", rng.permutation(np.resize(rng.permutation(len(levels)), size + 2))[:size], levels)
        for name, levels in features.items()
    ]


def class_column(y: Array, name: str = "class", classes: Sequence[str] = ANSWERS) -> Column:
    return Column(name, "nominal", y, tuple(classes))


def named_table(columns: Sequence[Column], target: str | None = None, heading: str = "point") -> Dataset:
    """Its rows are called A, B, C and so on. Every column but the target trains, and the first two are the axes."""
    size = len(columns[0].values)
    names = Column(heading, "nominal", np.arange(size), letters(size))
    features = tuple(column.name for column in columns if column.name != target)
    return Dataset("Exercise", (names, *columns), (features[0], features[0]), target).with_roles(features)


def points_table(X: Array, target: Column | None = None) -> Dataset:
    coordinates = [Column(f"x{index}", "numeric", values) for index, values in enumerate(X.T, 1)]
    return named_table([*coordinates, target], target.name) if target else named_table(coordinates)


def two_class_table(X: Array, y: Array, classes: Sequence[str]) -> Dataset:
    """A positive y is of the second class."""
    return points_table(X, class_column(y > 0, "y", classes))


def regression_table(x: Array, y: Array) -> Dataset:
    return named_table([Column("x", "numeric", x), Column("y", "numeric", y)], "y")


def unscaled_scene(data: Dataset, algorithm: str, parameters: Mapping[str, Any]) -> Scene:
    return Scene(data, algorithm, parameters, Preparation(scaling="none"))
