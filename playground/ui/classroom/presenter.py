"""The full-screen slide that the class sees. Its canvas and chart are live."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QWidget

from playground.engine.frames.layout import ChartChooser
from playground.scenes.bookmarks import Slide
from playground.ui.canvas.panes import PaneGrid
from playground.ui.canvas.tools import TOOLS
from playground.ui.classroom.sliders import SliderStrip, slider_menu
from playground.ui.errors import painting
from playground.ui.paint.brush import Brush
from playground.ui.paint.text_slides import paint_text_slide
from playground.ui.panels.banner import Banner
from playground.ui.panels.chart_view import ChartView
from playground.ui.panels.toolbar import ClassPicker
from playground.ui.slide import assemble_slide, paint_slide, slide_layout, slide_scale, step_counter, view_parts
from playground.ui.state.workspace import Workspace
from playground.ui.widgets.basic import button, holding, restyle, row
from playground.ui.widgets.commands import Commands
from playground.ui.widgets.icons import icon
from playground.ui.widgets.menus import menu_button
from playground.ui.widgets.properties import having

PALETTE_MS = 2_500
_PALETTE = ("undo", "previous", "play", "next", "ask", "next-view", "code", "swap", "present")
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
        tools = [button(commands[name]) for name in TOOLS]
        others = [button(commands[name], _LOOKS.get(name, "")) for name in _PALETTE]
        self.sliders = SliderStrip(workspace, self)
        self.slider_chooser = menu_button(slider_menu(workspace.document, self), "Sliders on the slide")
        having(self.slider_chooser, focusPolicy=Qt.FocusPolicy.NoFocus, iconSize=others[0].iconSize())
        others.insert(-1, self.slider_chooser)
        buttons = row(*tools, ClassPicker(workspace, classes), *others, margins=(4, 2, 4, 2), spacing=2)
        self.tools = having(holding(buttons, "card"), parent=self, visible=False)
        self.banner = Banner(self)
        self.cover = having(QWidget(self), styleSheet="background: black", cursor=Qt.CursorShape.BlankCursor)
        self.cover.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.cover.hide()
        self._idle = QTimer(self, singleShot=True, interval=PALETTE_MS)
        self._idle.timeout.connect(self._hide_tools)
        self._chooser = ChartChooser()
        workspace.chart_changed.connect(self._chooser.forget)

        self.setMouseTracking(True)
        for signal in (workspace.frames_changed, workspace.chart_changed, workspace.document.changed):
            signal.connect(self.refresh)
        self.player.details.changed.connect(self.refresh)
        workspace.typesetter.changed.connect(self.refresh)
        self.player.progressed.connect(self.refresh)
        workspace.panes.progressed.connect(self.refresh)
        workspace.theme_changed.connect(self._restyle)
        workspace.said.connect(self.banner.say)
        self._restyle()
        self.refresh()

    @property
    def scale(self) -> float:
        return slide_scale(self.width(), self.height()) * self.zoom

    def refresh(self) -> None:
        workspace, player, scale = self.workspace, self.player, self.scale
        lesson, bookmark = workspace.document.state.lesson, workspace.bookmark()
        if workspace.quiz.question and workspace.swapped:  # it is answered on the canvas, which must not be left out
            bookmark = replace(bookmark, layout=replace(bookmark.layout, swapped=True))
        self.slide = slide = replace(lesson.slide, bookmark=bookmark) if lesson else Slide(bookmark)
        self.sliders.refresh()
        self.cover.setGeometry(self.rect())
        self.update()
        if not slide.has_scene:
            self.view.hide()
            self.panes.hide()
            return
        maths = workspace.typesetter.drawing
        layout = slide_layout(self.width() / scale, self.height() / scale, slide, maths)
        self.sliders.setGeometry(self._on_screen(layout.sliders))
        self.sliders.magnify(scale)
        timeline = player.timeline
        counter = step_counter(timeline.number, timeline.total, player.algorithm.step_size(timeline.grain))
        typeset = player.details.typeset.get
        self.content = content = assemble_slide(
            slide, layout, workspace.snapshot(), self._chooser, counter, typeset, player.up_to_date
        )
        player.details.want_scores(content.shows_scores)
        self.view.setVisible(bool(content.charts))
        self.panes.scale = scale
        self.view.magnify(scale)
        self.view.setGeometry(self._on_screen(view_parts(layout.view, content.frame, len(layout.panes))[1]))
        self.view.display(content.charts)
        self.panes.setGeometry(self._on_screen(layout.body))
        self.panes.setVisible(layout.has_canvas)
        self.panes.arrange()

    def _on_screen(self, rect: QRectF) -> QRect:
        return QRectF(rect.topLeft() * self.scale, rect.size() * self.scale).toRect()

    def _restyle(self) -> None:
        theme = self.workspace.theme
        restyle(self, theme)
        self.slider_chooser.setIcon(icon("tune-variant", theme.ink, theme.neutral))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            painter.scale(self.scale, self.scale)
            brush = Brush(painter, self.workspace.theme)
            bounds = QRectF(0, 0, self.width() / self.scale, self.height() / self.scale)
            if not self.slide.has_scene:
                paint_text_slide(brush, bounds, self.slide, self.workspace.typesetter.drawing)
                return
            frames = list(self.content.frames)
            frames[self.content.active] = self.workspace.quiz.with_question(self.content.frame)
            paint_slide(brush, bounds, replace(self.content, frames=frames), pictures=False)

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
