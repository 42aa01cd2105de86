"""A threshold on a strip of scores, with its four counts and the ROC or precision-recall curve."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.series import Tradeoff, threshold_text
from playground.metrics.classification import ratio
from playground.textbook.arrays import Array
from playground.ui.charts.cells import cell_rect, half_sizes, read_cells
from playground.ui.charts.lanes import jitter, lanes
from playground.ui.charts.points import point_at, ring_selected, selected, show_classes
from playground.ui.paint.brush import CENTRE, Brush, colour, text_width
from playground.ui.plotting.axis import LINE, Axis, padded
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone, around
from playground.ui.theme import FIGURE, SMALL
from playground.wording import count, percent

MOST_DOTS = 600
ROOMY, GAP = 280, 8  # pixels
TICKED = 90  # the least height at which the strip has an axis
GRIP = 18  # pixels above the strip's lanes, for the threshold's label
NAMES = (("TP", "FN"), ("FP", "TN"))
WORDS = (("true positives", "false negatives"), ("false positives", "true negatives"))


def show_tradeoff(plot: Plot, chart: Tradeoff) -> None:
    strip, counts, curve = plot.split(_places(plot.width(), plot.height()))
    _show_strip(strip, chart)
    _show_counts(counts, chart)

    theme, positives, negatives = plot.look.theme, chart.hits[-1], chart.alarms[-1]
    called = chart.groups[_called(chart, chart.threshold)] == chart.positive
    hits, alarms = called.sum(), (~called).sum()
    false_rates, recalls, precisions = _rates(chart)
    if chart.precision_recall:
        _square(curve, "Precision-recall", "recall", "precision")
        curve.curve([0, 1], positives / (positives + negatives), theme.neutral, 1, dashed=True)
        _show_curve(curve, chart, recalls, precisions, (hits / positives, float(ratio(hits, hits + alarms))))
    else:
        _square(curve, "ROC curve", "false positive rate", "true positive rate")
        curve.curve([0, 1], [0, 1], theme.neutral, 1, dashed=True)
        if chart.area:
            curve.area(np.append(false_rates, 1), np.append(recalls, 0), colour(theme.accent, 0.16))
            curve.text(0.98, 0.04, chart.area, theme.accent, (1, 1), bold=True)
        if curve.width() >= ROOMY:
            curve.text(0.55, 0.55, "chance", theme.muted, (0, 0))
        _show_curve(curve, chart, false_rates, recalls, (alarms / negatives, hits / positives))
    plot.rows = partial(_rows, chart)


def _places(width: float, height: float) -> list[QRectF]:
    """Of the strip, the counts and the curve. A wide space gives the curve all of its height."""
    if width >= 1.25 * height and height >= ROOMY:
        left = width - min(height - 18, 0.56 * width)
        strip = QRectF(0, 0, left - 3 * GAP, 0.55 * height)
        counts = QRectF(0, strip.bottom() + GAP, strip.width(), height - strip.height() - GAP)
        return [strip, counts, QRectF(left, 0, width - left, height)]
    strip = QRectF(0, 0, width, min(0.3 * height, 170))
    top = strip.bottom() + GAP
    side = min(height - top, 0.68 * width + 30)
    left = max(width - side - 30, 0.3 * width)
    return [strip, QRectF(0, top, left - GAP, side), QRectF(left, top, width - left, side)]


def _called(chart: Tradeoff, threshold: float | None) -> Array:
    return chart.scores >= (np.inf if threshold is None else threshold)


def _rates(chart: Tradeoff) -> tuple[Array, Array, Array]:
    """The false positive rate, recall and precision at each threshold."""
    return chart.alarms / chart.alarms[-1], chart.hits / chart.hits[-1], ratio(chart.hits, chart.hits + chart.alarms)


def _threshold_zone(chart: Tradeoff, place: int, pixel: Array) -> Zone:
    threshold, (false_rate, recall, precision) = chart.thresholds[place], (rates[place] for rates in _rates(chart))
    called = count(chart.hits[place] + chart.alarms[place], "row")
    text = (
        f"{chart.score_label} ≥ {threshold_text(threshold)} calls {called} {chart.names[0]}: recall {percent(recall)}, "
        f"precision {'undefined' if np.isnan(precision) else percent(precision)}, FP rate {percent(false_rate)}."
    )
    return Zone(around(*pixel), text, step=int(chart.steps[place]), rows=chart.rows_at(_called(chart, threshold)))


def _show_strip(plot: Plot, chart: Tradeoff) -> None:
    """The positives in the upper lane, the others in the lower."""
    if np.isnan(chart.scores).any():
        _show_unscored(plot, chart)
        return
    across = Axis(*padded(chart.thresholds, 0.025), chart.score_label, ticks=plot.height() >= TICKED)
    up = lanes(chart.names)
    lane = max(plot.room_under((), across) - GRIP, 2) / 2
    plot.axes(across, replace(up, low=up.low - GRIP / lane))
    plot.bars(across.low, across.high, up.low, up.high, colour(plot.look.theme.neutral, 0.1))
    at = None if chart.threshold is None else float(np.clip(chart.threshold, chart.thresholds[-1], chart.thresholds[0]))
    if at is not None:
        plot.bars(at, across.high, up.low, up.high, colour(plot.look.group(chart.positive), plot.look.theme.tint))
    x, y = chart.scores, (chart.groups != chart.positive) + 0.6 * jitter(len(chart.scores))
    shown, radius = slice(None, None, len(x) // MOST_DOTS + 1), round(min(lane / 7, 5.5), 1) if len(x) <= 150 else 2.6
    show_classes(plot, x[shown], y[shown], chart.groups[shown], radius)
    ring_selected(plot, x, y, chart.data_rows, radius)
    if at is not None and chart.threshold is not None:
        plot.cursor_at(at, f"threshold {threshold_text(chart.threshold)}")

    def read(spot: QPointF) -> Zone:
        """Any click goes to the nearest threshold, also one on a point."""
        stops = plot.pixels(chart.thresholds, 0.5)
        place = int(np.abs(stops[:, 0] - spot.x()).argmin())
        point = point_at(plot, x, y, chart.data_rows, lambda row: f"{chart.score_label} {plot.figure(x[row])}", spot)
        if point and point.rect.contains(spot):
            return point._replace(step=int(chart.steps[place]))
        return _threshold_zone(chart, place, stops[place])

    plot.reader = read


def _show_unscored(plot: Plot, chart: Tradeoff) -> None:
    """Each lane's points in a row, waiting for their places."""
    plot.axes(Axis(ticks=False), lanes(chart.names), [Key("points to rank", look="title")])
    plot.bars(0, 1, -0.5, 1.5, colour(plot.look.theme.neutral, 0.1))
    lane = (chart.groups != chart.positive).astype(int)
    x = np.empty(len(lane))
    for own in (lane == 0, lane == 1):
        x[own] = np.linspace(0, 1, own.sum() + 2)[1:-1]
    shown = slice(None, None, len(x) // MOST_DOTS + 1)
    show_classes(plot, x[shown], lane[shown], chart.groups[shown], 5.5 if len(x) <= 150 else 2.6)


def _show_counts(plot: Plot, chart: Tradeoff) -> None:
    theme, known, wide = plot.look.theme, chart.threshold is not None, plot.width() > 240
    predicted = "predicted" if plot.width() > 1.5 * ROOMY else "pred."
    # The positives on the right, as they are in the strip.
    across = replace(lanes([f"{predicted} {name}" for name in chart.names]), ticks=wide)
    up = replace(lanes(chart.names), ticks=wide)
    plot.axes(across, up, [] if wide else [Key("Confusion", look="title")])
    cells = 2 * (chart.groups != chart.positive) + ~_called(chart, chart.threshold)
    counts, (half_width, half_height) = np.bincount(cells, minlength=4).reshape(2, 2), half_sizes(plot, 4, 4)
    held = cells[selected(plot, chart.data_rows)] if known else ()
    for (row, column), number in np.ndenumerate(counts):
        fill = colour(theme.accent if row == column else theme.alert, 0.08 + 0.3 * known * number / counts[row].sum())
        edge = theme.accent if 2 * row + column in held else None
        plot.bars(column - half_width, column + half_width, row - half_height, row + half_height, fill, edge, 2)

    def paint(brush: Brush) -> None:
        for (row, column), number in np.ndenumerate(counts):
            cell = cell_rect(plot, column, row)
            name, words, large = NAMES[row][column], WORDS[row][column], cell.width() > 75
            top = QRectF(cell.left(), cell.center().y() - LINE, cell.width(), LINE)
            brush.text(top, str(number) if known else "?", size=FIGURE if large else SMALL, bold=True, align=CENTRE)
            spelt_out = text_width(WORDS[0][1]) < cell.width() - 4
            brush.text(top.translated(0, LINE + 2), words if spelt_out else name, align=CENTRE)

    def cell_zone(rect: QRectF, column: int, row: int) -> Zone:
        text = f"{count(counts[row, column], 'row')} of {chart.names[row]}, predicted {chart.names[column]}"
        return Zone(rect, text, rows=chart.rows_at(cells == 2 * row + column))

    plot.drawing(paint)
    if known:
        read_cells(plot, range(2), range(2), cell_zone)


def _square(plot: Plot, title: str, across: str, up: str) -> None:
    axis = Axis(-0.05, 1.05, grid=True)
    titles = [Key(title, look="title")] if plot.width() >= ROOMY else []
    plot.axes(replace(axis, label=across), replace(axis, label=up), titles)


def _show_curve(plot: Plot, chart: Tradeoff, x: Array, y: Array, spot: tuple[float, float]) -> None:
    """A precision of 0/0 has no place, so it is left out."""
    theme, defined = plot.look.theme, np.flatnonzero(~np.isnan(y))
    if not len(defined) or np.isnan(chart.scores).any():
        return
    plot.curve(x[: chart.traced], y[: chart.traced], theme.accent, 3)
    if chart.threshold is not None and not np.isnan(spot[1]):
        plot.dots(*spot, theme.alert, 13, theme.card)
    joins = np.searchsorted(-chart.thresholds, -chart.scores).clip(max=len(x) - 1)  # where each row is first called
    ring_selected(plot, x[joins], y[joins], chart.data_rows)

    def read(pointer: QPointF) -> Zone:
        pixels = plot.pixels(x[defined], y[defined])
        nearest = np.hypot(*(pixels - [pointer.x(), pointer.y()]).T).argmin()
        return _threshold_zone(chart, defined[nearest], pixels[nearest])

    plot.reader = read


def _rows(chart: Tradeoff) -> Iterator[Sequence[object]]:
    yield "threshold", "TP", "FP", "false positive rate", "recall", "precision"
    yield from zip(chart.thresholds, chart.hits, chart.alarms, *_rates(chart), strict=True)
