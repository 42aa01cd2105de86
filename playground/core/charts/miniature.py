"""A small copy of the canvas, to set beside others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from playground.core.charts import CanvasView, Chart
from playground.core.marks import Dots, Mark, Places, Sketch
from playground.core.models import Model, Partition, Regressor
from playground.textbook.arrays import Array


@dataclass(frozen=True, eq=False)
class Miniature(Chart):
    """Points `at` some places, with a model's regions or curve. `note` goes in a corner.

    extent: the places that it has room for. Miniatures with the same can be compared.
    groups, wrong, hollow: the points' classes, which of them are crossed out, and which are held out.
    sketches: other models, as lines.
    marks: lines, boxes and rings, as on the canvas.
    axes: the names of the canvas's axes, if it is to have ticks. `classes` are for its key.
    regions: in a frame, what has become of a classifier `model`. A regressor has joined the sketches.
    """

    note: str
    at: Places
    extent: Places
    model: Model | None = None
    groups: Array | None = None
    wrong: Array | None = None
    hollow: Array | None = None
    sketches: Sequence[Mark] = ()
    regions: Any = None
    marks: Sequence[Mark] = ()
    axes: tuple[str, str] | None = None
    classes: Sequence[str] = ()

    def on_canvas(self, view: CanvasView) -> "Miniature":
        at, extent = (cast(Dots, view.place(Dots(places))).at for places in (self.at, self.extent))
        curve = [Sketch(self.model, dashed=False)] if isinstance(self.model, Regressor) else []
        return replace(
            cast(Miniature, super().on_canvas(view)),
            at=at,
            extent=extent,
            model=None,
            marks=list(map(view.place, self.marks)),
            sketches=list(map(view.place, (*self.sketches, *curve))),
            regions=view.regions(self.model, shaded=False) if isinstance(self.model, Partition) else None,
        )
