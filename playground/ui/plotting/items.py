"""The items that pyqtgraph lacks, and the few that differ from its own."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QPaintEngine, QPainter, QPen

from playground.core.charts import Threshold
from playground.textbook.arrays import Array
from playground.ui.errors import reported
from playground.ui.paint.brush import CENTRE, Brush, font
from playground.ui.plotting.box import Box
from playground.ui.plotting.style import Ink, Style
from playground.ui.plotting.zones import Zone
from playground.ui.theme import SMALL

Paint = Callable[[Brush], Sequence[Zone] | None]
LONG_PIECE = 100  # corners


class Drawing(pg.GraphicsObject):
    """Paints in pixels from its box's corner, so that text and glyphs keep their size as the box zooms."""

    def __init__(self) -> None:
        super().__init__()
        self.zones: Sequence[Zone] = ()
        self._content: tuple[Style, Paint] | None = None
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def display(self, style: Style, paint: Paint) -> None:
        self._content = style, paint
        self.update()

    def boundingRect(self) -> QRectF:
        return _in_sight(self)

    def viewRangeChanged(self) -> None:
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self._content:
            style, paint = self._content
            with reported():
                painter.setWorldTransform(self.getViewBox().to_device)
                self.zones = paint(style.brush(painter)) or ()


class Line(pg.PlotCurveItem):
    """It claims the whole box. Finding its true bounds takes pyqtgraph longer than drawing it."""

    def boundingRect(self) -> QRectF:
        return _in_sight(self)

    def paint(self, painter: QPainter, *options: Any) -> None:
        """Qt goes through a whole path for each strip of rows that it fills, so long dashed lines go one by one."""
        pen, is_raster = self.opts["pen"], painter.paintEngine().type() == QPaintEngine.Type.Raster
        is_long = len(self.yData) > LONG_PIECE * (1 + np.isnan(self.yData).sum())
        if not (is_raster and is_long and pen.style() == Qt.PenStyle.CustomDashLine):
            super().paint(painter, *options)
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen)
        for piece in self.getPath().toSubpathPolygons():
            painter.drawPolyline(piece)


class Rectangles(pg.BarGraphItem):
    """Like a `Line`, it claims the whole box."""

    def __init__(self) -> None:
        super().__init__(x0=[0], x1=[0], y0=[0], y1=[0])

    def boundingRect(self) -> QRectF:
        return _in_sight(self)


class Dots(pg.ScatterPlotItem):
    def display(self, places: tuple[Array, Array], size: float, pen: QPen, brush: QBrush) -> None:
        """pyqtgraph keeps a picture for every pen and brush that it is given, so it gets one only on a change."""
        if (size, pen, brush) != (self.opts["size"], self.opts["pen"], self.opts["brush"]):
            self.fragmentAtlas.clear()
            self.opts.update(size=size, pen=QPen(pen), brush=QBrush(brush))
        self.setData(*places, antialias=True)

    def mouseClickEvent(self, event: Any) -> None:
        event.ignore()  # or a double click on a dot would never reach the box


class Raster(pg.ImageItem):
    """Its pixels are squares, unless it is `smooth`."""

    def __init__(self, smooth: bool) -> None:
        super().__init__()
        self._smooth = smooth

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self._smooth)
        super().paint(painter)


def _in_sight(item: pg.GraphicsObject) -> QRectF:
    box = item.getViewBox()
    return box.viewRect() if isinstance(box, Box) else QRectF()


class Painting(pg.GraphicsWidget):
    """Paints outside the box, in pixels from its own corner."""

    def __init__(self, parent: pg.GraphicsWidget) -> None:
        super().__init__(parent)
        self._content: tuple[Style, Paint] | None = None
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def display(self, style: Style, paint: Paint) -> None:
        self._content = style, paint
        self.setVisible(True)
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self._content:
            style, paint = self._content
            with reported():
                paint(style.brush(painter))


class Label(pg.TextItem):
    """One line of plain text, on a rounded patch if it has a `fill`."""

    def __init__(self) -> None:
        super().__init__()
        self.textItem.document().setDocumentMargin(1)
        self.textItem.hide()  # it only measures: its own text would lose its weight in an SVG or a PDF
        self._patch: Ink | None = None

    def display(self, text: str, ink: Ink, anchor: tuple[float, float], bold: bool, fill: Ink | None) -> None:
        self._patch = fill
        self.setFont(font(SMALL, bold))
        self.setColor(QColor(ink))
        self.setPlainText(f" {text} " if fill else text)
        self.setAnchor(anchor)

    def viewTransformChanged(self) -> None:
        self.updateTransform()

    def paint(self, painter: QPainter, *_: Any) -> None:
        # pyqtgraph's own would drop the view's magnification.
        if self._patch:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self._patch))
            painter.drawRoundedRect(self.boundingRect(), 6, 6)
        painter.setFont(self.textItem.font())
        painter.setPen(self.textItem.defaultTextColor())
        painter.drawText(self.boundingRect(), CENTRE, self.toPlainText())


class Handle(pg.InfiniteLine):
    """A line to drag. Its label, which stays inside the box, drags it too."""

    def __init__(self, horizontal: bool) -> None:
        super().__init__(angle=0 if horizontal else 90, movable=True)
        self.horizontal = horizontal
        self.label_at = 1.0  # how far along a level line
        self.threshold: Threshold | None = None
        self.grip = _Grip(self)
        self.setCursor(Qt.CursorShape.SplitVCursor if horizontal else Qt.CursorShape.SplitHCursor)
        self.grip.setCursor(self.cursor())
        self._maxMarkerSize = 4  # pixels either side within which it can be caught
        self.sigPositionChanged.connect(self.place_grip)

    def display(self, style: Style, place: float, ink: Ink, width: float, text: str = "") -> None:
        self.setPen(style.pen(ink, width))
        self.setHoverPen(style.pen(ink, width + 1.5))
        if not self.moving:  # frames lag behind the hand
            self.setValue(place)
        self.grip.display(text, style.theme.on_accent, (0, 0), True, ink)
        self.grip.setVisible(bool(text))
        self.place_grip()

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.place_grip()

    def place_grip(self) -> None:
        box = self.getViewBox()
        if isinstance(box, Box):
            size = self.grip.textItem.boundingRect().size()
            x, y = box.to_pixels(self.value(), self.value())[0].tolist()
            room_x, room_y = box.width() - size.width(), box.height() - size.height()
            left, top = (
                (self.label_at * room_x, y - size.height() / 2) if self.horizontal else (x - size.width() / 2, 0)
            )
            self.grip.setParentItem(box)
            self.grip.setPos(max(min(left, room_x), 0), max(min(top, room_y), 0))

    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        self.grip.setVisible(visible and bool(self.grip.toPlainText().strip()))


class Target(pg.TargetItem):
    """Catches the drag of a point that its chart draws. Only its rim shows, under the pointer."""

    sigDragged = Signal(object)

    def __init__(self, size: float) -> None:
        super().__init__(size=size, symbol="o", pen=pg.mkPen(None), brush=pg.mkBrush(None), hoverBrush=pg.mkBrush(None))
        self.setCursor(Qt.CursorShape.SizeAllCursor)

    def mouseDragEvent(self, event: Any) -> None:
        super().mouseDragEvent(event)
        if event.isAccepted():
            self.sigDragged.emit(self)


class _Grip(Label):
    def __init__(self, handle: Handle) -> None:
        super().__init__()
        self.handle, self._offset = handle, QPointF()
        self.setZValue(1)

    def mouseDragEvent(self, event: Any) -> None:
        handle, box = self.handle, self.handle.getViewBox()
        event.accept()
        if event.isStart():
            self._offset = handle.pos() - box.mapSceneToView(event.buttonDownScenePos())
        handle.moving = not event.isFinish()
        handle.setPos(box.mapSceneToView(event.scenePos()) + self._offset)
        handle.sigDragged.emit(handle)
        if event.isFinish():
            handle.sigPositionChangeFinished.emit(handle)
