"""Two stages of training, one above the other, with an arrow from the first one's encoder to its copy."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import ceil

from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.pictures import PictureRow
from playground.core.charts.transfer import Outcome, Transfer
from playground.ui.charts import sheet
from playground.ui.charts.pictures import cell_values, frame_of, paint_picture, picture_zone
from playground.ui.paint.arrows import paint_arrow
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, centred_lines, colour, text_width
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.ui.theme import CAPTION, TEXT
from playground.wording import percent

LINE, GAP, HEAD = 20, 5, 9
MOST_ZOOM = 6
TALLEST_BAR = 30
# As shares of the width: the input, the encoder, the decoder or head, the output and the target.
COLUMNS = ((0, 0.23), (0.265, 0.375), (0.41, 0.505), (0.54, 0.77), (0.77, 1))
TALLEST_PART = 90
FIRST_STAGE = 0.35  # of the height, once there are two


def show_transfer(plot: Plot, chart: Transfer) -> None:
    sheet.zooming(plot, MOST_ZOOM)
    plot.drawing(partial(_paint, plot, chart))
    plot.rows = partial(_rows, chart)


def _paint(plot: Plot, chart: Transfer, brush: Brush) -> list[Zone]:
    theme, whole = brush.theme, sheet.to_screen(plot).mapRect(plot.box.rect().adjusted(2, 2, -2, -2))

    def slot(column: int, top: float, bottom: float) -> QRectF:
        left, right = (whole.left() + share * whole.width() for share in COLUMNS[column])
        return QRectF(left, top, right - left, max(bottom - top, 1))

    def heading(text: str, top: float, right: float) -> None:
        brush.text(QRectF(whole.left(), top, right - whole.left(), LINE), text, theme.accent, TEXT, bold=True)

    height = FIRST_STAGE * whole.height() if chart.labelled else min(whole.height(), whole.width() / 4 + 3 * LINE)
    top = whole.top() if chart.labelled else whole.center().y() - height / 2
    heading(chart.headings[0], top, whole.right())
    given, encoder, decoder, output, target = (
        slot(column, top + LINE + GAP, top + height) for column in range(len(COLUMNS))
    )
    encoder, decoder = _part(encoder), _part(decoder)
    brush.box(encoder, theme.accent_wash, theme.accent, 6, 2)
    zones = _paint_encoder(brush, plot, encoder, chart.pretext[1])
    for place, index in ((given, 0), (output, 2), (target, 3)):
        zones += _paint_block(brush, plot, place, chart.pretext[index])
    _paint_part(brush, decoder, "decoder")
    _arrow_across(brush, given, encoder)
    _arrow_across(brush, encoder, decoder)
    _arrow_across(brush, decoder, output)
    if chart.labelled:
        top = given.bottom() + min(2 * LINE, whole.height() / 10)
        heading(chart.headings[1], top - LINE - GAP, encoder.center().x() - HEAD)
        given, middle = slot(0, top, whole.bottom()), (top + whole.bottom()) / 2
        zones += _paint_block(brush, plot, given, chart.labelled)
        copy, fresh = _part(slot(1, top, middle - GAP)), _part(slot(1, middle + GAP, whole.bottom()))
        brush.box(copy, theme.accent_wash, theme.accent, 6, 2)
        brush.box(fresh, None, theme.neutral, 6, 2)
        x = copy.center().x()
        paint_arrow(brush, (x, encoder.bottom()), (x, copy.top()), theme.accent, 3.5, 14)
        label = QRectF(x + HEAD + GAP, encoder.bottom(), whole.right() - x - HEAD - GAP, copy.top() - encoder.bottom())
        brush.text(label, "copy the weights", theme.accent, TEXT, bold=True)
        for box, ink, outcome in zip((copy, fresh), (theme.accent, theme.muted), chart.outcomes, strict=True):
            head = slot(2, box.top(), box.bottom())
            result = slot(3, box.top(), box.bottom()) | slot(4, box.top(), box.bottom())
            zones += _paint_encoder(brush, plot, box, outcome.encoder)
            _paint_part(brush, head, "new head")
            zones.append(_paint_outcome(brush, result, outcome, ink))
            _arrow_across(brush, given, box, box.center().y())
            _arrow_across(brush, box, head)
            _arrow_across(brush, head, result)
    view = plot.box.rect()
    return [zone for zone in zones if zone.rect.intersects(view)]


def _part(slot: QRectF) -> QRectF:
    spare = max(slot.height() - TALLEST_PART, 0) / 2
    return slot.adjusted(0, spare, 0, -spare)


def _paint_name(brush: Brush, box: QRectF, name: str) -> None:
    """A word to a line."""
    for place, word in centred_lines(box, name.split(), LINE):
        brush.text(place, word, size=TEXT, align=CENTRE)


def _paint_part(brush: Brush, box: QRectF, name: str) -> None:
    brush.box(box, None, brush.theme.neutral, 6, 2)
    _paint_name(brush, box, name)


def _paint_encoder(brush: Brush, plot: Plot, box: QRectF, encoder: PictureRow) -> list[Zone]:
    if sheet.is_zoomed(plot):
        return _paint_block(brush, plot, box, encoder)
    _paint_name(brush, box, encoder.heading)
    return [Zone(box, f"The {encoder.heading}. Zoom in to see its filters.")]


def _paint_block(brush: Brush, plot: Plot, slot: QRectF, block: PictureRow) -> list[Zone]:
    """A heading over its pictures, in the grid that makes them largest."""
    room, number = slot.adjusted(GAP, LINE, -GAP, -GAP), len(block.pictures)
    below = LINE * any(picture.label for picture in block.pictures)

    def pitch_of(across: int) -> float:
        return min(room.width() / across, room.height() / ceil(number / across) - below)

    across = max(range(1, number + 1), key=lambda across: pitch_of(across) * (0.8 if number % across else 1))
    pitch = max(pitch_of(across), GAP + 2)
    left = room.center().x() - across * pitch / 2
    top = room.center().y() - ceil(number / across) * (pitch + below) / 2
    brush.text(QRectF(slot.left(), top - LINE, slot.width(), LINE), block.heading, size=TEXT, align=CENTRE)
    zones = []
    for index, picture in enumerate(block.pictures):
        row, column = divmod(index, across)
        cell = QRectF(left + column * pitch, top + row * (pitch + below), pitch, pitch)
        frame = frame_of(cell.adjusted(GAP / 2, GAP / 2, -GAP / 2, -GAP / 2), picture)
        paint_picture(brush, frame, picture, smooth=not picture.signed)
        brush.text(QRectF(cell.left(), frame.bottom(), pitch, LINE), picture.label, align=CENTRE)
        zones.append(picture_zone(plot, frame, picture, block.heading))
    return zones


def _paint_outcome(brush: Brush, slot: QRectF, outcome: Outcome, ink: str) -> Zone:
    """A bar on a track from 0 to 100%, with a dot for each seed."""
    theme, figure = brush.theme, text_width("100%", CAPTION, True) + 2 * GAP
    height = min(slot.height() / 3, TALLEST_BAR)
    track = QRectF(slot.left(), slot.center().y() - height / 2, max(slot.width() - figure, 1), height)
    brush.box(track, colour(theme.neutral, 0.18), radius=0)
    brush.text(QRectF(slot.left(), track.top() - LINE - 2, slot.width(), LINE), outcome.note, size=TEXT)
    text = "?" if outcome.accuracy is None else percent(outcome.accuracy)
    brush.box(QRectF(track.left(), track.top(), (outcome.accuracy or 0) * track.width(), height), ink, radius=0)
    brush.text(QRectF(track.right() + GAP, slot.top(), figure, slot.height()), text, ink, CAPTION, bold=True)
    below = track.bottom() + LINE / 2
    for accuracy in outcome.seeds:
        spot = QPointF(track.left() + accuracy * track.width(), below)
        brush.use(theme.card, fill=colour(ink, 0.8)).drawEllipse(spot, 4, 4)
    if len(outcome.seeds):
        key = QRectF(track.left(), below + GAP, track.width(), LINE - GAP)
        brush.text(key, "a dot for each seed", theme.muted, align=CENTRE)
        brush.text(key, "0%", theme.muted)
        brush.text(key, "100%", theme.muted, align=RIGHT)
    return Zone(track, f"{outcome.note}: {text}")


def _arrow_across(brush: Brush, start: QRectF, end: QRectF, y: float | None = None) -> None:
    y = start.center().y() if y is None else y
    paint_arrow(brush, (start.right() + 2, y), (end.left() - 3, y), brush.theme.muted, 2, 12.5)


def _rows(chart: Transfer) -> Iterator[Sequence[object]]:
    yield "part", "picture", "row", "column", "value"
    blocks = [*chart.pretext, *filter(None, [chart.labelled]), *(outcome.encoder for outcome in chart.outcomes)]
    for block in blocks:
        yield from cell_values(block.heading, block.pictures)
    for outcome in chart.outcomes:
        yield outcome.note, "", "", "", "" if outcome.accuracy is None else outcome.accuracy
