"""Classes' densities on the canvas: an ellipse for each Gaussian, and posteriors on hover."""

from itertools import combinations

import numpy as np

from playground.core.algorithm import Data
from playground.core.marks import Hull, Mark, Role
from playground.core.models import Partition
from playground.textbook.arrays import Array

DEVIATIONS = 2
MOST_FEATURES = 15  # for an ellipse, which costs a rim for each pair of features
_AROUND = np.linspace(0, 2 * np.pi, 48, endpoint=False)


def ellipse(group: int, mean: Array, covariance: Array, role: Role = "plain") -> list[Mark]:
    """The shadow of the class's ellipsoid, whichever two features are on the axes."""
    if not 2 <= len(mean) <= MOST_FEATURES:
        return []
    deviation = np.sqrt(np.diag(covariance))
    correlation = covariance / np.outer(deviation, deviation)
    rims = []
    for first, second in combinations(range(len(mean)), 2):
        shared = correlation[first, second]
        rest = (correlation[second] - shared * correlation[first]) / np.sqrt(max(1 - shared**2, 1e-12))
        rims.append(np.outer(np.cos(_AROUND), correlation[first]) + np.outer(np.sin(_AROUND), rest))
    return [Hull(mean + DEVIATIONS * deviation * np.vstack(rims), role=role, groups=[group])]


def posteriors_on_hover(model: Partition, data: Data) -> dict[str, Array]:
    posteriors = model.probabilities(data.X)
    return {f"P({name})": posteriors[:, c] for c, name in enumerate(data.classes[:5])}
