"""The points against other quantities than the canvas's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from playground.core.charts import CanvasView, Chart
from playground.textbook.arrays import Array


@dataclass(frozen=True, eq=False)
class Scatter(Chart):
    """The vertical axis runs from −`reach` to `reach`. `line` has an x and a y in each row.

    The `label` names both axes, as in "residual by prediction".
    """

    x: Array
    y: Array
    label: str
    reach: float
    line: Array | None = None
    line_label: str = ""


@dataclass(frozen=True, eq=False)
class Embedding(Chart):
    """`coordinates` has one or two columns, called `names`. With one, each class in `groups` gets a lane of its own.

    `focus` is a row to ring. The first axis runs at least `reach` to either side of 0, so that it holds still.
    If it is `shaded`, the first coordinate colours the points.
    """

    coordinates: Array
    names: Sequence[str]
    groups: Array
    classes: Sequence[str]
    focus: int | None = None
    reach: float = 0
    shaded: bool = False


@dataclass(frozen=True, eq=False)
class PairPlot:
    """`groups` are the points' classes; without them, `shades` from 0 to 1 give the colour.

    With a mask `test`, those points are hollow and the others faint. An axis of categories has `levels`.
    Without a name `across`, the axes have no units, and `up` is a heading. `data_rows` are as a chart's.
    """

    xy: Array
    across: str
    up: str
    groups: Array | None = None
    shades: Array | None = None
    test: Array | None = None
    levels: tuple[Sequence[str], Sequence[str]] = ((), ())
    data_rows: Array | None = None


@dataclass(frozen=True, eq=False)
class PairPlots(Chart):
    """Side by side, or one above the other in a tall space."""

    plots: Sequence[PairPlot]

    def on_canvas(self, view: CanvasView) -> "PairPlots":
        plots = [
            plot if plot.data_rows is None else replace(plot, data_rows=view.table_rows(plot.data_rows))
            for plot in self.plots
        ]
        return replace(self, plots=plots)
