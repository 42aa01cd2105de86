"""A threshold on a strip of scores, with its four counts and the ROC and precision-recall curves."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.tradeoff import Tradeoff, threshold_text
from playground.core.metrics import ratio
from playground.data.dataset import Array
from playground.ui.paint.axes import ticks
from playground.ui.paint.brush import CENTRE, LEFT, RIGHT, Brush, colour, kept_inside, polygon, tag_rect, text_width
from playground.ui.theme import FIGURE, SMALL
from playground.ui.views.common import Scale, Touchable, Zone, paint_upright
from playground.ui.views.strips import GOLDEN, paint_class_points

LINE = 15
MOST_DOTS = 600
ROOMY = 330  # from this height on, the counts get a row of their own


def paint_tradeoff(brush: Brush, rect: QRectF, chart: Tradeoff) -> Touchable:
    roomy = rect.height() >= ROOMY
    strip = QRectF(rect.left(), rect.top(), rect.width(), rect.height() * (0.25 if roomy else 0.33))
    rest = rect.adjusted(0, strip.height() + 4, 0, 0)
    if roomy:
        counts = QRectF(rest.left(), rest.top(), rest.width(), rect.height() * 0.25)
        rest.setTop(counts.bottom() + 8)
    else:
        counts = QRectF(rest.left(), rest.top(), max(rest.width() * 0.25, 84), rest.height())
        rest.setLeft(counts.right() + 4)
    roc = QRectF(rest.left(), rest.top(), rest.width() / 2, min(rest.height(), rest.width() / 2 + 30))

    positives, negatives = chart.hits[-1], chart.alarms[-1]
    found, hits, alarms = chart.hits / positives, *_counts_at_threshold(chart)
    precisions = ratio(chart.hits, chart.hits + chart.alarms)
    zones = [_paint_strip(brush, strip, chart, roomy)]
    _paint_counts(brush, counts, chart, np.array([[hits, positives - hits], [alarms, negatives - alarms]]), roomy)

    plot = _paint_square(brush, roc, "ROC", "false positive rate" if roomy else "FP rate", "recall")
    brush.line((plot.left(), plot.bottom()), (plot.right(), plot.top()), brush.theme.neutral, dashed=True)
    line = np.column_stack([chart.alarms / negatives, found])
    if chart.shaded:
        area = polygon(_pixels(plot, np.vstack([line, [1, 0]])))
        brush.use(None, fill=colour(brush.theme.accent, 0.2)).drawPolygon(area)
    zones.append(_paint_curve(brush, plot, chart, line, (alarms / negatives, hits / positives)))

    plot = _paint_square(brush, roc.translated(roc.width(), 0), "Precision-recall", "recall", "precision")
    chance = plot.bottom() - plot.height() * positives / (positives + negatives)
    brush.line((plot.left(), chance), (plot.right(), chance), brush.theme.neutral, dashed=True)
    spot = hits / positives, float(ratio(hits, hits + alarms))
    zones.append(_paint_curve(brush, plot, chart, np.column_stack([found, precisions]), spot))
    return Touchable(finders=zones)


def _counts_at_threshold(chart: Tradeoff) -> tuple[int, int]:
    called = chart.groups[chart.scores >= (np.inf if chart.threshold is None else chart.threshold)]
    return int((called == chart.positive).sum()), int((called != chart.positive).sum())


def _paint_strip(brush: Brush, rect: QRectF, chart: Tradeoff, roomy: bool) -> tuple[QRectF, Callable[[QPointF], Zone]]:
    """The positives in the upper lane, the others in the lower."""
    theme, gutter = brush.theme, min(max(map(text_width, chart.names)) + 8, rect.width() / 4)
    plot = rect.adjusted(gutter, 17, -8, -LINE if roomy else 0)
    x_of = Scale(chart.thresholds[-1], chart.thresholds[0], plot.left() + 4, plot.right() - 4)
    at = None if chart.threshold is None else float(np.clip(x_of(chart.threshold), plot.left(), plot.right()))
    brush.box(plot, colour(theme.neutral, 0.1), radius=3)
    if at is not None:
        called = QRectF(at, plot.top(), plot.right() - at, plot.height())
        brush.painter.fillRect(called, colour(brush.group(chart.positive), theme.tint))
    lane = plot.height() / 2
    for row, name in enumerate(chart.names):
        brush.text(QRectF(rect.left(), plot.top() + row * lane, gutter - 5, lane), name, align=RIGHT)
    for value, text in ticks(x_of.low, x_of.high, plot.width() / 50) if roomy else ():
        brush.text(tag_rect(x_of(value), plot.bottom() + 8, text), text, theme.muted, align=CENTRE)

    rows = np.arange(len(chart.scores))[:: len(chart.scores) // MOST_DOTS + 1]
    heights = (chart.groups[rows] != chart.positive) + 0.5 + 0.6 * (rows * GOLDEN % 1 - 0.5)
    pixels = np.column_stack([x_of(chart.scores[rows]), plot.top() + lane * heights])
    paint_class_points(brush, rect, pixels, chart.groups[rows], min(lane / 7, 4.5) if len(rows) <= 150 else 2.6)
    if at is None or chart.threshold is None:
        brush.text(QRectF(plot.left(), rect.top(), plot.width(), 16), f"{chart.score_label} →", theme.muted)
    else:
        brush.line((at, plot.top()), (at, plot.bottom()), theme.alert, 2)
        text = f"↔ {chart.score_label} ≥ {threshold_text(chart.threshold)}"
        grip = kept_inside(tag_rect(at, rect.top() + 8.5, text, bold=True).adjusted(-3, 0, 3, 0), rect)
        brush.box(grip, theme.alert, radius=8)
        brush.text(grip, text, theme.on_accent, bold=True, align=CENTRE)
    stops = np.column_stack([x_of(chart.thresholds), np.full(len(chart.steps), plot.center().y())])
    return rect, partial(_nearest, stops, chart.steps)


def _paint_counts(brush: Brush, rect: QRectF, chart: Tradeoff, counts: Array, roomy: bool) -> None:
    theme = brush.theme
    if roomy:
        grid = rect.adjusted(rect.width() * 0.3, LINE + 2, -8, 0)
        for place, name in enumerate(chart.names):
            half = QRectF(grid.left() + place * grid.width() / 2, rect.top(), grid.width() / 2, LINE)
            brush.text(half, f"called {name}", theme.muted, align=CENTRE)
            side = QRectF(
                rect.left(), grid.top() + place * grid.height() / 2, rect.width() * 0.3 - 6, grid.height() / 2
            )
            brush.text(side, f"is {name}", theme.muted, align=RIGHT)
    else:
        brush.text(QRectF(rect.left(), rect.top(), rect.width(), LINE), "Confusion", bold=True, align=CENTRE)
        grid = rect.adjusted(0, LINE + 2, 0, -LINE)
    names = (("TP", "FN"), ("FP", "TN"))
    words = (("found", "missed"), ("false alarms", "left alone"))
    width, height = grid.width() / 2, grid.height() / 2
    for (row, column), number in np.ndenumerate(counts):
        cell = QRectF(grid.left() + column * width, grid.top() + row * height, width - 2, height - 2)
        known = chart.threshold is not None
        share = 0.08 + 0.3 * known * number / counts[row].sum()
        brush.box(cell, colour(theme.accent if row == column else theme.alert, share), radius=3)
        top = QRectF(cell.left(), cell.center().y() - LINE - 1, cell.width(), LINE + 2)
        brush.text(top, str(number) if known else "?", size=FIGURE if roomy else SMALL, bold=True, align=CENTRE)
        label = f"{names[row][column]}: {words[row][column]}" if roomy else names[row][column]
        brush.text(top.translated(0, LINE), label, align=CENTRE)


def _paint_square(brush: Brush, rect: QRectF, title: str, across: str, up: str) -> QRectF:
    """Axes from 0 to 1. Returns the plot."""
    theme, plot = brush.theme, rect.adjusted(LINE + 2, LINE + 5, -7, -LINE - 2)
    brush.text(QRectF(rect.left(), rect.top(), rect.width(), LINE), title, bold=True, align=CENTRE)
    brush.box(plot, None, theme.border, radius=0)
    below = QRectF(plot.left() - 11, plot.bottom() + 2, plot.width() + 15, LINE)
    for text, align in (("0", LEFT), (across, CENTRE), ("1", RIGHT)):
        brush.text(below.adjusted(7 * (align == CENTRE), 0, 0, 0), text, theme.muted, align=align)
    brush.text(QRectF(plot.left() - 11, plot.top() - 7, 9, LINE), "1", theme.muted)
    paint_upright(brush, rect.left(), plot.center().y() + 3, up)
    return plot


def _pixels(plot: QRectF, shares: Array) -> Array:
    return shares * [plot.width(), -plot.height()] + [plot.left(), plot.bottom()]


def _paint_curve(
    brush: Brush, plot: QRectF, chart: Tradeoff, line: Array, spot: tuple[float, float]
) -> tuple[QRectF, Callable[[QPointF], Zone]]:
    """A precision of 0/0 has no place, so it is left out."""
    theme, pixels, defined = brush.theme, _pixels(plot, line), ~np.isnan(line[:, 1])
    traced = defined & (np.arange(len(line)) < chart.traced)
    for shown, opacity in ((defined, 0.25), (traced, 1)):
        if shown.sum() > 1:
            brush.use(colour(theme.accent, opacity), 2).drawPolyline(polygon(pixels[shown]))
    if chart.threshold is not None and not np.isnan(spot[1]):
        brush.use(theme.card, 1.5, fill=theme.alert).drawEllipse(QPointF(*_pixels(plot, np.array(spot))), 5, 5)
    return plot.adjusted(-6, -6, 6, 6), partial(_nearest, pixels[defined], chart.steps[defined])


def _nearest(pixels: Array, steps: Array, spot: QPointF) -> Zone:
    point = np.hypot(*(pixels - [spot.x(), spot.y()]).T).argmin()
    return Zone(QRectF(pixels[point, 0] - 5, pixels[point, 1] - 5, 10, 10), "", step=int(steps[point]))
