"""One feature, cut into bins in several ways."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart
from playground.textbook.arrays import Array


@dataclass(frozen=True, eq=False)
class Binning:
    """`edges` run from the minimum to the maximum, or are None before the cut. `texts` name the inner ones.

    `means` are those between which k-means has put them, and `note` says how far it has come.
    """

    name: str
    edges: Array | None = None
    texts: Sequence[str] = ()
    means: Sequence[float] = ()
    note: str = ""


@dataclass(frozen=True, eq=False)
class Binnings(Chart):
    """A lane for each way, with the values along its floor and a bar over each bin. The one in `focus` stands out.

    Bins are `coloured` like groups, unless classes have those colours.
    """

    values: Array
    x_label: str
    lanes: Sequence[Binning]
    focus: int
    coloured: bool = False
