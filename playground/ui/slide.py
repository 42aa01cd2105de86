"""A whole slide: the canvas, the caption and one view. The presenter and every export assemble and paint it here."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor

from playground.core.charts import Chart
from playground.engine.code.listing import Listing
from playground.engine.frame import Frame, Viewport
from playground.engine.frames.layout import ChartChooser, charts_of, has_room_for_two
from playground.engine.frames.views import CODE, NO_VIEW, SCORES
from playground.scenes.bookmarks import Bookmark, Slide
from playground.scenes.markdown import parse
from playground.scenes.sliders import chosen_sliders
from playground.ui.canvas.picture import paint_plot
from playground.ui.canvas.titles import TitledPanes
from playground.ui.charts.board import paint_charts
from playground.ui.paint.brush import RIGHT, Brush, at_most, paragraph_height, text_width, wrapped
from playground.ui.paint.code import paint_code
from playground.ui.paint.panes import paint_shared_legend
from playground.ui.paint.rich_text import Maths, RichText, fitted, no_maths
from playground.ui.paint.step_text import STATS_HEIGHT, paint_stats, paint_working
from playground.ui.snapshot import Snapshot
from playground.ui.theme import CAPTION, FIGURE

# A slide is laid out this high and then scaled: the smallest text is 1/48 of its height and the caption 1/29.
HEIGHT = 576
MARGIN, COUNTER = 10, 16
CODE_SHARE = 0.66
STUDENT_TEXT = 15
MOST_TEXT_LINES = 5
MOST_TEXT_HEIGHT = 150  # of Markdown, which shrinks to fit
SLIDER_ROW, SLIDERS_A_ROW = 36, 2


@dataclass(frozen=True)
class SlideLayout:
    heading: QRectF
    body: QRectF
    titled: TitledPanes
    view: QRectF
    caption: QRectF
    code: QRectF
    has_canvas: bool
    sliders: QRectF  # between the body and the caption
    rich_text: RichText | None  # where the text is Markdown

    @property
    def panes(self) -> list[QRectF]:
        return self.titled.rects

    @property
    def fits_two(self) -> bool:
        return has_room_for_two(self.view.width(), self.view.height() - STATS_HEIGHT)


def slide_scale(width: float, height: float) -> float:
    """A narrow picture is laid out as if it were 4:3, so that its parts keep their room."""
    return min(height / HEIGHT, width / (HEIGHT * 4 / 3))


def slide_layout(width: float, height: float, slide: Slide, maths: Maths = no_maths) -> SlideLayout:
    """Where the charts are the main picture, the view takes the large place at the left, and the canvas the side."""
    bookmark, title, text = slide.bookmark, slide.title, slide.text
    scenes = bookmark.comparison.scenes(bookmark.scene)
    panes = len(scenes)
    has_view = bookmark.chart != NO_VIEW
    swapped = bookmark.layout.charts_are_main(bookmark.scene, bookmark.chart, panes)
    inner = QRectF(MARGIN, 6, width - 2 * MARGIN, height - 10)
    rich_text = None
    if text and slide.markdown:
        rich_text = fitted(parse(text), maths, QSizeF(inner.width(), MOST_TEXT_HEIGHT), range(STUDENT_TEXT, 11, -1))
        text_height = min(rich_text.height, MOST_TEXT_HEIGHT)
    else:
        text_height = paragraph_height(_student_lines(text, inner.width()), STUDENT_TEXT)
    heading = QRectF(inner)
    heading.setHeight((24 if title else 0) + text_height + (5 if title or text else 0))
    caption = QRectF(inner)
    caption.setTop(inner.bottom() - COUNTER - paragraph_height([""] * (2 if width >= 1000 else 3), CAPTION) - 4)
    slider_rows = math.ceil(len(chosen_sliders(bookmark)) / SLIDERS_A_ROW)
    sliders = QRectF(inner.left(), caption.top() - slider_rows * SLIDER_ROW, inner.width(), slider_rows * SLIDER_ROW)
    body = QRectF(inner.left(), heading.bottom(), inner.width(), max(sliders.top() - heading.bottom(), 60))
    code, has_canvas = QRectF(), True
    if bookmark.chart == CODE:  # it shares the slide with the main picture alone
        code, has_canvas = body.adjusted((1 - CODE_SHARE) * body.width(), 0, 0, 0), not swapped
        body.setRight(code.left() - MARGIN)
        view = body if swapped else QRectF()
    elif bookmark.layout.leaves_out_canvas(bookmark.scene, bookmark.chart, panes) and not bookmark.ink:
        view, has_canvas = body, False
    else:
        side = min(max(0.33 * width, 300) if panes == 1 else 130 + 50 * panes, 0.45 * width) if has_view else 0
        if swapped:
            side = (0.36 if panes == 1 else 0.5) * width
        view = QRectF(body.right() - side, body.top(), side, body.height())
        body.setRight(view.left() - (MARGIN if has_view else 0))
        if swapped:
            body, view = view, body
    return SlideLayout(heading, body, TitledPanes(body, scenes), view, caption, code, has_canvas, sliders, rich_text)


@dataclass(frozen=True, eq=False)
class SlideContent:
    """All that is on a slide. With a `formula`, the view is the pseudocode and it; else it is the `charts`."""

    layout: SlideLayout
    frames: Sequence[Frame]
    viewport: Viewport
    active: int = 0
    charts: Sequence[Chart] = ()
    formula: Sequence[str | None] | None = None
    counter: str = ""
    title: str = ""
    text: str = ""
    captioned: bool = True
    shows_scores: bool = False
    code: Listing | None = None
    settings: Sequence[str] = ()  # what the sliders stand at, for a file, which has none
    working_below: Sequence[str] | None = None  # the formula, for a handout that adds it and the pseudocode

    @property
    def frame(self) -> Frame:
        return self.frames[self.active]


def assemble_slide(
    slide: Slide,
    layout: SlideLayout,
    snapshot: Snapshot,
    chooser: ChartChooser,
    counter: str,
    typeset: Callable[[str], str | None],
    arrived: bool = True,
) -> SlideContent:
    """Its view is charts, or else the working. Its frames have no overlays yet. Private notes are left behind."""
    bookmark = slide.bookmark
    views = snapshot.views((bookmark.chart, *bookmark.layout.also))
    titles = chooser.choose(views, snapshot.scene, bookmark.chart, bookmark.layout, layout.fits_two, arrived)
    charts = [] if layout.view.isEmpty() else charts_of(views, titles)
    working = not (charts or layout.view.isEmpty())
    return SlideContent(
        layout,
        snapshot.frames,
        snapshot.viewport,
        snapshot.comparison.place,
        charts,
        list(map(typeset, snapshot.frame.formula)) if working else None,
        counter,
        slide.title,
        slide.text,
        shows_scores=SCORES in titles,
        code=snapshot.code if bookmark.chart == CODE else None,
        settings=_settings(bookmark),
    )


def _settings(bookmark: Bookmark) -> list[str]:
    lines = []
    for name, spec in chosen_sliders(bookmark).items():
        values = bookmark.scene.refreshed().settings()
        value = getattr(values, name)
        if not (spec.overridden_by and getattr(values, spec.overridden_by) is not None):
            shown = spec.off if value is None else f"{100 * value:g}%" if spec.percent else f"{value:g}"
            lines.append(f"{spec.label}: {shown}")
    return lines


def step_counter(number: int, total: int, grain: str) -> str:
    return f"Step {max(number, 1):,} of {total:,} · by {grain}" if total else ""


def paint_slide(brush: Brush, bounds: QRectF, content: SlideContent, pictures: bool = True) -> None:
    """Without `pictures` it leaves out the canvases, charts and sliders, which the presenter has as live widgets."""
    layout, frames = content.layout, content.frames
    brush.painter.fillRect(bounds, QColor(brush.theme.card))
    _paint_heading(brush, layout, content.title, content.text)
    if pictures and layout.has_canvas:
        _paint_panes(brush, content)
    if pictures:
        _paint_settings(brush, layout.sliders, content.settings)
    if content.code:
        paint_code(brush, layout.code, content.code, least_scale=1)  # long lines wrap, for the back row
    brush = Brush(brush.painter, brush.theme, content.frame.colours)
    if content.formula is not None:
        paint_working(brush, layout.view, content.frame, content.formula)
    elif content.charts:
        figures, chart = view_parts(layout.view, content.frame, len(frames))
        paint_stats(brush, figures, content.frame.stats if figures.height() else ())
        if pictures:
            paint_charts(brush, chart, content.charts)
    if content.captioned:
        _paint_caption(brush, layout.caption, content.frame, content.counter)


def _paint_panes(brush: Brush, content: SlideContent) -> None:
    for frame, rect in zip(content.frames, content.layout.panes, strict=True):
        with brush.within(rect):
            paint_plot(brush, frame, content.viewport)
    if len(content.frames) > 1:
        content.layout.titled.paint(brush, content.active)
        paint_shared_legend(brush, content.layout.body, content.frames)


def _paint_settings(brush: Brush, rect: QRectF, settings: Sequence[str]) -> None:
    width = rect.width() / SLIDERS_A_ROW
    for index, setting in enumerate(settings):
        row, column = divmod(index, SLIDERS_A_ROW)
        place = QRectF(rect.left() + column * width, rect.top() + row * SLIDER_ROW, width, SLIDER_ROW)
        brush.text(place, setting, brush.theme.accent, FIGURE)


def view_parts(view: QRectF, frame: Frame, panes: int) -> tuple[QRectF, QRectF]:
    """The room for the figures, and for the chart under them."""
    height = STATS_HEIGHT + 6 if (frame.stats or frame.expects_stats) and panes == 1 else 0
    return QRectF(view.left() + 4, view.top(), view.width() - 4, height), view.adjusted(0, height, 0, 0)


def _student_lines(text: str, width: float) -> list[str]:
    lines = [line for paragraph in text.splitlines() for line in wrapped(paragraph, width, STUDENT_TEXT)]
    return at_most(lines, MOST_TEXT_LINES)


def _paint_heading(brush: Brush, layout: SlideLayout, title: str, text: str) -> None:
    rect = layout.heading
    brush.text(QRectF(rect.left(), rect.top(), rect.width(), 22), title, brush.theme.accent, FIGURE, bold=True)
    corner = QPointF(rect.left(), rect.top() + (24 if title else 0))
    if layout.rich_text:
        with brush.within(QRectF(corner, rect.bottomRight())):
            layout.rich_text.paint(brush, QPointF())
    else:
        brush.paragraph(corner, _student_lines(text, rect.width()), rect.width(), size=STUDENT_TEXT)


def _paint_caption(brush: Brush, rect: QRectF, frame: Frame, counter: str) -> None:
    """Never smaller: a long caption takes the counter's line, and then grows over the foot of the canvas."""
    lines = wrapped(frame.problem.text if frame.problem else frame.caption, rect.width(), CAPTION)
    height = paragraph_height(lines, CAPTION)
    top = min(rect.top() + 4, rect.bottom() - height)
    ground = QRectF(rect.left() - 1, top, rect.width() + 2, rect.bottom() - top)
    brush.painter.fillRect(ground, QColor(brush.theme.card))
    brush.paragraph(QPointF(rect.left(), top), lines, rect.width(), size=CAPTION)
    corner = QRectF(rect.left(), rect.bottom() - COUNTER, rect.width(), COUNTER)
    if top + height <= corner.top() or text_width(lines[-1], CAPTION) + text_width(counter) + 20 < rect.width():
        brush.text(corner, counter, brush.theme.muted, align=RIGHT)
