"""The bottom right card: a step's figures and charts."""

from PySide6.QtCore import Qt

from playground.core.charts import Chart, Matrix
from playground.engine import comparing
from playground.engine.views import CONFUSION, ERRORS, PROGRESS, SCORES
from playground.ui.commands import Commands
from playground.ui.paint.words import STATS_HEIGHT, paint_stats
from playground.ui.panels.chart_view import ChartView
from playground.ui.panels.widgets import STRETCH, Card, Choice, Painted, button, column, row, scrolling
from playground.ui.panels.working import tab_bar
from playground.ui.views import needed_height
from playground.ui.views.confusion import report_height
from playground.ui.workspace import Workspace


class ChartsCard(Card):
    """The tab follows each step's own first chart, until the user picks one."""

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__(workspace)
        self._shown_for = ""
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
        self.view.viewport().setLayout(column(STRETCH, row(STRETCH, self.curve, STRETCH, margins=(30, 0, 0, 0))))
        self.curve.setFixedSize(236, 17)
        for signal in (
            workspace.dressed_changed,
            workspace.player.annotated,
            workspace.chart_changed,
            self.view.inspection.changed,
        ):
            signal.connect(self.refresh)
        workspace.player.progressed.connect(self._follow_progress)
        self.refresh()

    @property
    def title(self) -> str:
        return self.tabs.tabText(self.tabs.currentIndex())

    def refresh(self) -> None:
        player = self.workspace.player
        self._followed = self._progress()
        blank = not (player.up_to_date or player.frame.caption or player.frame.charts)
        if blank and self._shown_for == player.scene.algorithm:
            # New points await their first frame. The tabs will be the same, and must not flicker meanwhile.
            self.curve.hide()
            self.stats.update()
            self.view.display(())
            return
        self._shown_for = player.scene.algorithm
        views = self.workspace.views(self.curve.currentData())
        title = self.workspace.chart if self.workspace.chart in views else next(iter(views), "")
        titles = sorted(views, key=lambda name: (name in (PROGRESS, CONFUSION, ERRORS, SCORES), name != PROGRESS, name))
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
        self.stats.setVisible(bool(player.frame.stats) and title != comparing.TITLE)
        self.stats.update()
        self.view.setMinimumHeight(max(map(_needed_height, self.view.inspection.shown(charts)), default=0))
        self.view.display(charts)
        if not self.workspace.presenting:
            player.want_scores(title == SCORES)

    def choose(self, title: str) -> None:
        self.workspace.choose_chart(title)

    def _progress(self) -> tuple[object, ...]:
        player = self.workspace.player
        return player.curves, player.number, player.finished

    def _follow_progress(self) -> None:
        if self._progress() != self._followed:
            self.refresh()

    def _pick(self) -> None:
        self.choose(self.title)


def _needed_height(chart: Chart) -> int:
    if isinstance(chart, Matrix) and chart.pick and not chart.pick.cell:
        return report_height(chart)
    return needed_height(chart)
