"""Small multiples: several models, each as a little picture of the canvas."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from playground.core.charts import CanvasView, Chart
from playground.core.marks import Mark
from playground.core.models import Grid, Partition, Regressor
from playground.textbook.arrays import Array

MOST_PANELS = 12
CURVE_SAMPLES = 160
MOST_POINTS = 120  # more would hide a small picture
KEPT_PICTURES = 2  # of one model, which may be in a large gallery and in a small one

# Each model's latest pictures by the grid that they are of, so that a frame samples only the models that are new.
_sampled: WeakKeyDictionary[Partition | Regressor, dict[bytes, Array]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Panel:
    """`label` goes under the picture. Hovering shows `description` and lights `region` on the canvas.

    `in_use` says at which positions a classifier counts; elsewhere its picture is grey.
    `sizes` are the weights of the gallery's points in this picture, and those that are `wrong` are crossed.
    Without a `model` it shows the points alone. A `note` goes with the label, where there is room for one.
    """

    label: str
    model: Partition | Regressor | None
    description: str = ""
    region: Mark | None = None
    in_use: Callable[[Array], Array] | None = None
    sizes: Array | None = None
    wrong: Array | None = None
    note: str = ""


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """A panel as plain data, bottom row first.

    groups: (rows, columns) a classifier's classes, -1 where it is not in use.
    shares: a regressor's values from 0 to 1 between the gallery's ends: (columns,) a curve, (rows, columns) a field.
    boundary: a classifier's, as lines from 0 to 1.
    """

    label: str
    description: str
    region: Mark | None
    groups: Array | None = None
    shares: Array | None = None
    sizes: Array | None = None
    wrong: Array | None = None
    note: str = ""
    boundary: Sequence[Array] = ()


@dataclass(frozen=True, eq=False)
class Gallery(Chart):
    """`focus` indexes `panels`. Of a long list, the MOST_PANELS that end at the focus are shown, or else the first.

    places: how many panels there will be in the end, so that the layout holds still while they arrive.
    awaited: the label of each place, shown while it is empty; by default its number.
    total: how many there are now, if `panels` is only some of them.
    span: the values at the ends of the regressors' shared scale. By default that is the canvas's for curves, and the
        models' own range for fields. `centred` puts 0 in the middle instead, as suits corrections.
    summed: the panels are the terms of a sum, with a plus between them.
    labels: the training rows' classes. If they are few or it is `outlined`, each picture shows them, at `points`
        from 0 to 1.
    outlined: the pictures are large: they have their decision boundaries, and are cropped to the points.
    ringed: a row to ring in each picture.
    thumbnails: what becomes of the panels in a frame. Given at once, with `points`, they need not be of the canvas.
    """

    panels: Sequence[Panel]
    focus: int | None = None
    places: int = 0
    total: int = 0
    span: tuple[float, float] | None = None
    centred: bool = False
    awaited: Sequence[str] = ()
    summed: bool = False
    labels: Array | None = None
    outlined: bool = False
    ringed: int | None = None
    points: Array | None = None
    thumbnails: Sequence[Thumbnail] = ()
    aspect: float = 4 / 3

    def on_canvas(self, view: CanvasView) -> "Gallery":
        if self.thumbnails:
            return self
        first = 0 if self.focus is None else max(0, self.focus + 1 - MOST_PANELS)
        panels = self.panels[first : first + MOST_PANELS]
        curved = view.target_range is not None
        columns = CURVE_SAMPLES if curved else 96 if max(len(panels), self.places) <= 4 else 64
        points = None if self.labels is None else view.fractions(np.arange(len(self.labels)))
        if self.outlined and points is not None:
            grid, corner, size = _cropped(view, points, columns)
        else:
            grid = view.grid(columns, 1 if curved else int(np.clip(columns / view.aspect, 8, columns)))
            corner, size = np.zeros(2), np.ones(2)
        low, high = self._ends(view, [_picture(panel.model, grid) for panel in panels if panel.model])
        labels = self.labels if self.labels is not None and (self.outlined or len(self.labels) <= MOST_POINTS) else None

        def thumbnail(panel: Panel) -> Thumbnail:
            plain = Thumbnail(
                panel.label, panel.description, panel.region and view.place(panel.region), note=panel.note
            )
            if labels is not None:
                plain = replace(plain, sizes=panel.sizes, wrong=panel.wrong)
            if panel.model is None:
                return plain
            picture = _picture(panel.model, grid)
            if isinstance(panel.model, Regressor):
                shares = ((picture - low) / (high - low) if high > low else np.full(grid.shape, 0.5)).clip(-1, 2)
                return replace(plain, shares=shares[0] if curved else shares)
            if panel.in_use:
                picture = np.where(panel.in_use(grid.points()).reshape(grid.shape), picture, -1)
            lines = view.outline(panel.model) if self.outlined else []
            return replace(plain, groups=picture, boundary=[(line - corner) / size for line in lines])

        return replace(
            self,
            panels=(),
            focus=None if self.focus is None else self.focus - first,
            total=max(self.total, len(self.panels)),
            span=(low, high),
            labels=labels,
            points=None if labels is None or points is None else (points - corner) / size,
            thumbnails=list(map(thumbnail, panels)),
            aspect=view.aspect * size[0] / size[1],
        )

    def _ends(self, view: CanvasView, pictures: list[Array]) -> tuple[float, float]:
        if self.span or not pictures:
            return self.span or (0, 1)
        low, high = float(min(map(np.min, pictures))), float(max(map(np.max, pictures)))
        if self.centred:
            reach = 1.1 * max(-low, high)
            return -reach, reach
        return view.target_range or (low, high)


def fingerprint(grid: Grid) -> bytes:
    """Equal for equal grids."""
    return b"|".join(part.tobytes() for part in (grid.across, grid.up, grid.vertical))


def _cropped(view: CanvasView, points: Array, cells: int) -> tuple[Grid, Array, Array]:
    """About `cells` by `cells` around the points, with that part's corner and size as fractions of the canvas."""
    inside = points[((points >= 0) & (points <= 1)).all(axis=1)]
    low, high = (inside.min(axis=0), inside.max(axis=0)) if len(inside) else (np.zeros(2), np.ones(2))
    margin = np.maximum(0.07 * (high - low), 0.02)
    low, high = (low - margin).clip(0, 1), (high + margin).clip(0, 1)
    whole = (cells / (high - low)).astype(int)
    first, last = (low * whole).astype(int), np.ceil(high * whole).astype(int)
    grid = view.grid(*whole.tolist())
    part = Grid(grid.across[first[0] : last[0]], grid.up[first[1] : last[1]], grid.vertical)
    return part, first / whole, (last - first) / whole


def _picture(model: Partition | Regressor, grid: Grid) -> Array:
    """Each cell's class or value."""
    key, kept = fingerprint(grid), _sampled.setdefault(model, {})
    if key not in kept:
        if len(kept) == KEPT_PICTURES:
            del kept[next(iter(kept))]
        if isinstance(model, Partition):
            kept[key] = model.grid_scores(grid).argmax(axis=2).astype(np.int16)
        else:
            kept[key] = model.predict(grid.points()).reshape(grid.shape)
    return kept[key]
