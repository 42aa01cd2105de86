"""The points on which each detector shows its idea."""

import numpy as np

from playground.algorithms.clustering.examples import cloud, unlabelled
from playground.data.dataset import Dataset


def three_outliers() -> Dataset:
    rng = np.random.default_rng(0)
    left, right = cloud(rng, 19, (-1.9, -0.5), 0.62), cloud(rng, 18, (1.9, 0.6), 0.62)
    return unlabelled("Three outliers", np.vstack([left[:6], [(-2.6, 2)], left[6:], right, [(1, -2.3), (4.2, -1.6)]]))


def local_outlier() -> Dataset:
    """The last point is nearer to its neighbours than many in the loose cluster are to theirs."""
    rng = np.random.default_rng(1)
    loose, tight = cloud(rng, 20, (2, 0), 1.35), cloud(rng, 14, (-3.6, -0.6), 0.32)
    loose = loose[np.linalg.norm(loose - (2, 0), axis=1) < 2.6]  # with no outlier of its own
    return unlabelled("A local outlier", np.vstack([loose, tight, [(-2.9, 0.8)]]))


def small_cluster() -> Dataset:
    rng = np.random.default_rng(2)
    large = cloud(rng, 36, (-2.3, 0.5), 0.7), cloud(rng, 32, (1.2, -1), 0.65)
    return unlabelled("A small cluster", np.vstack([*large, cloud(rng, 5, (3.1, 2.1), 0.45), [(-3.4, -2.6)]]))


def against_the_trend() -> Dataset:
    """The last two points are nearer to the mean than the cloud's ends are, but off its slant."""
    points = cloud(np.random.default_rng(3), 58, (0, 0), (1.55, 0.36), 30)
    return unlabelled("Against the trend", np.vstack([points, [(-1.2, 1.6), (1.5, -1)]]))


def temperatures() -> Dataset:
    """Every third day of a made-up year, with a warm day in February and a cold one in July."""
    days = np.arange(2, 365, 3)
    noise = np.random.default_rng(4).normal(0, 1.4, len(days)).clip(-2.6, 2.6)
    degrees = 15 - 11 * np.cos(2 * np.pi * (days - 15) / 365) + noise
    degrees[days == 41], degrees[days == 191] = 19, 14
    return unlabelled("Made-up year", np.column_stack([days, degrees.round(1)]), ("day of year", "temperature (°C)"))


def two_outliers() -> Dataset:
    points = cloud(np.random.default_rng(5), 30, (0, 0), (0.95, 0.75))
    return unlabelled("Two outliers", np.vstack([points, [(4.6, 2.2), (-3.8, -2.2)]]))
