"""A whole slide: the canvas, the caption and one view. The presenter and every export lay it out alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from playground.core.charts import Chart
from playground.engine.frame import Frame, Viewport
from playground.engine.frames.layout import has_room_for_two
from playground.ui.canvas.picture import paint_plot
from playground.ui.charts.board import paint_charts
from playground.ui.paint.brush import RIGHT, Brush, paragraph_height, text_width, wrapped
from playground.ui.paint.differences import with_disagreement
from playground.ui.paint.legend import Legend
from playground.ui.paint.step_text import STATS_HEIGHT, paint_stats, paint_working
from playground.ui.theme import CAPTION, FIGURE, TEXT

# A slide is laid out this high and then scaled: the smallest text is 1/48 of its height and the caption 1/29.
HEIGHT = 576
MARGIN, PANE_TITLE, SHARED_LEGEND, COUNTER = 10, 20, 46, 16
STUDENT_TEXT = 15
MOST_TEXT_LINES = 5


@dataclass(frozen=True)
class SlideLayout:
    heading: QRectF
    body: QRectF
    panes: list[QRectF]
    view: QRectF
    caption: QRectF

    @property
    def fits_two(self) -> bool:
        return has_room_for_two(self.view.width(), self.view.height() - STATS_HEIGHT)


def slide_scale(width: float, height: float) -> float:
    """A narrow picture is laid out as if it were 4:3, so that its parts keep their room."""
    return min(height / HEIGHT, width / (HEIGHT * 4 / 3))


def slide_layout(
    width: float, height: float, panes: int, has_view: bool, title: str = "", text: str = "", swapped: bool = False
) -> SlideLayout:
    """If `swapped`, the view takes the large place at the left, and the canvas the side."""
    inner = QRectF(MARGIN, 6, width - 2 * MARGIN, height - 10)
    lines = _student_lines(text, inner.width())
    heading = QRectF(inner)
    heading.setHeight((24 if title else 0) + paragraph_height(lines, STUDENT_TEXT) + (5 if title or text else 0))
    caption = QRectF(inner)
    caption.setTop(inner.bottom() - COUNTER - paragraph_height([""] * (2 if width >= 1000 else 3), CAPTION) - 4)
    body = QRectF(inner.left(), heading.bottom(), inner.width(), max(caption.top() - heading.bottom(), 60))
    side = min(max(0.33 * width, 290) if panes == 1 else 130 + 50 * panes, 0.45 * width) if has_view else 0
    if swapped:
        side = (0.36 if panes == 1 else 0.5) * width
    view = QRectF(body.right() - side, body.top(), side, body.height())
    body.setRight(view.left() - (MARGIN if has_view else 0))
    if swapped:
        body, view = view, body
    return SlideLayout(heading, body, pane_rects(body, panes), view, caption)


def pane_rects(body: QRectF, panes: int) -> list[QRectF]:
    """Several panes each leave room above for a title, and together room below for a legend."""
    if panes == 1:
        return [body]
    columns, rows = (2, 2) if panes == 4 else (panes, 1)
    if body.height() > 1.3 * body.width():
        columns, rows = rows, columns
    width, height = (body.width() - 4 * (columns - 1)) / columns, (body.height() - SHARED_LEGEND) / rows
    return [
        QRectF(
            body.left() + index % columns * (width + 4),
            body.top() + index // columns * height + PANE_TITLE,
            width,
            max(height - PANE_TITLE, 20),
        )
        for index in range(panes)
    ]


@dataclass(frozen=True, eq=False)
class SlideContent:
    """All that is on a slide. With a `formula`, the view is the pseudocode and it; else it is the `charts`."""

    layout: SlideLayout
    frames: Sequence[Frame]
    viewport: Viewport
    active: int = 0
    pane_titles: Sequence[str] = ()
    charts: Sequence[Chart] = ()
    formula: Sequence[str | None] | None = None
    counter: str = ""
    title: str = ""
    text: str = ""
    captioned: bool = True

    @property
    def frame(self) -> Frame:
        return self.frames[self.active]


def paint_slide(brush: Brush, bounds: QRectF, shot: SlideContent) -> None:
    layout = shot.layout
    brush.painter.fillRect(bounds, QColor(brush.theme.card))
    paint_heading(brush, layout.heading, shot.title, shot.text)
    for frame, rect in zip(shot.frames, layout.panes, strict=True):
        with brush.within(rect):
            paint_plot(brush, frame, shot.viewport)
    if len(shot.frames) > 1:
        paint_pane_titles(brush, layout.panes, shot.pane_titles, shot.active)
        paint_shared_legend(brush, layout.body, shot.frames)
    brush = Brush(brush.painter, brush.theme, shot.frame.colours)
    if shot.formula is not None:
        paint_working(brush, layout.view, shot.frame, shot.formula)
    elif shot.charts:
        figures, chart = view_parts(layout.view, shot.frame, len(shot.frames))
        paint_stats(brush, figures, shot.frame.stats if figures.height() else ())
        paint_charts(brush, chart, shot.charts)
    if shot.captioned:
        paint_slide_caption(brush, layout.caption, shot.frame, shot.counter)


def view_parts(view: QRectF, frame: Frame, panes: int) -> tuple[QRectF, QRectF]:
    """The room for the figures, and for the chart under them."""
    height = STATS_HEIGHT + 6 if frame.stats and panes == 1 else 0
    return QRectF(view.left() + 4, view.top(), view.width() - 4, height), view.adjusted(0, height, 0, 0)


def _student_lines(text: str, width: float) -> list[str]:
    lines = [line for paragraph in text.splitlines() for line in wrapped(paragraph, width, STUDENT_TEXT)]
    return (
        lines
        if len(lines) <= MOST_TEXT_LINES
        else [*lines[: MOST_TEXT_LINES - 1], " ".join(lines[MOST_TEXT_LINES - 1 :])]
    )


def paint_heading(brush: Brush, rect: QRectF, title: str, text: str) -> None:
    brush.text(QRectF(rect.left(), rect.top(), rect.width(), 22), title, brush.theme.accent, FIGURE, bold=True)
    corner = QPointF(rect.left(), rect.top() + (24 if title else 0))
    brush.paragraph(corner, _student_lines(text, rect.width()), rect.width(), size=STUDENT_TEXT)


def paint_pane_titles(brush: Brush, panes: Sequence[QRectF], titles: Sequence[str], active: int) -> None:
    for index, (rect, title) in enumerate(zip(panes, titles, strict=False)):
        ink = brush.theme.accent if index == active else brush.theme.ink
        brush.text(
            QRectF(rect.left() + 2, rect.top() - PANE_TITLE, rect.width() - 4, PANE_TITLE), title, ink, TEXT, True
        )


def paint_shared_legend(brush: Brush, body: QRectF, frames: Sequence[Frame]) -> None:
    frames = sorted(frames, key=lambda frame: frame.points.groups is None)  # the last decides a shared entry's look
    room = QRectF(body.left() + 2, body.bottom() - SHARED_LEGEND + 2, body.width() - 4, SHARED_LEGEND - 2)
    Legend(frames, brush.theme, room).paint(brush)


def in_pane(frame: Frame, main: Frame, viewport: Viewport, shaded: bool) -> Frame:
    """A frame as one pane of several. It does not repeat the main pane's notes."""
    if frame is main:
        return replace(frame, own_legend=False)
    notes = tuple(note for note in frame.notes if note.text not in [each.text for each in main.notes])
    return replace(with_disagreement(frame, main, viewport) if shaded else frame, own_legend=False, notes=notes)


def paint_slide_caption(brush: Brush, rect: QRectF, frame: Frame, counter: str) -> None:
    """Never smaller: a long caption takes the counter's line, and then grows over the foot of the canvas."""
    lines = wrapped(frame.problem.text if frame.problem else frame.caption, rect.width(), CAPTION)
    height = paragraph_height(lines, CAPTION)
    top = min(rect.top() + 4, rect.bottom() - height)
    brush.painter.fillRect(
        QRectF(rect.left() - 1, top, rect.width() + 2, rect.bottom() - top), QColor(brush.theme.card)
    )
    brush.paragraph(QPointF(rect.left(), top), lines, rect.width(), size=CAPTION)
    corner = QRectF(rect.left(), rect.bottom() - COUNTER, rect.width(), COUNTER)
    if top + height <= corner.top() or text_width(lines[-1], CAPTION) + text_width(counter) + 20 < rect.width():
        brush.text(corner, counter, brush.theme.muted, align=RIGHT)
