"""Parts of a whole, largest first, with their running total."""

from dataclasses import dataclass

from playground.core.charts import Chart
from playground.data.dataset import Array


@dataclass(frozen=True, eq=False)
class Scree(Chart):
    """The first `kept` of `shares` stand out. The axis has room for `places`, so that it holds still as they arrive."""

    shares: Array
    kept: int
    places: int
    part: str
