"""Two ways to put every image of the table on the canvas by what a network has learnt."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.images.reading import Reader, outputs_of, passes
from playground.core.algorithm import Data
from playground.core.marks import Mark, Segments
from playground.core.plane import Plane, Ticks
from playground.textbook.arrays import Array
from playground.textbook.images.network import Weights
from playground.textbook.probability import softmax

PULL, LEAST_SPREAD = 2.3, 0.25
NO_TICKS: tuple[Ticks, Ticks] = ({}, {})


def titles(at: Array, texts: Sequence[str]) -> Segments:
    """A segment of no length has its text right on the spot, where a label would stand aside."""
    return Segments(at, at, texts=texts, role="focus")


@dataclass(frozen=True, eq=False)
class Layout:
    data: Data
    reader: Reader

    @cached_property
    def images(self) -> Array:
        """The whole table's. A member of an ensemble has no table, and tells no stories."""
        table = self.data.table
        assert table is not None
        return self.reader.images(table.matrix(table.features))

    def by_scores(self, weights: Weights) -> tuple[Plane, list[Mark]]:
        """The classes stand in a ring. Each pulls an image the harder, the higher it scores that image's features."""
        angles = 2 * np.pi * (np.arange(len(self.data.classes)) + 0.5) / len(self.data.classes)
        ring = np.column_stack([np.sin(angles), np.cos(angles)])
        # Not the probabilities themselves, which would put every image on one spot at first, and on a few in the end.
        scores = outputs_of(weights, self.images)
        xy = softmax(PULL * scores / (scores.std(axis=1).mean() + LEAST_SPREAD)) @ ring
        plane = Plane(("each image, by its class scores", ""), xy, (-1.15, 1.15, -1.15, 1.15), ticks=NO_TICKS)
        spokes = Segments(np.zeros(2), ring, role="faint")
        return plane, [spokes, titles(ring * 1.12, self.data.classes)]

    def by_pca(self, weights: Weights) -> tuple[Plane, list[Mark]]:
        """The plane in which the features vary most (PCA). No label is used."""
        xy = _main_plane(np.hstack([layers.features for layers in passes(weights, self.images)]).T)
        # Turned to match the pixels' own main plane, or it would flip from one step to the next.
        left, _, right = np.linalg.svd(xy.T @ self._pixel_plane)
        axes = "PC1 of the learnt features", "PC2 of the learnt features"
        return Plane(axes, xy @ left @ right, (-3, 3, -3, 3), ticks=NO_TICKS), []

    @cached_property
    def _pixel_plane(self) -> Array:
        return _main_plane(self.images.reshape(-1, self.images.shape[-1]).T)


def _main_plane(X: Array) -> Array:
    centred = X.astype(float) - X.mean(axis=0)
    xy = centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
    return xy / (xy.std() or 1)
