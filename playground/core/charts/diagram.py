"""A chart of units in layers, joined by weights. Each unit is a small picture of what it makes of the canvas."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.core.charts import CanvasView, Chart
from playground.textbook.arrays import Array

MAP_CELLS = 48
CURVE_POINTS = 120


@dataclass(frozen=True, eq=False)
class Unit:
    """`text` is shown on hover, and `note`, a few characters, beside the unit.

    `span` holds the values at the two ends of its colour scale; by default they are ± its largest. `groups` gives
    those ends the colours of two classes. An `is_target` unit's curve is drawn to the scale of the canvas.
    """

    name: str
    text: str = ""
    note: str = ""
    span: tuple[float, float] | None = None
    groups: tuple[int, int] | None = None
    is_target: bool = False
    off: bool = False


@dataclass(frozen=True, eq=False)
class Picture:
    """A unit's values as shares of the way from `low` to `high`: a map, bottom row first, or with one axis a curve."""

    shares: Array
    low: float
    high: float
    least: float
    most: float


@dataclass(frozen=True, eq=False)
class Layer:
    """`weights` lead into it: a column for each unit, holding its bias and then a weight for each earlier unit."""

    title: str
    units: Sequence[Unit]
    weights: Array | None = None
    pictures: Sequence[Picture] = ()


@dataclass(frozen=True, eq=False)
class Diagram(Chart):
    """`values` gives each layer's values, a column for each unit, at positions in the space of `Data.X`.
    Without it, the units are plain nodes.

    A weight's place is (layer, row, column), where layer 0 is the first that has weights. Editing one adds a row of
    the moment, its place and its value to the `changes` parameter named in `parameter`.
    The unit in `focus`, (layer, unit), and the weights in `lit` stand out; arrows on those run `backwards` or not.
    """

    layers: Sequence[Layer]
    values: Callable[[Array], Sequence[Array]] | None
    parameter: str = ""
    focus: tuple[int, int] | None = None
    lit: Sequence[tuple[int, int, int]] = ()
    backwards: bool | None = None
    aspect: float = 1

    def on_canvas(self, view: CanvasView) -> "Diagram":
        if self.values is None:
            return self
        rows = int(np.clip(MAP_CELLS / view.aspect, MAP_CELLS / 2, MAP_CELLS))
        grid = view.grid(CURVE_POINTS, 1) if view.target_range else view.grid(MAP_CELLS, rows)
        shape = (CURVE_POINTS,) if view.target_range else grid.shape
        layers = [
            replace(
                layer,
                pictures=[
                    _picture(unit, column.reshape(shape), view.target_range)
                    for unit, column in zip(layer.units, values.T, strict=True)
                ],
            )
            for layer, values in zip(self.layers, self.values(grid.points()), strict=True)
        ]
        return replace(self, layers=layers, values=None, aspect=view.aspect)


def _picture(unit: Unit, values: Array, target_range: tuple[float, float] | None) -> Picture:
    least, most = float(values.min()), float(values.max())
    reach = max(-least, most) if least < most else max(abs(most), 1)
    low, high = unit.span or (-reach, reach)
    if target_range and unit.is_target:
        low, high = target_range
    elif target_range:
        low, high = min(least, 0) - reach / 8, max(most, 0) + reach / 8
    return Picture(((values - low) / ((high - low) or 1)).clip(-1, 2).astype(np.float32), low, high, least, most)
