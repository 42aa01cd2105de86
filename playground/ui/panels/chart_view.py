"""The widget that shows charts, and acts on what is clicked and dragged in them."""

import csv
import io
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QMenu

from playground.core.charts import Chart, Curves
from playground.core.charts.series import Sweep
from playground.core.charts.surfaces import Spatial, as_turned
from playground.core.marks import Mark, Rings
from playground.engine.timeline.run import Position
from playground.scenes.predictions import inert
from playground.textbook.arrays import Array
from playground.ui.charts.board import Board
from playground.ui.charts.readout import Readout
from playground.ui.panels import dials
from playground.ui.panels.dials import Turn
from playground.ui.panels.inspection import Inspection
from playground.ui.plotting.host import Host
from playground.ui.plotting.items import Handle, Target
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.style import Style
from playground.ui.plotting.zones import Dial, Setting, Zone
from playground.ui.state.workspace import Workspace
from playground.ui.widgets.menus import add_checkable

DIAL_PER_PIXEL, DIAL_PER_NOTCH = 0.02, 0.1
DEGREES_PER_PIXEL = 0.5
NOTCH = 120  # of a mouse wheel, in Qt's eighths of a degree
SLACK = 3  # pixels that a click may slip without becoming a drag


class ChartView(Host[Board]):
    """pyqtgraph pans and zooms, and drags the lines. Here a hover explains, a click goes to a step or opens a matrix,
    and a drag or scroll on a dial turns it.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.charts: Sequence[Chart] = ()
        self._moving = False
        super().__init__(Board())
        self.board, self.readout = self.item, Readout(self.item, lambda: None if self._moving else self.hovered)
        self._spot: QPointF | None = None
        self._region: Mark | None = None
        self._turn: Turn | None = None
        self._grip: QPointF | None = None  # where a dial is being held
        self._zoomed_at: QPointF | None = None
        self._drag = object()  # stands for the drag of a threshold, which is one undo
        self._undo_click: Callable[[], None] | None = None
        self._log_y: dict[str, bool] = {}  # the user's choices, by chart title
        self.setAccessibleName("Chart")
        self.inspection = Inspection.of(workspace)
        for signal in (self.inspection.changed, workspace.theme_changed, workspace.document.selection_changed):
            signal.connect(self.redraw)
        workspace.motion.ticked.connect(self._tick)
        self.scene().sigMouseClicked.connect(self._click)
        self.board.dragged.connect(self._follow_handle)
        self.board.dropped.connect(self._end_drag)
        self.board.turned.connect(self._turn_chart)

    def display(self, charts: Sequence[Chart]) -> None:
        if not charts or list(charts) != list(self.charts):
            self.charts = charts
            self.redraw()

    def _tick(self) -> None:
        if self._moving:
            self.redraw()

    def fill(self) -> None:
        workspace, player = self.workspace, self.workspace.player
        scales = self.magnification, self.devicePixelRatioF()
        style = Style(workspace.theme, player.frame.colours, *scales, selected=workspace.document.selection)
        waiting = "Nothing to show yet" if player.frame.problem or player.timeline.finished else "Computing…"
        if player.frame.problem and player.frame.problem.offer and workspace.swapped:  # the button is easily missed
            waiting += f". The canvas offers “{player.frame.problem.offer.label}”."
        self.paint_on(workspace.theme.card)
        self.readout.setGeometry(self.board.rect())
        exact = list(self.inspection.shown(self.charts))
        charts = list(map(workspace.motion.chart, exact))
        self._moving = charts != exact  # then nothing is read out: the values are no step's
        self.board.display(list(map(self._as_chosen, charts)), style, waiting)

    def _as_chosen(self, chart: Chart) -> Chart:
        if isinstance(chart, Curves | Sweep) and chart.title in self._log_y:
            return replace(chart, log_y=self._log_y[chart.title])
        return as_turned(chart, self.workspace.turns)

    def _turn_chart(self, chart: Spatial, pixels: QPointF | None) -> None:
        turns = self.workspace.turns
        before = turns.pop(chart.title, (0, 0))
        if pixels is not None:
            degrees = pixels * DEGREES_PER_PIXEL
            turns[chart.title] = chart.turned_further(before, degrees.x(), degrees.y())
        self.redraw()

    def _reset_point(self, plot: Plot | None) -> None:
        """A point that was dragged goes back to where the step has it."""
        if plot and self.board.charts:
            self.workspace.turns.pop(self.board.charts[self.board.plots.index(plot)].title, None)
            self.redraw()

    # The pointer

    @property
    def hovered(self) -> Zone | None:
        if self._grip is not None and (turn := self._turn):
            return next((zone for zone in self.board.zones if turn.is_of(zone.dial)), None)
        return None if self._spot is None or self.scene().dragButtons else self.board.zone_at(self._spot)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        spot = self.logical(event.position())
        if event.button() == Qt.MouseButton.LeftButton and (dial := self._dial_at(spot)):
            self._turn, self._grip = Turn(self.workspace, dial), spot
            self.readout.turning = True
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spot = self.logical(event.position())
        if self._grip is not None and (turn := self._turn):
            rise = self._grip.y() - spot.y()
            if turn.scene or abs(rise) > SLACK:
                turn.to(turn.dial.value + rise * DIAL_PER_PIXEL)
            return
        if self._zoomed_at is not None and (spot - self._zoomed_at).manhattanLength() > SLACK:
            self._zoomed_at = None
        super().mouseMoveEvent(event)
        self._hover(spot)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            super().mouseReleaseEvent(event)
        else:
            self._turn = self._grip = None
            self.readout.turning = False
        if not self.inspection.pick:
            self._hover(self.logical(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if dial := self._dial_at(self.logical(event.position())):
            dials.reset(self.workspace, dial)
        else:
            super().mouseDoubleClickEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        spot = self.logical(event.position())
        dial, turn = self._dial_at(spot), self._turn
        # A dial that a zoom brings under the resting pointer must not be turned by the rest of that zoom.
        if not dial or self._zoomed_at is not None or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._zoomed_at = spot
            super().wheelEvent(event)
        elif event.angleDelta().y() and self._grip is None:
            if not (turn and turn.is_of(dial) and turn.undisturbed):
                self._turn = turn = Turn(self.workspace, dial)
            turn.to(turn.value + event.angleDelta().y() / NOTCH * DIAL_PER_NOTCH)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._hover(None)

    def _click(self, event: Any) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        undo, self._undo_click = self._undo_click, None
        if event.double():  # it resets a zoom, so its first click must not count
            if undo:
                undo()
            self._reset_point(self.board.plot_at(event.scenePos()))
            return
        zone, plot = self.board.zone_at(event.scenePos()), self.board.plot_at(event.scenePos())
        explored = plot is not None and plot.part_at(event.scenePos()).box.explored
        if zone and zone.step is not None:
            self._undo_click = partial(self._go, self.workspace.player.timeline.position) if explored else None
            self._go_to_step(zone.step)
        elif zone and zone.pick:
            self._spot = self._region = None  # the chart is laid out anew, so the pointer is no longer on that part
            self.inspection.choose(zone.pick)
        elif zone and zone.setting:
            self._undo_click = self.workspace.document.history.undo if self._make(zone.setting) else None
        elif (rows := self._rows_of(zone)) is not None:
            document = self.workspace.document
            self._undo_click = partial(document.select, document.selection) if explored else None
            document.select(_selection_after(document.selection, rows, event.modifiers()))

    def _make(self, setting: Setting) -> bool:
        """False if nothing changes, as while the chart is still that of an algorithm which the user has just left."""
        document = self.workspace.document
        settings = vars(document.scene.settings())
        if not setting.values.keys() <= settings.keys() or setting.values.items() <= settings.items():
            return False
        return document.set_parameters(setting.label, dict(setting.values))

    def _rows_of(self, zone: Zone | None) -> Array | None:
        """None too while the frame waits for the worker, since its charts are of the rows before an edit."""
        if zone is None or zone.rows is None or self.workspace.player.frame.results is None:
            return None
        return np.unique(zone.rows[zone.rows < len(self.workspace.document.data)])

    def _lit_by(self, zone: Zone) -> Mark | None:
        frame, rows = self.workspace.player.frame, self._rows_of(zone)
        if zone.region or rows is None or (frame.plane and frame.plane.names):
            return zone.region or self.inspection.lit(zone.pick)
        return Rings(frame.points.xy[rows], role="focus")

    def _follow_handle(self, plot: Plot, handle: Handle | Target) -> None:
        if isinstance(handle, Target):
            x, y = np.clip([handle.x(), handle.y()], *np.transpose(handle.getViewBox().viewRange())).tolist()
            self.workspace.turns[self.board.charts[self.board.plots.index(plot)].title] = x, y
            self.redraw()
            return
        plot = next(part for part in plot.parts if part.box is handle.getViewBox())
        if threshold := handle.threshold:
            axis = plot.up if handle.horizontal else plot.across
            pixel = plot.box.viewPixelSize()[handle.horizontal]
            value = round(axis.value(handle.value()), -math.floor(math.log10(pixel)))
            self.workspace.player.timeline.last()  # a threshold belongs to the result
            values = {threshold.parameter: max(value, 0)}
            self.workspace.document.set_parameters(f"Move the {threshold.label}", values, self._drag)
            return
        x = plot.box.to_pixels(handle.value(), 0)[0, 0]
        zone = plot.zone_at(QPointF(x, plot.box.height() / 2))
        if zone and zone.step is not None:
            self._go_to_step(zone.step)

    def _end_drag(self) -> None:
        self._drag = object()
        self.redraw()

    def _hover(self, spot: QPointF | None) -> None:
        before, self._spot = self.hovered, spot
        zone = self.hovered
        # A cell that is picked stays lit; otherwise the one under the pointer is.
        kept = self.inspection.lit(self.inspection.pick)
        region = kept or (self._lit_by(zone) if zone else None)
        if zone is not before or region is not self._region:
            self._region = region
            self.workspace.highlighted.emit(region)
            self.setCursor(_cursor_for(zone))
            self.viewport().update()

    def _go_to_step(self, index: int) -> None:
        """Where the user's grain has a stop at that step, other panes then stay in time with this one."""
        player = self.workspace.player
        grain, stops = player.timeline.grain, player.timeline.progress.stops
        ordinals = np.flatnonzero(stops[grain] == index) if grain < len(stops) else np.empty(0)
        self._go(Position(int(ordinals[0]), grain) if len(ordinals) else Position(index))

    def _go(self, position: Position) -> None:
        """The user's grain is kept."""
        player = self.workspace.player
        player.playback.pause()
        player.timeline.go(position, player.timeline.grain)

    def _dial_at(self, spot: QPointF) -> Dial | None:
        """None too while the chart is still that of an algorithm which the user has just left."""
        zone = self.board.zone_at(spot)
        dial = zone.dial if zone else None
        return dial if dial and hasattr(self.workspace.document.scene.settings(), dial.parameter) else None

    # The menu

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.workspace.motion.skip()
        plot = self.board.plot_at(self.logical(QPointF(event.pos())))
        if not (plot and self.board.charts):
            return
        chart, menu = self.board.charts[self.board.plots.index(plot)], QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box = plot.part_at(self.logical(QPointF(event.pos()))).box
        turned = chart.title in self.workspace.turns
        reset = menu.addAction("Reset the view" if box.turns or turned else "Reset the zoom", box.reset)
        reset.triggered.connect(lambda: self._reset_point(plot))
        reset.setEnabled(box.explored or turned)
        if isinstance(chart, Curves) or (isinstance(chart, Sweep) and not chart.percent):
            log = plot.parts[0].up.log
            add_checkable(menu, "Logarithmic axis", lambda: self._choose_log(chart.title, not log), log)
        menu.addAction("Copy the data", lambda: _copy(plot)).setEnabled(plot.rows is not None)
        menu.popup(event.globalPos())

    def _choose_log(self, title: str, log: bool) -> None:
        self._log_y[title] = log
        self.redraw()


def _selection_after(selected: Array, clicked: Array, keys: Qt.KeyboardModifier) -> Array:
    """Shift or Ctrl adds to the selection. A second click on the same rows lets them go."""
    if keys & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier):
        return np.union1d(selected, clicked)
    return clicked[:0] if np.array_equal(selected, clicked) else clicked


def _cursor_for(zone: Zone | None) -> Qt.CursorShape:
    if zone and zone.dial:
        return Qt.CursorShape.SizeVerCursor
    clickable = zone and (zone.pick or zone.setting or zone.step is not None or zone.rows is not None)
    return Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor


def _copy(plot: Plot) -> None:
    """As cells for a spreadsheet."""
    if plot.rows:
        text = io.StringIO()
        rows = ([inert(cell) if isinstance(cell, str) else cell for cell in row] for row in plot.rows())
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
        QGuiApplication.clipboard().setText(text.getvalue())
