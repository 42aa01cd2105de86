"""The widget that shows a scene of pyqtgraph items, on screen or into any painter."""

import atexit
from collections.abc import Callable
from functools import cache
from typing import Generic, TypeVar

import pyqtgraph as pg
import shiboken6
from PySide6.QtCore import QCoreApplication, QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QKeyEvent, QNativeGestureEvent, QShowEvent, QTransform
from PySide6.QtWidgets import QGraphicsScene, QWidget

from playground.ui.errors import raised, reported
from playground.ui.paint.brush import Brush
from playground.ui.plotting.box import Box
from playground.ui.plotting.style import Style

Item = TypeVar("Item", bound=pg.GraphicsWidget)
REFILL = QEvent.Type(QEvent.registerEventType())


class Host(pg.GraphicsView, Generic[Item]):
    """Its one `item` fills it, laid out in logical pixels and shown `magnification` times as large."""

    magnification, _outdated = 1.0, True

    def __init__(self, item: Item, parent: QWidget | None = None) -> None:
        super().__init__(parent, background=None)
        self.item = item
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)  # most items move at every step
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)  # a dropped file is the window's
        self.scene().sigPrepareForPaint.connect(self.bring_up_to_date)  # before any box hears of it
        self.setCentralItem(item)

    def magnify(self, magnification: float) -> None:
        if magnification != self.magnification:
            self.magnification = magnification
            self.resizeEvent(None)

    def fill(self) -> None:
        """Gives the items their content, some time between `redraw` and the next paint."""

    def redraw(self) -> None:
        """Many changes in one turn of the event loop make one picture, and those that nobody sees make none."""
        if not self._outdated:
            self._outdated = True
            QCoreApplication.postEvent(self, QEvent(REFILL), Qt.EventPriority.LowEventPriority.value)

    def bring_up_to_date(self) -> None:
        if self._outdated:
            self._outdated = False
            with reported():
                self.fill()

    def customEvent(self, event: QEvent) -> None:
        """Before the paint, because items that change during one ask for a second."""
        if event.type() == REFILL and self._outdated and self.isVisible():
            self.item.update()
            self.scene().prepareForPaint()

    def showEvent(self, event: QShowEvent) -> None:
        self._outdated = True

    def paint_on(self, background: str) -> None:
        if self.backgroundBrush() != QBrush(QColor(background)):
            self.setBackground(background)

    def logical(self, position: QPointF) -> QPointF:
        return position / self.magnification

    def resizeEvent(self, event: QEvent | None) -> None:
        self.range = QRectF(0, 0, self.width() / self.magnification, self.height() / self.magnification)
        self.updateMatrix()
        if self.centralWidget is not None:
            self.centralWidget.setGeometry(self.range)
            self.redraw()

    def updateMatrix(self, propagate: bool = True) -> None:
        self.setSceneRect(self.range)
        self.setTransform(QTransform.fromScale(self.magnification, self.magnification))
        self.sigDeviceTransformChanged.emit(self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # keys step the algorithm

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            spot = self.logical(event.position())
            for box in self.scene().items(spot):
                if isinstance(box, Box):
                    box.pinch(1 + event.value(), spot)
            return True
        return bool(super().viewportEvent(event))


def paint_offscreen(brush: Brush, rect: QRectF, kind: type[Item], fill: Callable[[Item, Style], object]) -> Item:
    """Paints an item of this kind into `rect`, once `fill` has given it its content. The item is kept for next time."""
    painter, host = brush.painter, _offscreen(kind)  # type: ignore[arg-type]
    scale = painter.worldTransform().m11()
    host.resize((rect.size() * scale).toSize())
    host.magnify(scale)
    source = QRectF(QPointF(), rect.size())
    host.item.setGeometry(source)
    ratio = painter.device().devicePixelRatioF()
    fill(host.item, Style(brush.theme, brush.colours, scale, ratio, live=False, vector=brush.is_vector))
    for scatter in host.scene().items():
        if isinstance(scatter, pg.ScatterPlotItem):
            scatter.setExportMode(brush.is_vector)  # as shapes, not as one bitmap a point
    with raised():
        host.scene().render(painter, rect, source, Qt.AspectRatioMode.IgnoreAspectRatio)
    return host.item


@cache
def _offscreen(kind: type[Item]) -> Host[Item]:
    host = Host(kind())
    atexit.register(_delete, host)  # a view that outlives the application crashes Python's exit
    return host


def _delete(host: Host) -> None:
    if shiboken6.isValid(host):
        shiboken6.delete(host)
