"""Small tables on which combining models visibly helps."""

from collections.abc import Sequence

import numpy as np

from playground.data.column import Column
from playground.data.dataset import Dataset, drawn


def three_stumps() -> Dataset:
    """No stump separates the classes, and three together do."""
    first = [(0.8, 1.2), (1.4, 3.4), (0.6, 5.2), (1.8, 6), (4, 5.4), (5.4, 6.2), (6.6, 5)]
    second = [(3.4, 0.8), (3.2, 3.2), (5, 2.2), (6.4, 3.4), (8.6, 1.4), (8.4, 6), (9.2, 4.6)]
    return drawn("Three stumps", np.array(first + second), np.repeat([0, 1], 7))


def diamond() -> Dataset:
    """Its slanted sides are staircases to a tree. Coordinates go in halves, so that no sliver is too thin to see."""
    rng = np.random.default_rng(46)
    positions = np.column_stack(np.divmod(rng.choice(17 * 21, 130, replace=False), 21)) / 2
    distances = (np.abs(positions - [4, 5]) / [4, 5]).sum(axis=1) + rng.normal(0, 0.04, len(positions))
    return drawn("Diamond", positions, (distances < 0.95).astype(int))


def patients_with_tests() -> Dataset:
    """Four measurements, each of which says something about who is ill."""
    ill = np.arange(80) % 2
    names = ("pressure", "sugar", "age", "weight")
    values = np.random.default_rng(4).normal([120, 90, 50, 72], [12, 14, 10, 9], (len(ill), len(names)))
    values += np.outer(ill, [22, 26, 10, 9])
    columns = [Column(name, "numeric", each.round()) for name, each in zip(names, values.T, strict=True)]
    diagnosis = Column("diagnosis", "nominal", ill, ("healthy", "ill"))
    return Dataset("Patients", (*columns, diagnosis), names[:2], "diagnosis", names)


def roof() -> Dataset:
    """Two slopes that meet off centre, so that the gate has to move."""
    positions = np.random.default_rng(11).uniform(0, 10, (200, 2))
    height = positions[:, 1] - np.interp(positions[:, 0], [0, 3.5, 10], [0, 9, 0])
    kept = np.flatnonzero(np.abs(height) > 0.9)[:80]
    return drawn("Roof", positions[kept].round(2), (height[kept] > 0).astype(int))


def different_mistakes(seed: int = 0) -> Dataset:
    """Naive Bayes, a stump and k-NN with a large k each get different clusters wrong."""
    centres = [(0, 0), (1.2, 0), (3, 2.7), (3.9, 0), (4.3, 1.9), (1.6, 1), (5, 1)]
    return _clusters("Different mistakes", centres, [40, 12, 12, 20, 12, 20, 20], seed)


def unequal_members(seed: int = 1) -> Dataset:
    """A line is of little use here, and spoils a vote. Naive Bayes and a stump complement each other."""
    centres = [(4.6, 0.9), (1.4, 2.8), (1, 1.8), (1.7, 0), (2, 1.8), (2.5, 2.8)]
    return _clusters("Unequal members", centres, [20] * 6, seed)


def _clusters(name: str, centres: Sequence[tuple[float, float]], sizes: Sequence[int], seed: int) -> Dataset:
    """Equally dense, and of alternating classes."""
    clusters = np.repeat(np.arange(len(centres)), sizes)
    deviations = 0.05 * np.sqrt(sizes)[clusters, None]
    positions = np.array(centres)[clusters] + np.random.default_rng(seed).normal(0, deviations, (len(clusters), 2))
    return drawn(name, positions.round(2), clusters % 2)
