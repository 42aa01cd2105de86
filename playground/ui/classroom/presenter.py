"""The full-screen slide that the class sees. Its canvas and chart are live."""

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QWidget

from playground.engine.frames.layout import ChartChooser, charts_of
from playground.engine.frames.views import NO_VIEW, SCORES
from playground.ui.canvas.panes import PaneGrid
from playground.ui.canvas.tools import TOOLS
from playground.ui.errors import painting
from playground.ui.paint.brush import Brush
from playground.ui.paint.step_text import paint_stats, paint_working
from playground.ui.panels.banner import Banner
from playground.ui.panels.chart_view import ChartView
from playground.ui.panels.toolbar import ClassPicker
from playground.ui.slide import (
    SlideLayout,
    paint_heading,
    paint_slide_caption,
    slide_layout,
    slide_scale,
    view_parts,
)
from playground.ui.state.workspace import Workspace
from playground.ui.widgets.basic import button, holding, restyle, row
from playground.ui.widgets.commands import Commands

PALETTE_MS = 2_500
_PALETTE = ("undo", "previous", "play", "next", "ask", "next-view", "swap", "present")
_LOOKS = {"play": "play", "present": "primary"}


class Presenter(QWidget):
    closed = Signal()

    def __init__(self, workspace: Workspace, commands: Commands, classes: QMenu, zoom: float) -> None:
        super().__init__()
        self.workspace, self.player, self.zoom = workspace, workspace.player, zoom
        self.setWindowTitle("ML Playground presenter")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.addActions(list(commands.values()))
        self.panes, self.view = PaneGrid(workspace, self), ChartView(workspace)
        self.view.setParent(self)
        tools, others = (
            [button(commands[name], _LOOKS.get(name, "")) for name in names] for names in (TOOLS, _PALETTE)
        )
        self.tools = holding(
            row(*tools, ClassPicker(workspace, classes), *others, margins=(4, 2, 4, 2), spacing=2), "card"
        )
        self.tools.setParent(self)
        self.tools.hide()
        self.banner = Banner(self)
        self.cover = QWidget(self)
        self.cover.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.cover.setStyleSheet("background: black")
        self.cover.setCursor(Qt.CursorShape.BlankCursor)
        self.cover.hide()
        self._idle = QTimer(self, singleShot=True, interval=PALETTE_MS)
        self._idle.timeout.connect(self._hide_tools)
        self._layout: SlideLayout | None = None
        self._working, self._chooser = False, ChartChooser()
        workspace.chart_changed.connect(self._chooser.forget)

        self.setMouseTracking(True)
        for signal in (workspace.frames_changed, workspace.chart_changed, workspace.document.changed):
            signal.connect(self.refresh)
        self.player.annotated.connect(self.refresh)
        self.player.progressed.connect(self.refresh)
        workspace.panes.progressed.connect(self.refresh)
        workspace.theme_changed.connect(self._restyle)
        workspace.said.connect(self.banner.say)
        self._restyle()
        self.refresh()

    @property
    def scale(self) -> float:
        return slide_scale(self.width(), self.height()) * self.zoom

    def _words(self) -> tuple[str, str]:
        lesson = self.workspace.document.state.lesson
        return (lesson.slide.title, lesson.slide.text) if lesson else ("", "")

    def refresh(self) -> None:
        workspace, scale, panes = self.workspace, self.scale, len(self.workspace.panes.players)
        size = self.width() / scale, self.height() / scale
        has_view = workspace.chart != NO_VIEW
        self._layout = layout = slide_layout(*size, panes, has_view, *self._words(), swapped=workspace.swapped)
        views, place = workspace.views(), view_parts(layout.view, self.player.frame, panes)[1]
        wishes = workspace.chart, workspace.layout
        titles = self._chooser.choose(views, self.player.scene, *wishes, layout.fits_two, self.player.up_to_date)
        charts = charts_of(views, titles)
        self.player.want_scores(SCORES in titles)
        self._working = not charts
        self.view.setVisible(bool(charts))
        self.panes.scale = scale
        self.view.magnify(scale)
        self.view.setGeometry(self._on_screen(place))
        self.view.display(charts)
        self.panes.setGeometry(self._on_screen(layout.body))
        self.panes.arrange()
        self.cover.setGeometry(self.rect())
        self.update()

    def _on_screen(self, rect: QRectF) -> QRect:
        return QRectF(rect.topLeft() * self.scale, rect.size() * self.scale).toRect()

    def _restyle(self) -> None:
        restyle(self, self.workspace.theme)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        layout, player, theme = self._layout, self.player, self.workspace.theme
        assert layout
        with painting(self) as painter:
            frame = self.workspace.quiz.with_question(player.frame)
            painter.fillRect(self.rect(), theme.card)
            painter.scale(self.scale, self.scale)
            brush = Brush(painter, theme, frame.colours)
            paint_heading(brush, layout.heading, *self._words())
            if self._working and not layout.view.isEmpty():
                paint_working(brush, layout.view, frame, player.formula)
            elif not (figures := view_parts(layout.view, frame, len(layout.panes))[0]).isEmpty():
                paint_stats(brush, figures, frame.stats)
            counter = f"Step {max(player.number, 1):,} of {player.total:,} · by {player.algorithm.grains[player.grain]}"
            paint_slide_caption(brush, layout.caption, frame, counter if player.total else "")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def event(self, event: QEvent) -> bool:
        # The canvas and the chart keep their own mouse events, so the tools come up only over the caption.
        if event.type() == QEvent.Type.MouseMove:
            self.tools.resize(self.tools.sizeHint().boundedTo(QSize(self.width(), 60)))
            self.tools.move(8, self.height() - self.tools.height() - 4)
            self.tools.show()
            self._idle.start()
        return super().event(event)

    def _hide_tools(self) -> None:
        self._idle.start() if self.tools.underMouse() else self.tools.hide()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()
