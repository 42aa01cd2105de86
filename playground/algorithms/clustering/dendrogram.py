"""Lays out a hierarchy: as a dendrogram, and as outlines on the canvas."""

from collections.abc import Iterable

import numpy as np

from playground.algorithms.clustering.spaces import Space
from playground.core.charts import FoldingDendrogram, Threshold
from playground.core.marks import Hull, Labels, Mark
from playground.core.step import NO_GROUP
from playground.textbook.arrays import Array
from playground.textbook.clustering.dendrogram import Merged, peak_heights

MOST_HULLS = 40
FEW = 20  # up to so many points are numbered like the dendrogram's leaves, and their clusters drawn nested
MARGIN, NESTING = 8, 6  # in pixels: round the points, and more for each cluster within


class Hierarchy:
    """Leaves are ordered so that each cluster is one stretch of them, and the larger side of a merge keeps its colour.

    With `left_leads`, the left side keeps it instead, whatever its size.
    `measure` names the heights.
    `made` is always a mask over the merges: those that have happened, or lie under a cut.
    """

    def __init__(self, merges: Iterable[Merged], space: Space, measure: str, left_leads: bool = False) -> None:
        n, merges = len(space.points), list(merges)
        self.space, self.measure = space, measure
        self.children = np.array([(merge.left, merge.right) for merge in merges], int).reshape(-1, 2)
        self.heights = np.array([merge.height for merge in merges])
        size = [1] * n
        self.levels = [0] * n  # how deeply clusters are nested within each
        for merge in merges:
            size.append(size[merge.left] + size[merge.right])
            self.levels.append(1 + max(self.levels[merge.left], self.levels[merge.right]))
        start, colour = [0] * len(size), [0] * len(size)
        for new_colour, merge in enumerate(reversed(merges), 1):
            parent = len(size) - new_colour
            leads = left_leads or size[merge.left] >= size[merge.right]
            first, second = (merge.left, merge.right) if leads else (merge.right, merge.left)
            start[first], start[second] = start[parent], start[parent] + size[first]
            colour[first], colour[second] = colour[parent], new_colour
        x = [float(position) for position in start[:n]]
        for merge in merges:
            x.append((x[merge.left] + x[merge.right]) / 2)
        self.size, self.start, self.colour, self.x = np.array(size), np.array(start), np.array(colour), np.array(x)
        self.peaks = peak_heights(merges)
        self.order = np.argsort(self.start[:n])
        self.names = [space.data.label(leaf) for leaf in self.order]
        self.named = bool(space.data.own_name(0))  # the canvas then labels the points itself

    def first(self, merges: int) -> Array:
        return np.arange(len(self.heights)) < merges

    def members(self, cluster: int) -> Array:
        return self.order[self.start[cluster] :][: self.size[cluster]]

    def clusters(self, made: Array) -> Array:
        """Those that exist and are part of no larger one, from left to right."""
        exists = np.append(np.ones(len(self.order), bool), made)
        exists[self.children[made]] = False
        clusters = np.flatnonzero(exists)
        return clusters[np.argsort(self.start[clusters])]

    def labels(self, made: Array, lone_points: bool = True) -> Array:
        """Each point's colour. Without `lone_points`, a point has none until it has merged."""
        clusters = self.clusters(made)
        colours = np.where(lone_points | (self.size[clusters] > 1), self.colour[clusters], NO_GROUP)
        return np.repeat(colours, self.size[clusters])[self.start[: len(self.order)]]

    def chart(self, drawn: int, made: Array, cut: Threshold | None = None) -> FoldingDendrogram:
        """The first `drawn` links, coloured by their cluster if they are `made`."""
        n, (left, right) = len(self.order), self.children.T
        height, leaf_groups = np.append(np.zeros(n), self.heights), self.labels(made, cut is not None)[self.order]
        links = np.column_stack([self.x[left], height[left], self.x[right], height[right], self.heights])
        swapped = self.start[left] > self.start[right]
        links[swapped] = links[swapped][:, [2, 3, 0, 1, 4]]
        first = self.start[n:]
        spans = np.column_stack([first, self.start[self.children].max(axis=1), first + self.size[n:]])
        parents = np.full(len(self.size), n)
        parents[left] = parents[right] = np.arange(n - 1)
        return FoldingDendrogram(
            "Dendrogram",
            links[:drawn],
            np.where(made, leaf_groups[first], NO_GROUP)[:drawn],
            self.names,
            float(height.max()),
            drawn - 1 if drawn and cut is None else None,
            cut,
            measure=self.measure,
            spans=spans[:drawn],
            parents=parents[n:][:drawn],
            leaf_groups=leaf_groups,
            data_rows=self.order,
        )

    def margin(self, cluster: int) -> float:
        return MARGIN + NESTING * self.levels[cluster] * (len(self.order) <= FEW)

    def in_focus(self, cluster: int, label: str) -> Mark:
        margin = self.margin(cluster) + 3 * (cluster < len(self.order))
        return Hull(self.members(cluster), margin, label=label, role="focus")

    def numbers(self) -> list[Mark]:
        return [Labels(self.order, self.names)] if len(self.order) <= FEW and not self.named else []

    def hulls(self, made: Array) -> list[Mark]:
        clusters = self.clusters(made)
        largest = clusters[np.argsort(-self.size[clusters], kind="stable")[:MOST_HULLS]]
        return [
            Hull(self.members(cluster), self.margin(cluster), groups=[self.colour[cluster]])
            for cluster in largest.tolist()
            if self.size[cluster] > 1
        ]

    def nested(self, made: Array) -> list[Mark]:
        """The hulls, and the earlier clusters that they hold."""
        n = len(self.order)
        children = self.children[made].ravel().tolist() if n <= FEW else []
        within = [
            Hull(self.members(child), self.margin(child), label="subcluster", role="faint")
            for child in children
            if child >= n
        ]
        return [*self.hulls(made), *within]
