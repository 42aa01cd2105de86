"""The widget that shows a chart and answers the mouse on it."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QMouseEvent

from playground.core.charts import Chart
from playground.engine.frame import Viewport
from playground.ui.paint.brush import Brush, wrapped
from playground.ui.paint.plot import paint_card
from playground.ui.panels.widgets import Painted
from playground.ui.views import paint_charts
from playground.ui.views.common import Slider, Touchable, Zone, paint_nothing_yet
from playground.ui.workspace import Workspace


class ChartView(Painted):
    """Hovering explains a part of a chart, and dragging moves its threshold."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Chart", self._paint_charts)
        self.charts: Sequence[Chart] = ()
        self.touchable = Touchable()
        self._zone: Zone | None = None
        self._drag: Slider | None = None
        self.setMouseTracking(True)

    def display(self, charts: Sequence[Chart]) -> None:
        if not charts or list(charts) != list(self.charts):
            self.charts, self._zone = charts, None
            self.update()

    def _paint_charts(self, brush: Brush, rect: QRectF) -> None:
        player = self.workspace.player
        waiting = "Nothing to show yet" if player.frame.problem or player.finished else "Computing…"
        self.touchable = (
            paint_charts(brush, rect, self.charts) if self.charts else paint_nothing_yet(brush, rect, waiting)
        )
        if zone := self._zone:
            brush.box(zone.rect, None, brush.theme.accent, 4, 2)
            centre, space = zone.rect.center(), Viewport(width=int(rect.width()), height=int(rect.height()))
            paint_card(
                brush,
                wrapped(zone.text, min(rect.width() - 30, 300)),
                centre.x(),
                centre.y(),
                space,
                zone.rect.height() / 2 + 4,
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag = self.touchable.slider
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spot, slider = event.position() / self.scale, self.touchable.slider
        if self._drag:
            threshold = self._drag.threshold
            self.workspace.player.last()  # a threshold belongs to the result
            self.workspace.document.set_parameters(
                f"Move the {threshold.label}", {threshold.parameter: max(self._drag.value_at(spot), 0)}, self._drag
            )
            return
        resize = Qt.CursorShape.SplitVCursor if slider and slider.horizontal else Qt.CursorShape.SplitHCursor
        self.setCursor(resize if slider else Qt.CursorShape.ArrowCursor)
        self._hover(next((zone for zone in self.touchable.zones if zone.rect.contains(spot)), None))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def _hover(self, zone: Zone | None) -> None:
        if zone != self._zone:
            self._zone = zone
            self.workspace.highlighted.emit(zone.region if zone else None)
            self.update()
