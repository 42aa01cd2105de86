"""The strip above the canvas that shows a lesson's scene to a student."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy

from playground.ui.commands import Commands
from playground.ui.document import Document
from playground.ui.panels.widgets import STRETCH, button, column, label, row
from playground.ui.properties import having

MOST_LETTERS = 700


class LessonBar(QFrame):
    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self.document = document
        self.title, self.place, self.text = label(name="heading"), label(), label(wraps=True)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        names = ("previous-scene", "next-scene", "edit-lesson", "close-lesson")
        self.buttons = {
            name: having(button(commands[name], "small"), focusPolicy=Qt.FocusPolicy.TabFocus) for name in names
        }
        back, forward, edit, close = self.buttons.values()
        controls = column(row(back, self.place, forward, 8, edit, close, spacing=4), STRETCH)
        self.setLayout(row((column(self.title, self.text, spacing=1), 1), controls, margins=(12, 5, 8, 6), spacing=12))
        document.changed.connect(self.refresh)

    def refresh(self) -> None:
        current = self.document.state.lesson
        self.setVisible(current is not None)
        if current:
            text = current.slide.text
            self.title.setText(" · ".join(filter(None, (current.lesson.title, current.slide.title))))
            self.place.setText(f"{current.index + 1} of {len(current.lesson.slides)}")
            self.text.setText(text if len(text) <= MOST_LETTERS else f"{text[:MOST_LETTERS]}…")
            self.text.setVisible(bool(text))
