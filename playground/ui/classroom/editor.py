"""The lesson editor. It floats beside the window, which stays in use for setting up the next scene."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from playground.algorithms import find
from playground.engine.timeline.run import LAST
from playground.scenes.bookmarks import PANELS, Slide
from playground.ui.classroom.lesson_controller import LessonController
from playground.ui.widgets.basic import column, describe, label, row
from playground.ui.widgets.commands import Commands
from playground.ui.widgets.properties import having
from playground.wording import listing

TITLE_BAR = 32  # at a guess: the system adds it only once the editor shows


class LessonEditor(QDialog):
    toggled = Signal()

    def __init__(self, window: QWidget, course: LessonController, commands: Commands) -> None:
        super().__init__(window, Qt.WindowType.Tool)
        self.setWindowTitle("Lesson")
        self.course, self._refreshing = course, False
        self.addActions([commands[name] for name in ("save", "save-as", "undo", "redo")])
        self.name = having(QLineEdit(), accessibleName="The lesson's title")
        self.name.textEdited.connect(lambda text: course.retitle(text, self.name))
        self.scenes = having(
            QListWidget(), accessibleName="Scenes", horizontalScrollBarPolicy=Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        )
        self.scenes.currentRowChanged.connect(lambda index: self._refreshing or course.go_to(index))
        self.title = having(QLineEdit(), accessibleName="The scene's title", placeholderText="The scene's title")
        self.title.textEdited.connect(lambda text: course.edit_scene("Type a title", self.title, title=text))
        self.texts = {"text": QPlainTextEdit(), "notes": QPlainTextEdit()}
        for (field, box), hint in zip(self.texts.items(), ("Text for students", "Private notes"), strict=True):
            having(box, accessibleName=hint, placeholderText=hint, tabChangesFocus=True)
            box.textChanged.connect(partial(self._typed, field))
        self.stops = label(wraps=True)
        self.shown, grid = {panel: QCheckBox(panel) for panel in PANELS}, QGridLayout()
        for index, (panel, check) in enumerate(self.shown.items()):
            describe(check, f"Show the {panel}", "Takes effect when this editor is closed.")
            check.clicked.connect(self._choose_panels)
            grid.addWidget(check, index // 3, index % 3)

        actions: dict[str, tuple[str, Callable[[], object]]] = {
            "Add": ("Add the scene on screen after this one", course.add_scene),
            "Remove": ("Remove this scene", course.remove_scene),
            "↑": ("Move it earlier", partial(course.move_scene, -1)),
            "↓": ("Move it later", partial(course.move_scene, 1)),
            "Start here": ("Open this scene at the step, and with the view, on screen", course.start_here),
            "Bookmark step": ("Make the step on screen a stop for the clicker, or no longer one", course.toggle_stop),
            "Save": ("Save the lesson", commands["save"].trigger),
        }
        self.buttons = {text: QPushButton(text, autoDefault=False) for text in actions}
        for text, (help, act) in actions.items():
            describe(self.buttons[text], help)
            self.buttons[text].clicked.connect(lambda _, act=act: act())
        *arranging, start, bookmark, save = self.buttons.values()
        self.setLayout(
            column(
                row((self.name, 1), save),
                (self.scenes, 3),
                row(*arranging, spacing=3),
                self.title,
                (self.texts["text"], 2),
                (self.texts["notes"], 2),
                self.stops,
                row(start, bookmark, spacing=3),
                label("Students see", "heading"),
                grid,
                margins=(8, 8, 8, 8),
            )
        )
        course.document.changed.connect(self.refresh)

    def refresh(self) -> None:
        if (current := self.course.current) is None:
            self.hide()
            return
        self._refreshing, slide = True, current.slide
        titles = [f"{number}  {each.title}" for number, each in enumerate(current.lesson.slides, 1)]
        if titles != [self.scenes.item(index).text() for index in range(self.scenes.count())]:
            self.scenes.clear()
            self.scenes.addItems(titles)
        self.scenes.setCurrentRow(current.index)
        # Only where it differs, because setting a text moves its cursor.
        for line, text in ((self.name, current.lesson.title), (self.title, slide.title)):
            if line.text() != text:
                line.setText(text)
        for field, box in self.texts.items():
            if box.toPlainText() != getattr(slide, field):
                box.setPlainText(getattr(slide, field))
        for panel, check in self.shown.items():
            check.setChecked(panel not in slide.hidden)
        self.stops.setText(_stops_text(slide))
        self.buttons["Remove"].setEnabled(len(titles) > 1)
        self._refreshing = False

    def _typed(self, field: str) -> None:
        if not self._refreshing:
            self.course.edit_scene("Type", self.texts[field], **{field: self.texts[field].toPlainText()})

    def _choose_panels(self) -> None:
        hidden = tuple(panel for panel, check in self.shown.items() if not check.isChecked())
        self.course.edit_scene("Choose controls", hidden=hidden)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
        below = self.y() + TITLE_BAR + self.height() - self.screen().availableGeometry().bottom()
        if below > 0:
            self.move(self.x(), self.y() - below)
        self.toggled.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.toggled.emit()


def _stops_text(slide: Slide) -> str:
    size = find(slide.bookmark.scene.algorithm).step_size
    stops = ["the end" if stop.ordinal >= LAST else f"{size(stop.grain)} {stop.ordinal + 1}" for stop in slide.stops]
    return f"Stops at {listing(stops, 5)}" if stops else "Stops at every step"
