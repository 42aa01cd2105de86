"""The canvas: paints a player's frame, and hands the mouse to the tool in hand."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QHideEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from playground.core.marks import Mark, Rings
from playground.data.dataset import Array
from playground.engine.frame import Frame
from playground.engine.training import Note
from playground.errors import Offer
from playground.ui.canvas.hover import paint_hover
from playground.ui.canvas.tools import TOOLS, Gesture, Guessing, Pan, Refusal, handle_at, nearest
from playground.ui.errors import painting
from playground.ui.paint.brush import Brush, colour
from playground.ui.paint.marks import MarkPainter
from playground.ui.paint.plot import Buttons, paint_plot
from playground.ui.paint.points import radius_for
from playground.ui.player import Player
from playground.ui.workspace import Workspace
from playground.wording import count

HOLD_MS = 120
PACE_MS = 40  # the longest that a dragged point waits for the model
SPOTLIGHT_RADIUS = 70


class Canvas(QWidget):
    """Everything is drawn `scale` times its usual size, so the viewport has that many times fewer pixels.

    The main pane's canvas sets the viewport's size. One that `mirrors` shows it at whatever scale fits.
    """

    def __init__(
        self, workspace: Workspace, player: Player, parent: QWidget | None = None, mirrors: bool = False
    ) -> None:
        super().__init__(parent)
        self.workspace, self.player, self.scale = workspace, player, 1.0
        self.mirrors = mirrors
        self.buttons: Buttons = []
        self._gesture: Gesture | None = None
        self._mouse: Array | None = None
        self._lit: Mark | None = None
        self._picture, self._outdated = QPixmap(), True  # kept, so that hovering repaints only what is over it
        self._holding = QTimer(self, interval=HOLD_MS)
        self._holding.timeout.connect(self._hold)
        self._unhandled: Array | None = None  # where the mouse has been dragged to since
        self._pacing = QTimer(self, interval=PACE_MS, singleShot=True)
        self._pacing.timeout.connect(self._handle_move)
        self.setAccessibleName("Canvas")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        player.changed.connect(self._frame_changed)
        player.changed.connect(self._catch_up, Qt.ConnectionType.QueuedConnection)
        workspace.motion.ticked.connect(self.redraw)
        workspace.theme_changed.connect(self.redraw)
        workspace.dressed_changed.connect(self.redraw)
        workspace.rivals.rearranged.connect(self.redraw)
        workspace.tool_changed.connect(self.redraw)
        workspace.highlighted.connect(self._light)
        workspace.document.selection_changed.connect(self.redraw)

    def redraw(self) -> None:
        self._outdated = True
        self.update()

    def zoom(self, factor: float, pixel: Array | None = None) -> None:
        view = self.player.viewport
        centre = (view.low + view.high) / 2
        fixed = centre if pixel is None else view.from_pixels(pixel)
        self.workspace.player.look_at(view.around(fixed + (centre - fixed) / factor, view.pixel / factor))

    def claim_viewport(self) -> None:
        if self.isVisible() and self.player is self.workspace.player and not self.mirrors:
            self.player.resize(max(round(self.width() / self.scale), 1), max(round(self.height() / self.scale), 1))
        self.redraw()

    def _frame_changed(self) -> None:
        self._lit = None
        self.setAccessibleDescription(self.player.frame.caption)
        self.redraw()

    def _light(self, mark: Mark | None) -> None:
        self._lit = mark
        self.update()

    # Painting

    def shown_frame(self) -> Frame:
        frame, held = self.workspace.motion.frame(self.player), self.workspace.document.selection
        frame = self.workspace.dressed(self.player, frame)
        if len(held) and not (frame.plane and frame.plane.names) and held.max() < len(frame.points.xy):
            hint = [Note(f"{count(len(held), 'point')} held: drag, pick a class, or press Delete.")]
            marks = (*frame.marks, Rings(frame.points.xy[held], label="selected", role="focus"))
            hinted = self.workspace.tool == "lasso" and self.player is self.workspace.player
            frame = replace(frame, marks=marks, notes=(*frame.notes, *(hint if hinted else ())))
        return frame

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            self._update_picture()
            painter.drawPixmap(0, 0, self._picture)
            painter.scale(self.scale, self.scale)
            self._paint_overlay(Brush(painter, self.workspace.theme))

    def _update_picture(self) -> None:
        theme, ratio = self.workspace.theme, self.devicePixelRatioF()
        viewport = self.player.viewport
        if self.mirrors:
            self.scale = min(self.width() / viewport.width, self.height() / viewport.height)
        if (self._picture.size(), self._picture.devicePixelRatio()) != (self.size() * ratio, ratio):
            self._picture, self._outdated = QPixmap(self.size() * ratio), True
            self._picture.setDevicePixelRatio(ratio)
        if self._outdated:
            frame, self._outdated = self.shown_frame(), False
            if self.scale != 1 or (viewport.width, viewport.height) != (self.width(), self.height()):
                self._picture.fill(theme.card)  # the plot does not cover it all
            with QPainter(self._picture) as painter:
                painter.scale(self.scale, self.scale)
                painter.setClipRect(0, 0, viewport.width + 1, viewport.height + 1)
                self.buttons = paint_plot(Brush(painter, theme), frame, viewport)

    def _paint_overlay(self, brush: Brush) -> None:
        frame, mouse = self.player.frame, self._mouse
        viewport = frame.seen_through(self.player.viewport)
        marks = MarkPainter(brush, viewport, radius_for(len(frame.points.xy)))
        if self._lit:
            for _ in range(3):  # a stronger wash than a step's own marks have
                marks.paint(self._lit)
        if self._gesture:
            self._gesture.paint(brush)
        if mouse is None:
            return
        if self.workspace.tool == "spotlight":
            shade = QPainterPath()
            shade.addRect(0, 0, viewport.width + 1, viewport.height + 1)
            shade.addEllipse(QPointF(*mouse), SPOTLIGHT_RADIUS, SPOTLIGHT_RADIUS)
            brush.painter.fillPath(shade, colour("black", 0.55))
        if TOOLS[self.workspace.tool].only_points_out or self.workspace.quiz.waiting:
            return
        if radius := TOOLS[self.workspace.tool].radius:
            brush.use(brush.theme.muted, 1, dashed=True).drawEllipse(QPointF(*mouse), radius, radius)
        if not self._gesture and (row := nearest(self.player, frame.points.xy, mouse)) is not None:
            marks.paint(Rings(frame.points.xy[[row]], role="focus"))
            paint_hover(brush, self.player.scene, frame, row, QPointF(*mouse), viewport)

    # Events

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.claim_viewport()

    def showEvent(self, event: QShowEvent) -> None:
        self.claim_viewport()

    def hideEvent(self, event: QHideEvent) -> None:
        self.workspace.player.follow_hand(False)  # no release will come

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self.update()

    def _pixel(self, event: QMouseEvent | QWheelEvent) -> Array:
        return np.array([event.position().x(), event.position().y()]) / self.scale

    def _offer_at(self, pixel: Array) -> Offer | None:
        return next((offer for rect, offer in self.buttons if QRectF(rect).contains(*pixel)), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._gesture:
            return
        pixel, left = self._pixel(event), event.button() == Qt.MouseButton.LeftButton
        if left and (offer := self._offer_at(pixel)):
            self.workspace.rivals.activate(self.workspace.rivals.players.index(self.player))
            self.workspace.document.take(offer)
            return
        tool = TOOLS[self.workspace.tool]
        guessing = self.workspace.quiz.waiting and not tool.only_points_out
        usual = Refusal if self.player.frame.plane and not tool.only_points_out else tool.gesture
        self._gesture = (Pan if not left else Guessing if guessing else usual)(self.workspace, self.player, pixel)
        self._holding.start()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse = pixel = self._pixel(event)
        if self._gesture:
            self.workspace.player.follow_hand(True)
            self._holding.start()
            self._unhandled = pixel
            if isinstance(self._gesture, Pan) and self._pacing.isActive() and not self.player.up_to_date:
                return  # only the latest place matters, and a paint for each would starve the worker
            self._handle_move()
        else:
            self.setCursor(self._cursor_at(pixel))
        self.update()

    def _handle_move(self) -> None:
        pixel, self._unhandled = self._unhandled, None
        if self._gesture and pixel is not None:
            self._gesture.move(pixel)
            self._pacing.start()
            self.player.link.flush()  # so that the worker computes while this is painted

    def _catch_up(self) -> None:
        if self.player.up_to_date:
            self._handle_move()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, self._gesture, self._unhandled = self._gesture, None, None
        self._holding.stop()
        self.workspace.player.follow_hand(False)
        if gesture:
            gesture.move(self._pixel(event))
            gesture.release()
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not (self._gesture or self.player.frame.plane):
            self.zoom(1.2 ** (event.angleDelta().y() / 120), self._pixel(event))

    def _hold(self) -> None:
        self.workspace.player.follow_hand(False)
        if self._gesture:
            self._gesture.hold()

    def _cursor_at(self, pixel: Array) -> Qt.CursorShape:
        if self._offer_at(pixel):
            return Qt.CursorShape.PointingHandCursor
        over = (
            handle_at(self.player, pixel) is not None
            or nearest(self.player, self.player.frame.points.xy, pixel) is not None
        )
        tool = self.workspace.tool
        return (
            Qt.CursorShape.OpenHandCursor
            if tool == "move" or (tool == "point" and over)
            else Qt.CursorShape.CrossCursor
        )
