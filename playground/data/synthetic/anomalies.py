"""Normal points with labelled anomalies among them: global, contextual, collective, or all three."""

import numpy as np
from numpy.random import Generator

from playground.data.dataset import Array, Dataset, drawn
from playground.data.edits import ANOMALY_KINDS, NORMAL

SHARE = 0.05  # of lone anomalies, in data with one kind
CLUMP_SHARE = 0.07


def global_anomalies(size: int, noise: float, rng: Generator) -> Dataset:
    """One tilted cloud, and strays far out on every side."""
    strays, shape = round(SHARE * size), np.array([[1, 0.4], [-0.2, 0.5]])
    angle = 2 * np.pi * (np.arange(strays) + rng.uniform(0, 0.5, strays)) / max(strays, 1)
    far = rng.uniform(3.2, 3.8, (strays, 1)) * np.column_stack([np.cos(angle), 0.75 * np.sin(angle)])
    return _table(rng, (0.45 + 0.6 * noise) * rng.normal(size=(size - strays, 2)) @ shape, far=far)


def contextual_anomalies(size: int, noise: float, rng: Generator) -> Dataset:
    """A year of temperatures, with mild days in the steady winter."""
    odd = _out_of_season(round(SHARE * size), rng)
    return _table(rng, _seasons(size - len(odd), noise, rng), odd=odd)


def collective_anomalies(size: int, noise: float, rng: Generator) -> Dataset:
    """Two large clouds, and a clump whose members all have close neighbours: each other."""
    clump = _clump(round(CLUMP_SHARE * size), (2, 2.1), rng)
    centres = np.resize([[-1.8, 0.5], [1.2, -0.9]], (size - len(clump), 2))
    return _table(rng, rng.normal(centres, 0.3 + 0.6 * noise), clump=clump)


def all_anomalies(size: int, noise: float, rng: Generator) -> Dataset:
    few = round(0.03 * size)
    far = np.resize([[-1.5, 2.6], [0.1, -2.2], [1.5, 2.7]], (few, 2)) + rng.normal(0, 0.12, (few, 2))
    odd, clump = _out_of_season(few, rng), _clump(round(CLUMP_SHARE * size), (5.4, -1), rng)
    return _table(rng, _seasons(size - 2 * few - len(clump), noise, rng), far, odd, clump)


def _seasons(size: int, noise: float, rng: Generator) -> Array:
    """Low and steady at both ends, high and changeable in the middle."""
    x = 7.2 * (np.arange(size) + rng.uniform(0, 1, size)) / size - 3.6
    summer = np.exp(-(x**2) / 1.6)
    return np.column_stack([x, 2 * summer - 1 + (0.4 + 2 * noise) * (0.04 + 0.45 * summer) * rng.normal(size=size)])


def _out_of_season(size: int, rng: Generator) -> Array:
    """In winter, at heights that are ordinary in spring."""
    x = np.resize([-3.45, 3.4, -2.4, 2.3, -2.9], size) + rng.uniform(-0.06, 0.06, size)
    return np.column_stack([x, rng.uniform(-0.62, -0.5, size)])


def _clump(size: int, centre: tuple[float, float], rng: Generator) -> Array:
    return rng.normal(centre, (0.14, 0.08), (size, 2))


def _table(
    rng: Generator, normal: Array, far: Array | None = None, odd: Array | None = None, clump: Array | None = None
) -> Dataset:
    """A kind has the same class, and so the same look, in every table."""
    parts = [np.empty((0, 2)) if part is None else part for part in (normal, far, odd, clump)]
    labels = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    order = rng.permutation(len(labels))
    return drawn("Anomalies", np.vstack(parts)[order].round(3), labels[order], (NORMAL, *ANOMALY_KINDS))
