"""A page of a PDF: the slide as it was shown, then the pseudocode and the formula, then the page's number."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from playground.ui.export.slides import ExportStyle, Shot
from playground.ui.paint.brush import RIGHT, Brush
from playground.ui.paint.step_text import paint_formula, paint_pseudocode, pseudocode_height
from playground.ui.slide import MARGIN, SlideContent

FOOTER, LEAST_WORKING = 24, 96
PSEUDOCODE_SHARE = 0.45


@dataclass(frozen=True)
class Page:
    """One with no `number` has no footer."""

    shot: Shot
    look: ExportStyle
    title: str = ""
    number: int = 0

    @property
    def height(self) -> int:
        return self.look.height + round(self.look.scale * (self._working_height() + (FOOTER if self.number else 0)))

    def paint(self, painter: QPainter) -> None:
        look, brush = self.look, Brush(painter, self.look.theme)
        painter.fillRect(0, 0, look.width, self.height + 1, QColor(look.theme.card))
        look.paint(painter, self.shot)
        with brush.within(QRectF(0, look.height, look.width, self.height - look.height), look.scale) as below:
            room = below.adjusted(MARGIN, 1, -MARGIN, 0)
            if height := self._working_height():
                self._paint_working(brush, QRectF(room.left(), room.top(), room.width(), height))
            if self.number:
                room.setTop(room.bottom() - FOOTER)
                brush.line(room.topLeft().toTuple(), room.topRight().toTuple(), look.theme.border)
                brush.text(room.adjusted(0, 0, -80, 0), self.title, look.theme.muted)
                brush.text(room, f"Page {self.number}", look.theme.muted, align=RIGHT)

    def _working_height(self) -> float:
        if not isinstance(self.shot, SlideContent) or self.shot.working_below is None:
            return 0
        width = PSEUDOCODE_SHARE * (self.look.width / self.look.scale - 2 * MARGIN)
        return max(pseudocode_height(self.shot.frame, width), LEAST_WORKING) + 2 * MARGIN

    def _paint_working(self, brush: Brush, room: QRectF) -> None:
        assert isinstance(self.shot, SlideContent)
        brush.line((room.left(), room.top()), (room.right(), room.top()), brush.theme.border)
        room = room.adjusted(0, MARGIN, 0, -MARGIN)
        width = PSEUDOCODE_SHARE * room.width()
        paint_pseudocode(brush, QRectF(room.left(), room.top(), width, room.height()), self.shot.frame)
        paint_formula(brush, room.adjusted(width + 2 * MARGIN, 0, 0, 0), self.shot.working_below or ())
