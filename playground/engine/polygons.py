"""The exact regions of a model whose scores are linear."""

import numpy as np

from playground.data.dataset import Array
from playground.engine.frame import Regions, Viewport

CORNERS = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])


def flat_regions(
    viewport: Viewport, corner_scores: Array, doubt: Array | None = None, sure_at: float | None = None
) -> Regions:
    """From each group's score at the viewport's CORNERS, shape (4, groups)."""
    groups, size = range(corner_scores.shape[1]), viewport.high - viewport.low
    regions, boundary = [], []
    for group in groups:
        # Each vertex carries its scores, which interpolate exactly because they are linear.
        polygon = np.hstack([CORNERS, corner_scores])
        for rival in groups:
            lead = polygon[:, 2 + group] - polygon[:, 2 + rival]
            polygon = _clipped(polygon, lead, lead >= 0 if group <= rival else lead > 0)
        if len(polygon) > 2:
            regions.append((group, [viewport.low + polygon[:, :2] * size]))
            boundary += [viewport.low + side * size for side in _inner_sides(polygon[:, :2])]
    return Regions(viewport, regions, boundary, doubt, corner_scores, sure_at)


def _clipped(polygon: Array, lead: Array, inside: Array) -> Array:
    """The part of a convex polygon where a linear function, `lead` at the vertices, is positive."""
    if inside.all() or not inside.any():
        return polygon[inside]
    kept = []
    for index in range(len(polygon)):
        before = index - 1
        if inside[before] != inside[index]:
            share = lead[before] / (lead[before] - lead[index])
            kept.append(polygon[before] + (polygon[index] - polygon[before]) * share)
        if inside[index]:
            kept.append(polygon[index])
    return np.array(kept)


def _inner_sides(polygon: Array) -> list[Array]:
    """Those off the viewport's border. Two regions share each, running opposite ways, so one way is kept."""
    sides = np.stack([polygon, np.roll(polygon, -1, axis=0)], axis=1).round(9)
    on_border = ((sides == 0).all(axis=1) | (sides == 1).all(axis=1)).any(axis=1)
    return [side for side in sides[~on_border] if tuple(side[0]) < tuple(side[1])]
