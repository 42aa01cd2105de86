"""What a chart's view can show in a box with axes: curves, dots, bars, lines, text and images."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QBrush, QColor
from PySide6.QtWidgets import QGraphicsPolygonItem

from playground.core.charts import Threshold
from playground.textbook.arrays import Array
from playground.ui.paint.arrays import sharp
from playground.ui.paint.brush import CENTRE, Brush, centred_lines, polygon, wrapped
from playground.ui.plotting.axes import Axes
from playground.ui.plotting.axis import LINE
from playground.ui.plotting.items import Dots, Handle, Label, Line, Raster, Rectangles, Target
from playground.ui.plotting.style import Ink
from playground.wording import num


class Plot(Axes):
    """Each method shows one item, within `showing`, and returns it."""

    def curve(self, x: Any, y: Any, ink: Ink, width: float = 2, dashed: bool = False) -> pg.PlotCurveItem:
        """NaN leaves a gap."""
        item, places, pen = self.take(Line), self._placed(x, y), self.look.pen(ink, width, dashed)
        if self._differs(item, places, pen):
            item.setData(*places, pen=pen, connect="finite", antialias=True)
        return item

    def segments(
        self, x0: Any, y0: Any, x1: Any, y1: Any, ink: Ink, width: float = 1, dashed: bool = False
    ) -> pg.PlotCurveItem:
        x0, y0, x1, y1 = np.broadcast_arrays(*map(np.atleast_1d, (x0, y0, x1, y1)))
        gaps = np.full(len(x0), np.nan)
        return self.curve(
            np.column_stack([x0, x1, x1]).ravel(), np.column_stack([y0, y1, gaps]).ravel(), ink, width, dashed
        )

    def area(self, x: Any, y: Any, fill: Ink) -> QGraphicsPolygonItem:
        """Inside this outline."""
        item = self.take(QGraphicsPolygonItem)
        item.setPolygon(polygon(np.column_stack(self._placed(x, y))))
        item.setPen(self.look.pen(None))
        item.setBrush(_fill(fill))
        return item

    def band(self, x: Any, low: Any, high: Any, fill: Ink) -> pg.FillBetweenItem:
        item = self.take(_fill_between)
        for edge, y in zip(item.curves, (low, high), strict=True):
            edge.setData(*self._placed(x, y))
        item.setBrush(QColor(fill))
        return item

    def dots(
        self, x: Any, y: Any, fill: Ink | None, size: float = 6, edge: Ink | None = None, width: float = 1.5
    ) -> pg.ScatterPlotItem:
        item, pen = self.take(Dots), self.look.pen(edge, width)
        places, size, brush = self._placed(x, y), size * self.look.scale, _fill(fill)
        if self._differs(item, places, size, pen, brush):
            item.display(places, size, pen, brush)
        return item

    def bars(
        self, left: Any, right: Any, low: Any, high: Any, fill: Ink | None, edge: Ink | None = None, width: float = 1
    ) -> pg.BarGraphItem:
        item = self.take(Rectangles)
        pen, brush = self.look.pen(edge, width), _fill(fill)
        left, right, low, high = np.broadcast_arrays(*map(np.atleast_1d, (left, right, low, high)))
        (x0, y0), (x1, y1) = self._placed(left, low), self._placed(right, high)
        if self._differs(item, (x0, x1, y0, y1), pen, brush):
            item.setOpts(x0=x0, x1=x1, y0=y0, y1=y1, pen=pen, brush=brush)
        return item

    def coloured_bars(self, left: Any, right: Any, low: Any, high: Any, fills: Sequence[Ink]) -> None:
        """A fill for each bar, and an item for each different fill."""
        names = np.array([QColor(fill).name(QColor.NameFormat.HexArgb) for fill in fills])
        *sides, _ = np.broadcast_arrays(left, right, low, high, names)
        for name in np.unique(names).tolist():
            left, right, low, high = (side[names == name] for side in sides)
            self.bars(left, right, low, high, name)

    def line(
        self, value: float, ink: Ink, width: float = 1, dashed: bool = False, horizontal: bool = False
    ) -> pg.InfiniteLine:
        item = self.take(pg.InfiniteLine, None, 0 if horizontal else 90)
        item.setPen(self.look.pen(ink, width, dashed))
        item.setValue(float((self.up if horizontal else self.across).placed(value)))
        return item

    def threshold(self, threshold: Threshold, horizontal: bool = False, label_at: float = 1) -> Handle:
        """A line whose drag sets a parameter. It waits at the edge if its value lies beyond."""
        item, axis = self.take(Handle, horizontal), self.up if horizontal else self.across
        text = f"{'↕ ' if horizontal else '↔ '}" * self.look.live + f"{threshold.label} {num(threshold.value)}"
        item.threshold = threshold
        item.label_at = label_at
        place = float(np.clip(axis.placed(threshold.value), *axis.span))
        item.display(self.look, place, self.look.theme.of_role(threshold.role), 2, text)
        return item

    def target(self, x: float, y: float) -> Target:
        """Lets the chart's `point` be dragged from here."""
        item = self.take(Target, round(26 * self.look.scale))
        item.setHoverPen(self.look.pen(self.look.theme.accent))
        if not item.moving:
            item.setPos(x, y)
        return item

    def cursor_at(self, value: float, text: str = "") -> Handle:
        """The line at the step on screen. Dragging it goes to the steps that the `reader` finds."""
        item, theme = self.take(Handle, False), self.look.theme
        item.threshold = None
        ink, width, text = (theme.alert, 2, "↔ " * self.look.live + text) if text else (theme.ink, 1, "")
        item.display(self.look, float(self.across.placed(value)), ink, width, text)
        return item

    def text(
        self,
        x: float,
        y: float,
        text: str,
        ink: Ink = "",
        anchor: tuple[float, float] = (0.5, 0.5),
        bold: bool = False,
        fill: Ink | None = None,
    ) -> Label:
        item = self.take(Label)
        item.display(text, ink or self.look.theme.ink, anchor, bold, fill)
        item.setPos(float(self.across.placed(x)), float(self.up.placed(y)))
        item.updateTransform(force=True)
        return item

    def image(self, rgba: Array, rect: QRectF, smooth: bool = False) -> pg.ImageItem:
        """Shape (rows, columns, 4), in bytes. The first row lies at the rectangle's lowest y."""
        item = self.take(Raster, smooth)
        rgba = sharp(rgba) if self.look.vector and not smooth else rgba
        if self._differs(item, [rgba], rgba.shape):
            item.setImage(rgba, autoLevels=False)
        item.setRect(rect)
        return item

    def say(self, message: str) -> None:
        """Instead of a chart."""

        def paint(brush: Brush) -> None:
            for place, line in centred_lines(self.box.rect(), wrapped(message, self.box.width() - 40), LINE):
                brush.text(place, line, brush.theme.muted, align=CENTRE)

        self.drawing(paint)


def _fill(ink: Ink | None) -> QBrush:
    return QBrush() if ink is None else QBrush(QColor(ink))


def _fill_between() -> pg.FillBetweenItem:
    return pg.FillBetweenItem(pg.PlotCurveItem(), pg.PlotCurveItem())
