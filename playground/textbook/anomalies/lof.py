"""The local outlier factor: a point is strange if it is sparser than its neighbours.

After Breunig, Kriegel, Ng and Sander (2000).
distances, neighbours: (…, k) from each point to its nearest others, and their rows.
"""

import numpy as np

from playground.textbook.arrays import Array


def lof(distances: Array, neighbours: Array, least: float = 0) -> tuple[Array, Array]:
    """The factors of all n points, and their densities."""
    k_distances = distances[:, -1]
    densities = local_density(distances, k_distances[neighbours], least)
    factors = outlier_factor(densities, densities[neighbours])
    return factors, densities


def local_density(distances: Array, their_k_distances: Array, least: float) -> Array:
    """A `least` mean reach keeps it finite where more than k points coincide."""
    reaches = reach(distances, their_k_distances)
    density = 1 / np.maximum(reaches.mean(axis=-1), least)
    return density


def reach(distances: Array, their_k_distances: Array) -> Array:
    """The distance to a neighbour, but no less than the radius of its own circle."""
    return np.maximum(distances, their_k_distances)


def outlier_factor(density: Array, their_densities: Array) -> Array:
    factor = their_densities.mean(axis=-1) / density
    return factor
