"""Many named quantities followed along one axis, such as weights while a penalty weakens."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart
from playground.data.dataset import Array


@dataclass(frozen=True, eq=False)
class Paths(Chart):
    """`x` runs left to right over the whole way; `values`, (steps, names), has a row for each x reached so far."""

    x: Array
    values: Array
    names: Sequence[str]
    x_label: str
    measure: str
    log: bool = False
