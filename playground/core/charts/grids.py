"""Charts of figures in rows and columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from playground.core.charts import CanvasView, Chart, Table
from playground.textbook.arrays import Array


@dataclass(frozen=True, eq=False)
class HeatGrid(Chart):
    """Cells are counted row by row, from the bottom left. Better values have a stronger colour.

    `values` and `steps` go as far as the cells that are filled in; NaN is a cell that has no score.
    A click on a cell goes to its step.
    """

    columns: Sequence[str]
    rows: Sequence[str]
    values: Array
    x_label: str
    y_label: str
    measure: str
    percent: bool = False
    lower_is_better: bool = False
    focus: int | None = None
    best: int | None = None
    steps: Sequence[int] | Array = ()


@dataclass(frozen=True, eq=False)
class Pairwise(Chart):
    """`values` is square, with a row and a column for each of `names`."""

    values: Array
    names: Sequence[str]


@dataclass(frozen=True, eq=False)
class RateRow:
    """`counts` has, for each measure, how many and out of how many; None until they are known.

    `earlier` counts are given for comparison. `data_rows` are as a chart's.
    A row that is `failed` is worse served than the others; a `total` is of them all.
    """

    label: str
    data_rows: Array
    counts: Array | None = None
    earlier: Array | None = None
    failed: bool = False
    total: bool = False


@dataclass(frozen=True, eq=False)
class Rates(Chart):
    measures: Sequence[str]
    rows: Sequence[RateRow]
    focus: int | None = None
    earlier_label: str = "before"

    def on_canvas(self, view: CanvasView) -> "Rates":
        return replace(self, rows=[replace(row, data_rows=view.table_rows(row.data_rows)) for row in self.rows])


@dataclass(frozen=True, eq=False)
class Scorecard(Table):
    """Each row is a name and a value, and has a few words in `meanings`. `remark` is said above them all."""

    meanings: Sequence[str] = ()
    remark: str = ""
