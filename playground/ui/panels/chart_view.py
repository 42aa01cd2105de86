"""The widget that shows a chart and answers the mouse on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent

from playground.core.charts import Chart
from playground.core.marks import Mark
from playground.engine.frame import Viewport
from playground.engine.run import Position
from playground.engine.scene import Scene
from playground.ui.paint.brush import Brush, kept_inside, paragraph_height, wrapped
from playground.ui.paint.plot import paint_card
from playground.ui.panels.inspection import Inspection
from playground.ui.panels.widgets import Painted
from playground.ui.views import paint_charts
from playground.ui.views.common import Dial, Slider, Touchable, Zone, paint_nothing_yet
from playground.ui.workspace import Workspace

DIAL_PER_PIXEL, DIAL_PER_NOTCH = 0.02, 0.1
NOTCH = 120  # of a mouse wheel, in Qt's eighths of a degree
SLACK = 3  # pixels that a click may slip without becoming a drag
WIDEST_CLOSE_UP = 320
DIAL_HINT = "Drag or scroll; double-click resets."


@dataclass(eq=False)
class Turn:
    """One gesture on a dial, and so one undo. It keeps its own value, because frames lag behind the hand."""

    dial: Dial
    moment: int
    position: Position
    value: float
    scene: Scene | None = None  # as this gesture last left it


class ChartView(Painted):
    """Hovering explains a part of a chart. Dragging moves its threshold, and dragging or scrolling turns a dial.

    Clicking or dragging on a curve goes to the step of the nearest point. Clicking a confusion matrix opens it.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Chart", self._paint_charts)
        self.charts: Sequence[Chart] = ()
        self.touchable = Touchable()
        self._spot: QPointF | None = None
        self._region: Mark | None = None
        self._drag: Slider | None = None
        self._turn: Turn | None = None
        self._grip: QPointF | None = None  # where a dial is being held
        self._trace: Callable[[QPointF], Zone] | None = None  # finds the points of the curve that is being held
        self.inspection = Inspection.of(workspace)
        self.inspection.changed.connect(self.update)
        self.setMouseTracking(True)

    def display(self, charts: Sequence[Chart]) -> None:
        if not charts or list(charts) != list(self.charts):
            self.charts = charts
            self.update()

    @property
    def hovered(self) -> Zone | None:
        """Found anew in each picture, so that what is under the mouse can be watched while the run plays."""
        if self._grip is not None and (turn := self._turn):
            return next((zone for zone in self.touchable.zones if _same(zone.dial, turn.dial)), None)
        return None if self._spot is None or self._drag or self._trace else self.touchable.zone_at(self._spot)

    def _paint_charts(self, brush: Brush, rect: QRectF) -> None:
        player = self.workspace.player
        waiting = "Nothing to show yet" if player.frame.problem or player.finished else "Computing…"
        self.touchable = (
            paint_charts(brush, rect, self.inspection.shown(self.charts))
            if self.charts
            else paint_nothing_yet(brush, rect, waiting)
        )
        if zone := self.hovered:
            _paint_hover(brush, rect, zone, turning=self._grip is not None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        spot = event.position() / self.scale
        if dial := self._dial_at(spot):
            self._turn, self._grip = self._begin(dial), spot
        elif (zone := self.touchable.box_at(spot)) and zone.nearest:
            self._trace = zone.nearest
        elif zone and zone.step is not None:
            self._go(zone.step)
        elif zone and zone.pick:
            self._spot = self._region = None  # the chart is laid out anew, so the mouse is no longer on that part
            self.inspection.choose(zone.pick)
            return
        else:
            self._drag = self.touchable.slider
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spot, slider = event.position() / self.scale, self.touchable.slider
        if self._grip is not None and (turn := self._turn):
            rise = self._grip.y() - spot.y()
            if turn.scene or abs(rise) > SLACK:
                self._set(turn, turn.dial.value + rise * DIAL_PER_PIXEL)
            return
        if self._drag:
            threshold = self._drag.threshold
            self.workspace.player.last()  # a threshold belongs to the result
            self.workspace.document.set_parameters(
                f"Move the {threshold.label}", {threshold.parameter: max(self._drag.value_at(spot), 0)}, self._drag
            )
            return
        if self._trace:
            if (step := self._trace(spot).step) is not None:
                self._go(step)
            return
        zone = self.touchable.box_at(spot)
        resize = Qt.CursorShape.SplitVCursor if slider and slider.horizontal else Qt.CursorShape.SplitHCursor
        pointer = (
            Qt.CursorShape.PointingHandCursor if zone and (zone.nearest or zone.pick) else Qt.CursorShape.ArrowCursor
        )
        usual = resize if slider else pointer
        self.setCursor(Qt.CursorShape.SizeVerCursor if self._dial_at(spot) else usual)
        self._hover(spot)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            self._turn = None
        self._drag = self._grip = self._trace = None
        if not self.inspection.pick:
            self._hover(event.position() / self.scale)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """On a dial, takes back every change made to it."""
        dial = self._dial_at(event.position() / self.scale)
        if not dial:
            if not self.inspection.pick:  # the first click has opened a matrix, and the second must not close it
                self.mousePressEvent(event)
        elif (rows := self._rows(dial)) != (others := [row for row in rows if row[1:-1] != dial.place]):
            self.workspace.document.set_parameters(f"Reset the {dial.label}", {dial.parameter: others})

    def wheelEvent(self, event: QWheelEvent) -> None:
        dial, turn = self._dial_at(event.position() / self.scale), self._turn
        if not dial or not event.angleDelta().y() or self._grip is not None:
            event.ignore()
            return
        now = self.workspace.document.scene, self.workspace.player.position
        if not (turn and _same(dial, turn.dial) and (turn.scene, turn.position) == now):
            self._turn = turn = self._begin(dial)
        self._set(turn, turn.value + event.angleDelta().y() / NOTCH * DIAL_PER_NOTCH)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def _hover(self, spot: QPointF | None) -> None:
        before, self._spot = self.hovered, spot
        zone = self.hovered
        # A cell that is picked stays lit; otherwise the one under the mouse is.
        kept = self.inspection.lit(self.inspection.pick)
        region = kept or (zone.region or self.inspection.lit(zone.pick) if zone else None)
        if zone is not before or region is not self._region:
            self._region = region
            self.workspace.highlighted.emit(region)
            self.update()

    def _go(self, index: int) -> None:
        """The user's grain is kept. Where it has a stop at that step, other panes then stay in time with this one."""
        player = self.workspace.player
        grain, stops = player.grain, player.progress.stops
        ordinals = np.flatnonzero(stops[grain] == index) if grain < len(stops) else np.empty(0)
        player.play(False)
        player.go(Position(int(ordinals[0]), grain) if len(ordinals) else Position(index))
        if player.grain != grain:
            player.choose_grain(grain)

    def _dial_at(self, spot: QPointF) -> Dial | None:
        """None too while the chart is still that of an algorithm which the user has just left."""
        zone = self.touchable.zone_at(spot)
        dial = zone.dial if zone else None
        return dial if dial and hasattr(self.workspace.document.scene.settings(), dial.parameter) else None

    def _begin(self, dial: Dial) -> Turn:
        player = self.workspace.player
        player.play(False)
        return Turn(dial, player.frame.moment, player.position, dial.value)

    def _rows(self, dial: Dial) -> list[tuple[float, ...]]:
        return list(getattr(self.workspace.document.scene.settings(), dial.parameter))

    def _set(self, turn: Turn, value: float) -> None:
        """Later changes are dropped: they were made to a future that this one replaces."""
        dial, document, key = turn.dial, self.workspace.document, (turn.moment, *turn.dial.place)
        kept = [row for row in self._rows(dial) if row[0] <= turn.moment and row[:-1] != key]
        document.set_parameters(f"Change the {dial.label}", {dial.parameter: [*kept, (*key, round(value, 2))]}, turn)
        turn.value, turn.scene = value, document.scene


def _same(dial: Dial | None, other: Dial) -> bool:
    return dial is not None and (dial.parameter, dial.place) == (other.parameter, other.place)


def _paint_hover(brush: Brush, rect: QRectF, zone: Zone, turning: bool) -> None:
    if zone.line is None:
        brush.box(zone.rect, None, brush.theme.accent, 4, 2)
    else:
        brush.use(brush.theme.accent, 3).drawLine(zone.line)
    if zone.close_up:
        _paint_close_up(brush, rect, zone)
        return
    if not zone.text:
        return
    centre, space = zone.rect.center(), Viewport(width=int(rect.width()), height=int(rect.height()))
    lines = wrapped(zone.text, min(rect.width() - 30, 300))
    if zone.dial:  # at the far edge, clear of what turning it changes
        edge = rect.bottom() if centre.y() < rect.center().y() else rect.top()
        paint_card(brush, lines if turning else [*lines, DIAL_HINT], centre.x(), edge, space, 0)
        return
    paint_card(brush, lines, centre.x(), centre.y(), space, zone.rect.height() / 2 + 4)


def _paint_close_up(brush: Brush, rect: QRectF, zone: Zone) -> None:
    """As large as fits beside the zone, on the side with more room, so that the zone stays in sight."""
    assert zone.close_up
    left, right = zone.rect.left() - rect.left(), rect.right() - zone.rect.right()
    width = min(max(left, right) - 22, WIDEST_CLOSE_UP)
    lines = wrapped(zone.text, width)
    height = max(min(width / zone.aspect, rect.height() - paragraph_height(lines) - 18), 20)
    card = QRectF(0, 0, width + 12, height + paragraph_height(lines) + 15)
    card.moveCenter(zone.rect.center())
    card.moveRight(zone.rect.left() - 8) if left > right else card.moveLeft(zone.rect.right() + 8)
    card = kept_inside(card, rect.adjusted(1, 1, -1, -1))
    brush.box(card, brush.theme.card, brush.theme.neutral)
    picture = QRectF(0, card.top() + 6, min(width, height * zone.aspect), height)
    picture.moveLeft(card.center().x() - picture.width() / 2)
    zone.close_up(brush, picture)
    brush.paragraph(QPointF(card.left() + 6, picture.bottom() + 4), lines, width)
