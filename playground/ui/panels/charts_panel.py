"""A step's figures and charts, under their tabs."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt
from PySide6.QtGui import QGuiApplication, QIcon
from PySide6.QtWidgets import QMenu, QWidget

from playground.core.charts import Chart
from playground.engine.frames import comparing
from playground.engine.frames.layout import MOST_CHARTS, ChartChooser, charts_of, has_room_for_two
from playground.engine.frames.views import NOT_CHARTS, PROGRESS, SCORES, SHARED, Views
from playground.system import native_keys
from playground.ui.charts.board import places
from playground.ui.paint.step_text import STATS_HEIGHT, paint_stats
from playground.ui.panels.chart_view import ChartView
from playground.ui.panels.tabs import TabBar
from playground.ui.state.workspace import Workspace
from playground.ui.widgets import icons
from playground.ui.widgets.basic import Choice, Painted, button, column, row, tip
from playground.ui.widgets.commands import Commands
from playground.ui.widgets.menus import add_checkable

CURVE_CHOICE, LEAST_VIEW = QSize(236, 17), QSize(200, 70)


class ChartsPanel(QWidget):
    """A click on a tab shows that chart, and with Ctrl held shows it too. Until then the entry chooses."""

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self.workspace = workspace
        self.titles: list[str] = []  # of the charts that show
        self._chooser, self._shown_for = ChartChooser(), ""
        self._current = False  # whether the tabs are of this algorithm's frames, and not still of the last one's
        self.tabs = TabBar("Views")
        self.tabs.setIconSize(QSize(8, 8))
        self.tabs.setToolTip(tip(native_keys("Hold Ctrl as you click, to see several charts at once.")))
        self.tabs.currentChanged.connect(self._pick)
        self.tabs.tabBarClicked.connect(self._pick_again)
        self.stats = Painted(
            workspace, "Figures", lambda brush, rect: paint_stats(brush, rect, workspace.player.frame.stats)
        )
        self.stats.setFixedHeight(STATS_HEIGHT)
        self.view = ChartView(workspace)
        self.view.setMinimumSize(LEAST_VIEW)
        self.curve = Choice("Curve", "The figure to plot over the run.")
        self.curve.setParent(self.view.viewport())
        self.curve.setObjectName("quiet")
        self.curve.setFixedSize(CURVE_CHOICE)
        self.curve.activated.connect(lambda: workspace.choose_curve(self.curve.currentData()))
        # Where the icons' font is blocked, their words would crowd out the tabs. Both are in the View menu.
        buttons = (
            button(commands[name], "small") for name in ("swap", "enlarge") if not commands[name].icon().isNull()
        )
        self.view.installEventFilter(self)
        header = row((self.tabs, 1), *buttons, spacing=0)
        self.setLayout(column(header, row(4, self.stats), (self.view, 1), margins=(6, 1, 4, 2), spacing=3))
        workspace.chart_changed.connect(self._chooser.forget)
        for signal in (
            workspace.frames_changed,
            workspace.player.details.changed,
            workspace.chart_changed,
            self.view.inspection.changed,
        ):
            signal.connect(self.refresh)
        workspace.player.progressed.connect(self._follow_progress)
        workspace.panes.progressed.connect(self._follow_progress)
        self.refresh()

    @property
    def title(self) -> str:
        return self.titles[0] if self.titles else ""

    def refresh(self) -> None:
        workspace, player = self.workspace, self.workspace.player
        self._followed = self._progress()
        blank = not (player.up_to_date or player.frame.caption or player.frame.charts)
        if blank and self._shown_for == player.scene.algorithm:
            # New points await their first frame. The tabs will be the same, and must not flicker meanwhile.
            self.curve.hide()
            self.stats.update()
            self.view.display(())
            return
        settled = self.tabs.titles if self._shown_for == player.scene.algorithm and self._current else []
        self._shown_for, self._current = player.scene.algorithm, player.up_to_date or bool(settled)
        views = workspace.snapshot().views((workspace.chart, *workspace.layout.also, *settled))
        two = has_room_for_two(self.view.width(), self.view.height())
        chart = "" if workspace.chart in NOT_CHARTS else workspace.chart  # those are for slides
        self.titles = self._chooser.choose(views, player.scene, chart, workspace.layout, two, player.up_to_date)
        charts = charts_of(views, self.titles)
        self._fill_tabs(views)
        self.stats.setVisible(bool(player.frame.stats or player.frame.expects_stats) and self.title != comparing.TITLE)
        self.stats.update()
        self.view.display(charts)
        self._place_curve_choice(views, charts)
        if not workspace.document.presenting:
            player.details.want_scores(SCORES in self.titles)

    def choose(self, title: str) -> None:
        self.workspace.choose_chart(title)

    def toggle(self, title: str) -> None:
        """Shows a chart beside the others, or takes it away."""
        titles = [each for each in self.titles if each != title] if title in self.titles else [*self.titles, title]
        first, *also = titles[-MOST_CHARTS:] or [title]
        self.workspace.choose_layout(replace(self.workspace.layout, also=tuple(also)), first)

    def list_others(self, menu: QMenu) -> None:
        for title in self.tabs.titles:
            add_checkable(menu, title, partial(self.toggle, title), title in self.titles)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.refresh()
        return False

    def _fill_tabs(self, views: Views) -> None:
        offered = sorted(views, key=lambda name: (name in SHARED and name != comparing.TITLE, name != PROGRESS, name))
        self.tabs.display(offered, self.title)
        accent = self.workspace.theme.accent
        for index, name in enumerate(offered):
            beside = name in self.titles[1:]
            if beside == self.tabs.tabIcon(index).isNull():
                self.tabs.setTabIcon(index, icons.icon("circle", accent, accent) if beside else QIcon())

    def _place_curve_choice(self, views: Views, charts: list[Chart]) -> None:
        """In the place of the chart's own axis label."""
        curves, progress = self.workspace.player.fetcher.curves, views[PROGRESS] if PROGRESS in self.titles else ()
        self.curve.setVisible(bool(progress) and len(curves) > 1 and not self.view.inspection.pick)
        if progress:
            shown = progress[0]
            size = getattr(shown, "x_label", "")
            labels = {each.title: f"{each.title} by {size}" for each in (*curves, shown)}
            self.curve.offer(labels, shown.title)
            place = places(QRectF(self.view.rect()), charts)[charts.index(shown)].toRect()
            self.curve.move(place.center().x() + 15 - self.curve.width() // 2, place.bottom() + 1 - self.curve.height())

    def _progress(self) -> tuple[object, ...]:
        timeline = self.workspace.player.timeline
        return [each.fetcher.curves for each in self.workspace.panes.players], timeline.number, timeline.finished

    def _follow_progress(self) -> None:
        if self._progress() != self._followed:
            self.refresh()

    def _pick(self, index: int) -> None:
        if not _adding():
            self.workspace.choose_layout(replace(self.workspace.layout, also=()), self.tabs.titles[index])
        else:
            self.refresh()  # the click has been taken, and must not move the current tab

    def _pick_again(self, index: int) -> None:
        if index >= 0 and _adding():
            self.toggle(self.tabs.titles[index])
        elif index == self.tabs.currentIndex() >= 0:
            self._pick(index)


def _adding() -> bool:
    return bool(QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier)
