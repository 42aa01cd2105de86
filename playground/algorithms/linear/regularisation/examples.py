"""The entry's own tables."""

import numpy as np

from playground.data.dataset import Column, Dataset


def braking(seed: int = 0) -> Dataset:
    """A trend that curves a little. Most speeds are low, which correlates the two terms and tilts the contours."""
    speeds = (10 + 40 * np.linspace(0, 1, 20) ** 1.7).round()
    distances = 0.007 * speeds**2 + 0.1 * speeds + np.random.default_rng(seed).normal(0, 0.8, len(speeds))
    columns = Column("speed", "numeric", speeds), Column("distance", "numeric", distances.round(1))
    return Dataset("Braking", columns, ("speed", "distance"), "distance")


def two_legs(seed: int = 1) -> Dataset:
    """Height depends on both legs alike."""
    rng = np.random.default_rng(seed)
    legs = (rng.normal(80, 5, (25, 1)) + rng.normal(0, 0.9, (25, 2))).round(1)
    heights = (10 + legs.sum(axis=1) + rng.normal(0, 4, len(legs))).round()
    names = "left leg", "right leg", "height"
    columns = tuple(Column(name, "numeric", values) for name, values in zip(names, (*legs.T, heights), strict=True))
    return Dataset("Two legs", columns, names[:2], "height")
