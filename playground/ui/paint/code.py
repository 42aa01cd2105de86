"""An algorithm's source with the lines that have just run lit, and its variables below."""

from dataclasses import dataclass
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QFontMetricsF

from playground.engine.code.listing import Listing
from playground.engine.code.syntax import Kind, Span
from playground.ui.paint.brush import RIGHT, Brush
from playground.ui.theme import SMALL, Theme

FAMILIES = ["DejaVu Sans Mono", "Menlo", "Consolas", "monospace"]
ROW = 16
TITLE = 18
GUTTER = 4  # in characters, as are the next two
LEAST_COLUMNS = 64
HANGING = 8
LEAST_SCALE, MOST_SCALE = 0.85, 1.25
MOST_VARIABLES = 6

Lines = tuple[tuple[Span, ...], ...]


@dataclass(frozen=True)
class Row:
    """A line of the source, or a `continued` part of one that is too long."""

    number: int
    spans: tuple[Span, ...]
    continued: bool


@cache
def _font(bold: bool = False) -> QFont:
    made = QFont(FAMILIES)
    made.setStyleHint(QFont.StyleHint.Monospace)
    made.setPixelSize(SMALL)
    made.setBold(bold)
    made.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)  # widths then hold at any scale
    return made


@cache
def _advance() -> float:
    return QFontMetricsF(_font()).horizontalAdvance("0" * 100) / 100


def _text_of(spans: tuple[Span, ...]) -> str:
    return "".join(text for text, _ in spans)


def _cut(spans: tuple[Span, ...], start: int, stop: int) -> tuple[Span, ...]:
    parts, at = [], 0
    for text, kind in spans:
        parts.append((text[max(start - at, 0) : max(stop - at, 0)], kind))
        at += len(text)
    return tuple(part for part in parts if part[0])


@lru_cache(maxsize=8)
def _rows(lines: Lines, columns: int) -> list[Row]:
    rows = []
    for number, spans in enumerate(lines, 1):
        text = _text_of(spans)
        hanging = min(len(text) - len(text.lstrip()) + HANGING, columns // 2)
        start, indent = 0, 0
        while not start or start < len(text):
            stop = start + columns - indent
            if stop < len(text):
                stop = text.rfind(" ", (start + stop) // 2, stop + 1) + 1 or stop
            rows.append(Row(number, ((" " * indent, "plain"), *_cut(spans, start, stop)), bool(start)))
            start, indent = stop, hanging
    return rows


class CodeLayout:
    """It depends on the function and not on the step, so that the text keeps its size and place."""

    def __init__(self, listing: Listing, width: float, height: float, least_scale: float = LEAST_SCALE) -> None:
        self.listing = listing
        function = listing.lines[listing.function.start - 1 : listing.function.stop - 1]
        columns = max(LEAST_COLUMNS, *(len(_text_of(line)) for line in function))
        wanted_height = TITLE + ROW * (len(function) + MOST_VARIABLES + 1)
        fitting = min(width / ((columns + GUTTER + 1) * _advance()), max(height / wanted_height, 1))
        self.scale = min(max(fitting, least_scale), MOST_SCALE)
        self.rows = _rows(listing.lines, max(int(width / self.scale / _advance() - 0.5) - GUTTER, 20))
        room = int((height / self.scale - TITLE - 6) / ROW)
        self.variable_rows = min(MOST_VARIABLES, room // 4)
        self.code_rows = max(room - self.variable_rows, 1)

    @property
    def last_top(self) -> int:
        return max(len(self.rows) - self.code_rows, 0)

    @property
    def top(self) -> int:
        """A function that is too long loses its head rather than its loop, unless lit lines would be out of sight."""
        own = [index for index, row in enumerate(self.rows) if row.number in self.listing.function]
        lit = [index for index in own if self.rows[index].number in self.listing.lit]
        if not lit or len(own) <= self.code_rows:
            return min(own[0], self.last_top)
        ending = own[-1] + 1 - self.code_rows
        return ending if ending <= lit[0] else min(ending, max(own[0], lit[-1] + 1 - self.code_rows))


def paint_code(
    brush: Brush, rect: QRectF, listing: Listing, top: int | None = None, least_scale: float = LEAST_SCALE
) -> None:
    """`top` is the first row to show, if the user has scrolled."""
    layout, theme = CodeLayout(listing, rect.width(), rect.height(), least_scale), brush.theme
    top = layout.top if top is None else top
    with brush.within(rect, layout.scale) as room:
        brush.text(QRectF(4, 0, room.width() - 8, TITLE - 2), listing.title, theme.muted, SMALL)
        for index, row in enumerate(layout.rows[top : top + layout.code_rows]):
            _paint_row(brush, QRectF(0, TITLE + index * ROW, room.width(), ROW), row, row.number in listing.lit)
        rule = TITLE + layout.code_rows * ROW + 3
        if layout.variable_rows:
            brush.line((0, rule), (room.width(), rule), theme.border)
            _paint_variables(brush, QRectF(0, rule + 3, room.width(), layout.variable_rows * ROW), listing)


def _ink(theme: Theme, kind: Kind) -> str:
    inks = {"keyword": theme.alert, "definition": theme.accent, "builtin": theme.accent, "comment": theme.muted}
    return (inks | {"string": theme.string, "number": theme.number}).get(kind, theme.ink)


def _write(brush: Brush, rect: QRectF, column: float, text: str, ink: str, bold: bool = False) -> None:
    """Spaces at the ends are left out, since SVG would drop them and shift the rest."""
    if text.strip():
        brush.use(ink).setFont(_font(bold))
        left = rect.left() + (column + len(text) - len(text.lstrip())) * _advance()
        brush.painter.drawText(QPointF(left, rect.top() + 12), text.strip())


def _paint_row(brush: Brush, rect: QRectF, row: Row, lit: bool) -> None:
    theme = brush.theme
    if lit:
        brush.box(rect.adjusted(0, 0, 0, 0.4), theme.accent_wash, radius=0)  # they overlap, or a seam would show
        brush.box(QRectF(rect.left(), rect.top(), 2.5, ROW + 0.4), theme.accent, radius=0)
    if not row.continued:
        gutter = QRectF(rect.left(), rect.top(), (GUTTER - 0.8) * _advance(), ROW)
        brush.text(gutter, str(row.number), theme.accent if lit else theme.neutral, SMALL, align=RIGHT)
    column = GUTTER
    for text, kind in row.spans:
        _write(brush, rect, column, text, _ink(theme, kind), kind == "definition")
        column += len(text)


def _paint_variables(brush: Brush, rect: QRectF, listing: Listing) -> None:
    theme, variables = brush.theme, listing.main_variables(round(rect.height() / ROW))
    shapes_at = 2 + max((len(each.name) for each in variables), default=0)
    values_at = shapes_at + max((len(each.shape) + 1 for each in variables if each.shape), default=0)
    columns = max(int(rect.width() / _advance()) - values_at - 1, 2)
    for index, variable in enumerate(variables):
        row, written = (
            QRectF(rect.left(), rect.top() + index * ROW, rect.width(), ROW),
            variable.name in listing.written,
        )
        _write(brush, row, 0.5, variable.name, theme.accent if written else theme.ink, written)
        _write(brush, row, shapes_at, variable.shape, theme.muted)
        _write(brush, row, values_at, _shortened(variable.value, columns), theme.ink)


def _shortened(value: str, columns: int) -> str:
    """After a whole item, since half a number would be another number."""
    return value if len(value) <= columns else value[: value.rfind(" ", 0, columns) + 1] + "…"
