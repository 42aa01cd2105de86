"""Where a comparison's panes go, with their titles and their shared legend."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from playground.engine.frame import Frame
from playground.ui.paint.brush import Brush
from playground.ui.paint.legend import Legend
from playground.ui.paint.tiles import tiles
from playground.ui.theme import TEXT

PANE_TITLE, SHARED_LEGEND, GAP = 20, 46, 4


def pane_rects(body: QRectF, panes: int) -> list[QRectF]:
    """Several panes each leave room above for a title, and together room below for a legend."""
    if panes == 1:
        return [body]
    columns = 2 if panes == 4 else 1 if body.height() > 1.3 * body.width() else panes
    cells = tiles(body.adjusted(0, 0, GAP, -SHARED_LEGEND), panes, columns)
    for cell in cells:
        cell.adjust(0, PANE_TITLE, -GAP, 0)
        cell.setHeight(max(cell.height(), 20))
    return cells


def paint_pane_titles(brush: Brush, panes: Sequence[QRectF], titles: Sequence[str], active: int) -> None:
    for index, (rect, title) in enumerate(zip(panes, titles, strict=False)):
        ink = brush.theme.accent if index == active else brush.theme.ink
        place = QRectF(rect.left() + 2, rect.top() - PANE_TITLE, rect.width() - 4, PANE_TITLE)
        brush.text(place, title, ink, TEXT, bold=True)


def paint_shared_legend(brush: Brush, body: QRectF, frames: Sequence[Frame]) -> None:
    frames = sorted(frames, key=lambda frame: frame.points.groups is None)  # the last decides a shared entry's look
    room = QRectF(body.left() + 2, body.bottom() - SHARED_LEGEND + 2, body.width() - 4, SHARED_LEGEND - 2)
    Legend(frames, brush.theme, room).paint(brush)
