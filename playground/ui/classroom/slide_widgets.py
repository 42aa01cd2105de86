"""Widgets that show the lesson's slide: its text alone, or the whole of a slide that has no scene."""

import math

from PySide6.QtCore import QPointF, QRectF

from playground.scenes.bookmarks import Slide
from playground.scenes.markdown import parse
from playground.ui.paint.brush import Brush
from playground.ui.paint.rich_text import RichText, lay_out
from playground.ui.paint.text_slides import paint_text_slide
from playground.ui.slide import HEIGHT
from playground.ui.state.workspace import Workspace
from playground.ui.widgets.basic import Painted

TEXT_SIZE = 14
WIDTH = HEIGHT * 16 / 9


class SlideText(Painted):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "The slide's text", self._paint_text)
        self.markup = parse("")

    def display(self, slide: Slide) -> None:
        self.markup = parse(slide.text, slide.markdown)
        self.setAccessibleDescription(slide.text)
        self.update()

    def laid_out(self, width: int) -> RichText:
        return lay_out(self.markup, self.workspace.typesetter.drawing, width, TEXT_SIZE)

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self.laid_out(width).height)

    def _paint_text(self, brush: Brush, rect: QRectF) -> None:
        self.laid_out(self.width()).paint(brush, QPointF())


class SlidePreview(Painted):
    """A title, text or picture slide as a projector of 16:9 shows it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "The slide", self._paint_slide)
        self.setMinimumHeight(28)
        for signal in (workspace.document.changed, workspace.typesetter.changed):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        if (current := self.workspace.document.state.lesson) and not current.slide.has_scene:
            self.setAccessibleDescription(f"{current.slide.title}\n{current.slide.text}")
            self.update()

    def _paint_slide(self, brush: Brush, rect: QRectF) -> None:
        if current := self.workspace.document.state.lesson:
            paint_preview(brush, rect.adjusted(6, 6, -6, -6), current.slide, self.workspace)


def paint_preview(brush: Brush, room: QRectF, slide: Slide, workspace: Workspace) -> None:
    scale = max(min((room.width() - 2) / WIDTH, (room.height() - 2) / HEIGHT), 0.01)
    place = QRectF(0, 0, scale * WIDTH, scale * HEIGHT)
    place.moveCenter(room.center())
    with brush.within(place, scale):
        paint_text_slide(brush, QRectF(0, 0, WIDTH, HEIGHT), slide, workspace.typesetter.drawing)
    brush.box(place, None, brush.theme.border, radius=0)
