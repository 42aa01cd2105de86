"""The points against two quantities that need not be on the canvas's axes."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart
from playground.data.dataset import Array


@dataclass(frozen=True, eq=False)
class PairPlot:
    """`groups` are the points' classes; without them, `shades` from 0 to 1 give the colour.

    With a mask `test`, those points are hollow and the others faint.
    """

    xy: Array
    across: str
    up: str
    groups: Array | None = None
    shades: Array | None = None
    test: Array | None = None


@dataclass(frozen=True, eq=False)
class PairPlots(Chart):
    """Side by side, or one above the other in a tall space. There are no ticks: the pattern is the point."""

    plots: Sequence[PairPlot]
