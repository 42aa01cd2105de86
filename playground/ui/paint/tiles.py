"""Equal rectangles in rows and columns."""

from math import ceil

from PySide6.QtCore import QRectF


def tiles(rect: QRectF, number: int, columns: int, gap: float = 0) -> list[QRectF]:
    """Row by row. They fill `rect`, with the gap between them."""
    width, height = (rect.width() + gap) / columns, (rect.height() + gap) / ceil(number / columns)
    first = QRectF(rect.left(), rect.top(), width - gap, height - gap)
    return [first.translated(index % columns * width, index // columns * height) for index in range(number)]
