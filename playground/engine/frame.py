"""A frame is all that one picture needs, as plain data in the canvas's units."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from playground.algorithms import find
from playground.core.algorithm import Task
from playground.core.charts import Chart
from playground.core.charts.calculation import Calculation
from playground.core.marks import Mark
from playground.core.plane import Plane
from playground.core.soft import MOST_PIES
from playground.core.step import Prompt
from playground.data.column import Column
from playground.data.dataset import BY_HAND, UNLABELLED, Array, Dataset
from playground.data.distance_matrix import distance_matrix
from playground.data.splits import lots
from playground.engine.scene import Scene
from playground.engine.timeline.training import Note

JITTER = 0.28
FEW_QUERIES = 3  # so many rows to predict are answered by name
# Columns whose ranges differ by more than this are unreadable on a common scale.
SAME_SCALE_UP_TO = 5
LETTER, WIDEST_TICK = 7.5, 130  # in pixels, for the named ticks of a step's own plane
# A number line lies at a height of 0, in a view whose heights never change.
LINE_BOTTOM, LINE_TOP = -1.0, 1.4
STACK_GAP, TALLEST_STACK = 0.1, 0.9


@dataclass(frozen=True)
class Viewport:
    """The part of the plane on show, and its size in pixels."""

    left: float = -3
    right: float = 3
    bottom: float = -2.25
    top: float = 2.25
    width: int = 800
    height: int = 600

    @cached_property
    def low(self) -> Array:
        return np.array([self.left, self.bottom])

    @cached_property
    def high(self) -> Array:
        return np.array([self.right, self.top])

    @cached_property
    def pixel(self) -> Array:
        """The size of one pixel in each axis's units."""
        return (self.high - self.low) / [self.width, self.height]

    @cached_property
    def _corner(self) -> Array:
        return np.array([self.left, self.top])

    @cached_property
    def _downwards(self) -> Array:
        return self.pixel * [1, -1]

    def to_pixels(self, positions: Array) -> Array:
        return (positions - self._corner) / self._downwards

    def from_pixels(self, pixels: Array) -> Array:
        return pixels * self._downwards + self._corner

    def around(self, centre: Array, pixel: Array) -> "Viewport":
        # Floats cannot tell apart pixels that are too small beside their own coordinates.
        pixel = pixel * max(1, (np.maximum(np.abs(centre) * 1e-13, 1e-40) / pixel).max()) * min(1, 1e29 / pixel.max())
        half = pixel * [self.width, self.height] / 2
        (left, bottom), (right, top) = (centre - half).tolist(), (centre + half).tolist()
        return replace(self, left=left, right=right, bottom=bottom, top=top)

    def resized(self, width: int, height: int) -> "Viewport":
        """All that was visible stays so, in the same proportions."""
        growth = max(self.width / width, self.height / height)
        return replace(self, width=width, height=height).around((self.low + self.high) / 2, self.pixel * growth)

    def suiting(self, scene: Scene) -> "Viewport":
        """A number line pans and zooms only along itself."""
        return replace(self, bottom=LINE_BOTTOM, top=LINE_TOP) if on_number_line(drawn_table(scene.data)) else self

    def fitted(self, scene: Scene) -> "Viewport":
        """Around the points, which fill the view unless they want a `true_scale` and stay readable in it."""
        data = drawn_table(scene.data)
        positions = _with_rough_predictions(scene, canvas_positions(data))
        # A row for each axis, because numpy is slow to reduce a long, narrow array.
        positions = positions[~np.isnan(positions[:, 0]) & ~np.isnan(positions[:, 1])].T.copy()
        if not positions.size:
            return Viewport().resized(self.width, self.height).suiting(scene)
        low, high = positions.min(axis=1), positions.max(axis=1)
        categorical = np.array([data.column(name).categorical for name in data.axes])
        low, high = np.where(categorical, low.round() - 0.4, low), np.where(categorical, high.round() + 0.4, high)
        if on_number_line(data):
            reach = 0.6 * (high[0] - low[0]) or abs(high[0]) / 2 or 2
            centre = (low[0] + high[0]) / 2
            return self.around(np.array([centre, 0]), np.full(2, 2 * reach / self.width)).suiting(scene)
        span = np.where(high > low, high - low, (high - low).max() or np.abs(high).max() or 4)
        unit = {"z-score": positions.std(axis=1), "min-max": span}.get(scene.preparation.scaling, np.ones(2))
        unit = unit if data is scene.data else np.ones(2)
        unit = np.where(unit > 0, unit, span)
        # The margins hold the ticks left and below, the notes below them, and the legend above.
        size, upright = np.array([self.width, self.height]), data.column(data.axes[1])
        ticks = min(LETTER * _tick_letters(upright, max(-low[1], high[1]), span[1]), WIDEST_TICK)
        before, after = np.minimum([ticks + 36, 86], [0.4, 0.26] * size), np.minimum([30, 74], [0.06, 0.23] * size)
        pixel = span / np.maximum(size - before - after, 20)
        if true_scale(scene) and (span / unit).max() <= SAME_SCALE_UP_TO * (span / unit).min():
            pixel = unit * (pixel / unit).max()
        return self.around((low + high) / 2 + pixel * (after - before) / 2, pixel)


def _with_rough_predictions(scene: Scene, xy: Array) -> Array:
    """A few rows to predict are put on the least-squares line, so that the view has room for them."""
    if scene.quantity is None or scene.quantity.name != scene.data.axes[1] or on_number_line(scene.data):
        return xy
    x, y = xy.T
    queries, known = np.isnan(y), ~np.isnan(x + y)
    if not 0 < queries.sum() <= FEW_QUERIES or not known.any():
        return xy
    centre = xy[known].mean(axis=0)
    across, up = (xy[known] - centre).T
    slope = across @ up / (across @ across or 1)
    return np.column_stack([x, np.where(queries, centre[1] + slope * (x - centre[0]), y)])


def true_scale(scene: Scene) -> bool:
    """Whether a unit should be equally long on both axes: where distance matters to the model, or on a drawing."""
    data, algorithm = scene.data, scene.learner.algorithm if scene.learner else find(scene.algorithm)
    if distance_matrix(data):
        return True
    curved = scene.quantity is not None and scene.quantity.name in data.axes
    if curved or on_number_line(data) or any(data.column(name).kind != "numeric" for name in data.axes):
        return False
    if data.recipe or data.axes == ("x1", "x2") or algorithm.task in (Task.FOUNDATIONS, Task.PREPARE):
        return True
    return algorithm.uses_distances and scene.stages().scaling in ("none", scene.preparation.scaling)


def _tick_letters(column: Column, largest: float, span: float) -> float:
    """About how long the ticks of an upright axis are."""
    if column.categorical:
        return max(map(len, column.levels), default=0)
    if column.kind == "date":
        return len("2000-01-01")
    return 4 + max(np.log10(max(largest / span, 1)), min(np.log10(max(largest, 1)) - 2, 4), min(-np.log10(span), 3))


@dataclass(frozen=True, eq=False)
class Points:
    """One entry for each row of the table. `xy` is NaN for a row that has no place on these axes."""

    xy: Array
    labels: Array
    test: Array
    classes: tuple[str, ...]
    axes: tuple[Column, Column]  # without their values
    groups: Array | None = None  # clusters, which take over the colour
    wrong: Array | None = None
    unused: Array | None = None
    shades: Array | None = None  # a target's value as a share of its range, which takes over the colour
    shading: tuple[str, float, float] = ("", 0, 1)  # that target, and its range
    memberships: Array | None = None  # (rows, groups), which blend the colour
    membership_name: str = "membership"  # in the legend
    displaced: bool = False  # whether the step has moved them from where the table has them
    sizes: Array | None = None  # relative to the usual area
    size_name: str = ""
    true_scale: bool = False
    validating: bool = False  # whether the rows in `test` are a validation fold instead
    sealed: bool = False  # whether the rows in `unused` are the test set, kept for later
    names: tuple[str, ...] = ()  # to write beside them, on a small table
    queries: Array | None = None  # a mask of the rows that have no class or target, and are to be predicted
    predicted: Array | None = None  # the class that each of those is given, or UNLABELLED

    @property
    def are_pies(self) -> bool:
        """A pie has no shape to tell a class by, and needs room."""
        return self.memberships is not None and not self.classes and len(self.xy) <= MOST_PIES


@dataclass(frozen=True, eq=False)
class Sampled:
    """What a model says on a coarse grid, from which the pictures between two steps are traced.

    The lines are in pixels from the viewport's bottom left corner. `values` starts with (rows, columns).
    """

    viewport: Viewport
    xs: Array
    ys: Array
    values: Array

    @staticmethod
    def of_scores(viewport: Viewport, xs: Array, ys: Array, scores: Array) -> "Sampled":
        """Keeps each later group's lead over the first."""
        with np.errstate(invalid="ignore"):
            leads = np.nan_to_num(scores[..., 1:] - scores[..., :1])
        return Sampled(viewport, xs, ys, leads.clip(-1e30, 1e30).astype(np.float32))

    def placed(self, pixels: Array) -> Array:
        return self.viewport.low + pixels * self.viewport.pixel


@dataclass(frozen=True, eq=False)
class Regions:
    """A region is a colour and its closed rings (even-odd). `doubt` is 0–255 over the viewport, bottom row first."""

    viewport: Viewport
    regions: list[tuple[int, list[Array]]]
    boundary: list[Array]
    doubt: Array | None = None
    corner_scores: Array | None = None  # of a linear model, which is all that it takes to slide to another
    sure_at: float | None = None  # instead of `doubt`, for two linear scores: the lead at which the fading ends
    scores: Sampled | None = None  # of a smooth model
    winners: Sampled | None = None  # of one that is flat between jumps
    boundary_name: str = "boundary"
    shading_name: str = ""


@dataclass(frozen=True, eq=False)
class Heat:
    """Scores as 0–255 between `span`'s ends, over the viewport, bottom row first."""

    viewport: Viewport
    image: Array
    span: tuple[float, float]
    label: str
    diverging: tuple[str, str] | None = field(default=None, kw_only=True)


@dataclass(frozen=True, eq=False)
class Surface(Heat):
    """A regressor's predictions, on the scale of the points' shades."""

    contours: list[Array]


@dataclass(frozen=True, eq=False)
class Fit:
    """A regressor's curve."""

    line: Array


Background = Regions | Heat | Fit | None


@dataclass(frozen=True, eq=False)
class Lines(Mark):
    """A contour or a sketch, traced."""

    lines: list[Array]
    dashed: bool = True
    heights: Sampled | None = None  # of a contour: the surface that it cuts at `levels`
    levels: tuple[float, ...] = ()


class Ink(Lines):
    """The pen's notes, which lie over everything."""


@dataclass(frozen=True, eq=False)
class Handles:
    """Places that the user may drag, or add to: `values` has every feature, of which `slots` are on the axes."""

    parameter: str
    xy: Array
    values: Array
    slots: tuple[int | None, int | None]
    template: Array
    also: Mapping[str, object]
    wants_more: bool
    rewinds: bool

    def moved(self, index: int, xy: Array) -> dict[str, object]:
        """The parameters after putting one at `xy`; an index past the end adds one."""
        values = self.values.copy() if index < len(self.values) else np.vstack([self.values, self.template])
        for slot, coordinate in zip(self.slots, xy, strict=True):
            if slot is not None:
                values[min(index, len(values) - 1), slot] = coordinate
        return {**self.also, self.parameter: values.tolist()}


@dataclass(frozen=True, eq=False)
class Explanation:
    """The probe's answer."""

    xy: Array
    text: str
    marks: tuple[Mark, ...] = ()


@dataclass(frozen=True, eq=False)
class Frame:
    """`colours` maps the algorithm's class indices, as marks and charts use them, to the table's."""

    points: Points
    index: int = 0
    caption: str = ""
    formula: tuple[str, ...] = ()
    pseudocode: tuple[str, ...] = ()
    expects_stats: bool = False  # later steps have figures, so their room is kept and no chart need move
    line: int = 0
    background: Background = None
    marks: tuple[Mark, ...] = ()
    handles: Handles | None = None
    charts: tuple[Chart, ...] = ()
    calculation: Calculation = field(default_factory=Calculation)
    chart_first: bool = True
    group_name: str = ""
    score_charts: tuple[Chart, ...] = ()
    moment: int = 0
    plane: Plane | None = None
    prompt: Prompt | None = None  # its row is the table's
    own_legend: bool = True  # the panes of a comparison share one
    stats: tuple[tuple[str, str], ...] = ()
    notes: tuple[Note, ...] = ()
    problem: Note | None = None
    probe: Explanation | None = None
    colours: Array | None = None
    results: Array | None = None
    values: Mapping[str, Array] = field(default_factory=dict)
    unit: tuple[float, float] = (1, 1)  # one unit of the model, on each axis

    @property
    def on_number_line(self) -> bool:
        across, up = self.points.axes
        return self.plane is None and across.name == up.name

    def seen_through(self, viewport: Viewport) -> Viewport:
        """A step's own plane fills the canvas, whatever the view of the table."""
        if self.plane is None:
            return viewport
        (low, high), size = np.reshape(self.plane.bounds, (2, 2)).T, np.array([viewport.width, viewport.height])
        # The margins hold the ticks left and below, and the legend and the upright axis's name above.
        longest = max(map(len, (self.plane.ticks[1] or {}).values()), default=0)
        before = np.minimum([np.clip(LETTER * longest + 16, 60, WIDEST_TICK + 16) + 12, 68], 0.3 * size)
        after = np.minimum([36, 58], 0.2 * size)
        pixel = np.where(high > low, high - low, 1) / (size - before - after)
        if self.plane.same_scale:
            pixel = np.full(2, pixel.max())
        return viewport.around((low + high) / 2 + pixel * (after - before) / 2, pixel)


def on_number_line(data: Dataset) -> bool:
    """One column on both axes is drawn along the first alone."""
    return data.axes[0] == data.axes[1]


def table_cells(data: Dataset, xy: Array) -> Array:
    """What the axes' columns hold for these places. On a number line the height means nothing."""
    return xy[:, [0, 0]] if on_number_line(data) else xy


def stack_heights(values: Array) -> Array:
    """Equal values stand on each other, the first row lowest. A missing one has no place to share."""
    order, below = np.argsort(values, kind="stable"), np.zeros(len(values))
    below[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    below[np.isnan(values)] = 0
    return below * min(STACK_GAP, TALLEST_STACK / below.max(initial=1))


def jitter(data: Dataset) -> Array:
    """Offsets that spread the rows of one category, fixed for each row. A few rows to classify keep to its middle."""
    offsets = np.zeros((len(data), 2))
    if on_number_line(data) and len(data) <= BY_HAND:  # stacking keeps so few apart
        return offsets
    queries = data.labels == UNLABELLED
    spread = np.where(queries & (queries.sum() <= FEW_QUERIES < len(data)), 0, JITTER)
    for axis, name in enumerate(data.axes):
        if data.column(name).categorical:
            offsets[:, axis] = (2 * lots(data.ids, 0, stream=2 + axis) - 1) * spread
    return offsets


def drawn_table(data: Dataset) -> Dataset:
    """The columns of a distance matrix are no coordinates, so its layout is drawn instead."""
    matrix = distance_matrix(data)
    return matrix.layout if matrix else data


def canvas_positions(data: Dataset) -> Array:
    values = data.matrix(data.axes)
    xy = values + jitter(data)
    if on_number_line(data):
        xy[:, 1] = stack_heights(values[:, 0])
    return xy


def plain_points(scene: Scene) -> Points:
    """The points before any model has had its say."""
    data = drawn_table(scene.data)
    across, up = (replace(data.column(name), values=np.empty(0)) for name in data.axes)
    labels = np.where(scene.hidden_rows(), UNLABELLED, data.labels).astype(np.int16)
    points = Points(
        canvas_positions(data), labels, scene.test_rows(), data.classes, (across, up), true_scale=true_scale(scene)
    )
    if data.name_column and len(data) <= BY_HAND and data.name_column.name not in data.axes:
        points = replace(points, names=tuple(map(data.row_name, range(len(data)))))
    if data is not scene.data:
        return replace(points, displaced=True)
    quantity = scene.quantity
    if quantity is None and data.target and data.class_column is None:
        quantity = data.column(data.target)
    if quantity is None:
        return points
    if quantity.name == data.target or len(np.unique(data.labels)) < 2:  # no classes worth showing
        points = replace(points, labels=np.zeros(len(data), np.int16), classes=())
    if quantity.name in data.axes:
        return points
    values = quantity.known
    low, high = (float(values.min()), float(values.max())) if len(values) else (0, 1)
    return replace(points, shades=(quantity.values - low) / ((high - low) or 1), shading=(quantity.name, low, high))
