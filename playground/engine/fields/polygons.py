"""The exact regions of a model whose scores are linear."""

from itertools import pairwise

import numpy as np

from playground.engine.frame import Regions, Viewport
from playground.textbook.arrays import Array

CORNERS = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])
Polygon = list[list[float]]  # with so few vertices, lists are quicker than arrays


def flat_regions(
    viewport: Viewport, corner_scores: Array, doubt: Array | None = None, sure_at: float | None = None
) -> Regions:
    """From each group's score at the viewport's CORNERS, shape (4, groups)."""
    groups, size = range(corner_scores.shape[1]), viewport.high - viewport.low
    # Each vertex carries its scores, which interpolate exactly because they are linear.
    corners = np.hstack([CORNERS, corner_scores]).tolist()
    regions, boundary = [], []
    for group in groups:
        polygon = corners
        for rival in groups:
            polygon = _clipped(polygon, [each[2 + group] - each[2 + rival] for each in polygon], group <= rival)
        if len(polygon) > 2:
            regions.append((group, [viewport.low + np.array(polygon)[:, :2] * size]))
            boundary += [viewport.low + side * size for side in _inner_sides(polygon)]
    return Regions(viewport, regions, boundary, doubt, corner_scores, sure_at)


def _clipped(polygon: Polygon, leads: list[float], wins_ties: bool) -> Polygon:
    """The part of a convex polygon where a linear function, `leads` at the vertices, is positive."""
    inside, kept = [lead >= 0 if wins_ties else lead > 0 for lead in leads], []
    for index, vertex in enumerate(polygon):
        before = index - 1
        if inside[before] != inside[index]:
            share = leads[before] / (leads[before] - leads[index])
            kept.append([start + (end - start) * share for start, end in zip(polygon[before], vertex, strict=True)])
        if inside[index]:
            kept.append(vertex)
    return kept


def _inner_sides(polygon: Polygon) -> list[Array]:
    """Those off the viewport's border. Two regions share each, running opposite ways, so one way is kept."""
    spots = [(round(x, 9), round(y, 9)) for x, y, *_ in polygon]
    return [
        np.array([start, end])
        for start, end in pairwise([*spots, spots[0]])
        if start < end and not any(start[axis] == end[axis] in (0, 1) for axis in (0, 1))
    ]
