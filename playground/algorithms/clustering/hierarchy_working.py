"""Agglomerative and divisive clustering, as they are worked by hand."""

from itertools import islice

import numpy as np

from playground.algorithms.clustering.dendrogram import Hierarchy
from playground.algorithms.clustering.distance_tables import compared, matrix_table, names_of, silhouettes
from playground.algorithms.clustering.spaces import Space
from playground.core.algorithm import Data
from playground.core.charts import Table
from playground.printing.exact import exact, exact_and_decimal
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.clustering import agglomerative as textbook

RULES = {
    "single": "the minimum",
    "complete": "the maximum",
    "average": "mean, weighted by size",
    "centroid": "between the means",
    "ward": "by Ward's formula",
}


def set_name(data: Data, members: Array) -> str:
    return data.label(members[0]) if len(members) == 1 else f"{{{names_of(data, np.sort(members))}}}"


def matrix_after(space: Space, linkage: str, merges: int) -> Array:
    """The textbook's own table, in which a cluster has the row of its earliest point."""
    events = textbook.agglomerative(space.points, getattr(textbook, linkage), space.scale, space.metric)
    started, *_ = islice(events, merges + 1)
    assert isinstance(started, textbook.Started)
    return started.distances


def cluster_names(hierarchy: Hierarchy, merges: int) -> dict[int, str]:
    """By their earliest points, in order."""
    clusters = sorted(map(hierarchy.members, hierarchy.clusters(hierarchy.first(merges))), key=min)
    return {int(members.min()): set_name(hierarchy.space.data, members) for members in clusters}


def cluster_matrix(title: str, names: dict[int, str], distances: Array, scale: float, *focus: int) -> Table:
    rows = list(names)
    return matrix_table(title, [*names.values()], distances[np.ix_(rows, rows)], scale, [*map(rows.index, focus)])


def start_tables(space: Space) -> list[Table]:
    rows = np.arange(len(space.points))
    names = [*map(space.data.label, rows.tolist())]
    return [matrix_table(space.matrix_title, names, space.between(rows), space.scale)] if len(rows) > 1 else []


def merge_tables(hierarchy: Hierarchy, linkage: str, done: int) -> list[Table]:
    space = hierarchy.space
    old, new = (cluster_names(hierarchy, merges) for merges in (done - 1, done))
    before, after = (matrix_after(space, linkage, merges) for merges in (done - 1, done))
    a, b = (int(hierarchy.members(side).min()) for side in hierarchy.children[done - 1])
    if len(new) == 1:
        return [cluster_matrix("Distance matrix before the merge", old, before, space.scale), merges_table(hierarchy)]
    updates = [
        (name, *compared(np.array([before[a, row], before[b, row], after[a, row]]), space.scale))
        for row, name in new.items()
        if row != a
    ]
    header = ("from", f"to {old[a]}", f"to {old[b]}", RULES[linkage])
    return [
        cluster_matrix("Distance matrix after the merge", new, after, space.scale, a),
        Table(f"Distances to the new cluster {new[a]}", header, updates),
    ]


def merges_table(hierarchy: Hierarchy) -> Table:
    heights = compared(hierarchy.heights, hierarchy.space.scale)
    rows = [
        (*(set_name(hierarchy.space.data, hierarchy.members(side)) for side in sides), height)
        for sides, height in zip(hierarchy.children, heights, strict=True)
    ]
    return Table("The dendrogram, from the bottom up", ("cluster", "joined with", hierarchy.measure), rows)


def cut_tables(hierarchy: Hierarchy, labels: Array) -> list[Table]:
    space = hierarchy.space
    rows = [(str(each + 1), names_of(space.data, np.flatnonzero(labels == each))) for each in np.unique(labels)]
    merges = [merges_table(hierarchy)] if len(labels) > 1 else []
    return [Table("Clusters after the cut", ("cluster", "points"), rows), *merges, *silhouettes(space, labels)]


def splinter_table(space: Space, rest: Array, left: Array, mover: int | None = None) -> list[Table]:
    """For each of the `rest`, what it would gain by joining those that have `left`."""
    if len(rest) < 2:
        return []
    rest = np.sort(rest)
    to_rest = ties.zeroed(space.between(rest, rest).sum(axis=1) / (len(rest) - 1), space.scale)
    header, columns = ["mean to the rest"], [compared(to_rest, space.scale)]
    if len(left):
        to_left = ties.zeroed(space.between(rest, left).mean(axis=1), space.scale)
        gains = ties.zeroed(to_rest - to_left, space.scale + to_rest)
        header += [f"mean to {set_name(space.data, left)}", "gain"]
        columns = [[*map(exact, to_rest)], [*map(exact, to_left)], [*map(exact_and_decimal, gains)]]
    title = "Mean distances" if mover is not None else "Mean distances: no point gains by moving"
    rows = list(zip(map(space.data.label, rest), *columns, strict=True))
    return [Table(title, ("point", *header), rows, np.flatnonzero(rest == mover).tolist())]
