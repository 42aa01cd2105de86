"""Several labellings of one sequence, one below the other."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart
from playground.data.dataset import Array


@dataclass(frozen=True, eq=False)
class Ribbons(Chart):
    """`groups` is (ribbons, items) and indexes `classes`; below 0 is a gap. Where a ribbon differs from the first,
    it is marked. `places` are the items that `data_rows` are."""

    labels: Sequence[str]
    groups: Array
    classes: Sequence[str]
    x_label: str
    places: Array | None = None
