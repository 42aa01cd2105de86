"""The strip above the canvas that shows a lesson's scene to a student."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from playground.ui.state.document import Document
from playground.ui.widgets.basic import button, column, label, row, scrolling
from playground.ui.widgets.commands import Commands
from playground.ui.widgets.properties import having

MOST_LETTERS = 700
MOST_SHARE = 0.15  # of the window's height; a longer text scrolls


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
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._page = scrolling(self.text)
        heading = row((self.title, 1), 8, back, self.place, forward, 8, edit, close, spacing=4)
        self.setLayout(column(heading, self._page, margins=(12, 1, 8, 4), spacing=0))
        document.changed.connect(self.refresh)

    def refresh(self) -> None:
        current = self.document.state.lesson
        self.setVisible(current is not None)
        if current:
            text = current.slide.text
            self.title.setText(" · ".join(filter(None, (current.lesson.title, current.slide.title))))
            self.place.setText(f"{current.index + 1} of {len(current.lesson.slides)}")
            self.text.setText(text if len(text) <= MOST_LETTERS else f"{text[:MOST_LETTERS]}…")
            self._page.setVisible(bool(text))
            self.fit_text()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit_text()

    def fit_text(self) -> None:
        line = math.ceil(QFontMetricsF(self.text.font()).lineSpacing())
        most = line * round(MOST_SHARE * self.window().height() / line)
        self._page.setFixedHeight(min(max(self.text.heightForWidth(self.width() - 20), 0), most))
