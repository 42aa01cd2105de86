"""One feature, cut into bins in several ways."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart
from playground.textbook.arrays import Array


@dataclass(frozen=True, eq=False)
class Binning:
    """`edges` run from the minimum to the maximum, or are None before the cut. `texts` name the inner ones."""

    name: str
    edges: Array | None = None
    texts: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Binnings(Chart):
    """A lane for each way, with the values along its floor and a bar over each bin. The one in `focus` stands out."""

    values: Array
    x_label: str
    lanes: Sequence[Binning]
    focus: int
