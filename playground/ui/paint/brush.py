"""A QPainter with the theme and the few strokes that every picture is made of."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontMetricsF,
    QGuiApplication,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QStaticText,
)

from playground.textbook.arrays import Array
from playground.ui.paint.arrays import polygon
from playground.ui.theme import SMALL, Theme

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
_SHARES = {LEFT: 0, CENTRE: 0.5, RIGHT: 1}  # of the spare width, before the text
SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing
LINE_HEIGHT = 1.25


@cache
def font(size: int, bold: bool = False) -> QFont:
    made = QFont(QGuiApplication.font())
    made.setPixelSize(size)
    made.setBold(bold)
    made.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)  # widths then hold at any scale
    return made


@cache
def _metrics(size: int, bold: bool) -> QFontMetricsF:
    return QFontMetricsF(font(size, bold))


@lru_cache(maxsize=4096)
def text_width(text: str, size: int = SMALL, bold: bool = False) -> float:
    return _metrics(size, bold).horizontalAdvance(text)


def elided(text: str, width: float, size: int = SMALL, bold: bool = False, middle: bool = False) -> str:
    if "\n" not in text and text_width(text, size, bold) <= width:
        return text
    where = Qt.TextElideMode.ElideMiddle if middle else Qt.TextElideMode.ElideRight
    return _metrics(size, bold).elidedText(text.replace("\n", " "), where, width + 1)


def wrapped(text: str, width: float, size: int = SMALL, bold: bool = False) -> list[str]:
    words, lines = text.split(), list[str]()
    if words and text_width(whole := " ".join(words), size, bold) <= width:  # spares measuring word by word
        return [whole]
    for word in words:
        if lines and text_width(f"{lines[-1]} {word}", size, bold) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def at_most(lines: list[str], most: int) -> list[str]:
    """The last takes in all the rest, and is then painted with an ellipsis."""
    return lines if len(lines) <= most else [*lines[: most - 1], " ".join(lines[most - 1 :])]


def colour(name: str, opacity: float = 1) -> QColor:
    made = QColor(name)
    made.setAlphaF(opacity)
    return made


def _hashable(ink: str | QColor | None) -> str | None:
    return ink.name(QColor.NameFormat.HexArgb) if isinstance(ink, QColor) else ink


@lru_cache(maxsize=1024)
def _pen(ink: str | None, width: float = 1, weight: float = 1, dashed: bool = False) -> QPen:
    pen = QPen(Qt.PenStyle.NoPen) if ink is None else QPen(QColor(ink), width * weight)
    if dashed:
        pen.setDashPattern([6 / width, 3.5 / width])
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    return pen


def pen_of(ink: str | QColor | None, width: float = 1, weight: float = 1, dashed: bool = False) -> QPen:
    """Shared, so never change it."""
    return _pen(_hashable(ink), width, weight, dashed)


@lru_cache(maxsize=1024)
def _fill(ink: str | None) -> QBrush:
    return QBrush() if ink is None else QBrush(QColor(ink))


@cache
def _unclipped(align: Qt.AlignmentFlag) -> int:
    return int(align.value | Qt.TextFlag.TextDontClip.value)


@lru_cache(maxsize=1024)
def _shaped(text: str, size: int, bold: bool) -> tuple[QStaticText, float, float]:
    """With its width and height. Shaping is most of the cost of drawing text."""
    shaped = QStaticText(text)
    shaped.setTextFormat(Qt.TextFormat.PlainText)
    return shaped, text_width(text, size, bold), _metrics(size, bold).height()


def path_of(lines: Iterable[Array]) -> QPainterPath:
    path = QPainterPath()
    for line in lines:
        path.addPolygon(polygon(line))
    return path


@dataclass(frozen=True)
class Brush:
    """`colours` maps the algorithm's class indices to the table's, where they differ."""

    painter: QPainter
    theme: Theme
    colours: Array | None = None

    def __post_init__(self) -> None:
        self.painter.setRenderHints(SMOOTH)

    @cached_property
    def is_vector(self) -> bool:
        return self.painter.paintEngine().type() != QPaintEngine.Type.Raster

    def class_of(self, index: int) -> int:
        return int(index if self.colours is None or index < 0 else self.colours[index])

    def group(self, index: int) -> str:
        return self.theme.group(self.class_of(index))

    @contextmanager
    def within(self, rect: QRectF, scale: float = 1) -> Iterator[QRectF]:
        """Clip to `rect` and make its corner the origin. Yields its extent in the new units."""
        self.painter.save()
        self.painter.setClipRect(rect, Qt.ClipOperation.IntersectClip)
        self.painter.translate(rect.topLeft())
        self.painter.scale(scale, scale)
        try:
            yield QRectF(0, 0, rect.width() / scale, rect.height() / scale)
        finally:
            self.painter.restore()

    @contextmanager
    def faded(self, opacity: float) -> Iterator[None]:
        before = self.painter.opacity()
        self.painter.setOpacity(before * opacity)
        try:
            yield
        finally:
            self.painter.setOpacity(before)

    def use(
        self, stroke: str | QColor | None, width: float = 1, dashed: bool = False, fill: str | QColor | None = None
    ) -> QPainter:
        self.painter.setPen(pen_of(stroke, width, self.theme.weight, dashed))
        self.painter.setBrush(_fill(_hashable(fill)))
        return self.painter

    def line(
        self, start: Iterable[float], end: Iterable[float], stroke: str | QColor, width: float = 1, dashed: bool = False
    ) -> None:
        self.use(stroke, width, dashed).drawLine(QPointF(*start), QPointF(*end))

    def box(
        self, rect: QRectF, fill: str | QColor | None, stroke: str | None = None, radius: float = 6, width: float = 1
    ) -> None:
        self.use(stroke, width, fill=fill).drawRoundedRect(rect, radius, radius)

    def text(
        self,
        rect: QRectF,
        text: str,
        ink: str = "",
        size: int = SMALL,
        bold: bool = False,
        align: Qt.AlignmentFlag = LEFT,
    ) -> None:
        """One line of plain text, shortened with an ellipsis if it must be."""
        self.painter.setFont(font(size, bold))
        self.painter.setPen(_pen(ink or self.theme.ink))
        text = elided(text, rect.width(), size, bold)
        if self.is_vector or align not in _SHARES:
            self.painter.drawText(rect, _unclipped(align), text)
            return
        shaped, width, height = _shaped(text, size, bold)
        x, y = rect.x() + _SHARES[align] * (rect.width() - width), rect.y() + (rect.height() - height) / 2
        self.painter.drawStaticText(QPointF(x, y), shaped)

    def paragraph(self, corner: QPointF, lines: list[str], width: float, ink: str = "", size: int = SMALL) -> None:
        height = np.ceil(size * LINE_HEIGHT)
        for row, line in enumerate(lines):
            self.text(QRectF(corner.x(), corner.y() + row * height, width, height), line, ink, size)

    def upright_text(self, rect: QRectF, text: str, ink: str = "", align: Qt.AlignmentFlag = CENTRE) -> None:
        """It reads from the bottom up."""
        self.painter.save()
        self.painter.translate(rect.bottomLeft())
        self.painter.rotate(-90)
        self.text(QRectF(0, 0, rect.height(), rect.width()), text, ink, align=align)
        self.painter.restore()

    def tag(self, rect: QRectF, text: str, ink: str = "", bold: bool = False) -> None:
        """Text on a patch of the card's colour, so that it can be read over anything."""
        self.box(rect, colour(self.theme.card, 0.88), radius=4)
        self.text(rect, text, ink, bold=bold, align=CENTRE)


def tag_rect(x: float, y: float, text: str, bold: bool = False, most: float = 260) -> QRectF:
    """Centred on x, y."""
    width = min(text_width(text, SMALL, bold) + 7, most)
    return QRectF(x - width / 2, y - 8.5, width, 17)


def centred_lines(rect: QRectF, lines: Sequence[str], pitch: float) -> Iterator[tuple[QRectF, str]]:
    """Each line with its place, in a block about the middle of `rect`."""
    for row, line in enumerate(lines):
        yield QRectF(rect.left(), rect.center().y() + (row - len(lines) / 2) * pitch, rect.width(), pitch), line


def paragraph_height(lines: list[str], size: int = SMALL) -> float:
    return float(len(lines) * np.ceil(size * LINE_HEIGHT))


def kept_inside(rect: QRectF, bounds: QRectF) -> QRectF:
    x = max(min(rect.x(), bounds.right() - rect.width()), bounds.left())
    return QRectF(x, max(min(rect.y(), bounds.bottom() - rect.height()), bounds.top()), rect.width(), rect.height())


def first_free(places: Iterable[QRectF], taken: Sequence[QRectF]) -> QRectF | None:
    return next((place for place in places if not any(map(place.intersects, taken))), None)
