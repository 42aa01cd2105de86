"""The model in which every spot belongs to its nearest centroid."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.shared.scales import equalised
from playground.core.marks import Segments
from playground.core.models import Partition
from playground.core.step import Story
from playground.printing.rounding import apart
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.clustering.centres import arg_min, manhattan_distances, nearest_centre
from playground.wording import Rounded, listing, num


@dataclass(frozen=True, eq=False)
class Voronoi(Partition):
    centroids: Array  # (k, d)
    scales: Array | float = 0  # of the columns, for telling ties
    affine = True

    def scores(self, X: Array) -> Array:
        # −‖x − μ‖² without the ‖x‖² that all centroids share, measured from a nearby origin to keep precision.
        origin = self.centroids[0]
        offsets = self.centroids - origin
        scores = (X - origin) @ (2 * offsets.T)
        scores -= (offsets**2).sum(axis=1)
        return scores

    def predict(self, X: Array) -> Array:
        return nearest_centre(X, self.centroids, self.scales)

    def distances(self, x: Array) -> list[Rounded]:
        """To each centroid, for printing: they look equal only if they are."""
        scales = np.maximum(np.abs(x), self.scales)
        gaps = ties.zeroed(np.abs(self.centroids - x), scales)
        lengths = np.linalg.norm(gaps, axis=1)
        return apart(*equalised(lengths, lengths + gaps @ scales / np.where(lengths > 0, lengths, 1)))

    def explain(self, x: Array) -> Story:
        distances, nearest = self.distances(x), int(self.predict(x[None])[0])
        which = "the nearest" if distances.count(min(distances)) == 1 else "the first of the nearest"
        return Story(
            f"Cluster {nearest + 1}: its centroid is {which}. The distances are {listing(map(num, distances))}.",
            marks=[Segments(x, self.centroids, dashed=True, groups=np.arange(len(distances)))],
        )


@dataclass(frozen=True, eq=False)
class ManhattanVoronoi(Voronoi):
    """Its boundaries bend, and whole areas can tie."""

    affine = False

    def scores(self, X: Array) -> Array:
        return -manhattan_distances(X, self.centroids, self.scales)

    def predict(self, X: Array) -> Array:
        return arg_min(manhattan_distances(X, self.centroids, self.scales))

    def distances(self, x: Array) -> list[Rounded]:
        scales = np.maximum(np.abs(x), self.scales)
        lengths = ties.zeroed(np.abs(self.centroids - x), scales).sum(axis=1)
        return apart(*equalised(lengths, lengths + scales.sum()))
