"""The points on which each clustering shows its idea."""

from collections.abc import Sequence

import numpy as np

from playground.data.dataset import UNLABELLED, Dataset, drawn
from playground.textbook.arrays import Array


def unlabelled(name: str, positions: Array, axes: tuple[str, str] = ("x1", "x2")) -> Dataset:
    return drawn(name, positions.round(2), np.full(len(positions), UNLABELLED), axes=axes)


def cloud(
    rng: np.random.Generator,
    size: int,
    centre: Sequence[float],
    deviations: Sequence[float] | float,
    degrees: float = 0,
) -> Array:
    """Gaussian points, turned anticlockwise. The radii are evenly spaced quantiles, so no point is a chance outlier."""
    radii = np.sqrt(-2 * np.log(1 - (np.arange(size) + 0.5) / (size + 1)))
    golden_angle = np.pi * (3 - np.sqrt(5))
    angles = rng.uniform(0, 2 * np.pi) + golden_angle * np.arange(size)
    points = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)]) + rng.normal(0, 0.13, (size, 2))
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.asarray(centre) + rng.permutation(points) * deviations @ np.array([[cos, sin], [-sin, cos]])


def four_villages() -> Dataset:
    """With classes, so that a classifier can be tried on them next."""
    rng, size = np.random.default_rng(0), 22
    homes = [cloud(rng, size, centre, 0.6) for centre in [(2, 2), (4.2, 6), (8, 1.9), (10.4, 5.7)]]
    villages = np.repeat(np.arange(4), size)
    return drawn("Four villages", np.vstack(homes).round(2), villages, tuple("ABCD"), ("km east", "km north"))


def four_clusters() -> Dataset:
    rng = np.random.default_rng(1)
    clouds = [cloud(rng, 20, centre, 0.52) for centre in [(1.6, 2), (2.2, 7), (6.6, 1.6), (7, 6.4)]]
    return unlabelled("Four clusters", np.vstack(clouds))


def twelve_points() -> Dataset:
    left = [(1, 4.6), (1.5, 5.3), (2.9, 5.6), (2.5, 3.9)]
    middle = [(3.1, 0.9), (4.1, 0.5), (4.9, 1.8)]
    right = [(6.5, 5.7), (7.1, 5.3), (8.1, 4), (8.7, 5.1), (8.7, 2.6)]
    return unlabelled("Twelve points", np.array([*left, *middle, *right]))


def shapes_in_noise() -> Dataset:
    """A horseshoe round a small cluster, a bar beside them, and scattered noise."""
    rng = np.random.default_rng(2)
    angles = np.radians(np.linspace(50, 310, 54))
    radii = 2.3 + np.resize([-0.17, 0.17], len(angles))
    horseshoe = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    bar = np.linspace([3.7, -1.7], [5.1, 1.7], 22) + np.resize([[-0.17, 0.07], [0.17, -0.07]], (22, 2))
    shapes = [each + rng.normal(0, 0.06, each.shape) for each in (horseshoe, bar)]
    noise = np.array([(3.1, 2.3), (-3.2, 2.2), (2.5, 0.1), (-3.3, -1.9), (5.7, -1.2), (5.2, -2.5), (2.7, -2.7)])
    middle_first = np.roll(shapes[0], -27, axis=0)  # so that the cluster spreads both ways
    parts = [
        middle_first,
        noise[:2],
        cloud(rng, 14, (0, 0), 0.33),
        noise[2:4],
        np.roll(shapes[1], -11, axis=0),
        noise[4:],
    ]
    return unlabelled("Shapes in noise", np.vstack(parts))


def overlapping_ellipses() -> Dataset:
    rng = np.random.default_rng(3)
    clouds = [
        cloud(rng, 36, (-2.2, -0.2), (1.15, 0.42), 50),
        cloud(rng, 36, (0.1, 0.1), (1.15, 0.42), -45),
        cloud(rng, 36, (2.5, 0.2), (1.15, 0.42), 55),
    ]
    return unlabelled("Three ellipses", np.vstack(clouds))


def touching_clusters() -> Dataset:
    rng = np.random.default_rng(4)
    clouds = [cloud(rng, 15, centre, 0.85) for centre in [(-2.6, -0.6), (0, 1.2), (2.6, -0.6)]]
    return unlabelled("Touching clusters", np.vstack(clouds))
