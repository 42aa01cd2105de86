"""A step's caption, pseudocode, formula and figures."""

from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QByteArray, QPointF, QRectF
from PySide6.QtSvg import QSvgRenderer

from playground.engine.frame import Frame
from playground.engine.worker.maths import in_colour
from playground.ui.paint.brush import Brush, paragraph_height, text_width, wrapped
from playground.ui.theme import CAPTION, FIGURE, TEXT

CODE_ROW = 22
STATS_HEIGHT = 40
LEAST_CAPTION = 8
LEAST_FORMULA_HEIGHT = 50
FIGURE_GAP, MOST_FIGURE_GAP = 12, 26

Stats = Sequence[tuple[str, str]]  # each figure's value and label


@lru_cache(maxsize=8)
def fitted_caption(caption: str, width: float, height: float, largest: int = CAPTION) -> tuple[list[str], int]:
    """Its lines, and the largest size at which they fit."""
    for size in range(largest, LEAST_CAPTION - 1, -1):
        lines = wrapped(caption, width, size)
        if paragraph_height(lines, size) <= height:
            break
    return lines, size


def paint_caption(brush: Brush, rect: QRectF, caption: str, largest: int = CAPTION) -> None:
    lines, size = fitted_caption(caption, rect.width(), rect.height(), largest)
    top = rect.center().y() - paragraph_height(lines, size) / 2
    brush.paragraph(QPointF(rect.left(), max(top, rect.top())), lines, rect.width(), size=size)


def _code_lines(code: str, width: float) -> tuple[int, list[str], float]:
    """The indent, the wrapped lines and the height of one line of pseudocode."""
    indent = 3 * (len(code) - len(code.lstrip()))
    lines = wrapped(code, width - 30 - indent, TEXT)
    return indent, lines, paragraph_height(lines, TEXT) + 5


def pseudocode_height(frame: Frame, width: float) -> float:
    return sum(_code_lines(code, width)[2] for code in frame.pseudocode)


def paint_pseudocode(brush: Brush, rect: QRectF, frame: Frame) -> float:
    """Returns the bottom of the last line."""
    top, width = rect.top(), rect.width() - 30
    for number, code in enumerate(frame.pseudocode, 1):
        indent, lines, height = _code_lines(code, rect.width())
        row, current = QRectF(rect.left(), top, rect.width(), height), number == frame.line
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
def svg_renderer(svg: str, ink: str) -> QSvgRenderer:
    return QSvgRenderer(QByteArray(in_colour(svg, ink)))


def paint_formula(brush: Brush, rect: QRectF, lines: Sequence[str | None]) -> None:
    """Lines of SVG, shrunk alike until they fit. One that is not typeset yet leaves a gap."""
    renderers = [svg_renderer(svg, brush.theme.ink) if svg else None for svg in lines]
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


@lru_cache(maxsize=8)
def _working_scale(pseudocode: tuple[str, ...], width: float, height: float) -> float:
    """It ignores the step's own formula, so that the pseudocode keeps its size from step to step."""
    for percent in range(100, 49, -5):
        scale = percent / 100
        if sum(_code_lines(code, width / scale)[2] for code in pseudocode) + LEAST_FORMULA_HEIGHT <= height / scale:
            break
    return scale


def paint_working(brush: Brush, rect: QRectF, frame: Frame, formula: Sequence[str | None]) -> None:
    """The pseudocode, with the formula below it."""
    with brush.within(rect, _working_scale(tuple(frame.pseudocode), rect.width(), rect.height())) as room:
        bottom = paint_pseudocode(brush, room, frame) + 5
        paint_formula(brush, QRectF(8, bottom, room.width() - 12, room.height() - bottom), formula)


def paint_stats(brush: Brush, rect: QRectF, stats: Stats) -> None:
    """All of them: each value above its label or, where that is too wide, before it on two lines."""
    if not stats:
        return
    widths = [max(text_width(value, FIGURE, bold=True), text_width(label)) for value, label in stats]
    scale = min(rect.width() / (sum(widths) + FIGURE_GAP * (len(stats) - 1) + 1), 1)
    if scale < 0.97 and len(stats) > 1:
        _paint_stats_on_two_lines(brush, rect, stats)
        return
    with brush.within(rect, max(scale, 0.1)) as room:
        left, gap = 0.0, min((room.width() - 1 - sum(widths)) / max(len(stats) - 1, 1), MOST_FIGURE_GAP)
        for (value, label), width in zip(stats, widths, strict=True):
            brush.text(QRectF(left, 0, width, 21), value, size=FIGURE, bold=True)
            brush.text(QRectF(left, 21, width, 15), label, brush.theme.muted)
            left += width + gap


def _paint_stats_on_two_lines(brush: Brush, rect: QRectF, stats: Stats) -> None:
    stats = [(value, label.replace(" accuracy", " acc.")) for value, label in stats]
    widths = [text_width(value, TEXT, bold=True) + 4 + text_width(label) + FIGURE_GAP for value, label in stats]
    longest, cut = min((max(sum(widths[:cut]), sum(widths[cut:])), cut) for cut in range(1, len(stats)))
    scale = min(rect.width() / (longest - FIGURE_GAP + 1), 1)
    with brush.within(rect, max(scale, 0.1)):
        for top, line in ((1, stats[:cut]), (19, stats[cut:])):
            left = 0.0
            for value, label in line:
                value_width, label_width = text_width(value, TEXT, bold=True), text_width(label)
                brush.text(QRectF(left, top, value_width, 18), value, size=TEXT, bold=True)
                brush.text(QRectF(left + value_width + 4, top, label_width, 18), label, brush.theme.muted)
                left += value_width + 4 + label_width + FIGURE_GAP
