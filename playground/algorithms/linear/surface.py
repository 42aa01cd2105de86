"""Maps of the loss over two weights of θ's first row, with any others held at their best values.

A map is drawn when it is first shown, and a wider one when the path runs off it.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import contourpy
import numpy as np

from playground.algorithms.linear.descent import Loss, State
from playground.algorithms.linear.descent_parameters import Line
from playground.algorithms.linear.objective import Objective
from playground.core.charts.loss_surface import REACH, LossSurface, Starts, Terrain
from playground.data.stages import Scaler
from playground.textbook.arrays import Array

LEVELS = 11
EVALUATIONS = 500_000  # of a point's error, for one map
LONGEST_PATH = 1_000
MOST_DOUBLINGS = 8
LOPSIDED = 6  # one column's size over the other's


def surface_at(state: State[Loss]) -> LossSurface:
    """With the path so far. The gradient is an arrow to where it leads."""
    objective, step, line = state
    heading = step.before - step.rate * step.gradient if line is Line.GRADIENT else None
    reached = step.number if state.is_pending else step.number + 1
    return surface(objective, step.trail[:reached], heading)


def surface(objective: Objective, trail: Sequence[Array], heading: Array | None = None) -> LossSurface:
    data, bottom = objective.data, np.atleast_2d(objective.bottom)
    # The intercept and the slope; with more inputs, the two weights that matter most.
    effects = np.abs(bottom[0, 1:]) * objective.X[:, 1:].std(axis=0)
    pair = [0, 1] if len(effects) == 1 else sorted((1 + np.argsort(-effects, kind="stable")[:2]).tolist())
    kept = [*trail[: -1 : len(trail) // LONGEST_PATH + 1], trail[-1]]
    path = np.array([theta.take(pair) for theta in kept])
    first = terrain(objective, pair, 0)
    room = np.abs(path[0] - first.centre).clip(first.radii, REACH * first.radii)  # a start chosen on a map keeps it
    overrun = (np.abs(path - first.centre) / room).max()
    shown = terrain(objective, pair, math.ceil(math.log2(min(max(overrun, 1), 2**MOST_DOUBLINGS))))
    note = "loss L" + (f" over {data.classes[0]}'s weights" if len(bottom) > 1 else "")
    note += ", other weights optimal" if bottom.size > 2 else ""
    will_scale = not objective.descends and not data.scaler and data.preparation.scaling == "auto"
    scaler = Scaler.fit(data.X, data.features, "z-score") if will_scale else None
    switches = {} if objective.descends else {"solver": "descent"}
    starts = Starts(bottom, pair, switches, scaler, keep_defaults=not objective.given_start)
    return LossSurface("Surface", shown, path, note, starts, None if heading is None else heading.take(pair))


def terrain(objective: Objective, pair: list[int], doublings: int) -> Terrain:
    if doublings in objective.terrains:
        return objective.terrains[doublings]
    lowest, sizes = objective.bottom.take(pair), objective.column_sizes[pair]
    # Equal radii make steepest descent cross the contours squarely, unless that leaves the valley a hairline.
    sizes = sizes if sizes.max() > LOPSIDED * sizes.min() > 0 else np.ones(2)
    radii = np.maximum((0.85 * np.abs(lowest * sizes).max() or 1) / sizes, 1e-100) * 2**doublings
    centre = 0.65 * lowest
    evenly = np.linspace(-1, 1, int(np.clip(math.sqrt(EVALUATIONS / len(objective.X)), 23, 61)) | 1)
    spaced = 0.35 * evenly + 0.65 * evenly**3  # finest near the bottom, where contours are tightest
    xs, ys = lowest[:, None] + np.outer(REACH * radii + np.abs(lowest - centre), spaced)
    losses = losses_over(objective, pair, xs, ys)
    basins = basins_of(xs, ys, losses)
    across, up = map(objective.basis.symbol, pair)
    across += ", scaled" * objective.data.rescaled
    goal = None if objective.is_bottomless() else lowest
    return objective.terrains.setdefault(doublings, Terrain(centre, radii, xs, ys, losses, basins, goal, (across, up)))


@np.errstate(over="ignore", invalid="ignore")
def losses_over(objective: Objective, pair: list[int], xs: Array, ys: Array) -> Array:
    """(len(ys), len(xs))."""
    best, held = objective.bottom, objective.bottom.copy()
    held.put(pair, 0)
    errors = objective.errors_around(best, pair, xs - best.flat[pair[0]], ys - best.flat[pair[1]])
    costs = objective.penalty.each(np.stack(np.meshgrid(xs, ys), axis=2)) @ (np.array(pair) > 0)
    return np.nan_to_num(errors + costs + objective.penalty.cost(held), nan=1e300, posinf=1e300)


def basins_of(xs: Array, ys: Array, losses: Array, top: float | None = None) -> list[list[Array]]:
    """As a `Terrain` holds them. The highest contour is at the loss `top`, or else takes in most of the grid."""
    # In a round bowl the root of the height grows with distance, so these contours are evenly spaced.
    heights = np.sqrt(np.nan_to_num(losses - losses.min(), posinf=1e300))
    tracer = contourpy.contour_generator(xs, ys, heights, fill_type="OuterOffset")
    highest = np.quantile(heights, 0.85) if top is None else math.sqrt(top - losses.min())
    return [outlines(tracer, level) for level in highest * np.linspace(1, 0.07, LEVELS)]


def outlines(tracer: contourpy.ContourGenerator, level: float) -> list[Array]:
    filled: Any = tracer.filled(-1, level)
    return [ring for points, starts in zip(*filled, strict=True) for ring in (points[a:b] for a, b in pairwise(starts))]
