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

# Each model's latest picture and the grid that it is of, so that a frame samples only the models that are new.
_sampled: WeakKeyDictionary[Partition | Regressor, tuple[bytes, Array]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Panel:
    """`label` goes under the picture. Hovering shows `description` and lights `region` on the canvas.

    `in_use` says at which positions a classifier counts; elsewhere its picture is grey.
    `sizes` are the weights of the gallery's points in this picture.
    """

    label: str
    model: Partition | Regressor
    description: str = ""
    region: Mark | None = None
    in_use: Callable[[Array], Array] | None = None
    sizes: Array | None = None


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """A panel as plain data, bottom row first.

    groups: (rows, columns) a classifier's classes, -1 where it is not in use.
    shares: a regressor's values from 0 to 1 between the gallery's ends: (columns,) a curve, (rows, columns) a field.
    """

    label: str
    description: str
    region: Mark | None
    groups: Array | None = None
    shares: Array | None = None
    sizes: Array | None = None


@dataclass(frozen=True, eq=False)
class Gallery(Chart):
    """`focus` indexes `panels`. Of a long list, the MOST_PANELS that end at the focus are shown, or else the first.

    places: how many panels there will be in the end, so that the layout holds still while they arrive.
    awaited: the label of each place, shown while it is empty; by default its number.
    total: how many there are now, if `panels` is only some of them.
    span: the values at the ends of the regressors' shared scale. By default that is the canvas's for curves, and the
        models' own range for fields. `centred` puts 0 in the middle instead, as suits corrections.
    summed: the panels are the terms of a sum, with a plus between them.
    labels: the training rows' classes. If they are few, each picture shows them, at `points` from 0 to 1.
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
    points: Array | None = None
    thumbnails: Sequence[Thumbnail] = ()
    aspect: float = 4 / 3

    def on_canvas(self, view: CanvasView) -> "Gallery":
        first = 0 if self.focus is None else max(0, self.focus + 1 - MOST_PANELS)
        panels = self.panels[first : first + MOST_PANELS]
        curved = view.target_range is not None
        columns = CURVE_SAMPLES if curved else 96 if max(len(panels), self.places) <= 4 else 64
        grid = view.grid(columns, 1 if curved else int(np.clip(columns / view.aspect, 8, columns)))
        pictures = [_picture(panel.model, grid) for panel in panels]
        low, high = self._ends(view, pictures)
        labels = self.labels if self.labels is not None and len(self.labels) <= MOST_POINTS else None

        def thumbnail(panel: Panel, picture: Array) -> Thumbnail:
            plain = Thumbnail(panel.label, panel.description, panel.region and view.place(panel.region))
            if isinstance(panel.model, Regressor):
                shares = ((picture - low) / (high - low) if high > low else np.full(grid.shape, 0.5)).clip(-1, 2)
                return replace(plain, shares=shares[0] if curved else shares)
            if panel.in_use:
                picture = np.where(panel.in_use(grid.points()).reshape(grid.shape), picture, -1)
            return replace(plain, groups=picture, sizes=None if labels is None else panel.sizes)

        return replace(
            self,
            panels=(),
            focus=None if self.focus is None else self.focus - first,
            total=max(self.total, len(self.panels)),
            span=(low, high),
            labels=labels,
            points=None if labels is None else view.fractions(np.arange(len(labels))),
            thumbnails=list(map(thumbnail, panels, pictures)),
            aspect=view.aspect,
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


def _picture(model: Partition | Regressor, grid: Grid) -> Array:
    """Each cell's class or value."""
    key = fingerprint(grid)
    if model not in _sampled or _sampled[model][0] != key:
        if isinstance(model, Partition):
            _sampled[model] = key, model.grid_scores(grid).argmax(axis=2).astype(np.int16)
        else:
            _sampled[model] = key, model.predict(grid.points()).reshape(grid.shape)
    return _sampled[model][1]
