"""What stands above a plot: the name of its upright axis, and its legend."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QPointF, QRectF

from playground.ui.paint.brush import Brush, text_width
from playground.ui.paint.points import Glyph, paint_glyph
from playground.ui.plotting.axis import LINE
from playground.ui.plotting.style import Ink

SAMPLE, GAP, MOST_ROWS = 26, 10, 3


@dataclass(frozen=True)
class Key:
    """One entry of a legend. A "note" is plain, muted text, and a "title" is bold. A `glyph` is a point's."""

    label: str
    ink: Ink = ""
    look: Literal["line", "dashed", "dot", "patch", "note", "title"] = "line"
    glyph: Glyph | None = None

    @property
    def width(self) -> float:
        return text_width(self.label, bold=self.look == "title") + (2 if self.look in ("note", "title") else SAMPLE)


Placed = list[tuple[Key, QRectF]]


def placed_keys(keys: Sequence[Key], width: float) -> Placed:
    """Above the box, where they hide no data, and wrapped to the plot's width, which pyqtgraph's legend is not."""
    placed: Placed = []
    left, row = 0.0, 0
    for shown, key in enumerate(keys):
        if left and left + key.width > width:
            left, row = 0, row + 1
        if row == MOST_ROWS - 1 and shown + 1 < len(keys):
            rest = Key(f"and {len(keys) - shown} more", look="note")
            return [*placed, (rest, QRectF(0, row * LINE, rest.width, LINE))]
        placed.append((key, QRectF(left, row * LINE, min(key.width, width), LINE)))
        left += key.width + GAP
    return placed


def header_height(placed: Placed) -> float:
    return max((rect.bottom() for _, rect in placed), default=0)


def paint_header(placed: Placed, brush: Brush) -> None:
    for key, rect in placed:
        _paint_key(brush, key, rect)


def _paint_key(brush: Brush, key: Key, rect: QRectF) -> None:
    if key.look in ("note", "title"):
        brush.text(rect, key.label, brush.theme.muted if key.look == "note" else "", bold=key.look == "title")
        return
    left, middle = rect.left(), rect.center().y()
    if key.glyph:
        paint_glyph(brush, left + 15, middle, key.glyph, 5.5)
    elif key.look == "dot":
        brush.use(None, fill=key.ink).drawEllipse(QPointF(left + 15, middle), 4, 4)
    elif key.look == "patch":
        brush.box(QRectF(left + 9, middle - 5, 12, 10), key.ink, radius=2)
    else:
        brush.line((left + 2, middle), (left + SAMPLE - 5, middle), key.ink, 2, key.look == "dashed")
    brush.text(rect.adjusted(SAMPLE, 0, 1, 0), key.label)
