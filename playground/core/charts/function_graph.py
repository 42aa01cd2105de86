"""The graph of a function, with the places at which a model uses it."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart, Curve
from playground.textbook.arrays import Array


@dataclass(frozen=True, eq=False)
class FunctionGraph(Chart):
    """The first of `curves` is the function, and spans the axis. `points` is (n, 2), and the legend's `point_label`.

    With `groups` the points are drawn as those classes. The one at index `focus` is ringed, and has the `note`.
    """

    curves: Sequence[Curve]
    points: Array
    x_label: str
    y_label: str = ""
    point_label: str = ""
    groups: Array | None = None
    focus: int | None = None
    note: str = ""
