"""The subsets of a few items, in rows by size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from playground.core.charts import Chart
from playground.textbook.arrays import Array

Subset = tuple[int, ...]  # places in the lattice's `items`, rising
Status = Literal["not counted", "frequent", "infrequent", "pruned"]


@dataclass(frozen=True, eq=False)
class Node:
    """`holders` says for each of the chart's `data_rows` whether it holds the itemset."""

    status: Status
    count: int | None = None
    outlined: bool = False
    holders: Array | None = None


@dataclass(frozen=True, eq=False)
class Lattice(Chart):
    """`nodes` has every subset of `items`. Each also holds the `common` items, for which the empty subset stands.

    `arrow` leads from one subset to another, and has a text.
    """

    items: Sequence[str]
    nodes: Mapping[Subset, Node]
    heading: str
    common: Sequence[str] = ()
    arrow: tuple[Subset, Subset, str] | None = None
