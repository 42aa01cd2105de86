"""How items look in one view."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtGui import QColor, QPainter, QPen

from playground.textbook.arrays import Array
from playground.ui.paint.brush import Brush, pen_of
from playground.ui.theme import Theme

Ink = str | QColor


@dataclass(frozen=True, eq=False)
class Style:
    """A scene is laid out in logical pixels and shown `scale` times as large, on a screen with `ratio` dots to each.

    `colours` maps the algorithm's class indices to the table's. `selected` are the table's selected rows.
    A view that is not `live` goes into a file, so it offers nothing to scroll, drag or click. A `vector` one
    goes into an SVG or a PDF. A table may be up to `most_growth` times its usual size.
    """

    theme: Theme
    colours: Array | None = None
    scale: float = 1
    ratio: float = 1
    live: bool = True
    vector: bool = False
    selected: Array = field(default_factory=lambda: np.empty(0, int))
    most_growth: float = 1

    def pen(self, ink: Ink | None, width: float = 1, dashed: bool = False) -> QPen:
        """pyqtgraph draws in the data's units, so its pens are cosmetic, and must be scaled by hand."""
        pen = QPen(pen_of(ink, width, self.theme.weight * self.scale * self.ratio, dashed))
        pen.setCosmetic(True)
        return pen

    def brush(self, painter: QPainter) -> Brush:
        return Brush(painter, self.theme, self.colours)

    def group(self, index: int) -> str:
        """The colour of one of the algorithm's classes, or of a cluster."""
        is_class = self.colours is not None and 0 <= index < len(self.colours)
        return self.theme.group(int(self.colours[index]) if self.colours is not None and is_class else index)
