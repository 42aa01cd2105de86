"""The bar of training, validation and test sets, and the strip of folds."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.splits import Block, Round, SplitBars
from playground.core.step import IDLE, PART_NAMES, TESTED, TRAINED, VALIDATED
from playground.textbook.arrays import Array
from playground.ui.charts import sheet
from playground.ui.charts.points import paint_class_points, selected
from playground.ui.charts.sweep import score_text
from playground.ui.paint.brush import CENTRE, LEFT, RIGHT, Brush, colour, text_width
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.ui.theme import FIGURE, SMALL, Theme, mixed
from playground.wording import count

MOST_ZOOM = 8
HEADING, TALLEST_BAR, TALLEST_ROUND, SMALLEST_TEXT = 21, 96, 50, 12  # pixels
NARROWEST_AXIS, GAP = 40, 8
SCORES_SHARE = {False: 0.3, True: 0.45}  # of the width, by whether the rounds have a key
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
    scores = whole.width() * SCORES_SHARE[chart.keyed]
    if not chart.plotted:
        scores = min(scores, text_width(chart.measure, bold=True) + 2 * GAP)
    bar = whole.adjusted(names, 0, -scores, 0)
    bar.setHeight(2 * HEADING if chart.keyed else min(whole.height() / 4, TALLEST_BAR))
    zones = _paint_key(chart, brush, bar) if chart.keyed else _paint_blocks(plot, chart, brush, bar)

    pitch = min((whole.height() - bar.height() - GAP) / (len(chart.rounds) + 1), TALLEST_ROUND)
    lane = QRectF(whole.left(), bar.bottom() + GAP, whole.width(), pitch)
    column = QRectF(bar.right() + GAP, lane.top(), scores - GAP, pitch * len(chart.rounds))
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
        zones.append(Zone(QRectF(lane), text, step=each.step))
        lane.translate(0, pitch)
    _paint_scores(brush, chart, column)
    if chart.summary:
        (label, score), size = chart.summary, FIGURE if pitch > 24 and scores > 70 else SMALL
        brush.text(lane.adjusted(0, 0, -scores, 0), label, size=size, align=RIGHT)
        brush.text(lane.adjusted(names + bar.width() + GAP, 0, 0, 0), score_text(score, chart.percent), "", size, True)
    return zones


def _paint_key(chart: SplitBars, brush: Brush, room: QRectF) -> list[Zone]:
    """A line for each block."""
    zones, start = [], 0
    for row, block in enumerate(chart.blocks):
        line = QRectF(room.left(), room.top() + row * HEADING, room.width(), HEADING)
        text = f"{block.label}: {count(block.size, 'point')}"
        rows = chart.rows_at(slice(start, start + block.size))
        zones.append(Zone(QRectF(line), text, rows=rows))
        start += block.size
        brush.box(QRectF(line.left(), line.top() + 3, 6, HEADING - 6), _inks(brush.theme, block.part)[0], radius=2)
        brush.text(line.adjusted(14, 0, 0, 0), text)
    return zones


def _paint_blocks(plot: Plot, chart: SplitBars, brush: Brush, bar: QRectF) -> list[Zone]:
    sizes, zones = [block.size for block in chart.blocks], []
    room = bar.adjusted(0, HEADING + 2, 0, -2)
    pitch = min(np.sqrt(max(room.width() * room.height(), 0) / sum(sizes)) * 0.8, WIDEST_PITCH, room.height())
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
        zones.append(Zone(rect, f"{block.label}: {count(block.size, 'point')}", rows=chart.rows_at(own)))
    return zones


def _heading(block: Block, width: float) -> str:
    """The longest that fits."""
    short = PART_NAMES[block.part] if block.label.endswith(" set") else block.label.split()[-1]
    short = "unused" if block.part == IDLE else short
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


def _paint_scores(brush: Brush, chart: SplitBars, column: QRectF) -> None:
    """Each round's score in figures and as a dot on a shared axis, with a dashed line at their mean."""
    theme, pitch = brush.theme, column.height() / len(chart.rounds)
    fits = text_width(chart.measure) <= column.width()
    heading = QRectF(column.left(), column.top() - 2 * HEADING, column.width(), HEADING)
    brush.text(heading, chart.measure if fits else chart.measure.split()[-1], bold=True)
    known = {index: each.score for index, each in enumerate(chart.rounds) if each.score is not None}
    for index, score in known.items() if pitch >= SMALLEST_TEXT else ():
        room = QRectF(column.left(), column.top() + index * pitch, column.width(), pitch)
        brush.text(room, score_text(score, chart.percent), bold=index == chart.focus, align=LEFT)
    axis = column.adjusted(text_width("0.00000", bold=True), 0, -20, 0)
    if axis.width() < NARROWEST_AXIS or not chart.plotted:
        return
    scores = [*known.values(), *(chart.summary or ())[1:]]
    low = 0.5 if chart.percent and min(scores, default=1) >= 0.5 else 0
    high = 1 if chart.percent else float(f"{1.1 * max(scores, default=0):.2g}") or 1

    def across(score: float) -> float:
        return axis.left() + axis.width() * (score - low) / (high - low)

    for tick in np.linspace(low, high, 3 if axis.width() > 100 else 2).tolist():
        brush.line((across(tick), axis.top()), (across(tick), axis.bottom()), theme.border)
        label = QRectF(across(tick) - 30, axis.top() - HEADING, 60, HEADING)
        brush.text(label, score_text(tick, chart.percent), theme.muted, align=CENTRE)
    if chart.summary:
        mean = across(chart.summary[1])
        brush.line((mean, axis.top()), (mean, axis.bottom() + pitch / 2), theme.ink, 1.6, True)
        start = column.left() + text_width(score_text(chart.summary[1], chart.percent), FIGURE, True) + GAP
        level = axis.bottom() + pitch / 2
        brush.line((min(start, mean), level), (mean, level), theme.ink, 1.6, True)
    radius = min(pitch / 3, 6)
    for index, score in known.items():
        middle = QPointF(across(score), axis.top() + (index + 0.5) * pitch)
        brush.use(None, fill=theme.ink).drawEllipse(middle, radius, radius)


def _rows(chart: SplitBars) -> Iterator[Sequence[object]]:
    if chart.rounds:
        yield "split", chart.measure
        yield from ((each.label, each.score) for each in chart.rounds if each.score is not None)
    else:
        yield "part", "points"
        yield from ((block.label, block.size) for block in chart.blocks)
