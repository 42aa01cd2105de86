"""Values above and below zero, such as errors, against another quantity."""

from dataclasses import dataclass

from playground.core.charts import Chart
from playground.data.dataset import Array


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
