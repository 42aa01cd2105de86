"""Each point's value in rising order, such as DBSCAN's k-distances."""

from dataclasses import dataclass

from playground.core.charts import Chart, Threshold
from playground.textbook.arrays import Array


@dataclass(frozen=True, eq=False)
class SortedValues(Chart):
    """`values` are in any order, and `groups` colours them. `focus` indexes the one to ring."""

    values: Array
    groups: Array
    measure: str
    threshold: Threshold
    focus: int | None = None
