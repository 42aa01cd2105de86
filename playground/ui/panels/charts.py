"""The bottom right card: a step's figures and charts."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame

from playground.core.algorithm import Task
from playground.core.charts import Chart
from playground.engine.frame import Viewport
from playground.ui.commands import Commands
from playground.ui.paint.brush import Brush, wrapped
from playground.ui.paint.plot import paint_card
from playground.ui.paint.words import STATS_HEIGHT, paint_stats
from playground.ui.panels.widgets import STRETCH, Choice, Painted, button, column, row, scrolling
from playground.ui.panels.working import tab_bar
from playground.ui.player import Player
from playground.ui.views import needed_height, paint_charts
from playground.ui.views.common import Slider, Touchable, Zone, paint_nothing_yet
from playground.ui.workspace import Workspace

PROGRESS, CONFUSION, SCORES = "Progress", "Confusion", "Scores"


def available_views(player: Player, curve: str | None = None) -> dict[str, Sequence[Chart]]:
    """By title, with the one that the step would show first."""
    frame, algorithm = player.frame, player.algorithm
    own: dict[str, Sequence[Chart]] = {chart.title: [chart] for chart in frame.charts}
    shared: dict[str, Sequence[Chart]] = {}
    if algorithm.metrics or algorithm.task is Task.CLASSIFY:
        chosen = sorted(player.curves, key=lambda chart: chart.title != curve)[:1]
        shared[PROGRESS] = [replace(chart, cursor=player.number) for chart in chosen]
    if algorithm.task is Task.CLASSIFY:
        shared[CONFUSION] = frame.confusion
    if algorithm.task is Task.CLUSTER:
        shared[SCORES] = [player.scores] if player.scores else []
    return own | shared if frame.chart_first else shared | own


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
        if list(charts) != list(self.charts):
            self.charts, self._zone = charts, None
            self.update()

    def _paint_charts(self, brush: Brush, rect: QRectF) -> None:
        player = self.workspace.player
        waiting = "Nothing to show yet" if player.frame.problem else "Computing…"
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


class ChartsCard(QFrame):
    """The tab follows each step's own first chart, until the user picks one."""

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self.setObjectName("card")
        self.workspace = workspace
        self._picked: tuple[str, str] | None = None  # the algorithm, and the title
        self.tabs = tab_bar("Views")
        self.tabs.setElideMode(Qt.TextElideMode.ElideRight)
        self.tabs.setUsesScrollButtons(False)
        self.tabs.currentChanged.connect(self._pick)
        self.stats = Painted(
            workspace, "Figures", lambda brush, rect: paint_stats(brush, rect, workspace.player.frame.stats)
        )
        self.stats.setFixedHeight(STATS_HEIGHT)
        self.view = ChartView(workspace)
        self.curve = Choice("Curve", "The figure to plot over the run.")
        self.curve.setObjectName("quiet")
        self.curve.activated.connect(self.refresh)
        header = row((self.tabs, 1), button(commands["enlarge"], "small"), spacing=0)
        self.setLayout(column(header, row(4, self.stats), (scrolling(self.view), 1), margins=(8, 3, 6, 5), spacing=3))
        # Over the chart's own axis label, which says the same.
        self.view.setLayout(column(STRETCH, row(STRETCH, self.curve, STRETCH, margins=(30, 0, 0, 0))))
        self.curve.setFixedSize(236, 17)
        for signal in (workspace.player.changed, workspace.player.progressed, workspace.player.annotated):
            signal.connect(self.refresh)
        self.refresh()

    @property
    def title(self) -> str:
        return self.tabs.tabText(self.tabs.currentIndex())

    def refresh(self) -> None:
        player = self.workspace.player
        views = available_views(player, self.curve.currentData())
        algorithm, picked = self._picked or ("", "")
        title = picked if algorithm == player.scene.algorithm and picked in views else next(iter(views), "")
        titles = sorted(views, key=lambda name: (name in (PROGRESS, CONFUSION, SCORES), name != PROGRESS, name))
        self.tabs.blockSignals(True)
        if titles != [self.tabs.tabText(index) for index in range(self.tabs.count())]:
            while self.tabs.count():
                self.tabs.removeTab(0)
            for name in titles:
                self.tabs.addTab(name)
        self.tabs.setCurrentIndex(titles.index(title) if titles else -1)
        self.tabs.blockSignals(False)

        charts = views.get(title, ())
        self.curve.offer(
            {chart.title: chart.x_label for chart in player.curves},
            charts[0].title if title == PROGRESS and charts else self.curve.currentData(),
        )
        self.curve.setVisible(title == PROGRESS and len(player.curves) > 1)
        self.stats.setVisible(bool(player.frame.stats))
        self.stats.update()
        self.view.setMinimumHeight(max(map(needed_height, charts), default=0))
        self.view.display(charts)
        if player.wants_scores != (title == SCORES):
            player.want_scores(title == SCORES)

    def _pick(self) -> None:
        self._picked = self.workspace.player.scene.algorithm, self.title
        self.refresh()
