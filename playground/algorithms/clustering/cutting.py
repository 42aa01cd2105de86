"""Cutting a finished hierarchy into clusters, however it was built."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.algorithms.clustering.dendrogram import Hierarchy
from playground.algorithms.clustering.hierarchy_working import cut_tables, set_name
from playground.algorithms.clustering.spaces import Space
from playground.algorithms.shared.scales import equalised, snapped
from playground.core.algorithm import Data
from playground.core.charts import Threshold
from playground.core.marks import Mark, Segments
from playground.core.models import Model
from playground.core.parameters import integer
from playground.core.step import Step, Story, Telling, told_later
from playground.errors import InputError
from playground.printing.rounding import rounded, threshold
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.clustering.dendrogram import cut_at, cut_into
from playground.wording import count, num

MOST_LISTED = 5
Drawing = Callable[[Hierarchy, Array], list[Mark]]  # the clusters that a mask of merges makes


def n_clusters_parameter() -> Any:
    height = "distance_threshold"
    return integer(3, "Number of clusters", 1, 12, limits=(1, 3000), clears=(height,), overridden_by=height)


def check_cut(points: int, parameters: Any) -> None:
    if parameters.distance_threshold is None and (k := parameters.n_clusters) > points:
        raise InputError(f"{count(points, 'point')} cannot be cut into {k} clusters. Lower that, or add points.")


def cluster_name(data: Data, members: Array) -> str:
    if len(members) == 1:
        return data.name(members[0])
    if len(members) <= MOST_LISTED:
        return set_name(data, members)
    return f"a cluster of {len(members):,}"


def cut_step(
    hierarchy: Hierarchy, parameters: Any, scale: Array | float, line: int, draw: Drawing = Hierarchy.nested
) -> Step:
    """Cuts at any `distance_threshold`, or else into `n_clusters`. `scale` is that of the heights, for ties."""
    height = parameters.distance_threshold
    peaks, given = equalised(hierarchy.peaks, scale + hierarchy.peaks), height is not None
    if height is None:
        made, height = cut_into(peaks, parameters.n_clusters)
    else:
        made = cut_at(peaks, height, scale)
        peaks = snapped(peaks, height, scale + height)
    labels = np.unique(hierarchy.labels(made), return_inverse=True)[1]
    story = tell_cut(hierarchy, peaks, made, height, given, draw)
    return Step(story, line, Cut(hierarchy.space, labels), {"clusters": len(labels) - int(made.sum())})


@dataclass(frozen=True, eq=False)
class Cut(Model):
    space: Space
    labels: Array

    def fitted(self) -> Array:
        return self.labels

    def explain(self, x: Array) -> Story:
        distances = np.linalg.norm(self.space.data.X - x, self.space.p, axis=1)
        nearest = int(ties.argmin(distances, distances + ties.magnitude(x, self.space.scale)))
        caption = (
            "A hierarchy groups only the points that it was built from. "
            f"The nearest is {self.space.data.name(nearest)}, in cluster {self.labels[nearest] + 1}."
        )
        return Story(caption, marks=[Segments(x, [nearest], dashed=True)])


@told_later
def tell_cut(hierarchy: Hierarchy, peaks: Array, made: Array, height: float, given: bool, draw: Drawing) -> Telling:
    left, shown = len(hierarchy.clusters(made)), threshold(height, peaks)
    clusters = count(left, "cluster")
    caption = f"Cutting the dendrogram at height {num(shown)} leaves {clusters}."
    if not np.array_equal(peaks < height, made):
        shown = rounded(height)
        caption = f"Merges tie or invert near {num(shown)}, so no height will do. Undoing the latest leaves {clusters}."
    caption += " The height, not a count, now decides." if given else " Drag the line to cut elsewhere."
    yield caption
    chart = hierarchy.chart(len(made), made, Threshold(shown, "distance_threshold", "cut", {"n_clusters": left}))
    marks, groups = [*draw(hierarchy, made), *hierarchy.numbers()], hierarchy.labels(made)
    return Story(caption, (), marks, [chart], groups, working=lambda: cut_tables(hierarchy, groups))
