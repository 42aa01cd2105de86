"""A step's caption, pseudocode, formula and figures."""

from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QByteArray, QPointF, QRectF
from PySide6.QtSvg import QSvgRenderer

from playground.engine.frame import Frame
from playground.ui.paint.brush import Brush, paragraph_height, text_width, wrapped
from playground.ui.theme import CAPTION, FIGURE, SMALL, TEXT

CODE_ROW = 22
STATS_HEIGHT = 40


def paint_caption(brush: Brush, rect: QRectF, caption: str, largest: int = CAPTION) -> None:
    """As large as fits."""
    for size in range(largest, SMALL - 1, -1):
        lines = wrapped(caption, rect.width(), size)
        if paragraph_height(lines, size) <= rect.height():
            break
    top = rect.center().y() - paragraph_height(lines, size) / 2
    brush.paragraph(QPointF(rect.left(), max(top, rect.top())), lines, rect.width(), size=size)


def paint_pseudocode(brush: Brush, rect: QRectF, frame: Frame) -> float:
    """Returns the bottom of the last line."""
    top, width = rect.top(), rect.width() - 30
    for number, code in enumerate(frame.pseudocode, 1):
        indent = 3 * (len(code) - len(code.lstrip()))
        lines, current = wrapped(code, width - indent, TEXT), number == frame.line
        row = QRectF(rect.left(), top, rect.width(), paragraph_height(lines, TEXT) + 5)
        ink = brush.theme.accent if current else brush.theme.ink
        if current:
            brush.box(row, brush.theme.accent_wash)
        brush.text(
            QRectF(row.left() + 8, top, 16, CODE_ROW), str(number), ink if current else brush.theme.muted, TEXT, current
        )
        brush.paragraph(QPointF(row.left() + 25 + indent, top + 2.5), lines, width, ink, TEXT)
        top = row.bottom()
    return top


@lru_cache(maxsize=8)  # a long line takes 400 kB
def _renderer(svg: str, ink: str) -> QSvgRenderer:
    return QSvgRenderer(
        QByteArray(svg.replace('"black"', f'"{ink}"').replace("<svg ", f'<svg fill="{ink}" ', 1).encode())
    )


def paint_formula(brush: Brush, rect: QRectF, lines: Sequence[str | None]) -> None:
    """Lines of SVG, shrunk alike until they fit. One that is not typeset yet leaves a gap."""
    renderers = [_renderer(svg, brush.theme.ink) if svg else None for svg in lines]
    sizes = [renderer.viewBoxF() if renderer else QRectF(0, 0, 1, 18) for renderer in renderers]
    if not sizes or rect.height() <= 0:
        return
    gap = 5
    height = sum(size.height() + gap for size in sizes)
    scale = min(1.15, rect.width() / max(size.width() for size in sizes), rect.height() / height)
    top = rect.top() + min((rect.height() - scale * height) / 2, 8)
    for renderer, size in zip(renderers, sizes, strict=True):
        if renderer:
            renderer.render(brush.painter, QRectF(rect.left(), top, scale * size.width(), scale * size.height()))
        top += scale * (size.height() + gap)


def paint_working(brush: Brush, rect: QRectF, frame: Frame, formula: Sequence[str | None]) -> None:
    """The pseudocode, with the formula below it."""
    bottom = paint_pseudocode(brush, rect, frame) + 5
    paint_formula(brush, QRectF(rect.left() + 8, bottom, rect.width() - 12, rect.bottom() - bottom), formula)


def paint_stats(brush: Brush, rect: QRectF, stats: Sequence[tuple[str, str]]) -> None:
    """As many as fit, from the left."""
    widths = [max(text_width(value, FIGURE, bold=True), text_width(label)) for value, label in stats]
    gap = min(26, max(12, (rect.width() - sum(widths)) / max(len(widths) - 1, 1)))
    left = rect.left()
    for (value, label), width in zip(stats, widths, strict=True):
        if left + width <= rect.right() + 1:
            brush.text(QRectF(left, rect.top(), width, 21), value, size=FIGURE, bold=True)
            brush.text(QRectF(left, rect.top() + 21, width, 15), label, brush.theme.muted)
        left += width + gap
