"""Scores along a row of trials."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.sweep import Series, Sweep
from playground.data.dataset import Array
from playground.ui.paint.brush import CENTRE, Brush, colour, polygon, tag_rect, text_width
from playground.ui.views.common import Scale, Touchable, Zone, paint_value_axis
from playground.wording import num

MOST_DOTS = 30  # on a line
OFF_THE_CHART = 2.5  # times the usual error: one wild fit must not flatten all the others


def score_text(value: float, percent: bool) -> str:
    return "no score" if np.isnan(value) else f"{100 * value:.1f}%".replace(".0%", "%") if percent else num(value)


def paint_sweep(brush: Brush, rect: QRectF, chart: Sweep) -> Touchable:
    theme, factor = brush.theme, 100 if chart.percent else 1
    low, high = _span(chart)
    axis, plot = paint_value_axis(
        brush, rect.adjusted(0, 26, -6, -36), low * factor, high * factor, "%" * chart.percent
    )
    y_of = Scale(low, high, axis.start, axis.end)
    x_of = Scale(-0.5, len(chart.ticks) - 0.5, plot.left(), plot.right())

    def slot(trial: int) -> QRectF:
        return QRectF(x_of(trial - 0.5), plot.top() - 5, max(plot.width() / len(chart.ticks), 1), plot.height() + 5)

    if chart.focus is not None:
        brush.box(slot(chart.focus), colour(theme.accent, 0.1), radius=3)
    _paint_ticks(brush, plot, chart, x_of)
    for series in sorted(chart.series, key=lambda each: not each.minor):
        _paint_series(brush, series, x_of, y_of)
    for number, value in enumerate(chart.pending, 1):
        spot = QPointF(x_of(chart.focus or 0), y_of(min(value, high)))
        brush.use(theme.accent, 1.4, fill=theme.accent if number == len(chart.pending) else None).drawEllipse(
            spot, 4, 4
        )
    _paint_key(brush, rect, chart)
    _paint_best(brush, plot, chart, x_of, y_of)
    zones = [Zone(slot(trial), _describe(chart, trial), step=int(step)) for trial, step in enumerate(chart.steps)]
    return Touchable(zones=zones)


def _span(chart: Sweep) -> tuple[float, float]:
    values = np.concatenate(
        [[chart.final[1]] if chart.final else [], chart.pending, *(each.values for each in chart.series)]
    )
    values = values[np.isfinite(values)]
    if chart.percent:
        return max(np.floor(values.min(initial=0.85) * 10 - 0.2) / 10, 0), 1
    if not values.any():
        return 0, 1
    medians = (np.median(known) for each in chart.series if len(known := each.values[np.isfinite(each.values)]))
    usual = max(medians, default=0)
    return 0, 1.1 * min(values.max(), OFF_THE_CHART * usual or values.max())


def _paint_ticks(brush: Brush, plot: QRectF, chart: Sweep, x_of: Scale) -> None:
    """As many as fit, at a regular stride. Words are shortened instead, since none can be guessed from the next."""
    room = plot.width() / len(chart.ticks)
    words = all(tick[0].isalpha() for tick in chart.ticks)
    widths = np.array([min(text_width(tick), room) if words else text_width(tick) + 4 for tick in chart.ticks])
    stride = 1 if words else int(np.ceil(np.convolve(widths, [0.5, 0.5]).max() / room))
    for trial in range(0, len(chart.ticks), stride):
        place = QRectF(x_of(trial) - widths[trial] / 2, plot.bottom() + 2, widths[trial], 16)
        brush.text(place, chart.ticks[trial], brush.theme.muted, align=CENTRE)
    under = QRectF(plot.left(), plot.bottom() + 19, plot.width(), 15)
    brush.text(under, f"{chart.measure} by {chart.x_label}", brush.theme.muted, align=CENTRE)


def _ink(brush: Brush, series: Series) -> str:
    return brush.theme.muted if series.minor else brush.theme.accent


def _paint_series(brush: Brush, series: Series, x_of: Scale, y_of: Scale) -> None:
    ink, trials = _ink(brush, series), np.flatnonzero(np.isfinite(series.values))
    values = series.values[trials]

    def pixels(heights: Array) -> Array:
        return np.column_stack([x_of(trials), y_of(heights.clip(y_of.low, y_of.high))])

    if series.spread is not None and len(trials):
        upper, lower = pixels(values + series.spread[trials]), pixels(values - series.spread[trials])
        if series.joined and len(trials) > 1:
            brush.use(None, fill=colour(ink, 0.16)).drawPolygon(polygon(np.vstack([upper, lower[::-1]])))
        else:
            for top, bottom in zip(upper.tolist(), lower.tolist(), strict=True):
                brush.line(top, bottom, colour(ink, 0.3), 5)
    if series.joined and len(trials) > 1:
        brush.use(ink, 1.6 if series.minor else 2.4).drawPolyline(polygon(pixels(values)))
    radius = 2.8 if series.joined else 4 if x_of.high < MOST_DOTS else 2
    for (x, y), value in zip(pixels(values).tolist(), values.tolist(), strict=True):
        if value > y_of.high:
            brush.use(None, fill=ink).drawPolygon(polygon(np.array([[x - 5, y + 2], [x + 5, y + 2], [x, y - 7]])))
        elif not series.joined or x_of.high < MOST_DOTS or len(trials) == 1:
            brush.use(None, fill=ink).drawEllipse(QPointF(x, y), radius, radius)


def _paint_key(brush: Brush, rect: QRectF, chart: Sweep) -> None:
    right, middle = rect.right() - 6, rect.top() + 9
    for series in reversed(chart.series):
        left, ink = right - text_width(series.label) - 24, _ink(brush, series)
        if series.joined:
            brush.line((left + 2, middle), (left + 18, middle), ink, 2.4)
        else:
            brush.use(None, fill=ink).drawEllipse(QPointF(left + 14, middle), 4, 4)
        brush.text(QRectF(left + 22, rect.top(), right - left - 20, 18), series.label)
        right = left - 8


def _paint_best(brush: Brush, plot: QRectF, chart: Sweep, x_of: Scale, y_of: Scale) -> None:
    if chart.best is None:
        return
    x, y = x_of(chart.best), y_of(min(chart.series[-1].values[chart.best], y_of.high))
    brush.use(brush.theme.ink, 1.8).drawEllipse(QPointF(x, y), 7, 7)
    if chart.final:
        label, value = chart.final
        text, level = f"{label} {score_text(value, chart.percent)}", y_of(min(value, y_of.high))
        diamond = np.array([[-6, 0], [0, 6], [6, 0], [0, -6]]) + np.array([x, level])
        brush.use(brush.theme.card, fill=brush.theme.alert).drawPolygon(polygon(diamond))
        tag = tag_rect(x, max(level - 18, plot.top() + 4), text, bold=True)  # lifted clear of the curve
        tag.translate((tag.width() / 2 + 12) * (1 if x < plot.center().x() else -1), 0)
        brush.tag(tag, text, brush.theme.alert, bold=True)


def _describe(chart: Sweep, trial: int) -> str:
    scores = (f"{each.label} {score_text(each.values[trial], chart.percent)}" for each in chart.series)
    return f"{chart.x_label} {chart.ticks[trial]}: {', '.join(scores)}"
