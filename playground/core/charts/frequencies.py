"""How often each outcome was seen, beside what a law expects."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart
from playground.data.dataset import Array


@dataclass(frozen=True, eq=False)
class Frequencies(Chart):
    """A bar for each share `seen`, and a dot for each share `expected`.

    The outcomes have `names`, or else are equal bins over `span`, and then the dots are joined into a curve.
    """

    seen: Array
    expected: Array
    x_label: str
    names: Sequence[str] = ()
    span: tuple[float, float] = (0, 1)
    focus: int | None = None
    bins: Array | None = None  # the bar of each of `data_rows`
