"""A bar for each point, sorted within its cluster."""

from dataclasses import dataclass, replace

from playground.core.charts import CanvasView, Chart
from playground.core.marks import Rings
from playground.data.dataset import Array


@dataclass(frozen=True, eq=False)
class Silhouettes(Chart):
    """`values` run from −1 to 1, one for each of `points`. If there are none, `instead` says why."""

    values: Array
    groups: Array
    points: Rings
    instead: str = ""

    def on_canvas(self, view: CanvasView) -> "Silhouettes":
        placed = view.place(self.points)
        assert isinstance(placed, Rings)
        return replace(self, points=placed)
