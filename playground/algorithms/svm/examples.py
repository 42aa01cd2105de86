"""Small tables on which each of these machines shows its idea in a few steps."""

import numpy as np

from playground.data.dataset import Dataset, drawn


def two_clumps() -> Dataset:
    rng = np.random.default_rng(1835)
    y = np.repeat([0, 1], 12)
    along = rng.uniform(-4, 4, len(y))
    across = (2 * y - 1) * rng.uniform(0.85, 2.2, len(y))
    X = np.outer(along, [0.96, -0.28]) + np.outer(across, [0.28, 0.96])
    X[11, 1] -= 0.3  # or it would lie on the margin without being a support vector
    return drawn("Two clumps", (X + np.array([5, 3])).round(1), y)


def ring_and_core() -> Dataset:
    rng = np.random.default_rng(2)
    y = np.repeat([1, 0], [24, 14])
    turns = np.r_[np.arange(24) / 24, np.arange(14) / 14] + rng.normal(0, 0.01, len(y))
    radii = np.where(y == 1, rng.uniform(1.6, 2, len(y)), rng.uniform(0.25, 0.9, len(y)))
    X = radii[:, None] * np.column_stack([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)])
    return drawn("Ring and core", X.round(1), y)


def three_clumps() -> Dataset:
    rng = np.random.default_rng(2)
    y = np.repeat([0, 1, 2], 8)
    centres = np.array([[-2.6, -1], [2.6, -1], [0, 1.8]])
    X = centres[y] + rng.normal(0, [0.8, 0.55], (len(y), 2))
    X[[4, 15], 1] -= 0.4  # or each would hide another point
    return drawn("Three clumps", X.round(1), y, "ABC")


def grades() -> Dataset:
    rng = np.random.default_rng(4)
    y = np.repeat([0, 1, 2, 3], 7)
    reading = rng.uniform(1, 7, len(y))
    practice = 4.5 + 3 * y + rng.uniform(-0.8, 0.8, len(y)) - 0.55 * reading
    X = np.column_stack([practice, reading]).round(1)
    return drawn("Grades", X, y, ("fail", "pass", "merit", "distinction"), ("hours of practice", "hours of reading"))


def search_results() -> Dataset:
    """Long pages match more words without being better, so the first guess at w is a poor one."""
    rng = np.random.default_rng(281)
    y = rng.permutation(np.repeat([0, 1, 2], 4))
    length = rng.uniform(1, 9, len(y))
    matches = 0.7 * length + 1.2 * y + rng.uniform(0, 1.4, len(y))
    X = np.column_stack([length, matches]).round(1)
    return drawn("Search results", X, y, ("poor", "fair", "good"), ("page length", "keyword score"))


def activity() -> Dataset:
    """Runs of resting and walking, with one misleading reading in each of two runs."""
    rng = np.random.default_rng(2)
    y = np.repeat([0, 1, 0], [4, 5, 2])
    motion = 2 + 7 * y + rng.uniform(-0.9, 0.9, len(y))
    motion[[1, 6]] = 6.6, 4.4
    X = np.column_stack([np.arange(1, len(y) + 1), motion]).round(1)
    return drawn("Activity", X, y, ("resting", "walking"), ("minute", "motion"))
