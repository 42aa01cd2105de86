"""Widgets that show the lesson's slide: its text alone, or the whole of a slide that has no scene."""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from playground.scenes.bookmarks import Slide
from playground.scenes.markdown import parse
from playground.ui.errors import painting
from playground.ui.paint.brush import Brush
from playground.ui.paint.rich_text import RichText, lay_out
from playground.ui.paint.text_slides import paint_text_slide
from playground.ui.slide import HEIGHT
from playground.ui.state.workspace import Workspace

TEXT_SIZE = 14
WIDTH = HEIGHT * 16 / 9


class SlideText(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(accessibleName="The slide's text")
        self.workspace, self.markup = workspace, parse("")

    def display(self, slide: Slide) -> None:
        self.markup = parse(slide.text, slide.markdown)
        self.setAccessibleDescription(slide.text)
        self.update()

    def laid_out(self, width: int) -> RichText:
        return lay_out(self.markup, self.workspace.typesetter.drawing, width, TEXT_SIZE)

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self.laid_out(width).height)

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            self.laid_out(self.width()).paint(Brush(painter, self.workspace.theme), QPointF())


class SlidePreview(QWidget):
    """A title, text or picture slide as a projector of 16:9 shows it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(accessibleName="The slide")
        self.workspace = workspace
        self.setMinimumHeight(28)
        for signal in (workspace.document.changed, workspace.typesetter.changed):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        if (current := self.workspace.document.state.lesson) and not current.slide.has_scene:
            self.setAccessibleDescription(f"{current.slide.title}\n{current.slide.text}")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if current := self.workspace.document.state.lesson:
            with painting(self) as painter:
                paint_preview(
                    Brush(painter, self.workspace.theme),
                    QRectF(self.rect()).adjusted(6, 6, -6, -6),
                    current.slide,
                    self.workspace,
                )


def paint_preview(brush: Brush, room: QRectF, slide: Slide, workspace: Workspace) -> None:
    scale = max(min((room.width() - 2) / WIDTH, (room.height() - 2) / HEIGHT), 0.01)
    place = QRectF(0, 0, scale * WIDTH, scale * HEIGHT)
    place.moveCenter(room.center())
    with brush.within(place, scale):
        paint_text_slide(brush, QRectF(0, 0, WIDTH, HEIGHT), slide, workspace.typesetter.drawing)
    brush.box(place, None, brush.theme.border, radius=0)
