"""The small tables on which the methods of neighbours open."""

import numpy as np

from playground.data.dataset import Dataset, drawn


def three_clusters() -> Dataset:
    rng, classes = np.random.default_rng(2), np.repeat([0, 1, 2], 12)
    centres = np.array([[2.0, 2.0], [8.2, 1.8], [5.8, 4.8]])
    return drawn("Three clusters", (centres[classes] + rng.normal(0, 0.8, (36, 2))).round(1), classes, "ABC")
