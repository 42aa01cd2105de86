"""Tables for feature selection, in which the worth of each column is known. The names give it away."""

from collections.abc import Mapping

import numpy as np
from numpy.random import Generator

from playground.data.column import Column
from playground.data.dataset import Array, Dataset

NOISE_COLUMNS = 500


def mixed_columns(size: int, noise: float, rng: Generator) -> Dataset:
    """Two columns that each tell a little, a near copy of one, a pair that tells all but only together, and noise."""
    corner = rng.permutation(size) % 4  # equally full corners leave either column of the pair no clue at all
    labels, side = corner % 2, np.where(corner < 2, -1, 1)
    sign = 2 * labels - 1
    useful_a, useful_b = np.outer([0.9, 0.45], sign) + rng.normal(0, 0.7 + noise, (2, size))
    xor_a, xor_b = np.array([side, side * sign]) + rng.normal(0, 0.1 + 0.6 * noise, (2, size))
    noise_a, noise_b, noise_c = rng.normal(size=(3, size))
    columns = {
        "useful_a": useful_a,
        "useful_b": useful_b,
        "copy_of_a": useful_a + rng.normal(0, 0.1, size),
        "xor_a": xor_a,
        "xor_b": xor_b,
        "noise_a": noise_a,
        "noise_b": noise_b,
        "noise_c": noise_c,
    }
    return _table(columns, labels)


def pure_noise(size: int, noise: float, rng: Generator) -> Dataset:
    """The classes are dealt out at random, so no model can beat chance on new rows. `noise` only sets the spread."""
    labels, values = rng.permutation(size) % 2, rng.normal(0, 0.7 + noise, (NOISE_COLUMNS, size))
    return _table({f"noise_{number}": column for number, column in enumerate(values, 1)}, labels)


def _table(columns: Mapping[str, Array], labels: Array) -> Dataset:
    """Every column trains."""
    names, target = tuple(columns), Column("class", "nominal", labels, ("A", "B"))
    numeric = (Column(name, "numeric", values.round(3)) for name, values in columns.items())
    return Dataset("", (*numeric, target), (names[0], names[1]), "class", names)
