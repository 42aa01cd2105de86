"""The bar of training, validation and test sets, and the strip of folds."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts.splits import Block, Round, SplitBars
from playground.core.step import IDLE, PART_NAMES, TESTED, TRAINED, VALIDATED
from playground.textbook.arrays import Array
from playground.ui.charts import sheet
from playground.ui.charts.points import selected
from playground.ui.charts.strips import paint_class_points
from playground.ui.charts.sweep import score_text
from playground.ui.paint.brush import CENTRE, LEFT, RIGHT, Brush, colour, text_width
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.ui.theme import FIGURE, SMALL, Theme, mixed
from playground.wording import count

MOST_ZOOM = 8
HEADING, TALLEST_BAR, TALLEST_ROUND, SMALLEST_TEXT = 21, 96, 50, 12  # pixels
WIDEST_SCORES, GAP = 140, 8
WIDEST_PITCH, NARROWEST_PITCH = 15, 3.5  # from one point to the next
AWAITED = 0.3  # the opacity of a round that is still to come


def show_split_bars(plot: Plot, chart: SplitBars) -> None:
    sheet.zooming(plot, MOST_ZOOM)
    plot.drawing(partial(_paint, plot, chart))
    plot.rows = partial(_rows, chart)


def _inks(theme: Theme, part: int) -> tuple[str, str]:
    """A part's fill, and the text on it."""
    return {
        TRAINED: (mixed(theme.card, theme.neutral, 0.4).name(), theme.ink),
        VALIDATED: (theme.accent, theme.on_accent),
        TESTED: (theme.ink, theme.card),
        IDLE: (mixed(theme.card, theme.neutral, 0.14).name(), theme.muted),
    }[part]


def _spans(bar: QRectF, sizes: Sequence[int] | Array) -> list[QRectF]:
    """Side by side, each as wide as its share, less a seam where there is room for one."""
    edges = bar.left() + bar.width() * np.cumsum([0, *sizes]) / sum(sizes)
    widths = np.diff(edges)
    widths -= np.minimum(widths / 6, 3)
    return [QRectF(left, bar.top(), width, bar.height()) for left, width in zip(edges, widths, strict=False)]


def _paint(plot: Plot, chart: SplitBars, brush: Brush) -> list[Zone]:
    whole = sheet.to_screen(plot).mapRect(plot.rect())
    if not chart.rounds:
        return _paint_blocks(plot, chart, brush, whole)
    names = max(text_width(each.label, bold=True) for each in chart.rounds) + GAP
    scores = min(WIDEST_SCORES, whole.width() / 4)
    bar = whole.adjusted(names, 0, -scores, 0)
    bar.setHeight(min(whole.height() / 4, TALLEST_BAR))
    zones = _paint_blocks(plot, chart, brush, bar)

    heading = QRectF(bar.right() + GAP, bar.bottom() - HEADING + GAP, scores - GAP, HEADING)
    fits = text_width(chart.measure) <= heading.width()
    brush.text(heading, chart.measure if fits else chart.measure.split()[-1], brush.theme.muted)
    pitch = min((whole.height() - bar.height() - GAP) / (len(chart.rounds) + 1), TALLEST_ROUND)
    lane = QRectF(whole.left(), bar.bottom() + GAP, whole.width(), pitch)
    known = [each.score for each in chart.rounds if each.score is not None]
    full = 1 if chart.percent else max([*known, *(chart.summary or ())[1:]], default=0) or 1
    for index, each in enumerate(chart.rounds):
        focus, strip = index == chart.focus, QRectF(bar.left(), lane.top() + pitch / 8, bar.width(), pitch * 3 / 4)
        if focus:
            brush.box(lane, brush.theme.accent_wash, radius=4)
        _paint_round(brush, chart, each, strip, awaited=not focus and each.score is None)
        if pitch >= SMALLEST_TEXT:
            brush.text(lane.adjusted(3, 0, 0, 0), each.label, bold=focus)
        text = each.label
        if each.score is not None:
            text += f": {chart.measure} {score_text(each.score, chart.percent)}"
            room = QRectF(heading.left(), strip.top(), heading.width(), strip.height())
            _paint_score(brush, room, each.score / full, score_text(each.score, chart.percent), bold=focus)
        zones.append(Zone(QRectF(lane), text, step=each.step))
        lane.translate(0, pitch)
    if chart.summary:
        (label, score), size = chart.summary, FIGURE if pitch > 24 and scores > 70 else SMALL
        brush.line((heading.left(), lane.top() + 1), (whole.right(), lane.top() + 1), brush.theme.ink)
        brush.text(lane.adjusted(0, 0, -scores, 0), label, size=size, align=RIGHT)
        brush.text(lane.adjusted(names + bar.width() + GAP, 0, 0, 0), score_text(score, chart.percent), "", size, True)
    return zones


def _paint_blocks(plot: Plot, chart: SplitBars, brush: Brush, bar: QRectF) -> list[Zone]:
    sizes, zones = [block.size for block in chart.blocks], []
    room = bar.adjusted(0, HEADING + 2, 0, -2)
    pitch = min(np.sqrt(room.width() * room.height() / sum(sizes)) * 0.8, WIDEST_PITCH, room.height())
    rows = max(int(room.height() // pitch), 1) if pitch > 0 else 1
    chosen = selected(plot, chart.data_rows)
    for block, rect, end in zip(chart.blocks, _spans(bar, sizes), np.cumsum(sizes).tolist(), strict=True):
        (fill, ink), own = _inks(brush.theme, block.part), np.arange(end - block.size, end)
        brush.box(rect, None, fill, radius=3, width=1.5)
        heading = QRectF(rect.left(), rect.top(), rect.width(), min(HEADING, rect.height()))
        brush.box(heading, fill, radius=3)
        brush.text(heading, _heading(block, heading.width()), ink, bold=True, align=CENTRE)
        if pitch >= NARROWEST_PITCH:
            pixels = _packed(QRectF(rect.left(), room.top(), rect.width(), room.height()), block.size, pitch, rows)
            groups = np.zeros(block.size, int) if chart.groups is None else chart.groups[own]
            with brush.faded(AWAITED if block.part == IDLE else 1):
                paint_class_points(brush, plot.box.rect(), pixels, groups, round(0.32 * pitch, 1))
            for x, y in pixels[np.isin(own, chosen)].tolist():
                brush.use(brush.theme.ink).drawEllipse(QRectF(x - pitch / 2, y - pitch / 2, pitch, pitch))
        held = None if chart.data_rows is None else chart.data_rows[own]
        zones.append(Zone(rect, f"{block.label}: {count(block.size, 'point')}", rows=held))
    return zones


def _heading(block: Block, width: float) -> str:
    """The longest that fits."""
    short = PART_NAMES[block.part] if block.label.endswith(" set") else block.label.split()[-1]
    texts = f"{block.label} · {count(block.size, 'point')}", block.label, short
    return next((text for text in texts if text_width(text, bold=True) <= width - 2), "")


def _packed(rect: QRectF, number: int, pitch: float, rows: int) -> Array:
    """(number, 2) pixels, column after column."""
    column, row = np.divmod(np.arange(number), rows)
    across = (column - column.max() / 2) * min(1.5 * pitch, max(rect.width() - 6, 0) / (column.max() + 1))
    up = (row - row.max() / 2) * pitch
    return np.column_stack([rect.center().x() + across, rect.center().y() + up])


def _paint_round(brush: Brush, chart: SplitBars, split: Round, strip: QRectF, awaited: bool) -> None:
    for part, rect in zip(split.parts.tolist(), _spans(strip, chart.cells), strict=True):
        (fill, ink), name = _inks(brush.theme, part), PART_NAMES.get(part, "not used")
        brush.box(rect, colour(fill, AWAITED if awaited else 1), radius=2)
        ink = brush.theme.muted if awaited else ink
        name = "val." if part == VALIDATED and text_width(name) > rect.width() else name
        if rect.height() >= SMALLEST_TEXT and text_width(name) <= rect.width():
            brush.text(
                rect, name, ink, bold=text_width(name, bold=True) < rect.width() and part != TRAINED, align=CENTRE
            )


def _paint_score(brush: Brush, room: QRectF, share: float, text: str, bold: bool) -> None:
    figure = text_width("0.00000", bold=True) - 8
    thickness = min(room.height(), 12)
    length = max(room.width() - figure, 0) * share
    bar = QRectF(room.left() + figure, room.center().y() - thickness / 2, length, thickness)
    brush.box(bar, mixed(brush.theme.card, brush.theme.accent, 0.6), radius=1)
    if room.height() >= 0.75 * SMALLEST_TEXT:
        brush.text(room, text, bold=bold, align=LEFT)


def _rows(chart: SplitBars) -> Iterator[Sequence[object]]:
    if chart.rounds:
        yield "split", chart.measure
        yield from ((each.label, each.score) for each in chart.rounds if each.score is not None)
    else:
        yield "part", "points"
        yield from ((block.label, block.size) for block in chart.blocks)
