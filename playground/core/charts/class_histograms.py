"""How one quantity is spread within each class."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart
from playground.data.dataset import Array


@dataclass(frozen=True, eq=False)
class ClassHistograms(Chart):
    """A lane for each class, with its mean and a whisker of one standard deviation. `groups` indexes `names`."""

    values: Array
    groups: Array
    names: Sequence[str]
    x_label: str
