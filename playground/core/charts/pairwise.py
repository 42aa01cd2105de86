"""A signed number for each pair of names, such as the covariances of columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart
from playground.data.dataset import Array


@dataclass(frozen=True, eq=False)
class Pairwise(Chart):
    """`values` is square, with a row and a column for each of `names`."""

    values: Array
    names: Sequence[str]
