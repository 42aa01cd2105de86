"""Points and a model, small enough to set beside others."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF

from playground.core.charts.miniature import Miniature
from playground.engine.frame import Lines, Viewport
from playground.textbook.arrays import Array
from playground.ui.charts.points import numbered, point_at, ring_selected, show_glyphs, table_classes
from playground.ui.paint.brush import Brush, colour, tag_rect, text_width
from playground.ui.paint.fields import paint_regions
from playground.ui.paint.labels import Tags
from playground.ui.paint.marks import MarkPainter
from playground.ui.paint.points import Glyphs, radius_for
from playground.ui.plotting.axis import Axis, padded
from playground.ui.plotting.header import GAP, Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.style import Ink

MOST_POINTS = 1_000
# Shares of the points' range. Regions and curves end where the canvas does, and a curve may overshoot.
MARGIN, WITHIN_CANVAS, HEADROOM = 0.06, 0.028, 0.16
ROOMY = 260  # pixels across, from which the points have nearly their usual size


def show_miniature(plot: Plot, chart: Miniature) -> None:
    theme = plot.look.theme
    modelled = chart.regions or chart.sketches or chart.axes
    across = _axis(chart.extent[:, 0], WITHIN_CANVAS if modelled else MARGIN)
    up = _axis(chart.extent[:, 1], HEADROOM if chart.sketches and chart.groups is None else MARGIN)
    keys = [Key(_ending(chart.title, plot.width() - 2, bold=True), look="title")]
    if chart.axes and plot.width() >= ROOMY:
        across, up = replace(across, label=chart.axes[0], ticks=True), replace(up, ticks=True)
        keys.append(Key(f"↑ {chart.axes[1]}", look="note"))
    keys += [Key(name, plot.look.group(group), "patch") for group, name in enumerate(chart.classes)]
    keys += [Key("× misclassified", look="note")] * (chart.wrong is not None and bool(chart.axes))
    lines = {mark.label: mark for mark in chart.sketches if isinstance(mark, Lines) and mark.label}
    keys += [Key(label, theme.of_role(mark.role), "dashed" if mark.dashed else "line") for label, mark in lines.items()]
    ends = np.cumsum([key.width + GAP for key in keys]) - GAP  # one row of them, so that neighbours stay level
    plot.axes(across, up, keys[: max(int((ends <= plot.width()).sum()), 1)])
    if chart.regions:
        plot.drawing(partial(_paint_regions, plot, chart))
        _show_lines(plot, chart.regions.boundary, theme.ink, 1.6)

    x, y = chart.at.T
    classes = np.zeros(len(x)) if chart.groups is None else table_classes(plot, chart.groups)
    shown = slice(None, None, len(x) // MOST_POINTS + 1)
    radius = round(radius_for(len(x)) * (0.9 if plot.width() >= ROOMY else 0.6), 1)
    show_glyphs(plot, x[shown], y[shown], Glyphs(classes, hollow=chart.hollow, wrong=chart.wrong).only(shown), radius)
    for mark in chart.sketches:
        assert isinstance(mark, Lines)
        faint = mark.role == "faint"
        _show_lines(plot, mark.lines, colour(theme.of_role(mark.role), 0.7 if faint else 1), 2 - faint, mark.dashed)
    if chart.marks:
        plot.drawing(partial(_paint_marks, plot, chart, radius))
    ring_selected(plot, x, y, chart.data_rows, radius)
    plot.drawing(partial(_paint_frame, plot, chart.note))

    def describe(index: int) -> str:
        return f"{plot.figure(x[index])}, {plot.figure(y[index], upright=True)}"

    plot.reader = partial(point_at, plot, x, y, chart.data_rows, describe)
    plot.rows = partial(numbered, chart.data_rows, ("across", "up"), x, y)


def _ending(text: str, width: float, bold: bool = False) -> str:
    """Without its first word, if only then it fits: "degree = 5" says more than "polynomial de…"."""
    rest = text.partition(" ")[2]
    shortens = text_width(text, bold=bold) > width >= text_width(rest, bold=bold)
    return rest if shortens and rest[:1].isalpha() else text


def _axis(values: Array, margin: float) -> Axis:
    known = values[np.isfinite(values)]
    low, high = padded(known, margin) if len(known) else (0, 1)
    return Axis(low, high, ticks=False)


def _viewport(plot: Plot) -> Viewport:
    (left, right), (bottom, top) = plot.box.viewRange()
    width, height = max(round(plot.box.width()), 1), max(round(plot.box.height()), 1)
    return Viewport(left, right, bottom, top, width, height)


def _paint_regions(plot: Plot, chart: Miniature, brush: Brush) -> None:
    paint_regions(brush, chart.regions, _viewport(plot))


def _paint_marks(plot: Plot, chart: Miniature, radius: float, brush: Brush) -> None:
    painter = MarkPainter(brush, _viewport(plot), radius, Tags())
    for mark in chart.marks:
        painter.paint(mark)


def _paint_frame(plot: Plot, note: str, brush: Brush) -> None:
    frame = plot.box.rect().adjusted(0.5, 0.5, -0.5, -0.5)
    brush.box(frame, None, brush.theme.border, radius=3)
    if note:
        note = _ending(note, frame.width() - 12)
        tag = tag_rect(0, 0, note, most=frame.width() - 4)
        tag.moveBottomRight(frame.bottomRight() - QPointF(2, 2))
        brush.tag(tag, note)


def _show_lines(plot: Plot, lines: list[Array], ink: Ink, width: float, dashed: bool = False) -> None:
    if lines:
        x, y = np.vstack([part for line in lines for part in (line, [np.nan, np.nan])]).T
        plot.curve(x, y, ink, width, dashed)
