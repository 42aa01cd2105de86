"""The lesson editor. It is docked at the left of the window, which is its preview and sets up the next scene."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QListWidget, QMenu, QPlainTextEdit, QPushButton

from playground.algorithms import find
from playground.engine.timeline.run import LAST
from playground.scenes.bookmarks import PANELS, Slide
from playground.scenes.sliders import chosen_sliders
from playground.ui.classroom.lesson_controller import LessonController
from playground.ui.classroom.sliders import slider_menu
from playground.ui.widgets.basic import Card, column, describe, holding, label, row, scrolling
from playground.ui.widgets.commands import Commands
from playground.ui.widgets.properties import having
from playground.wording import listing

LEAST_HEIGHTS = {"list": 84, "text": 84, "notes": 48}
MARKDOWN_HELP = "**bold**, *italic*, `code`, - lists, # headings, | tables |, $inline$ and $$display$$ maths"


class LessonEditor(Card):
    def __init__(self, course: LessonController, commands: Commands) -> None:
        super().__init__(course.workspace)
        self.setAccessibleName("Lesson editor")
        self.course, self._refreshing = course, False
        self.name = having(QLineEdit(), accessibleName="The lesson's title")
        self.name.textEdited.connect(lambda text: course.retitle(text, self.name))
        self.scenes = having(QListWidget(), accessibleName="Slides")
        self.scenes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scenes.currentRowChanged.connect(lambda index: self._refreshing or course.go_to(index))
        self.title = having(QLineEdit(), accessibleName="The slide's title", placeholderText="The slide's title")
        self.title.textEdited.connect(lambda text: course.edit_scene("Type a title", self.title, title=text))
        self.texts = {"text": QPlainTextEdit(), "notes": QPlainTextEdit()}
        for (field, box), hint in zip(self.texts.items(), ("Text for students", "Private notes"), strict=True):
            having(box, accessibleName=hint, placeholderText=hint, tabChangesFocus=True)
            box.textChanged.connect(partial(self._typed, field))
        for name, part in {"list": self.scenes, **self.texts}.items():
            part.setMinimumHeight(LEAST_HEIGHTS[name])
            part.setSizePolicy(part.sizePolicy().horizontalPolicy(), part.sizePolicy().Policy.Ignored)
        self.markdown = QCheckBox("Markdown and $maths$")
        describe(self.markdown, "Markdown and maths", MARKDOWN_HELP)
        self.markdown.clicked.connect(lambda checked: course.edit_scene("Markdown", markdown=checked))
        self._make_buttons(commands)
        self.stops, self.sliders = label(wraps=True), label(wraps=True)
        self.shown, grid = {panel: QCheckBox(panel) for panel in PANELS}, QGridLayout()
        grid.setVerticalSpacing(2)
        for index, (panel, check) in enumerate(self.shown.items()):
            describe(check, f"Show the {panel}", "Takes effect when this editor is closed.")
            check.clicked.connect(self._choose_panels)
            grid.addWidget(check, *divmod(index, 2))

        def buttons(*names: str) -> list[QPushButton]:
            return [self.buttons[name] for name in names]

        stepping = row(*buttons("Start here", "Bookmark step"), spacing=3)
        sliders = row(self.buttons["Sliders"], (self.sliders, 1))
        panels = label("Students see", "heading"), grid
        self._for_scenes = holding(column(row((self.stops, 1)), stepping, sliders, *panels, spacing=4))
        form = column(
            (self.scenes, 3),
            row(*buttons("Add", "Add a slide"), spacing=3),
            row(*buttons("Remove", "↑", "↓"), spacing=3),
            self.title,
            self.buttons["Choose a picture…"],
            (self.texts["text"], 4),
            self.markdown,
            (self.texts["notes"], 2),
            self._for_scenes,
            margins=(0, 0, 4, 0),
            spacing=4,
        )
        heading = row((self.name, 1), *buttons("Save", "Done"), margins=(0, 0, 4, 0), spacing=3)
        self.setLayout(column(heading, (scrolling(holding(form)), 1), margins=(6, 6, 2, 6), spacing=4))
        course.document.changed.connect(self.refresh)

    def _make_buttons(self, commands: Commands) -> None:
        course, kinds = self.course, QMenu(self)
        kinds.addActions([commands[f"add-{kind}"] for kind in ("title", "text", "picture")])
        actions: dict[str, tuple[str, QMenu | Callable[[], object]]] = {
            "Add": ("Add the scene on screen after this slide", course.add_scene),
            "Add a slide": ("Add a title, text or picture slide", kinds),
            "Remove": ("Remove this slide", course.remove_scene),
            "↑": ("Move it earlier", partial(course.move_scene, -1)),
            "↓": ("Move it later", partial(course.move_scene, 1)),
            "Choose a picture…": ("Choose a picture. It can be pasted or dropped too", commands["picture"].trigger),
            "Start here": ("Open this scene at the step, and with the view, on screen", course.start_here),
            "Bookmark step": ("Make the step on screen a stop for the clicker, or no longer one", course.toggle_stop),
            "Sliders": ("Choose the parameters to move while presenting", slider_menu(course.document, self)),
            "Save": ("Save the lesson", commands["save"].trigger),
            "Done": ("Close the editor", commands["edit-lesson"].trigger),
        }
        self.buttons = {text: having(QPushButton(text), focusPolicy=Qt.FocusPolicy.TabFocus) for text in actions}
        self.buttons["Add"].setText("Add this scene")
        for text, (help, act) in actions.items():
            describe(self.buttons[text], help)
            if isinstance(act, QMenu):
                self.buttons[text].setMenu(act)
            else:
                self.buttons[text].clicked.connect(lambda _, act=act: act())

    def refresh(self) -> None:
        if (current := self.course.current) is None:
            return
        self._refreshing, slide = True, current.slide
        titles = [f"{number}  {each.title or f'({each.kind})'}" for number, each in enumerate(current.lesson.slides, 1)]
        if titles != [self.scenes.item(index).text() for index in range(self.scenes.count())]:
            self.scenes.clear()
            self.scenes.addItems(titles)
        self.scenes.setCurrentRow(current.index)
        # Only where it differs, because setting a text moves its cursor.
        for line, text in ((self.name, current.lesson.title), (self.title, slide.title)):
            if line.text() != text:
                line.setText(text)
                line.setCursorPosition(0)
        for field, box in self.texts.items():
            if box.toPlainText() != getattr(slide, field):
                box.setPlainText(getattr(slide, field))
        self.markdown.setChecked(slide.markdown)
        for panel, check in self.shown.items():
            check.setChecked(panel not in slide.hidden)
        self.stops.setText(_stops_text(slide))
        self.sliders.setText(", ".join(spec.label for spec in chosen_sliders(slide.bookmark).values()) or "None")
        self._for_scenes.setVisible(slide.has_scene)
        self.buttons["Choose a picture…"].setVisible(slide.kind == "picture")
        self.buttons["Remove"].setEnabled(len(titles) > 1)
        self._refreshing = False

    def _typed(self, field: str) -> None:
        if not self._refreshing:
            self.course.edit_scene("Type", self.texts[field], **{field: self.texts[field].toPlainText()})

    def _choose_panels(self) -> None:
        hidden = tuple(panel for panel, check in self.shown.items() if not check.isChecked())
        self.course.edit_scene("Choose controls", hidden=hidden)


def _stops_text(slide: Slide) -> str:
    size = find(slide.bookmark.scene.algorithm).step_size
    stops = ["the end" if stop.ordinal >= LAST else f"{size(stop.grain)} {stop.ordinal + 1}" for stop in slide.stops]
    return f"Stops at {listing(stops, 5)}" if stops else "Stops at every step"
