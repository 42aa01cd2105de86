"""A bar for each point, sorted within its cluster."""

from dataclasses import dataclass

from playground.core.charts import Chart
from playground.data.dataset import Array


@dataclass(frozen=True, eq=False)
class Silhouettes(Chart):
    """`values` run from −1 to 1, one for each point. If there are none, `instead` says why."""

    values: Array
    groups: Array
    instead: str = ""
