"""The slides that have no scene: a title, a text or a picture."""

from functools import lru_cache
from html import escape

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from playground.errors import InputError
from playground.scenes import pictures
from playground.scenes.bookmarks import Slide
from playground.scenes.markdown import Markup, parse
from playground.ui.paint.brush import CENTRE, Brush
from playground.ui.paint.rich_text import Maths, RichText, fitted
from playground.ui.theme import FIGURE

SIDE, TOP, GAP = 48, 26, 16
# Each text takes the first of its sizes at which it fits.
TITLE_SIZES = range(50, 19, -6)
HEADING_SIZES = range(32, 15, -4)
TEXT_SIZES = range(26, 7, -2)
LEGEND_SIZES = range(20, 9, -2)
NO_PICTURE = "No picture yet. Choose one in the editor, paste one or drop one here."


def paint_text_slide(brush: Brush, bounds: QRectF, slide: Slide, maths: Maths) -> None:
    brush.painter.fillRect(bounds, QColor(brush.theme.card))
    with brush.within(bounds.adjusted(SIDE, TOP, -SIDE, -TOP)) as room:
        text = parse(slide.text, slide.markdown)
        if slide.kind == "title":
            _paint_title(brush, room, slide.title, text, maths)
            return
        if slide.title:
            heading = _bold(slide.title, maths, QSizeF(room.width(), 0.16 * room.height()), HEADING_SIZES)
            heading.paint(brush, room.topLeft(), brush.theme.accent)
            room.setTop(heading.height + GAP)
        if slide.kind == "text":
            fitted(text, maths, room.size(), TEXT_SIZES).paint(brush, room.topLeft())
            return
        legend = fitted(text, maths, QSizeF(room.width(), 0.3 * room.height()), LEGEND_SIZES, centred=True)
        room.setBottom(room.bottom() - min(legend.height, 0.5 * room.height()))
        legend.paint(brush, room.bottomLeft())
        _paint_picture(brush, room.adjusted(0, 0, 0, -GAP if legend.height else 0), slide.picture)


def _bold(title: str, maths: Maths, room: QSizeF, sizes: range, centred: bool = False) -> RichText:
    return fitted(Markup((f"<b>{escape(title)}</b>",)), maths, room, sizes, centred)


def _paint_title(brush: Brush, room: QRectF, title: str, text: Markup, maths: Maths) -> None:
    above = _bold(title, maths, QSizeF(room.width(), 0.4 * room.height()), TITLE_SIZES, centred=True)
    rest = room.height() - above.height - 3 * GAP
    below = fitted(text, maths, QSizeF(room.width(), rest), TEXT_SIZES, centred=True)
    top = max(0.45 * (rest - below.height), 0)
    above.paint(brush, QPointF(0, top), brush.theme.accent)
    rule = top + above.height + 1.5 * GAP
    brush.line((room.center().x() - 60, rule), (room.center().x() + 60, rule), brush.theme.accent, 3)
    below.paint(brush, QPointF(0, rule + 1.5 * GAP))


def _paint_picture(brush: Brush, room: QRectF, picture: bytes) -> None:
    image = _image(picture) if picture else NO_PICTURE
    if isinstance(image, str):
        brush.box(room.adjusted(1, 1, -1, -1), brush.theme.window, brush.theme.border)
        brush.text(room, image, brush.theme.muted, FIGURE, align=CENTRE)
        return
    place = QRectF(QPointF(), QSizeF(image.size()).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
    place.moveCenter(room.center())
    on_device = brush.painter.deviceTransform().mapRect(place).size().toSize()
    if not brush.is_vector and 0 < on_device.width() < image.width():  # a painter's own shrinking drops thin lines
        image = image.scaled(on_device, mode=Qt.TransformationMode.SmoothTransformation)
    brush.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    brush.painter.drawImage(place, image)


@lru_cache(maxsize=3)
def _image(picture: bytes) -> QImage | str:
    """Or what is wrong with it."""
    try:
        image = pictures.pixels(picture)
    except InputError as error:
        return str(error)
    rows = image.tobytes()
    return QImage(rows, image.width, image.height, 3 * image.width, QImage.Format.Format_RGB888).copy()
