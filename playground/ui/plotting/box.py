"""The part of a plot that pans and zooms."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QPainter, QTransform

from playground.data.dataset import Array

Ranges = tuple[tuple[float, float], tuple[float, float]]
LEAST_ZOOM, MOST_ZOOM = 0.25, 1e4


class Box(pg.ViewBox):
    """It follows its `home` ranges until the user pans or zooms, and again after a double click."""

    returned = Signal()

    def __init__(self, parent: pg.GraphicsWidget | None = None) -> None:
        super().__init__(parent, enableMenu=False, defaultPadding=0)
        self.state["wheelScaleFactor"] = -1 / 13  # a notch zooms by a fifth
        self.disableAutoRange()
        self.home: Ranges = (0, 1), (0, 1)
        self.explored = False
        self.to_device = QTransform()
        self.sigRangeChangedManually.connect(self._leave_home)

    def settle(self, home: Ranges) -> None:
        self.home = home
        if not self.explored:
            self.setRange(xRange=home[0], yRange=home[1], padding=0)

    def reset(self) -> None:
        self.explored = False
        self.settle(self.home)
        self.returned.emit()

    def _leave_home(self) -> None:
        self.explored = True

    def pinch(self, factor: float, scene_spot: QPointF) -> None:
        x, y = (1 / factor if enabled else None for enabled in self.mouseEnabled())
        if x or y:
            self.scaleBy(x=x, y=y, center=self.mapSceneToView(scene_spot))
            self.sigRangeChangedManually.emit(self.mouseEnabled())

    def scaleBy(self, s: Any = None, center: Any = None, x: float | None = None, y: float | None = None) -> None:
        """No further than is of use: drawing far past that takes long, and shows nothing."""
        zooms = np.ptp(self.home, axis=1) / np.ptp(self.viewRange(), axis=1)
        for factor, zoom in zip(s or (x, y), zooms, strict=True):
            if factor and ((factor < 1 and zoom > MOST_ZOOM) or (factor > 1 and zoom < LEAST_ZOOM)):
                return
        super().scaleBy(s, center, x, y)

    def to_pixels(self, x: Any, y: Any) -> Array:
        """From the box's units to logical pixels from its top left corner. Shape (n, 2)."""
        (low, high), size = np.transpose(self.viewRange()), np.array([self.width(), self.height()])
        shares = (np.column_stack(np.broadcast_arrays(x, y)) - low) / (high - low)
        return size * (shares if self.yInverted() else [0, 1] + shares * [1, -1])

    def mouseClickEvent(self, event: Any) -> None:
        if event.double() and event.button() == Qt.MouseButton.LeftButton:
            self.reset()

    def paint(self, painter: QPainter, *_: Any) -> None:
        # For the drawings inside, which could not get it back exactly from their own.
        self.to_device = painter.worldTransform()
