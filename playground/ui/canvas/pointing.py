"""What the pointer adds to the canvas: a lit region, a gesture under way, the spotlight, and a point's card."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from playground.core.marks import Mark, Rings
from playground.textbook.arrays import Array
from playground.ui.canvas.gesture import Gesture, nearest
from playground.ui.canvas.hover import paint_hover
from playground.ui.canvas.tools import TOOLS
from playground.ui.canvas.viewport_plot import ViewportPlot
from playground.ui.errors import reported
from playground.ui.paint.brush import Brush, colour
from playground.ui.paint.labels import Tags
from playground.ui.paint.marks import MarkPainter
from playground.ui.paint.points import paint_points, radius_on
from playground.ui.player.player import Player
from playground.ui.state.workspace import Workspace

SPOTLIGHT_RADIUS = 70
MOST_RINGS, DIMMING = 12, 0.75


class Pointing(pg.GraphicsWidget):
    """It lies over the plot's box. The mouse's place is in the whole plot's pixels, as a gesture's is."""

    def __init__(self, workspace: Workspace, player: Player, plot: ViewportPlot) -> None:
        super().__init__(plot)
        self.workspace, self.player, self.plot = workspace, player, plot
        self.lit: Mark | None = None
        self.gesture: Gesture | None = None
        self._mouse: Array | None = None
        self._row_shown: int | None = None
        self.setZValue(1)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    @property
    def row(self) -> int | None:
        """Of the point under the mouse."""
        if self._mouse is None or self.gesture or TOOLS[self.workspace.tool].only_points_out:
            return None
        return None if self.workspace.quiz.waiting else nearest(self.player, self.player.frame.points.xy, self._mouse)

    def move(self, mouse: Array | None) -> None:
        """Any paint is one of all the points, so the mouse asks for none unless something here follows it."""
        self._mouse, tool = mouse, self.workspace.tool
        if self.gesture or tool == "spotlight" or TOOLS[tool].radius or self.row != self._row_shown:
            self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        with reported():
            brush, self._row_shown = self.plot.look.brush(painter), self.row
            frame = self.player.frame
            with brush.within(self.rect()):
                inside = self.plot.inside
                marks = MarkPainter(brush, inside, radius_on(inside, len(frame.points.xy)), Tags())
                if isinstance(self.lit, Rings) and len(self.lit.at) > MOST_RINGS:
                    self._paint_alone(brush, self.lit.at)
                elif self.lit:
                    for _coat in range(3):  # a stronger wash than a step's own marks have
                        marks.paint(self.lit)
                if self._row_shown is not None:
                    marks.paint(Rings(frame.points.xy[[self._row_shown]], role="focus"))
                painter.translate(-self.pos())
                self._paint_tool(brush)
            if self._row_shown is not None:
                painter.translate(-self.pos())
                spot = QPointF(*self.plot.view.to_pixels(frame.points.xy[self._row_shown]))
                paint_hover(brush, self.player.scene, frame, self._row_shown, spot, self.plot.view)

    def _paint_alone(self, brush: Brush, places: Array) -> None:
        """All else is dimmed. So many rings would bury the points, and be mistaken for a step's own."""
        points = self.player.frame.points
        lit = np.isin(points.xy @ [1, 1j], places @ [1, 1j])
        brush.painter.fillRect(self.rect(), colour(brush.theme.card, DIMMING))
        paint_points(brush, replace(points, xy=np.where(lit[:, None], points.xy, np.nan)), self.plot.inside)

    def _paint_tool(self, brush: Brush) -> None:
        if self.gesture:
            self.gesture.paint(brush)
        if self._mouse is None:
            return
        mouse, radius = QPointF(*self._mouse), TOOLS[self.workspace.tool].radius
        if self.workspace.tool == "spotlight":
            shade = QPainterPath()
            shade.addRect(self.geometry())
            shade.addEllipse(mouse, SPOTLIGHT_RADIUS, SPOTLIGHT_RADIUS)
            brush.painter.fillPath(shade, colour("black", 0.55))
        elif radius and not self.workspace.quiz.waiting:
            brush.use(brush.theme.muted, 1, dashed=True).drawEllipse(mouse, radius, radius)
