"""What a model says across the canvas: regions, boundaries, contours and score fields.

A point must lie in the region of the class that is predicted for it. So a linear model's regions are exact
polygons, a piecewise constant model is sampled either side of every jump, and a smooth model's grid gains
lines through any points that it would otherwise get wrong.
"""

from dataclasses import replace

import numpy as np

from playground.core.marks import Contour, Mark, Sketch
from playground.core.models import Grid, Model, Partition, Regressor, Scorer
from playground.core.soft import SoftPartition
from playground.engine.fields.blends import Blend
from playground.engine.fields.contours import level_lines, surface_contours, traced_regions, tracer_of, with_lines
from playground.engine.fields.polygons import CORNERS, flat_regions
from playground.engine.fields.projection import Projection
from playground.engine.frame import Fit, Heat, Lines, Regions, Sampled, Surface, Viewport
from playground.textbook.arrays import Array

CELL_PIXELS = 4
USUAL_CELLS, MOST_CELLS = 200, 260
SOFT_CELL_PIXELS, MOST_SOFT_CELLS = 10, 90
MOST_ADDED_LINES = 150
SAFE_LEAD = 0.15  # as a share of the largest at a cell's corners
REFINEMENTS = 3
AROUND = np.mgrid[-1:2, -1:2].reshape(2, -1)  # a node and its eight neighbours
HAIR = 1e-3  # in pixels
MOST_SKETCHES = 64
MOST_EXACT_LINES, COARSE_CELL_PIXELS = 120, 5  # of the grid that a frame carries for a model that jumps


class Fields:
    """Grids are in pixels from the viewport's bottom left corner, which keeps contours exact at any scale.

    A `draft` traces borders and their fading on cells twice as wide. Its points are on the right side still.
    """

    def __init__(self, projection: Projection, viewport: Viewport, draft: bool = False) -> None:
        self.projection, self.viewport, self.draft = projection, viewport, draft
        self.size = np.array([viewport.width, viewport.height], float)
        self._sampled: dict[Partition, tuple[Array, Array, Array]] = {}
        self._plain: dict[Partition, tuple[Array, Array, Array]] = {}  # before refining, so alike from step to step

    def heat(self, model: Scorer) -> Heat:
        grid, (low, high) = self._soft_grid(), model.span()
        share = (model.predict(grid.points()).reshape(grid.shape) - low) / ((high - low) or 1)
        return Heat(self.viewport, _bytes(share), (low, high), model.label, diverging=model.diverging)

    @property
    def aspect(self) -> float:
        return self.viewport.width / self.viewport.height

    @property
    def target_range(self) -> tuple[float, float] | None:
        return (self.viewport.bottom, self.viewport.top) if self.projection.curved else None

    def grid(self, columns: int, rows: int) -> Grid:
        xs = (np.arange(columns) + 0.5) * self.size[0] / columns
        ys = (np.arange(rows) + 0.5) * self.size[1] / rows
        return self._grid_through(xs, ys)

    def place(self, mark: Mark) -> Mark:
        """The same mark in canvas coordinates."""
        if isinstance(mark, Contour):
            return self._contour(mark)
        if not isinstance(mark, Sketch):
            return self.projection.place(mark)
        return Lines(self._sketch(mark.model), mark.dashed, **mark.style)

    def table_rows(self, rows: Array) -> Array:
        return self.projection.training.data.rows[rows]

    def usable_rows(self) -> tuple[Array, Array, Array]:
        training = self.projection.training
        rows = np.flatnonzero(training.usable)
        return rows, training.prepared[rows], np.isin(rows, training.data.rows)

    def test_set(self) -> tuple[Array, Array]:
        training = self.projection.training
        rows = training.usable & training.test & ~np.isnan(training.truth)
        matches = training.truth[rows, None] == training.class_ids
        return training.prepared[rows], np.where(matches.any(axis=1), matches.argmax(axis=1), -1)

    def fractions(self, rows: Array) -> Array:
        return (self.projection.to_canvas(rows) - self.viewport.low) / (self.viewport.high - self.viewport.low)

    def outline(self, model: Partition) -> list[Array]:
        return [(line - self.viewport.low) / (self.viewport.high - self.viewport.low) for line in self._sketch(model)]

    def _sketch(self, model: Partition | Regressor) -> list[Array]:
        lines = self.projection.sketches.get((model, self.viewport, self.draft))
        if lines is not None:
            return lines
        if isinstance(model, Partition):
            return self._keep_sketch(model, self.regions(model, shaded=False).boundary)
        return self._keep_sketch(model, [self.fit(model).line] if self.projection.curved else [])

    def _keep_sketch(self, model: Model, lines: list[Array]) -> list[Array]:
        kept = self.projection.sketches
        kept[model, self.viewport, self.draft] = lines
        if len(kept) > MOST_SKETCHES:
            del kept[next(iter(kept))]
        return lines

    def fit(self, model: Regressor) -> Fit:
        pixels = np.union1d(self._grid_lines(model, 0)[0], np.arange(0, self.size[0], 2))
        xs = self.viewport.left + pixels * self.viewport.pixel[0]
        height = self.viewport.top - self.viewport.bottom
        ys = model.predict(self.projection.to_model(np.column_stack([xs, xs])))
        return Fit(np.column_stack([xs, ys.clip(self.viewport.bottom - height, self.viewport.top + height)]))

    def surface(self, model: Regressor, span: tuple[float, float], label: str) -> Surface:
        pixels = SOFT_CELL_PIXELS if model.edges(0) is None else CELL_PIXELS
        columns, rows = (min(MOST_CELLS, int(size) // pixels + 2) for size in self.size)
        grid, (low, high) = self.grid(columns, rows), span
        share = ((model.predict(grid.points()).reshape(grid.shape) - low) / ((high - low) or 1)).clip(-1, 2)
        lines = surface_contours(share, self.viewport) if model.edges(0) is None else []  # jumps show by themselves
        return Surface(self.viewport, _bytes(share), span, label, lines)

    def regions(self, model: Partition, shaded: bool = True) -> Regions:
        if isinstance(model, SoftPartition) and shaded:
            crisp = self.regions(model, shaded=False)
            grid = self._soft_grid()
            shares = model.probabilities(grid.points()).reshape(*grid.shape, -1).astype(np.float32)
            blend = Blend(self.viewport, crisp.regions, crisp.boundary, None, crisp.corner_scores, shares=shares)
            return blend if self._is_flat(model) else self._with_grid(blend, model)
        sure_at = model.sure_at if shaded else None
        if self._is_flat(model):
            scores = model.scores(self.projection.to_model(self._to_canvas(CORNERS * self.size)))
            if scores.shape[1] == 2:
                return flat_regions(self.viewport, scores, sure_at=sure_at)
            return flat_regions(self.viewport, scores, self._doubt(model, sure_at))
        regions, boundary = traced_regions(*self._sample(model))
        placed = [(group, [self._to_canvas(ring) for ring in rings]) for group, rings in regions]
        lines = self._keep_sketch(model, [self._to_canvas(line) for line in boundary])
        doubt = self._doubt(model, sure_at)
        field = Regions(
            self.viewport, placed, lines, doubt, boundary_name=model.boundary_name, shading_name=model.shading_name
        )
        return self._with_grid(field, model) if shaded else field

    def _with_grid(self, field: Regions, model: Partition) -> Regions:
        """For the motion to the next step, which a draft never has."""
        if self.draft:
            return field
        xs, ys, scores = self._plain[model]
        if model.edges(0) is None and not _is_jagged(scores):
            return replace(field, scores=Sampled.of_scores(self.viewport, *_halved(xs, ys, scores)))
        if model.edges(0) is not None:
            xs, ys, scores = _coarse(xs, ys, scores)
        winners = scores[..., 1] > scores[..., 0] if scores.shape[2] == 2 else scores.argmax(axis=2)
        return replace(
            field, winners=Sampled(self.viewport, xs, ys, winners.astype(np.min_scalar_type(scores.shape[2])))
        )

    def _doubt(self, model: Partition, sure_at: float | None) -> Array | None:
        if not sure_at:
            return None
        scores = model.grid_scores(self._soft_grid(1 + self.draft))
        first, second = np.moveaxis(scores if scores.shape[2] == 2 else np.sort(scores, axis=2)[..., -2:], 2, 0)
        return _bytes(1 - np.abs(first - second) / sure_at)

    def _contour(self, mark: Contour) -> Lines:
        xs, ys, scores = self._sample(mark.model)
        tracer = tracer_of(xs, ys, scores[..., mark.column])
        lines = [self._to_canvas(line) for level in mark.levels for line in level_lines(tracer, level)]
        xs, ys, scores = _halved(*self._plain[mark.model])
        heights = Sampled(self.viewport, xs, ys, scores[..., [mark.column]].clip(-1e30, 1e30).astype(np.float32))
        return Lines(lines, heights=heights, levels=mark.levels, **mark.style)

    def _is_flat(self, model: Model) -> bool:
        affine = isinstance(model, Partition) and model.affine
        return affine and not any(len(self.projection.edges(axis)) for axis in (0, 1))

    def _sample(self, model: Partition) -> tuple[Array, Array, Array]:
        if model not in self._sampled:
            (xs, smooth), (ys, _) = self._grid_lines(model, 0), self._grid_lines(model, 1)
            scores = model.grid_scores(self._grid_through(xs, ys))
            self._plain[model] = xs, ys, scores
            if smooth and not self._is_flat(model):
                xs, ys, scores = self._true_to_points(model, xs, ys, scores)
            self._sampled[model] = xs, ys, scores
        return self._sampled[model]

    def _true_to_points(self, model: Partition, xs: Array, ys: Array, scores: Array) -> tuple[Array, Array, Array]:
        """Refined wherever a visible point could lie in the wrong region."""
        xy = self.projection.table_xy
        pixels = (xy - self.viewport.low) / self.viewport.pixel
        visible = ((pixels > 0) & (pixels < self.size)).all(axis=1)
        if not visible.any():
            return xs, ys, scores
        pixels, groups = pixels[visible], model.predict(self.projection.to_model(xy[visible]))
        for _ in range(REFINEMENTS):
            if not len(missed := _missed_points(pixels, groups, xs, ys, scores)):
                break
            xs, ys, scores = self._refined(model, xs, ys, scores, missed)
        return xs, ys, scores

    def _refined(self, model: Partition, xs: Array, ys: Array, scores: Array, spots: Array) -> tuple[Array, ...]:
        """With grid lines through the spots. The model is asked only around them; elsewhere nothing has changed."""
        xs, scores = with_lines(xs, spots[:, 0], scores, axis=1)
        ys, scores = with_lines(ys, spots[:, 1], scores, axis=0)
        rows = (np.searchsorted(ys, spots[:, 1])[:, None] + AROUND[0]).clip(0, len(ys) - 1).ravel()
        columns = (np.searchsorted(xs, spots[:, 0])[:, None] + AROUND[1]).clip(0, len(xs) - 1).ravel()
        nodes = self._to_canvas(np.column_stack([xs[columns], ys[rows]]))
        scores[rows, columns] = model.scores(self.projection.to_model(nodes))
        return xs, ys, scores

    def _grid_lines(self, model: Model, axis: int) -> tuple[Array, bool]:
        projection, size, slot = self.projection, self.size[axis], self.projection.slots[axis]
        own = model.edges(slot or 0)
        smooth = own is None
        wanted = max(int(size) // CELL_PIXELS + 1, min(USUAL_CELLS, int(size) // (CELL_PIXELS - 1)))
        cells = max(min(MOST_CELLS, wanted) // (1 + self.draft), 1) if smooth and not self._is_flat(model) else 1
        jumps = projection.edges(axis)
        if own is not None and slot is not None:
            jumps = np.append(jumps, projection.to_canvas(np.outer(own, np.ones(len(projection.features))))[:, axis])
        jumps = (jumps - self.viewport.low[axis]) / self.viewport.pixel[axis]
        jumps = jumps[(jumps > 0) & (jumps < size)]
        if len(jumps) > size:  # finer than the screen can show
            jumps = np.unique(jumps.round())
        return np.unique(np.concatenate([np.linspace(0, size, cells + 1), jumps - HAIR, jumps + HAIR])), smooth

    def _soft_grid(self, wider: int = 1) -> Grid:
        """For shading, which needs fewer cells than a border."""
        counts = np.minimum(self.size.astype(int) // (wider * SOFT_CELL_PIXELS) + 1, MOST_SOFT_CELLS // wider)
        return self.grid(*counts)

    def _grid_through(self, xs: Array, ys: Array) -> Grid:
        low, pixel = self.viewport.low, self.viewport.pixel
        return self.projection.grid(low[0] + xs * pixel[0], low[1] + ys * pixel[1])

    def _to_canvas(self, pixels: Array) -> Array:
        return self.viewport.low + pixels * self.viewport.pixel


def _is_jagged(scores: Array) -> bool:
    """As votes are, though the model cannot list its jumps. A smooth slope changes little from cell to cell."""
    rows = scores[::16].clip(-1e30, 1e30).astype(float)
    slopes = np.diff(rows - rows[..., :1], axis=1)
    return bool(np.abs(np.diff(slopes, axis=1)).sum() > 0.5 * np.abs(slopes).sum())


def _halved(xs: Array, ys: Array, scores: Array) -> tuple[Array, Array, Array]:
    """Every other line, but both of those that flank a jump."""

    def kept(lines: Array) -> Array:
        wanted = np.arange(len(lines)) % 2 == 0
        jumps = np.flatnonzero(np.diff(lines) < 3 * HAIR)
        wanted[-1] = wanted[jumps] = wanted[jumps + 1] = True
        return np.flatnonzero(wanted)

    columns, rows = kept(xs), kept(ys)
    return xs[columns], ys[rows], scores.take(rows, axis=0).take(columns, axis=1)


def _coarse(xs: Array, ys: Array, scores: Array) -> tuple[Array, Array, Array]:
    """Where jumps are many, even lines take their place."""

    def thinned(lines: Array) -> tuple[Array, Array]:
        if len(lines) <= MOST_EXACT_LINES:
            return lines, np.arange(len(lines))
        even = np.linspace(0, lines[-1], min(int(lines[-1] // COARSE_CELL_PIXELS) + 2, MOST_CELLS))
        return even, np.searchsorted((lines[1:] + lines[:-1]) / 2, even)

    (xs, columns), (ys, rows) = thinned(xs), thinned(ys)
    return xs, ys, scores.take(rows, axis=0).take(columns, axis=1)


def _missed_points(pixels: Array, groups: Array, xs: Array, ys: Array, scores: Array) -> Array:
    """Those of the points that interpolating this grid could put outside the region of their group."""
    column, row = np.searchsorted(xs, pixels[:, 0]), np.searchsorted(ys, pixels[:, 1])
    across = (xs[column] - pixels[:, 0]) / (xs[column] - xs[column - 1])
    up = (ys[row] - pixels[:, 1]) / (ys[row] - ys[row - 1])
    nodes = np.stack([at * len(xs) + side for at in (row, row - 1) for side in (column, column - 1)])
    # Shape (groups, corners, points), because numpy is slow to reduce along a short last axis.
    corners = scores.take(nodes * scores.shape[2] + np.arange(scores.shape[2])[:, None, None])
    weights = np.stack([(1 - up) * (1 - across), (1 - up) * across, up * (1 - across), up * across])
    # At each corner, the lead of the class that the model gives the point.
    own = np.arange(scores.shape[2])[:, None, None] == groups
    leads = np.where(own, corners, 0).sum(axis=0) - np.where(own, -1e300, corners).max(axis=0)
    # A border is drawn straight across a cell, which is only roughly where interpolation puts it.
    safety = (weights * leads).sum(axis=0) / np.abs(leads).max(axis=0).clip(1e-300)
    doubtful = np.flatnonzero((leads.min(axis=0) < 0) & (safety < SAFE_LEAD) & (weights.max(axis=0) < 1 - 1e-6))
    return pixels[doubtful[np.argsort(safety[doubtful])][:MOST_ADDED_LINES]]


def _bytes(share: Array) -> Array:
    return (np.clip(share, 0, 1) * 255).round().astype(np.uint8)
