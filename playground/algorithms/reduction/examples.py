"""A few points with no labels, since neither PCA nor an autoencoder reads any."""

from collections.abc import Sequence

import numpy as np

from playground.data.dataset import Array, Column, Dataset


def numeric_table(title: str, names: Sequence[str], X: Array) -> Dataset:
    """With no target, and with its first two columns on the axes."""
    columns = tuple(Column(name, "numeric", values) for name, values in zip(names, X.T, strict=True))
    return Dataset(title, columns, (names[0], names[1]))


def in_z_scores(title: str, X: Array, names: Sequence[str] = ("x1", "x2")) -> Dataset:
    return numeric_table(title, names, ((X - X.mean(axis=0)) / X.std(axis=0)).round(2))


def exam_marks() -> Dataset:
    rng = np.random.default_rng(3)
    along = 30 * rng.permutation(np.linspace(-1, 1, 24)) + rng.normal(0, 1, 24)
    across = rng.normal(0, 4.2, 24)
    X = 55 + np.outer(along, [0.87, 0.5]) + np.outer(across, [-0.5, 0.87])
    return numeric_table("Exam marks", ("maths mark", "physics mark"), X.round())


def horseshoe() -> Dataset:
    """In z-scores, so that the errors are in the units of the axes."""
    angles = np.linspace(-0.15, np.pi + 0.15, 24)
    radii = 1 + np.random.default_rng(1).normal(0, 0.09, 24)
    X = radii[:, None] * np.column_stack([-np.cos(angles), np.sin(angles)])
    return in_z_scores("Horseshoe", X, ("x₁", "x₂"))
