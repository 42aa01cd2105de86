"""Classes' densities along one axis, and the decisions that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart
from playground.textbook.arrays import Array


@dataclass(frozen=True, eq=False)
class Densities(Chart):
    """`heights` is (classes so far, len(x)). Below the axis lies a point for each of `values`, of class `groups`.

    decided: (len(x),) the class that is decided at each x. What lies under any other class's curve is an error.
    thresholds: where the decision changes; `earlier` is where it did under the rule before.
    focus: the x at which the curves are read off.
    """

    x: Array
    heights: Array
    classes: Sequence[str]
    x_label: str
    y_label: str
    values: Array
    groups: Array
    decided: Array | None = None
    thresholds: Sequence[float] = ()
    earlier: Sequence[float] = ()
    focus: float | None = None
    weights: Sequence[str] = ()  # written over each peak: what its density is multiplied by
    shaded: str = "error"  # what the area under the other classes' curves measures
    rules: tuple[str, str] = ("", "")  # the names of the rules behind `thresholds` and `earlier`
