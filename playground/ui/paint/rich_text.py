"""A slide's text, laid out by Qt, with its maths among the words."""

from collections.abc import Callable
from functools import cache, lru_cache
from html import escape

from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFontDatabase,
    QFontMetricsF,
    QPainter,
    QPalette,
    QPyTextObject,
    Qt,
    QTextCharFormat,
    QTextDocument,
    QTextFormat,
    QTextOption,
)

from playground.engine.worker.maths import Drawing, Formula
from playground.scenes.markdown import Markup
from playground.ui.errors import reported
from playground.ui.paint.brush import Brush, font
from playground.ui.paint.step_text import svg_renderer

Maths = Callable[[Formula], Drawing | None]  # None leaves the formula as it was typed

MATHS_SCALE = 1.12  # its font has smaller letters than the text's
_PLACEHOLDER = "\ue000"
_MATHS_OBJECT = QTextFormat.ObjectTypes.UserObject.value
_SVG, _BOX = (QTextFormat.Property.UserProperty.value + offset for offset in range(2))  # the box is from the baseline
_STYLE = """
p, ul, ol, pre, table, blockquote {{ margin-top: 0; margin-bottom: {gap}px; }}
li {{ margin-bottom: {small_gap}px; }}
code, pre {{ font-family: "{fixed}"; }}
pre {{ white-space: pre-wrap; }}
table {{ border-collapse: collapse; margin-top: {gap}px; }}
th, td {{ vertical-align: middle; border: 1px solid #8A909E; padding: {small_gap}px {gap}px; }}
.heading {{ font-weight: bold; margin-top: {gap}px; }}
"""
_HEADINGS = (1.3, 1.15, 1, 1, 1, 1)


def no_maths(formula: Formula) -> None:
    return None


class RichText:
    def __init__(self, document: QTextDocument, size: int) -> None:
        self.document, self.size = document, size
        self.height = 0.0 if document.isEmpty() else _last_line_bottom(document)

    def paint(self, brush: Brush, corner: QPointF, ink: str = "") -> None:
        context = QAbstractTextDocumentLayout.PaintContext()
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Text, QColor(ink or brush.theme.ink))
        context.palette = palette
        _maths_painter().ink = ink or brush.theme.ink
        brush.painter.save()
        brush.painter.translate(corner)
        self.document.documentLayout().draw(brush.painter, context)
        brush.painter.restore()


def lay_out(markup: Markup, maths: Maths, width: float, size: int, centred: bool = False) -> RichText:
    return _laid_out(markup, tuple(map(maths, markup.formulas)), max(width, 1), size, centred)


def fitted(markup: Markup, maths: Maths, room: QSizeF, sizes: range, centred: bool = False) -> RichText:
    """At the first of the sizes that fits, or else the last."""
    return _fitted(markup, tuple(map(maths, markup.formulas)), max(room.width(), 1), room.height(), sizes, centred)


@lru_cache(maxsize=16)
def _fitted(
    markup: Markup, drawings: tuple[Drawing | None, ...], width: float, height: float, sizes: range, centred: bool
) -> RichText:
    for size in sizes:
        text = _laid_out(markup, drawings, width, size, centred)
        if text.height <= height:
            break
    return text


@lru_cache(maxsize=16)
def _laid_out(markup: Markup, drawings: tuple[Drawing | None, ...], width: float, size: int, centred: bool) -> RichText:
    document = QTextDocument(undoRedoEnabled=False, documentMargin=0, indentWidth=1.5 * size)
    document.documentLayout().registerHandler(_MATHS_OBJECT, _maths_painter())
    document.setDefaultFont(font(size))
    option = QTextOption(Qt.AlignmentFlag.AlignHCenter if centred else Qt.AlignmentFlag.AlignLeft)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    document.setDefaultTextOption(option)
    fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
    document.setDefaultStyleSheet(_STYLE.format(gap=round(0.45 * size), small_gap=round(0.2 * size), fixed=fixed))
    document.setHtml(_html(markup, dict(zip(markup.formulas, drawings, strict=True)), size))
    for drawing in filter(None, drawings):
        document.find(_PLACEHOLDER).insertText("\ufffc", _maths_format(drawing, size, width))
    document.setTextWidth(width)
    return RichText(document, size)


def _html(markup: Markup, drawings: dict[Formula, Drawing | None], size: int) -> str:
    def maths(formula: Formula) -> str:
        return _PLACEHOLDER if drawings[formula] else escape(formula.as_typed.replace(_PLACEHOLDER, ""))

    html = Markup(tuple(piece.replace(_PLACEHOLDER, "") for piece in markup.pieces), markup.formulas).html(maths)
    for level, scale in enumerate(_HEADINGS, 1):  # Qt's own headings ignore a size in pixels
        html = html.replace(f"<h{level}>", f'<p class="heading" style="font-size: {round(scale * size)}px">')
        html = html.replace(f"</h{level}>", "</p>")
    return html.replace("\n</code></pre>", "</code></pre>")


def _last_line_bottom(document: QTextDocument) -> float:
    """Without the margin below it."""
    last = document.lastBlock()
    return document.documentLayout().blockBoundingRect(last).bottom() if last.text() else document.size().height()


def _maths_format(drawing: Drawing, size: int, most_width: float) -> QTextCharFormat:
    em = min(MATHS_SCALE * size, (most_width - 1) / drawing.width)
    made = QTextCharFormat()
    made.setObjectType(_MATHS_OBJECT)
    made.setFont(font(size))
    made.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
    made.setProperty(_SVG, drawing.svg)
    height = drawing.ascent + drawing.descent
    made.setProperty(_BOX, QRectF(0, -em * drawing.ascent, em * drawing.width, em * height))
    return made


class _MathsPainter(QPyTextObject):
    """Qt can only centre an object on the line, so it gets room enough either side to stand on the baseline."""

    ink = "black"

    def intrinsicSize(self, document: QTextDocument, position: int, format: QTextFormat) -> QSizeF:
        box, middle = format.property(_BOX), _middle(format)
        return QSizeF(box.width(), 2 * max(-box.top() - middle, box.bottom() + middle))

    def drawObject(
        self, painter: QPainter, rect: QRectF | QRect, document: QTextDocument, position: int, format: QTextFormat
    ) -> None:
        with reported():
            place = format.property(_BOX).translated(rect.left(), rect.center().y() + _middle(format))
            svg_renderer(format.property(_SVG), self.ink).render(painter, place)


def _middle(format: QTextFormat) -> float:
    """How far above the baseline Qt puts the middle of a centred object."""
    return QFontMetricsF(format.toCharFormat().font()).xHeight() / 4


@cache
def _maths_painter() -> _MathsPainter:
    return _MathsPainter()
