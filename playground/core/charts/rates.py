"""Several rates for each of several sets of points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from playground.core.charts import CanvasView, Chart
from playground.data.dataset import Array


@dataclass(frozen=True, eq=False)
class RateRow:
    """`counts` has, for each measure, how many and out of how many; None until they are known.

    `earlier` counts are marked for comparison. `data_rows` are as a chart's. `colour` is one of the theme's groups.
    """

    label: str
    data_rows: Array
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
        return replace(self, rows=[replace(row, data_rows=view.table_rows(row.data_rows)) for row in self.rows])
