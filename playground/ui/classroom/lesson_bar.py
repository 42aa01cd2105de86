"""The strip above the canvas that shows a lesson's scene to a student."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from playground.ui.classroom.slide_widgets import SlideText
from playground.ui.state.workspace import Workspace
from playground.ui.widgets.basic import button, column, label, row, scrolling
from playground.ui.widgets.commands import Commands

MOST_SHARE = 0.15  # of the window's height; a longer text scrolls
SCROLL_BAR = 8


class LessonBar(QFrame):
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self.document = workspace.document
        self.title, self.place, self.text = label(name="heading"), label(), SlideText(workspace)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        names = ("previous-scene", "next-scene", "edit-lesson", "close-lesson")
        self.buttons = {name: button(commands[name], "small") for name in names}
        back, forward, edit, close = self.buttons.values()
        self._page = scrolling(self.text)
        heading = row((self.title, 1), 8, back, self.place, forward, 8, edit, close, spacing=4)
        self.setLayout(column(heading, self._page, margins=(12, 1, 8, 4), spacing=0))
        self.document.changed.connect(self.refresh)
        workspace.typesetter.changed.connect(self.refresh)

    def refresh(self) -> None:
        current = self.document.state.lesson
        self.setVisible(current is not None)
        if current:
            self.title.setText(" · ".join(filter(None, (current.lesson.title, current.slide.title))))
            self.place.setText(f"{current.index + 1} of {len(current.lesson.slides)}")
            self.text.display(current.slide)
            self._page.setVisible(bool(current.slide.text) and current.slide.has_scene)
            self.fit_text()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit_text()

    def fit_text(self) -> None:
        if self.isHidden() or self._page.isHidden():
            return
        width, most = self.width() - 20, round(MOST_SHARE * self.window().height())
        if (height := self.text.heightForWidth(width)) > most:
            height = self.text.heightForWidth(width - SCROLL_BAR)
        self.text.setFixedHeight(height)
        self._page.setFixedHeight(min(height, most))
