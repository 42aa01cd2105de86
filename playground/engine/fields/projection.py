"""Carries positions between the canvas and the space that the model works in."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import scipy

from playground.core.imputation import Imputer
from playground.core.marks import (
    Boxes,
    Centres,
    Circle,
    Cuts,
    Discs,
    Ellipses,
    Hull,
    Lens,
    Mark,
    Outline,
    Places,
    Profile,
    Segments,
)
from playground.core.models import Grid, Model
from playground.data.stages import known
from playground.engine.frame import Handles, Viewport, canvas_positions, jitter, on_number_line
from playground.engine.timeline.run import Run
from playground.textbook.arrays import Array
from playground.textbook.preprocessing.imputation import mode
from playground.wording import listing, num

# On a number line, in its heights.
UNDER_LINE = -0.22  # where centres stand, so that they hide no point and the lines to them fan out
HALF_WIDTH = 0.11  # of what is round on a plane
HULL_MARGIN = 10  # in pixels


class Projection:
    """With more features than axes, the canvas is a slice: the other features keep the values in `anchor`.

    Those are the nearest row's to the probe, or without a probe each feature's median or mode.
    """

    def __init__(self, run: Run, probe: Array | None = None) -> None:
        table, self.training = run.training.table, run.training
        self.on_number_line = on_number_line(table)
        self.curved = run.scene.quantity is not None and table.target == table.axes[1] and not self.on_number_line
        self.features = tuple(table.column(name) for name in table.features)
        across, up = (table.features.index(name) if name in table.features else None for name in table.axes)
        self.slots = (across, None if up == across else up)
        self.feature_axes = [(axis, slot) for axis, slot in enumerate(self.slots) if slot is not None]
        self.hidden = [index for index in range(len(self.features)) if index not in self.slots]

        original, rows = self.training.original, self.training.data.rows
        self.table_xy = canvas_positions(table)
        offsets = jitter(table)
        self.training_xy = self.table_xy[rows]
        for axis, slot in self.feature_axes:
            self.training_xy[:, axis] = original[:, slot] + offsets[rows, axis]
        self._place_filled_rows(raw := table.matrix(table.features), offsets)
        self.middle = np.array([values.mean() if len(values := known(column)) else 0 for column in self.table_xy.T])
        if self.on_number_line:
            self.middle[1] = 0
        self.probed_queries = self._queries_at(probe)
        self.anchor = self._anchor(raw, probe)
        # Sketches pile up from step to step, so the latest are kept and a frame traces only the new ones.
        self.sketches: dict[tuple[Model, Viewport, bool], list[Array]] = {}

    def _queries_at(self, probe: Array | None) -> Array:
        """The rows to predict that the probe stands on. A regressor's has no height but its prediction."""
        rows, axes = self.training.data.query_rows, 1 if self.curved or self.on_number_line else 2
        return rows[:0] if probe is None else rows[(self.table_xy[rows, :axes] == probe[:axes]).all(axis=1)]

    def _place_filled_rows(self, raw: Array, offsets: Array) -> None:
        unplaced = np.flatnonzero(np.isnan(self.table_xy).any(axis=1))
        for stage in self.training.pipeline.stages:
            if isinstance(stage, Imputer) and len(unplaced):
                filled = stage.apply(raw[unplaced])
                for axis, slot in self.feature_axes:
                    self.table_xy[unplaced, axis] = filled[:, slot] + offsets[unplaced, axis]

    def _anchor(self, raw: Array, probe: Array | None) -> Array:
        original, anchor = self.training.original, np.zeros(len(self.features))
        for index in self.hidden:
            if len(values := known(original[:, index])):
                anchor[index] = mode(values) if self.features[index].categorical else np.median(values)
        placed = ~np.isnan(self.table_xy).any(axis=1)
        if len(self.probed_queries):
            return np.where(np.isnan(query := raw[self.probed_queries[0]]), anchor, query)
        if probe is not None and self.hidden and placed.any():
            xy = self.table_xy[placed]
            spread = np.where(np.ptp(xy, axis=0) > 0, np.ptp(xy, axis=0), 1)
            nearest = raw[placed][(((xy - probe) / spread) ** 2).sum(axis=1).argmin()]
            anchor = np.where(np.isnan(nearest), anchor, nearest)
        return anchor

    def slice_text(self) -> str:
        described = self.training.pipeline.describe(self.features)

        def setting(index: int) -> str:
            feature, value = self.features[index], self.anchor[index]
            return f"{feature.name} = {described[index].text(value) if feature.categorical else num(value)}"

        return listing(map(setting, self.hidden))

    def unit(self) -> tuple[float, float]:
        scaler = self.training.data.scaler
        across, up = (1.0 if scaler is None or slot is None else float(scaler.unit[slot]) for slot in self.slots)
        return across, up

    def edges(self, axis: int) -> Array:
        """Where along an axis the model's input jumps: between categories, and between bins."""
        slot = self.slots[axis]
        if slot is None:
            return np.empty(0)
        if self.features[slot].categorical:
            return np.arange(1, self._level_count(slot)) - 0.5
        return self.training.pipeline.edges(slot)

    def _level_count(self, slot: int) -> int:
        return max(len(self.features[slot].levels), int(known(self.training.original[:, slot]).max(initial=0)) + 1)

    def to_model(self, xy: Array) -> Array:
        """(n, 2) → (n, features)."""
        X = np.tile(self.anchor, (len(xy), 1))
        for axis, slot in self.feature_axes:
            X[:, slot] = xy[:, axis]
            if self.features[slot].categorical:
                X[:, slot] = np.clip(np.round(xy[:, axis]), 0, self._level_count(slot) - 1)
        return self.training.pipeline.apply(X)

    def grid(self, xs: Array, ys: Array) -> Grid:
        across, up = (self.to_model(np.column_stack([line, line])) for line in (xs, ys))
        return Grid(across, up, np.arange(len(self.features)) == self.slots[1])

    def to_canvas(self, places: Places, beyond: float | None = None) -> Array:
        """Training rows or model positions → (n, 2). An axis that is no feature gets `beyond`, or the middle."""
        places = np.asarray(places)
        if places.size == 0:
            return np.empty((0, 2))
        if are_rows(places):
            return self.training_xy[np.atleast_1d(places)]
        places, width = np.atleast_2d(places).astype(float), len(self.features)
        original = self.training.pipeline.restore(places[:, :width])
        xy = np.full((len(original), 2), self.middle if beyond is None else beyond, float)
        for axis, slot in self.feature_axes:
            xy[:, axis] = original[:, slot]
        if self.curved and places.shape[1] > width:
            xy[:, 1] = places[:, width]
        return xy

    def place(self, mark: Mark) -> Mark:
        """The same mark in canvas coordinates."""
        if isinstance(mark, Circle):
            kind = Lens if mark.role == "focus" else Outline
            return kind(self._circle(mark), round=mark.p == 2 and not self.on_number_line, **mark.style)
        if isinstance(mark, Ellipses):
            return self._ellipses(mark)
        if isinstance(mark, Discs):
            radius = mark.radius * self._stretch(self.training.data.X[:1], np.full(len(self.features), mark.radius))
            if self.on_number_line:
                radius[0, 1] = HALF_WIDTH
            return replace(mark, at=self.to_canvas(mark.at), radius=radius[0])
        if isinstance(mark, Hull):
            margin = mark.margin or HULL_MARGIN * self.on_number_line
            return Outline(hull(self.to_canvas(mark.at)), margin=margin, **mark.style)
        if isinstance(mark, Cuts):
            return Segments(*self._cut_ends(mark), dashed=True, texts=mark.texts, **mark.style)
        if isinstance(mark, Profile):  # on the canvas, `feature` is the axis
            axis = self.slots.index(mark.feature) if mark.feature in self.slots else 0
            along = self.to_canvas(np.outer(mark.values, np.ones(len(self.features))))[:, axis]
            return replace(mark, feature=axis, values=along if mark.feature in self.slots else along[:0])
        beyond = {"low": -np.inf, "high": np.inf}
        placed = {name: self.to_canvas(getattr(mark, name), beyond.get(name)) for name in mark.PLACES}
        return replace(mark, **placed)  # type: ignore[arg-type]

    def arranged(self, marks: Iterable[Mark]) -> tuple[Mark, ...]:
        """Placed marks. On a number line the centres go under it, with the ends of the segments that lead to them."""
        marks = tuple(marks)
        centres = [x for mark in marks if isinstance(mark, Centres) for x in mark.at[:, 0]]
        if not (self.on_number_line and centres):
            return marks

        def lowered(xy: Array) -> Array:
            return _under_line(xy) if np.isin(xy[:, 0], centres).all() else xy

        return tuple(
            replace(mark, **{name: lowered(getattr(mark, name)) for name in mark.PLACES})  # type: ignore[arg-type]
            if isinstance(mark, Centres | Segments)
            else mark
            for mark in marks
        )

    def _cut_ends(self, cuts: Cuts) -> tuple[Array, Array]:
        if cuts.feature not in self.slots:
            return np.empty((0, 2)), np.empty((0, 2))
        everywhere = np.full(len(self.features), np.inf)
        box = cuts.within or Boxes(-everywhere, everywhere)
        start, end = (np.full((len(cuts.values), len(everywhere)), corner, float) for corner in (box.low, box.high))
        start[:, cuts.feature] = end[:, cuts.feature] = cuts.values
        return self.to_canvas(start, -np.inf), self.to_canvas(end, np.inf)

    def _circle(self, circle: Circle) -> Array:
        centre = np.asarray(circle.centre)
        centre = self.training.data.X[centre] if centre.dtype.kind in "iu" else centre
        angle = np.linspace(0, 2 * np.pi, 73)
        rim = np.tile(centre.ravel(), (len(angle), 1))
        directions = np.array([np.cos(angle), np.sin(angle)])
        offsets = directions / np.linalg.norm(directions, circle.p, axis=0)
        for axis, slot in self.feature_axes:
            rim[:, slot] += circle.radius * offsets[axis]
        xy = self.to_canvas(rim)
        if self.on_number_line:  # an interval
            (left, _), (right, _) = xy.min(axis=0), xy.max(axis=0)
            return np.column_stack([[left, right, right, left], HALF_WIDTH * np.array([-1, -1, 1, 1])])
        return xy

    def _stretch(self, centres: Array, reach: Array) -> Array:
        """(n, 2): the length on each axis of one unit of the model, within `reach` of each centre."""
        reach = np.where(reach > 0, reach, 1) + np.zeros_like(centres)
        lengths = self.to_canvas(centres + reach) - self.to_canvas(centres - reach)
        return lengths / (2 * reach[:, [slot or 0 for slot in self.slots]])

    def _ellipses(self, mark: Ellipses) -> Ellipses:
        centres, slots = np.asarray(mark.at), [slot or 0 for slot in self.slots]
        centres = self.training.data.X[centres] if are_rows(centres) else centres
        centres = centres.reshape(-1, len(self.features)).astype(float)
        covariances = np.reshape(mark.covariances, (len(centres), len(self.features), len(self.features)))
        stretch = self._stretch(centres, np.sqrt(covariances.diagonal(axis1=1, axis2=2)))
        shadows = covariances[:, slots][:, :, slots] * stretch[:, :, None] * stretch[:, None, :]
        if self.on_number_line:
            shadows[:, 1, 1] = HALF_WIDTH**2
        return replace(mark, at=self.to_canvas(centres), covariances=shadows)

    def handles(self, centres: Centres) -> Handles:
        values = self.training.pipeline.restore(np.asarray(centres.at, float).reshape(-1, len(self.features)))
        xy = self.to_canvas(centres.at)
        xy = _under_line(xy) if self.on_number_line else xy
        return Handles(
            centres.parameter, xy, values, self.slots, self.anchor, centres.also, centres.wants_more, centres.rewinds
        )


def _under_line(xy: Array) -> Array:
    """Infinite heights, as a cut has, stay."""
    return np.column_stack([xy[:, 0], np.where(np.isinf(xy[:, 1]), xy[:, 1], UNDER_LINE)])


def are_rows(places: Places) -> bool:
    return np.ndim(places) < 2 and np.asarray(places).dtype.kind in "iu"


def hull(xy: Array) -> Array:
    spots = np.unique(xy[~np.isnan(xy).any(axis=1)] @ [1, 1j])  # as complex numbers, which sort far faster than rows
    xy = spots.view(float).reshape(-1, 2)
    if len(xy) < 4:
        return xy
    spread = np.ptp(xy, axis=0)
    # Joggling lets Qhull cope with points in a line.
    return xy[scipy.spatial.ConvexHull((xy - xy[0]) / np.where(spread > 0, spread, 1), qhull_options="QJ").vertices]
