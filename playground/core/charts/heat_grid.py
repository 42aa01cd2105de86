"""A score for each pair of two settings."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart
from playground.data.dataset import Array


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
