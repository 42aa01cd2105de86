"""A few points with no labels, since neither PCA nor an autoencoder reads any."""

import numpy as np

from playground.data.dataset import Array, Column, Dataset


def _unlabelled(title: str, names: tuple[str, str], X: Array) -> Dataset:
    columns = tuple(Column(name, "numeric", values) for name, values in zip(names, X.T, strict=True))
    return Dataset(title, columns, names, None)


def exam_marks() -> Dataset:
    rng = np.random.default_rng(3)
    along = 30 * rng.permutation(np.linspace(-1, 1, 24)) + rng.normal(0, 1, 24)
    across = rng.normal(0, 4.2, 24)
    X = 55 + np.outer(along, [0.87, 0.5]) + np.outer(across, [-0.5, 0.87])
    return _unlabelled("Exam marks", ("maths mark", "physics mark"), X.round())


def horseshoe() -> Dataset:
    """In z-scores, so that the errors are in the units of the axes."""
    angles = np.linspace(-0.15, np.pi + 0.15, 24)
    radii = 1 + np.random.default_rng(1).normal(0, 0.09, 24)
    X = radii[:, None] * np.column_stack([-np.cos(angles), np.sin(angles)])
    return _unlabelled("Horseshoe", ("x₁", "x₂"), ((X - X.mean(axis=0)) / X.std(axis=0)).round(2))
