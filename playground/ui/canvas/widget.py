"""The canvas: shows a player's frame, and hands the mouse to the tool in hand."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QHideEvent, QMouseEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from playground.core.marks import Mark, Rings
from playground.engine.frame import Frame
from playground.engine.timeline.training import Note
from playground.errors import Offer
from playground.textbook.arrays import Array
from playground.ui.canvas.gesture import handle_at
from playground.ui.canvas.picture import CanvasPlot
from playground.ui.canvas.pointing import Pointing
from playground.ui.canvas.tools import PLACING, TOOLS, Guessing, Move, Pan, Point, Refusal
from playground.ui.paint.cards import Buttons
from playground.ui.player.player import Player
from playground.ui.plotting.host import Host
from playground.ui.plotting.style import Style
from playground.ui.state.workspace import Workspace
from playground.wording import count

HOLD_MS = 120
PACE_MS = 40  # the longest that a dragged point waits for the model


class Canvas(Host[pg.GraphicsWidget]):
    """The player's viewport is the truth: the box is set from it, and a zoom of the box by hand is reported to it.

    The main pane's canvas sets the viewport's size. One that `mirrors` shows it at whatever magnification fits.
    """

    def __init__(
        self, workspace: Workspace, player: Player, parent: QWidget | None = None, mirrors: bool = False
    ) -> None:
        self.workspace, self.player, self.mirrors = workspace, player, mirrors
        super().__init__(pg.GraphicsWidget(), parent)
        self.plot = CanvasPlot()
        self.plot.setParentItem(self.item)
        self.pointing = Pointing(workspace, player, self.plot)
        self._holding = QTimer(self, interval=HOLD_MS)
        self._holding.timeout.connect(self._hold)
        self._unhandled: Array | None = None  # where the mouse has been dragged to since
        self._pacing = QTimer(self, interval=PACE_MS, singleShot=True)
        self._pacing.timeout.connect(self._handle_move)
        self.setAccessibleName("Canvas")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.plot.box.sigRangeChangedManually.connect(self._follow_box)
        player.changed.connect(self._frame_changed)
        player.changed.connect(self._catch_up, Qt.ConnectionType.QueuedConnection)
        workspace.motion.ticked.connect(self.redraw)
        workspace.theme_changed.connect(self.redraw)
        workspace.frames_changed.connect(self.redraw)
        workspace.panes.rearranged.connect(self.redraw)
        workspace.tool_changed.connect(self.redraw)
        workspace.snapping.changed.connect(self.redraw)
        workspace.highlighted.connect(self._light)
        workspace.document.selection_changed.connect(self.redraw)

    @property
    def buttons(self) -> Buttons:
        return self.plot.buttons

    def claim_viewport(self) -> None:
        if self.isVisible() and self.player is self.workspace.player and not self.mirrors:
            width, height = (max(round(side / self.magnification), 1) for side in (self.width(), self.height()))
            self.player.camera.resize(width, height)
        self.redraw()

    def _follow_box(self) -> None:
        self.workspace.player.camera.look_at(self.plot.viewport_shown())

    def _frame_changed(self) -> None:
        self.pointing.lit = None
        self.setAccessibleDescription(self.player.frame.caption)
        self.redraw()

    def _light(self, mark: Mark | None) -> None:
        self.pointing.lit = mark
        self.viewport().update()

    # Painting

    def shown_frame(self) -> Frame:
        frame, held = self.workspace.motion.frame(self.player), self.workspace.document.selection
        frame = self.workspace.with_overlays(self.player, frame)
        if len(held) and not (frame.plane and frame.plane.names) and held.max() < len(frame.points.xy):
            hint = [Note(f"{count(len(held), 'point')} held: drag, pick a class, or press Delete.")]
            marks = (*frame.marks, Rings(frame.points.xy[held], label="selected", role="focus"))
            hinted = self.workspace.tool == "lasso" and self.player is self.workspace.player
            frame = replace(frame, marks=marks, notes=(*frame.notes, *(hint if hinted else ())))
        return frame

    def fill(self) -> None:
        theme, view = self.workspace.theme, self.player.viewport
        if self.mirrors:
            self.magnify(min(self.width() / view.width, self.height() / view.height))
        self.paint_on(theme.card)
        style = Style(theme, None, self.magnification, self.devicePixelRatioF())
        self.plot.display(self.shown_frame(), view, style, grid=self.workspace.snapping.spacing(view))
        self.pointing.setGeometry(self.plot.box.geometry())

    # Events

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.claim_viewport()

    def hideEvent(self, event: QHideEvent) -> None:
        self.workspace.player.playback.drag(False)  # no release will come

    def leaveEvent(self, event: QEvent) -> None:
        self.pointing.move(None)

    def _pixel(self, event: QMouseEvent | QWheelEvent) -> Array:
        return np.array(self.logical(event.position()).toTuple())

    def _offer_at(self, pixel: Array) -> Offer | None:
        return next((offer for rect, offer in self.buttons if rect.contains(*pixel)), None)

    def _in_box(self, pixel: Array) -> bool:
        return bool(self.plot.box.geometry().contains(*pixel))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.pointing.gesture:
            return
        self.bring_up_to_date()
        pixel, left = self._pixel(event), event.button() == Qt.MouseButton.LeftButton
        if left and (offer := self._offer_at(pixel)):
            self.workspace.panes.activate(self.workspace.panes.players.index(self.player))
            self.workspace.document.take(offer)
            return
        tool = TOOLS[self.workspace.tool]
        gesture = tool.gesture
        if not left or (gesture in PLACING and not self._in_box(pixel)):  # it would be hidden under an axis
            gesture = Pan
        elif self.workspace.quiz.waiting and not tool.only_points_out:
            gesture = Guessing
        elif (plane := self.player.frame.plane) and not tool.only_points_out:
            gesture = gesture if plane.editable and gesture in (Move, Point) else Refusal
        self.pointing.gesture = gesture(self.workspace, self.player, pixel)
        self._holding.start()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel, gesture = self._pixel(event), self.pointing.gesture
        if gesture:
            self.workspace.player.playback.drag(True)
            self._holding.start()
            self._unhandled = pixel
            if isinstance(gesture, Pan) and self._pacing.isActive() and not self.player.up_to_date:
                return  # only the latest place matters, and a paint for each would starve the worker
            self._handle_move()
        self.pointing.move(pixel if self._in_box(pixel) else None)
        if not gesture:
            self.viewport().setCursor(self._cursor_at(pixel))

    def _handle_move(self) -> None:
        pixel, self._unhandled = self._unhandled, None
        if self.pointing.gesture and pixel is not None:
            self.pointing.gesture.move(pixel)
            self._pacing.start()
            self.workspace.worker.flush()  # so that the worker computes while this is painted

    def _catch_up(self) -> None:
        if self.player.up_to_date:
            self._handle_move()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, self.pointing.gesture, self._unhandled = self.pointing.gesture, None, None
        self._holding.stop()
        self.workspace.player.playback.drag(False)
        if gesture:
            gesture.move(self._pixel(event))
            gesture.release()
        self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.bring_up_to_date()
        if not self.pointing.gesture and self._in_box(self._pixel(event)):
            super().wheelEvent(event)

    def _hold(self) -> None:
        self.workspace.player.playback.drag(False)
        if self.pointing.gesture:
            self.pointing.gesture.hold()

    def _cursor_at(self, pixel: Array) -> Qt.CursorShape:
        if self._offer_at(pixel):
            return Qt.CursorShape.PointingHandCursor
        if not self._in_box(pixel):
            return Qt.CursorShape.ArrowCursor
        tool, over = self.workspace.tool, self.pointing.row is not None or handle_at(self.player, pixel) is not None
        grabs = tool == "move" or (tool == "point" and over)
        return Qt.CursorShape.OpenHandCursor if grabs else Qt.CursorShape.CrossCursor
