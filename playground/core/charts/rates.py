"""Several rates for each of several sets of points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from playground.core.charts import CanvasView, Chart
from playground.core.marks import Mark
from playground.data.dataset import Array


@dataclass(frozen=True, eq=False)
class RateRow:
    """`counts` has, for each measure, how many and out of how many; None until they are known.

    `earlier` counts are marked for comparison. Hovering lights `region`. `colour` is one of the theme's groups.
    """

    label: str
    region: Mark
    counts: Array | None = None
    earlier: Array | None = None
    colour: int | None = None


@dataclass(frozen=True, eq=False)
class Rates(Chart):
    measures: Sequence[str]
    rows: Sequence[RateRow]
    focus: int | None = None
    earlier_label: str = "before"

    def on_canvas(self, view: CanvasView) -> "Rates":
        return replace(self, rows=[replace(row, region=view.place(row.region)) for row in self.rows])
