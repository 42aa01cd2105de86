"""Regions and contours between two steps, traced anew from what the two models say on a grid."""

from dataclasses import replace
from functools import cache

import numpy as np

from playground.engine.fields.contours import level_lines, traced_regions, traced_winners, tracer_of
from playground.engine.fields.polygons import flat_regions
from playground.engine.frame import Lines, Regions, Sampled
from playground.textbook.arrays import Array
from playground.ui.motion.mixing import Tween, differ, mixed

CELL_PIXELS = 7  # the widest cell that a front moves across


def morph(before: Regions, after: Regions) -> Tween[Regions] | None:
    """Only the regions and their boundary; the shading is `after`'s."""
    if before.corner_scores is not None and after.corner_scores is not None:
        return _straight(before, after)
    old, new = _scores(before), _scores(after)
    if old and new and old.values.shape[2] == new.values.shape[2] > 0:
        return _curved(old, new, after)
    old, new = old or before.winners, new or after.winners
    return _advancing(old, new, after) if old and new else None


def contours(before: Lines, after: Lines) -> Tween[Lines] | None:
    if not (before.heights and after.heights) or len(before.levels) != len(after.levels):
        return None
    grid, old, new = _on_one_grid(before.heights, after.heights)
    if before.heights.viewport != after.heights.viewport or not differ(old, new):
        return None
    sizes = _size(old), _size(new)

    def at(share: float) -> Lines:
        weight = _weight(share, *sizes)
        tracer = tracer_of(grid.xs, grid.ys, mixed(old, new, weight)[..., 0])
        levels = mixed(np.array(before.levels), np.array(after.levels), weight)
        return replace(after, lines=[grid.placed(line) for level in levels for line in level_lines(tracer, level)])

    return at


def _size(leads: Array) -> float:
    return float(np.abs(leads).mean(dtype=float)) or 1


def _weight(share: float, old_size: float, new_size: float) -> float:
    """Mixes two models as if their scores were of one size. Else the larger would rule almost all the way."""
    return share * old_size / (share * old_size + (1 - share) * new_size)


def _straight(before: Regions, after: Regions) -> Tween[Regions] | None:
    old, new = before.corner_scores, after.corner_scores
    if old is None or new is None or not differ(old, new) or old.shape[1] < 2 or not np.isfinite([old, new]).all():
        return None
    sizes = _size(old[:, 1:] - old[:, :1]), _size(new[:, 1:] - new[:, :1])

    def at(share: float) -> Regions:
        weight = _weight(share, *sizes)
        flat = flat_regions(after.viewport, mixed(old, new, weight))
        sure_at = after.sure_at and (1 - weight) * (before.sure_at or after.sure_at) + weight * after.sure_at
        return replace(
            after, regions=flat.regions, boundary=flat.boundary, corner_scores=flat.corner_scores, sure_at=sure_at
        )

    return at


def _scores(field: Regions) -> Sampled | None:
    if field.corner_scores is None:
        return field.scores
    view, corners = field.viewport, field.corner_scores[[[0, 1], [3, 2]]]
    return Sampled.of_scores(view, np.array([0.0, view.width]), np.array([0.0, view.height]), corners)


def _curved(before: Sampled, after: Sampled, field: Regions) -> Tween[Regions] | None:
    grid, old, new = _on_one_grid(before, after)
    if not differ(old, new):
        return None
    sizes = _size(old), _size(new)

    def at(share: float) -> Regions:
        leads = mixed(old, new, _weight(share, *sizes))
        return _placed(field, grid, *traced_regions(grid.xs, grid.ys, _with_first_group(leads)))

    return at


def _with_first_group(leads: Array) -> Array:
    """If it is the only group, there are no leads."""
    return np.concatenate([np.zeros((*leads.shape[:2], 1)), leads], axis=2)


def _placed(field: Regions, grid: Sampled, regions: list[tuple[int, list[Array]]], boundary: list[Array]) -> Regions:
    placed = [(group, list(map(grid.placed, rings))) for group, rings in regions]
    return replace(field, regions=placed, boundary=list(map(grid.placed, boundary)), corner_scores=None, sure_at=None)


def _on_one_grid(before: Sampled, after: Sampled) -> tuple[Sampled, Array, Array]:
    """The finer of the two, and the values of each on it."""
    grid = max(after, before, key=lambda each: each.values.size)
    return grid, _interpolated(before, grid.xs, grid.ys), _interpolated(after, grid.xs, grid.ys)


def _interpolated(grid: Sampled, xs: Array, ys: Array) -> Array:
    values = grid.values
    for axis, (own, wanted) in enumerate(((grid.ys, ys), (grid.xs, xs))):
        if not np.array_equal(own, wanted):
            after = np.searchsorted(own, wanted).clip(1, len(own) - 1)
            share = np.expand_dims((wanted - own[after - 1]) / (own[after] - own[after - 1]), (1 - axis, 2))
            values = (1 - share) * values.take(after - 1, axis) + share * values.take(after, axis)
    return values


# Models that are flat between jumps. Mixing their scores would flip whole cells at once.


def _advancing(before: Sampled, after: Sampled, field: Regions) -> Tween[Regions] | None:
    """Each region advances from where it was to where it will be, as if signed distances were mixed."""
    xs, ys = _lines(before.xs, after.xs), _lines(before.ys, after.ys)
    old, new = _winners(before, xs, ys), _winners(after, xs, ys)
    changed = old != new
    if not changed.any():
        return None
    arrivals = cache(lambda: _arrivals(xs, ys, old, new))

    def at(share: float) -> Regions:
        winners, leads = old.copy(), np.ones(old.shape)
        if share > 0:  # so that the first picture after a key press does not wait for the distances
            winners[changed] = np.where(share >= arrivals(), new[changed], old[changed])
            leads[changed] = np.abs(share - arrivals())
        return _placed(field, after, *traced_winners(xs, ys, winners, leads))

    return at


def _lines(before: Array, after: Array) -> Array:
    """Those of both, so that a border which stays is exact, and more across any wide cell."""
    lines = np.union1d(before, after)
    if np.diff(lines).max() <= CELL_PIXELS:
        return lines
    return np.union1d(lines, np.linspace(0, lines[-1], int(lines[-1] // CELL_PIXELS) + 2))


def _winners(grid: Sampled, xs: Array, ys: Array) -> Array:
    if grid.values.ndim == 3:
        return _with_first_group(_interpolated(grid, xs, ys)).argmax(axis=2)
    rows, columns = (
        np.searchsorted((own[1:] + own[:-1]) / 2, wanted) for own, wanted in ((grid.ys, ys), (grid.xs, xs))
    )
    return grid.values[rows][:, columns]


def _arrivals(xs: Array, ys: Array, old: Array, new: Array) -> Array:
    """For each node that changes hands, the share at which it does."""
    rows, columns = np.nonzero(old != new)

    def distances(regions: Array, groups: Array) -> Array:
        found = np.empty(len(rows))
        for group in np.unique(groups):
            own = groups == group
            found[own] = _distances(xs, ys, regions == group, rows[own], columns[own])
        return found

    come, to_go = distances(old, new[rows, columns]), distances(new, old[rows, columns])
    # A group that is new grows from its middle, and one that goes shrinks to it.
    born, dying = np.isinf(come), np.isinf(to_go)
    come[born & dying] = to_go[born & dying] = 1
    for unknown, known, nodes in ((come, to_go, born & ~dying), (to_go, come, dying & ~born)):
        unknown[nodes] = known[nodes].max(initial=0) * 1.01 - known[nodes]
    # By rank, or an island far from its own group would spring up at the very end.
    _, order, ties = np.unique(come / (come + to_go).clip(1e-9), return_inverse=True, return_counts=True)
    return ((ties.cumsum() - ties / 2) / len(rows))[order]


def _distances(xs: Array, ys: Array, region: Array, rows: Array, columns: Array) -> Array:
    """From each of those nodes to the nearest in the region: first along every row, then over the rows."""
    left = np.maximum.accumulate(np.where(region, xs, -np.inf), axis=1)
    right = np.minimum.accumulate(np.where(region, xs, np.inf)[:, ::-1], axis=1)[:, ::-1]
    across = (np.minimum(xs - left, right - xs).T ** 2).astype(np.float32, order="C")
    up = (np.subtract.outer(ys, ys) ** 2).astype(np.float32)
    batches = (slice(first, first + 512) for first in range(0, len(rows), 512))  # which stay in the cache
    return np.sqrt(np.concatenate([(across[columns[each]] + up[rows[each]]).min(axis=1) for each in batches]))
