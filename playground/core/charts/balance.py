"""Things that count for one side or the other."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart
from playground.data.dataset import Array


@dataclass(frozen=True, eq=False)
class Balance(Chart):
    """Signed bars: negative values speak for the first of `sides`, in the colour of the first of `groups`.

    Where not all fit, the shortest come last or are left out, but never one in `focus`.
    """

    labels: Sequence[str]
    values: Array
    measure: str
    sides: tuple[str, str]
    groups: tuple[int, int]
    focus: Sequence[int] = ()
    lengths: Array | None = None  # between two steps: each bar as drawn, from -1 to 1
