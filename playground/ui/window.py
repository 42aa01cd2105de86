"""The main window: lays out the panels around the canvas."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QCloseEvent, QDesktopServices, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QWidget

from playground.data import edits
from playground.engine.scene import Scene
from playground.scenes import library
from playground.scenes.bookmarks import PANELS
from playground.ui.actions.export_actions import ExportActions
from playground.ui.actions.file_actions import FileActions
from playground.ui.actions.menus import Menus
from playground.ui.canvas.panes import PaneGrid
from playground.ui.classroom.browser import LessonBrowser
from playground.ui.classroom.dock import ALGORITHM, EDITOR_WIDTH, LESSON, LeftDock
from playground.ui.classroom.editor import LessonEditor
from playground.ui.classroom.lesson_bar import LessonBar
from playground.ui.classroom.lesson_controller import LessonController
from playground.ui.classroom.presentation import Presentation
from playground.ui.classroom.slide_widgets import SlidePreview
from playground.ui.classroom.speaker import SpeakerView
from playground.ui.classroom.temporary_bar import TemporaryBar
from playground.ui.errors import log_path
from playground.ui.help.glossary import Glossary
from playground.ui.help.keys import KeySheet
from playground.ui.panels.algorithm_panel import AlgorithmPanel
from playground.ui.panels.banner import Banner
from playground.ui.panels.charts_panel import ChartsPanel
from playground.ui.panels.data_bar import DataBar
from playground.ui.panels.inspection import Inspection
from playground.ui.panels.table import TableView
from playground.ui.panels.toolbar import Toolbar
from playground.ui.panels.transport import Transport
from playground.ui.panels.working_card import WorkingCard
from playground.ui.state.plugins import Plugins
from playground.ui.state.workspace import Workspace
from playground.ui.widgets.basic import Card, column, holding, restyle
from playground.ui.widgets.commands import Commands, finish_typing
from playground.ui.widgets.menus import refilled
from playground.ui.worker.client import WorkerClient

if TYPE_CHECKING:
    from playground.ui.practice.mode import Practice

RIGHT_WIDTH, WORKING_HEIGHT = 356, 226
LEAST_RIGHT_WIDTH = 288
LEAST_SIZE = QSize(940, 480)  # a 1080p screen at 200%, less its title bar and task bar
SHORT = 620  # in a lower window the pseudocode, the charts and the table take turns on the right
TALL = 1000  # in a lower window the code takes the charts' room too
GAP, SHORT_GAP = 7, 4
NARROW = LEAST_SIZE.width() + EDITOR_WIDTH + 2 * GAP  # in a narrower window the editor and the algorithm take turns


def _splitter(orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=GAP, childrenCollapsible=False)
    for index, (widget, stretch) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, stretch)
    return splitter


class Window(QMainWindow):
    def __init__(self, scene: Scene, worker: WorkerClient | None = None) -> None:
        super().__init__()
        self.workspace = workspace = Workspace(scene, worker or WorkerClient(), self)
        self.document = workspace.document
        self.commands = Commands(self, workspace.theme)
        self._restyle()
        self._insists_on_closing = False
        self.course, self.plugins = LessonController(workspace), Plugins(workspace)
        self.file_actions = FileActions(self, workspace, self.course, self.plugins)
        self.export_actions = ExportActions(self, workspace, self.file_actions)
        self.presenting = Presentation(self, workspace, self.commands)
        self.menus = Menus(
            self.menuBar(), workspace, self.commands, self.file_actions, self.export_actions, self.presenting
        )
        self.presenting.classes = self.menus.classes
        self.toolbar = Toolbar(workspace, self.commands, self.menus.by_title, self.menus.classes)
        self.lesson_bar = LessonBar(workspace, self.commands)
        self.temporary_bar = TemporaryBar(self.document, self.commands)
        self.editor = LessonEditor(self.course, self.commands)
        self.speaker = SpeakerView(workspace, self.course)
        self.algorithms = AlgorithmPanel(workspace)
        self.dock = LeftDock(self.editor, self.algorithms)
        self.preview = SlidePreview(workspace)
        self.preview.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.data_bar = DataBar(workspace)
        self.panes = PaneGrid(workspace)
        self.canvas = self.panes.canvas
        self.table = TableView(workspace)
        self.working = WorkingCard(workspace)
        self.charts = ChartsPanel(workspace, self.commands)
        self.transport = Transport(workspace, self.commands)

        self._large, self._small = holding(column((self.panes, 1))), Card(workspace)
        self._small.setLayout(column((self.charts, 1), margins=(2, 2, 2, 3)))
        self._plot = _splitter(Qt.Orientation.Vertical, (self._large, 3), (self.table, 2))
        centre = Card(workspace)
        views = ((view, 1) for view in (self._plot, self.preview, self.speaker))
        centre.setLayout(column(self.data_bar, *views, margins=(1, 1, 1, 3), spacing=0))
        self.banner = Banner(centre, self.data_bar)
        self._right = _splitter(Qt.Orientation.Vertical, (self.working, 1), (self._small, 3))
        self._columns = _splitter(Qt.Orientation.Horizontal, (self.dock, 0), (centre, 4), (self._right, 1))
        self._right.setMinimumWidth(LEAST_RIGHT_WIDTH)
        bars = self.temporary_bar, self.lesson_bar
        self._body = column(*bars, (self._columns, 1), self.transport)
        self._work = holding(column(self.toolbar, (self._body, 1), spacing=0))
        self._modes = column(self._work)
        self.setCentralWidget(holding(self._modes))
        self.setMinimumSize(LEAST_SIZE)
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize().boundedTo(QSize(1366, 768)))
        self._hidden: tuple[str, ...] = ()
        self._editing, self._has_scene = False, True
        self.lesson_bar.refresh()
        self.temporary_bar.refresh()
        self.speaker.hide()
        self.arrange()
        self.canvas.setFocus()
        self._handle_commands()
        self.presenting.changed.connect(self._follow_presenter)
        self.document.changed.connect(self._follow_lesson)
        self.dock.turned.connect(self.arrange)
        self.plugins.loaded.connect(self._choose_plugin)
        self.working.turned.connect(self._share_right)

        self.algorithms.list.lesson_chosen.connect(lambda name: self.course.open(library.lesson(name)))
        self.algorithms.list.topic_chosen.connect(self.practise)

        workspace.said.connect(self.banner.say)
        workspace.looked_up.connect(lambda term: self.glossary.look_up(term))
        workspace.chart_changed.connect(self._follow_view)
        workspace.panes.rearranged.connect(self._place_pictures)
        workspace.theme_changed.connect(self._restyle)
        self.document.changed.connect(self._retitle)
        self.document.changed.connect(lambda: setattr(self, "_insists_on_closing", False))  # there is more to lose
        self.document.saved.connect(self._retitle)
        self._retitle()

    @cached_property
    def glossary(self) -> Glossary:
        return Glossary(self, self.workspace)

    @cached_property
    def practice(self) -> "Practice":
        from playground.ui.practice.mode import Practice  # it imports every topic

        practice = Practice(self.workspace, self.commands)
        self._modes.addWidget(practice)
        practice.left.connect(self.stop_practising)
        self.document.history.indexChanged.connect(self.stop_practising)  # as when the glossary opens an example
        return practice

    @property
    def practising(self) -> bool:
        return self._work.isHidden()

    def practise(self, topic: str = "") -> None:
        """An exercise on the topic, or else the list of them."""
        self.presenting.stop()
        self.workspace.player.playback.pause()
        self._show_practice(True)
        self.practice.start(topic) if topic else self.practice.list_topics(self.document.scene.algorithm)

    def stop_practising(self) -> None:
        if self.practising:
            self.practice.workspace.player.playback.pause()
            self._show_practice(False)
            (self.canvas if self._has_scene else self.preview).setFocus()

    def _show_practice(self, shown: bool) -> None:
        """A menu that is off the bar loses its keys, so none can reach the user's work."""
        practice = self.practice
        (self._work if shown else practice).hide()
        (practice if shown else self._work).show()
        self.menuBar().clear()
        for menu in practice.menus if shown else self.menus.by_title.values():
            self.menuBar().addMenu(menu)
        self._retitle()

    def _handle_commands(self) -> None:
        handlers: dict[str, Callable[[], object]] = {
            "new-table": self.new_table,
            "quit": self.close,
            "delete": self.delete_selected,
            "dismiss": self.dismiss,
            "offer": self.take_offer,
            "pad": lambda: (self.presenting.presenter or self).panes.pad.toggle(),
            "find": self.find_algorithm,
            "example:works": partial(self.working.show_example, "works"),
            "example:fails": partial(self.working.show_example, "fails"),
            "table": self.arrange,
            "enlarge": self.arrange,
            "lessons": lambda: LessonBrowser(self, self.workspace, self.course.open).open(),
            "glossary": lambda: self.glossary.look_up(),
            "keys": lambda: KeySheet(self, self.menus.by_title).open(),
            **dict.fromkeys(("add-scene", "add-title", "add-text", "add-picture"), self.edit_lesson),
            "edit-lesson": self._toggle_editor,
            "practise": self.practise,
            "practise-this": lambda: self.practise(self.document.scene.algorithm),
            "log": self.open_log,
        }
        for name, handler in handlers.items():
            self.commands.handle(name, handler)
        refilled(self.menus.table_column, self.table.fill_column_menu)
        refilled(self.menus.also_show, self.charts.list_others)
        self._work.addActions(self.menus.classes.actions())  # their keys work while the menu lists others

    def arrange(self) -> None:
        self._short = short = self.height() < SHORT
        self._narrow = self.width() < NARROW
        gap = SHORT_GAP if short else GAP
        self._body.setContentsMargins(gap + 1, gap, gap + 1, gap)
        self._body.setSpacing(gap)
        for splitter in (self._columns, self._right):
            splitter.setHandleWidth(gap)
        self.transport.set_short(short)

        shown = {panel: panel not in self._hidden for panel in PANELS}
        table = self.commands["table"].isChecked()
        if self.table.parent() is not (place := self._right if short else self._plot):
            place.addWidget(self.table)
        self.table.setVisible(table)
        has_right = shown["working"] or shown["charts"] or self.working.shows_code or (short and table)
        self._right.setVisible(has_right and self._has_scene)
        self.transport.setVisible(self._has_scene)
        self._show_centre()
        self._place_pictures()
        left = self.dock.arrange(self._editing, self._narrow, shown["algorithms"], shown["parameters"])
        self.toolbar.show_parts(shown["data"], shown["tools"])
        self.data_bar.setVisible(shown["data"] and self._has_scene)

        width, height = self.width() - 4 * gap - 2, self.height() - 190
        right = max(min(RIGHT_WIDTH, int(width * 0.3)), int(width * 0.25), LEAST_RIGHT_WIDTH)
        if self._editing:
            right = min(right, max(int((width - left) * 0.35), LEAST_RIGHT_WIDTH))
        self._shows_code = self.working.shows_code
        if self.commands["enlarge"].isChecked() or self._shows_code:
            right = int((width - left) * 0.55)
        working = int(height * 0.7) if self._shows_code else max(WORKING_HEIGHT, int(height * 0.38))
        self._columns.setSizes([left, width - left - right, right])
        self._right.setStretchFactor(0, int(short))  # given the height, a lesson's bar takes its room from the charts
        self._right.setSizes([working, height - working, height])
        self._plot.setSizes([int(height * 0.62), int(height * 0.38)])

    def _share_right(self) -> None:
        covered = self._short and self.commands["table"].isChecked()
        charts = "charts" not in self._hidden and not covered
        code, enlarged = self.working.shows_code, self.commands["enlarge"].isChecked()
        working = code or not ("working" in self._hidden or covered or enlarged)
        in_turns = self._short and charts and working
        self.working.take_turns_with(("Canvas" if self.workspace.swapped else "Charts") if in_turns else "")
        self.working.setVisible(working)
        crowded = in_turns or (code and self.height() < TALL)
        self._small.setVisible(charts and (self.working.folded or not crowded))

    def _place_pictures(self) -> None:
        """Where a lesson hides the charts, the canvas is all that there is to show."""
        swapped = self.workspace.swapped and "charts" not in self._hidden
        large, small = (self.charts, self.panes) if swapped else (self.panes, self.charts)
        if large.parent() is not self._large:
            had_keys = self.canvas.hasFocus()
            for place, picture in ((self._large, large), (self._small, small)):
                place.layout().addWidget(picture)  # type: ignore[union-attr]
                picture.show()
            if had_keys:
                self.canvas.setFocus()
        self._share_right()

    def _follow_view(self) -> None:
        self._place_pictures() if self._shows_code == self.working.shows_code else self.arrange()

    def _follow_lesson(self) -> None:
        lesson = self.course.current
        if lesson is None:
            self.commands["edit-lesson"].setChecked(False)
        editing, has_scene = self.commands["edit-lesson"].isChecked(), self.document.state.has_scene
        hidden = lesson.slide.hidden if lesson and not editing else ()
        if not has_scene:
            hidden = ("algorithms", "parameters", "working", "charts")
        if (hidden, editing, has_scene) != (self._hidden, self._editing, self._has_scene):
            keeps_keys = editing and self.editor.isAncestorOf(self.focusWidget())
            self._hidden, self._editing, self._has_scene = hidden, editing, has_scene
            self.arrange()
            if not keeps_keys:  # or they could pass from a widget that was hidden to a field of the editor
                (self.canvas if has_scene else self.preview).setFocus()

    def _show_centre(self) -> None:
        presenting = self.document.presenting
        self._plot.setVisible(self._has_scene and not presenting)
        self.preview.setVisible(not (self._has_scene or presenting))
        self.speaker.setVisible(presenting)

    def _follow_presenter(self) -> None:
        self.document.presenting = presenting = self.presenting.presenter is not None
        self.panes.mirrors = presenting
        self.panes.arrange()
        self._show_centre()
        self.temporary_bar.refresh()

    def _choose_plugin(self, new: str) -> None:
        if new:
            untouched = not self.document.modified
            self.document.choose_algorithm(new)
            if untouched:
                self.document.take_as_given()

    def new_table(self) -> None:
        self.course.load_table("New table", edits.empty_table())
        self.commands["table"].setChecked(True)
        self.arrange()
        self.table.setFocus()
        self.table.setCurrentIndex(self.table.cells.index(0, 0))

    def edit_lesson(self) -> None:
        self.commands["edit-lesson"].setChecked(True)
        self._toggle_editor()

    def _toggle_editor(self) -> None:
        if self.course.current is None:
            self.course.add_scene()
        self.dock.tabs.setCurrentIndex(LESSON)
        self._follow_lesson()

    def find_algorithm(self) -> None:
        self.dock.tabs.setCurrentIndex(ALGORITHM)
        self.algorithms.open_list()

    def delete_selected(self) -> None:
        self.table.delete_selected() if self.table.hasFocus() else self.workspace.delete_selection()

    def dismiss(self) -> None:
        if self.presenting.presenter:
            self.presenting.stop()
            return
        self.banner.hide()
        self.algorithms.close_list()
        self.workspace.quiz.end()
        Inspection.of(self.workspace).choose(None)
        self.document.select([])
        self.workspace.player.camera.place_probe(None)
        self.canvas.setFocus()

    def take_offer(self) -> None:
        for _, offer in self.canvas.buttons[-1:]:
            self.document.take(offer)

    def open_log(self) -> None:
        if not log_path().exists():
            self.banner.say("No error has been logged.")
        elif not QDesktopServices.openUrl(QUrl.fromLocalFile(log_path())):
            self.banner.say(f"The log is {log_path()}")

    def _restyle(self) -> None:
        restyle(self, self.workspace.theme)
        self.commands.restyle(self.workspace.theme)

    def _retitle(self) -> None:
        state = self.document.state
        name = "Practice" if self.practising else f"{state.name.replace('[*]', '')}{' •' * state.modified}"
        self.setWindowTitle(f"{name} – ML Playground")

    def resizeEvent(self, event: QResizeEvent) -> None:
        if (self.height() < SHORT, self.width() < NARROW) != (self._short, self._narrow):
            self.arrange()
        self.lesson_bar.fit_text()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Not shortcuts, which would take Up and Down away from lists and sliders.
        name = {Qt.Key.Key_Up: "coarser", Qt.Key.Key_Down: "finer"}.get(Qt.Key(event.key()))
        if name and not self.practising:
            self.commands[name].trigger()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if (event.mimeData().hasUrls() or event.mimeData().hasText()) and not self.practising:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.file_actions.receive(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        finish_typing()
        self.stop_practising()
        if not self.file_actions.close() and not self._insists_on_closing:
            self._insists_on_closing = True
            event.ignore()
            return
        self.presenting.stop()
        self.export_actions.close()
        self.file_actions.autosave.release()
        if "practice" in vars(self):
            self.practice.workspace.close()
        self.workspace.close()
