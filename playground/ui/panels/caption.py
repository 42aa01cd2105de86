"""The step's caption. Its terms are underlined: hovering gives the meaning, and a click the glossary."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from playground.reference.glossary import Term, mentions
from playground.ui.paint.brush import Brush, paragraph_height, text_width
from playground.ui.paint.step_text import fitted_caption, paint_caption
from playground.ui.state.workspace import Workspace
from playground.ui.widgets.basic import Painted, tip


class Caption(Painted):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Caption", self._paint_caption)
        self.setMouseTracking(True)
        workspace.frames_changed.connect(self._refresh)

    @property
    def text(self) -> str:
        frame = self.workspace.quiz.with_question(self.workspace.player.frame)
        return frame.problem.text if frame.problem else frame.caption

    def links(self) -> list[tuple[QRectF, Term]]:
        """The first mention of each term. One that breaks over two lines has a part on each."""
        lines, size = fitted_caption(self.text, float(self.width()), float(self.height()))
        firsts = {mention.term: mention for mention in reversed(mentions(" ".join(lines)))}
        height = paragraph_height([""], size)
        top = max((self.height() - height * len(lines)) / 2, 0)
        links, offset = [], 0
        for line in lines:
            for mention in firsts.values():
                start, end = max(mention.start - offset, 0), min(mention.end - offset, len(line))
                if start < end:
                    left, right = text_width(line[:start], size), text_width(line[:end], size)
                    links.append((QRectF(left, top, right - left, height), mention.term))
            top += height
            offset += len(line) + 1
        return links

    def _term_at(self, spot: QPointF) -> Term | None:
        return next((term for rect, term in self.links() if rect.contains(spot)), None)

    def _refresh(self) -> None:
        self.setAccessibleDescription(self.workspace.player.frame.caption)
        self.update()

    def _paint_caption(self, brush: Brush, rect: QRectF) -> None:
        paint_caption(brush, rect, self.text)
        for link, _ in self.links():
            under = link.bottom() - 1
            brush.line((link.left(), under), (link.right(), under), brush.theme.accent, dashed=True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        on_term = self._term_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if on_term else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if term := self._term_at(event.position()):
            self.workspace.looked_up.emit(term)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (term := self._term_at(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), tip(f"{term.title}: {term.meaning}"), self)
            return True
        return super().event(event)
