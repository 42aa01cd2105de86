"""Regions and lines, traced from scores on a grid."""

from collections.abc import Callable
from functools import partial
from typing import Any

import contourpy
import numpy as np

from playground.engine.frame import Viewport
from playground.textbook.arrays import Array

Traced = tuple[list[tuple[int, list[Array]]], list[Array]]


def traced_regions(xs: Array, ys: Array, scores: Array) -> Traced:
    """The rings of each group that wins somewhere, and the boundary between them."""
    if scores.shape[2] == 2:  # one surface parts them, and a tie goes to the first
        lead = (scores[..., 0] - scores[..., 1]).clip(-1e300, 1e300)
        lead[lead == 0] = 1e-300
        tracer = tracer_of(xs, ys, lead)
        sides = enumerate([_rings(tracer, 0, np.inf), _rings(tracer, -np.inf, 0)])
        return [(group, rings) for group, rings in sides if rings], level_lines(tracer, 0)
    winners = scores.argmax(axis=2)
    return _traced(xs, ys, winners, partial(_lead, scores, winners))


def traced_winners(xs: Array, ys: Array, winners: Array, leads: Array) -> Traced:
    """Likewise, from the group that wins at each node and by how much."""
    leads = leads.clip(1e-9)
    return _traced(xs, ys, winners, lambda group: np.where(winners == group, leads, -leads))


def _traced(xs: Array, ys: Array, winners: Array, lead_of: Callable[[int], Array]) -> Traced:
    present = np.flatnonzero(np.bincount(winners.ravel())).tolist()
    tracers = [tracer_of(xs, ys, lead_of(group)) for group in present]
    regions = [(group, _rings(tracer, 0, np.inf)) for group, tracer in zip(present, tracers, strict=True)]
    return regions, [line for tracer in tracers[:-1] for line in level_lines(tracer, 0)]


def surface_contours(shares: Array, viewport: Viewport) -> list[Array]:
    """At each eighth of a regressor's range, from its values at the middles of equal cells."""
    tracer, cell = contourpy.contour_generator(z=shares), (viewport.high - viewport.low) / shares.shape[::-1]
    lines = (np.asarray(line) for level in np.arange(1, 8) / 8 for line in tracer.lines(level))
    return [viewport.low + (line + 0.5) * cell for line in lines]


def with_lines(lines: Array, added: Array, scores: Array, axis: int) -> tuple[Array, Array]:
    """Scores on the added lines are interpolated."""
    added = np.setdiff1d(added, lines)
    after = np.searchsorted(lines, added)
    share = np.expand_dims((added - lines[after - 1]) / (lines[after] - lines[after - 1]), (1 - axis, 2))
    between = (1 - share) * scores.take(after - 1, axis) + share * scores.take(after, axis)
    return np.insert(lines, after, added), np.insert(scores.astype(float, copy=False), after, between, axis)


def tracer_of(xs: Array, ys: Array, heights: Array) -> contourpy.ContourGenerator:
    return contourpy.contour_generator(xs, ys, heights, fill_type="OuterOffset")


def _rings(tracer: contourpy.ContourGenerator, low: float, high: float) -> list[Array]:
    filled: Any = tracer.filled(low, high)
    return [
        _simplified(ring) for points, starts in zip(*filled, strict=True) for ring in np.split(points, starts[1:-1])
    ]


def level_lines(tracer: contourpy.ContourGenerator, level: float) -> list[Array]:
    return [_simplified(np.asarray(line)) for line in tracer.lines(level)]


def _lead(scores: Array, winners: Array, group: int) -> Array:
    """A group's score less its best rival's: positive exactly where it wins, ties included."""
    rival = np.full(winners.shape, -np.inf)
    for other in range(scores.shape[2]):
        if other != group:
            np.maximum(rival, scores[..., other], out=rival)
    gap = np.clip(np.abs(scores[..., group] - rival), 1e-300, 1e300)
    return np.where(winners == group, gap, -gap)


def _simplified(line: Array) -> Array:
    """Without the vertices that lie straight between their neighbours; wide pens pay for each."""
    if len(line) < 3:
        return line
    before, after = line[1:-1] - line[:-2], line[2:] - line[1:-1]
    turn = np.abs(before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0])
    straight = turn < 1e-6 * (before * after).sum(axis=1)
    return line[np.concatenate([[True], ~straight, [True]])]
