"""Synthetic point clouds. `noise` runs from 0 (clean) to 1 (barely recognisable)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from playground.data.column import Column
from playground.data.dataset import Array, Dataset, Recipe, drawn
from playground.data.synthetic import anomalies, trends, wide_tables
from playground.data.synthetic.populations import ice_cream, pets, two_groups

Cloud = tuple[Array, Array]  # positions (n, 2) and class indices (n,)
MAX_SIZE = 20_000
STROKE_RUNS = 5
TRENDS, ANOMALIES, EVALUATION = "For regression", "With anomalies", "For evaluation"


def _labels(size: int, shares: Sequence[float]) -> Array:
    return np.searchsorted(np.cumsum(shares) / np.sum(shares), (np.arange(size) + 0.5) / size)


def _gaussians(size: int, rng: Generator, *blobs: tuple[float, float, float, float]) -> Cloud:
    """Each blob is (x, y, spread, share)."""
    table = np.array(blobs)
    labels = _labels(size, list(table[:, 3]))
    return table[labels, :2] + table[labels, 2:3] * rng.normal(size=(size, 2)), labels


def _polar(radius: Array | float, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def blobs(size: int, noise: float, rng: Generator) -> Cloud:
    spread = 0.2 + noise
    return _gaussians(size, rng, (-2, -1, spread, 1), (2, -1, spread, 1), (0, 1.6, spread, 1))


def moons(size: int, noise: float, rng: Generator) -> Cloud:
    labels = _labels(size, [1, 1])
    arc = _polar(1, rng.uniform(0, np.pi, size))
    return np.where(labels[:, None], [1, 0.5] - arc, arc) + rng.normal(0, 0.4 * noise, (size, 2)), labels


def circles(size: int, noise: float, rng: Generator) -> Cloud:
    labels = _labels(size, [3, 2])
    angle = 2 * np.pi * np.where(labels, np.arange(size) / (0.4 * size), np.arange(size) / (0.6 * size))
    return _polar(np.where(labels, 0.8, 2), angle) + rng.normal(0, 0.45 * noise, (size, 2)), labels


def xor(size: int, noise: float, rng: Generator) -> Cloud:
    spread = 0.1 + 0.7 * noise
    positions, corner = _gaussians(size, rng, *[(x, y, spread, 1) for x, y in ((-1, -1), (-1, 1), (1, 1), (1, -1))])
    return positions, corner % 2


def arch(size: int, noise: float, rng: Generator) -> Cloud:
    """A curve with three classes in turn along it. It leans, so that its longest axis is clear even once scaled."""
    along = (np.arange(size) + rng.uniform(size=size)) / size
    x = 5 * along - 2.5
    positions = np.column_stack([x, 1.2 + 0.3 * x - 0.42 * x**2])
    return positions + rng.normal(0, 0.45 * noise, (size, 2)), np.arange(size) * 3 // size


def spirals(size: int, noise: float, rng: Generator) -> Cloud:
    labels = _labels(size, [1, 1])
    along = np.sqrt(0.02 + (2 * np.arange(size) / size) % 1)
    return _polar(2.5 * along, 3 * np.pi * along + np.pi * labels) + rng.normal(0, 0.2 * noise, (size, 2)), labels


def separable(size: int, noise: float, rng: Generator) -> Cloud:
    """Noise narrows the gap but never closes it."""
    labels = _labels(size, [1, 1])
    across = (0.05 + 0.5 * (1 - noise) + rng.uniform(0, 1.3, size)) * (2 * labels - 1)
    along = rng.uniform(-2, 2, size)
    return np.outer(along, [0.8, -0.6]) + np.outer(across, [0.6, 0.8]) + [0.8, 0.6], labels


def unequal_sizes(size: int, noise: float, rng: Generator) -> Cloud:
    spread = 0.7 + noise
    return _gaussians(size, rng, (-1.2, 0, spread, 8), (2.6, 0.9, spread / 5, 1), (2.6, -0.9, spread / 5, 1))


def unequal_densities(size: int, noise: float, rng: Generator) -> Cloud:
    """A tight and a loose blob, and one stray beside the tight one."""
    spread = 0.7 + noise
    positions, labels = _gaussians(size, rng, (-2.5, 0, spread / 9, 1), (2, 0, spread, 1))
    positions[0] = (-2.5, 0.75 * spread)
    return positions, labels


def stretched(size: int, noise: float, rng: Generator) -> Cloud:
    spread = 0.05 + 0.4 * noise
    positions, labels = _gaussians(size, rng, (0, -1.1, spread, 1), (0, 0, spread, 1), (0, 1.1, spread, 1))
    positions[:, 0] = rng.normal(0, 1.6, size)
    return positions @ np.array([[0.87, 0.5], [-0.5, 0.87]]), labels


def imbalanced(size: int, noise: float, rng: Generator) -> Cloud:
    spread = 0.5 + noise
    return _gaussians(size, rng, (-0.8, 0, spread, 9), (1.4, 0.5, 0.6 * spread, 1))


def outliers(size: int, noise: float, rng: Generator) -> Cloud:
    """Two blobs of class A, with class B scattered far around them."""
    spread = 0.2 + 0.6 * noise
    positions, blob = _gaussians(size, rng, (-1.2, -0.4, spread, 19), (1.2, 0.4, spread, 19), (0, 0, 0, 2))
    stray = blob == 2
    angle = 2 * np.pi * (np.arange(stray.sum()) + rng.uniform(0, 0.6, stray.sum())) / max(1, stray.sum())
    positions[stray] = _polar(rng.uniform(2.4, 3, stray.sum()), angle) * [1.3, 0.9]
    return positions, stray.astype(int)


def ordered(size: int, noise: float, rng: Generator) -> Cloud:
    """Four grades in parallel bands. The bands are staggered, so the line through their means is askew."""
    labels = _labels(size, [1, 1, 1, 1])
    across = 1.1 * (labels - 1.5) + rng.uniform(-0.25, 0.25, size) + rng.normal(0, 0.5 * noise, size)
    along = 0.45 * (labels - 1.5) + rng.uniform(-1.4, 1.4, size)
    return np.outer(across, [0.8, 0.6]) + np.outer(along, [0.6, -0.8]), labels


def noisy_stroke(size: int, noise: float, rng: Generator) -> Dataset:
    """A shaky line from left to right, which runs high for class A and low for class B, by turns. Its order counts."""
    along = (np.arange(size) + 0.5) / size
    lengths = rng.uniform(0.7, 1.3, STROKE_RUNS)
    labels = np.searchsorted(lengths.cumsum() / lengths.sum(), along) % 2
    height = 0.6 - 1.2 * labels + rng.normal(0, 2 * noise, size)
    return drawn("Noisy stroke", np.column_stack([8 * along - 4, height]).round(3), labels)


@dataclass(frozen=True)
class Shape:
    title: str
    make: Callable[[int, float, Generator], Cloud | Dataset]  # a whole table is taken as it is
    family: str = ""  # its submenu


GENERATORS = {
    "blobs": Shape("Blobs", blobs),
    "moons": Shape("Two moons", moons),
    "circles": Shape("Circles", circles),
    "xor": Shape("XOR", xor),
    "arch": Shape("Arch", arch),
    "spirals": Shape("Spirals", spirals),
    "separable": Shape("Separable with a gap", separable),
    "unequal-sizes": Shape("Unequal sizes", unequal_sizes),
    "unequal-densities": Shape("Unequal densities", unequal_densities),
    "stretched": Shape("Stretched blobs", stretched),
    "imbalanced": Shape("Imbalanced", imbalanced),
    "outliers": Shape("With outliers", outliers),
    "ordered": Shape("Ordered grades", ordered),
    "noisy-stroke": Shape("Noisy stroke", noisy_stroke),
    "global-anomalies": Shape("Global anomalies", anomalies.global_anomalies, ANOMALIES),
    "contextual-anomalies": Shape("Contextual anomalies", anomalies.contextual_anomalies, ANOMALIES),
    "collective-anomalies": Shape("Collective anomalies", anomalies.collective_anomalies, ANOMALIES),
    "all-anomalies": Shape("All three kinds", anomalies.all_anomalies, ANOMALIES),
    "pets": Shape("Cats, dogs and birds", pets, EVALUATION),
    "two-groups": Shape("Majority and minority", two_groups, EVALUATION),
    "ice-cream": Shape("Ice cream and sunburn", ice_cream, EVALUATION),
    "line": Shape("Line", trends.line, TRENDS),
    "sine": Shape("Sine", trends.sine, TRENDS),
    "steps": Shape("Steps", trends.steps, TRENDS),
    "uneven-noise": Shape("Uneven noise", trends.uneven_noise, TRENDS),
    "line-outliers": Shape("Line with outliers", trends.line_with_outliers, TRENDS),
    "surface": Shape("Surface", trends.surface, TRENDS),
    "mixed-columns": Shape("Mixed columns", wide_tables.mixed_columns, EVALUATION),
    "pure-noise": Shape("Pure noise", wide_tables.pure_noise, EVALUATION),
}


def generate(recipe: Recipe) -> Dataset:
    shape, rng = GENERATORS[recipe.generator], np.random.default_rng(recipe.seed)
    made = shape.make(recipe.size, recipe.noise, rng)
    if isinstance(made, Dataset):
        return replace(made, name=shape.title, recipe=recipe)
    positions, labels = made
    order = rng.permutation(recipe.size)
    # Three decimals, so that the numbers on screen are the numbers computed with.
    positions, labels = positions[order].round(3), labels[order].round(3)
    if shape.family == TRENDS:
        return replace(_trend(shape.title, positions, labels), recipe=recipe)
    return replace(drawn(shape.title, positions, labels, "ABCD"[: max(2, labels.max() + 1)]), recipe=recipe)


def _trend(name: str, inputs: Array, values: Array) -> Dataset:
    """With one input the points are like drawn ones, and a regressor predicts the vertical axis."""
    y = Column("y", "numeric", values)
    if inputs.shape[1] == 1:
        one_class = Column("class", "nominal", np.zeros(len(values)), ("A", "B"))
        return Dataset(name, (Column("x", "numeric", inputs[:, 0]), y, one_class), ("x", "y"), "class")
    return Dataset(
        name, (Column("x1", "numeric", inputs[:, 0]), Column("x2", "numeric", inputs[:, 1]), y), ("x1", "x2"), "y"
    )
