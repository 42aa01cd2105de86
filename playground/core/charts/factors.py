"""A product that is worked out for each class, one factor under another."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart
from playground.textbook.arrays import Array


@dataclass(frozen=True, eq=False)
class FactorRow:
    """A bar for each class so far. `lengths` run from 0 to 1, since no two rows have the same scale."""

    label: str
    lengths: Array
    texts: Sequence[str]


@dataclass(frozen=True, eq=False)
class Factors(Chart):
    """`classes` are the names of the bars in each row, and `groups` their colours. `focus` indexes `rows`."""

    rows: Sequence[FactorRow]
    classes: Sequence[str]
    groups: Sequence[int]
    focus: int | None = None
