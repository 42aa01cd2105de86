"""Small tables on which a tree's few splits can be followed by eye."""

import numpy as np

from playground.data.dataset import Array, Column, Dataset, drawn


def exam_results() -> Dataset:
    """Whoever has studied passes unless short of sleep; the others pass only when well rested."""
    rng = np.random.default_rng(0)
    cells = np.array([(across, up) for across in range(8) for up in range(5)])
    hours = ((cells + rng.uniform(0.15, 0.85, cells.shape)) * [1.25, 1.2] + [0, 4]).round(1)
    study, sleep = hours.T
    passed = np.where(study > 5, sleep > 5.2, sleep > 8.8)
    return drawn("Exam results", hours, passed.astype(int), ("fail", "pass"), ("study (h)", "sleep (h)"))


def rare_illness() -> Dataset:
    """One patient in ten is ill, and stands well apart."""
    rng, ill = np.random.default_rng(2), np.repeat([0, 1], [45, 5])
    readings = rng.normal(np.array([(36.8, 70), (38.9, 98)])[ill], (0.4, 8))
    return drawn("Rare illness", readings.round(1), ill, ("healthy", "ill"), ("temperature (°C)", "pulse (per min)"))


def four_levels() -> Dataset:
    """A different constant in each of four ranges."""
    x = 0.1 + 0.2 * np.arange(40)
    return _observed("Four levels", x, np.array([2, 6, 4, 8])[(x // 2).astype(int)], noise=0.5)


def three_slopes() -> Dataset:
    """A different straight line in each of three ranges."""
    x = 0.1 + 0.2 * np.arange(45)
    y = np.select([x < 3, x < 6], [0.5 + 0.8 * x, 9.5 - 0.7 * (x - 3)], 3.5 + 0.6 * (x - 6))
    return _observed("Three slopes", x, y, noise=0.25)


def _observed(name: str, x: Array, truth: Array, noise: float) -> Dataset:
    y = truth + np.random.default_rng(0).normal(0, noise, len(x))
    return Dataset(name, (Column("x", "numeric", x.round(1)), Column("y", "numeric", y.round(2))), ("x", "y"), "y")
