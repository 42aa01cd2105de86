"""Scores along a row of trials."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest

import numpy as np
from PySide6.QtCore import QPointF

from playground.core.charts.series import Series, Sweep
from playground.ui.paint.arrows import paint_head
from playground.ui.paint.brush import Brush, colour
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import num

MOST_DOTS = 30  # on a line
# Times the usual error: one wild fit must not flatten all the others.
OFF_THE_CHART, OFF_THE_LOG_CHART = 2.5, 30
ABOVE_BASELINE = 1.6  # times its error: where the axis ends
EXACT = 1e-9  # times the largest error: a fit so close has no place on a logarithmic axis


def score_text(value: float, percent: bool) -> str:
    return "no score" if np.isnan(value) else f"{100 * value:.1f}%".replace(".0%", "%") if percent else num(value)


def show_sweep(plot: Plot, chart: Sweep) -> None:
    theme, up = plot.look.theme, _up(chart)
    keys = [Key(each.label, _ink(plot, each), "line" if each.joined else "dot") for each in chart.series]
    if chart.baseline:
        keys.append(Key(chart.baseline[0], theme.neutral, "dashed"))
    if chart.final and chart.best is not None:
        keys.append(Key(f"{chart.final[0]} {score_text(chart.final[1], chart.percent)}", theme.ink, "dot"))
    names: dict[float, str] = dict(enumerate(chart.ticks))
    plot.axes(Axis(-0.5, len(names) - 0.5, chart.x_label, names=names), replace(up, label=chart.measure), keys)
    if chart.focus is not None:
        plot.segments(chart.focus, up.low, chart.focus, up.high, theme.neutral)
    if chart.baseline:
        plot.line(chart.baseline[1], theme.neutral, 1.4, dashed=True, horizontal=True)
    for series in sorted(chart.series, key=lambda each: not each.minor):
        _show_series(plot, series, chart.until, crowded=len(names) > MOST_DOTS)
    if len(chart.pending):
        plot.dots(chart.focus or 0, np.minimum(chart.pending, up.high), None, 8, theme.accent, 1.4)
        plot.dots(chart.focus or 0, min(chart.pending[-1], up.high), theme.accent, 8)
    if chart.best is not None and chart.final:
        plot.dots(chart.best, min(chart.final[1], up.high), theme.ink, 11, theme.card)
    elif chart.best is not None:
        plot.dots(chart.best, chart.series[-1].values[chart.best], None, 16, theme.accent, 2)
    _show_texts(plot, chart)
    plot.drawing(partial(_paint_arrows, plot, chart))
    plot.reader = partial(_trial_at, plot, chart)
    plot.rows = partial(_rows, chart)


def _up(chart: Sweep) -> Axis:
    values = np.concatenate([chart.final[1:] if chart.final else [], chart.pending, *(s.values for s in chart.series)])
    values = values[np.isfinite(values)]
    if chart.percent:
        low = max(np.floor(values.min(initial=chart.baseline[1] if chart.baseline else 0.85) * 10 - 0.2) / 10, 0)
        return Axis(low - 0.03 * (1 - low), 1 + 0.05 * (1 - low), percent=True, grid=True)
    if chart.baseline and chart.baseline[1] and not (chart.log_y and values.any()):
        high = ABOVE_BASELINE * max(chart.baseline[1], _least(chart.series[-1]))
        return Axis(-0.03 * high, high, grid=True)
    if not values.any():
        return Axis(grid=True)
    medians = (np.median(known) for each in chart.series if len(known := each.values[np.isfinite(each.values)]))
    usual = max(medians, default=0) or values.max()
    if chart.log_y and values.min() > EXACT * usual:
        low, high = values.min(), min(values.max(), OFF_THE_LOG_CHART * usual)
        margin = max((high / low) ** 0.08, 1.2)
        return Axis(low / margin, high * margin, log=True, grid=True)
    high = 1.1 * min(values.max(), OFF_THE_CHART * usual)
    return Axis(-0.03 * high, high, grid=True)


def _least(series: Series) -> float:
    return float(min(series.values[np.isfinite(series.values)], default=0))


def _show_texts(plot: Plot, chart: Sweep) -> None:
    """The remarks along the top, and the scores of the trial in focus: the higher above its dot, the lower below."""
    last = max(len(chart.ticks) - 1, 1)
    for at, remark in chart.remarks.items():
        side = 0.2 if not at else 0.85 if at == last else 0.5
        if (value := chart.series[-1].values[at]) > plot.up.high:
            remark += f": {score_text(value, chart.percent)}"
        plot.text(at, plot.up.high, remark, anchor=(side, -0.7), bold=True, fill=plot.look.theme.card)
    trial = chart.best if chart.focus is None else chart.focus
    if trial is None or chart.final or chart.until is not None:
        return
    scored = [each for each in chart.series if np.isfinite(each.values[trial : trial + 1]).any()]
    for place, series in enumerate(sorted(scored, key=lambda each: -each.values[trial])):
        value = series.values[trial]
        anchor = 1.1 if trial == last else -0.2, -0.2 if place or value > 0.95 * plot.up.high else 1.2
        plot.text(trial, min(value, plot.up.high), score_text(value, chart.percent), _ink(plot, series), anchor, True)


def _ink(plot: Plot, series: Series) -> str:
    return plot.look.theme.muted if series.minor else plot.look.theme.accent


def _show_series(plot: Plot, series: Series, until: float | None, crowded: bool) -> None:
    ink, trials = _ink(plot, series), np.flatnonzero(np.isfinite(series.values))
    values, is_line = series.values[trials], series.joined and len(trials) > 1
    reached = trials <= (np.inf if until is None else until)
    if not reached.any():
        return
    # A line's tip may be on its way to the next trial.
    xs = np.append(trials[reached], [until] if is_line and not reached.all() else [])
    if series.spread is not None:
        edges = np.maximum(values - series.spread[trials], max(plot.up.low, 0)), values + series.spread[trials]
        low, high = (np.interp(xs, trials, edge) for edge in edges)
        if is_line:
            plot.band(xs, low, high, colour(ink, 0.16))
        else:
            plot.segments(xs, low, xs, high, colour(ink, 0.3), 5)
    if is_line:
        plot.curve(xs, np.interp(xs, trials, values), ink, 1.6 if series.minor else 2.4)
    if not (is_line and crowded):
        plot.dots(trials[reached], values[reached], ink, 5.6 if series.joined else 4 if crowded else 8)


def _paint_arrows(plot: Plot, chart: Sweep, brush: Brush) -> None:
    """At the scores that lie above the box."""
    for series in chart.series:
        pixels = plot.pixels(np.arange(len(series.values)), series.values)
        for x in pixels[pixels[:, 1] < 0, 0].tolist():
            paint_head(brush, (x, 1), (x, 0), _ink(plot, series), 10.5)


def _trial_at(plot: Plot, chart: Sweep, spot: QPointF) -> Zone | None:
    trial = round(plot.values_at(spot)[0])
    if not 0 <= trial < min((len(each.values) for each in chart.series), default=0):
        return None
    scores = (f"{each.label} {score_text(each.values[trial], chart.percent)}" for each in chart.series)
    slot = plot.rect_of(trial - 0.5, trial + 0.5, plot.up.low, plot.up.high).intersected(plot.box.rect())
    step = int(chart.steps[trial]) if trial < len(chart.steps) else None
    return Zone(slot, f"{chart.x_label} {chart.ticks[trial]}: {', '.join(scores)}", step=step)


def _rows(chart: Sweep) -> Iterator[Sequence[object]]:
    columns = {}
    for series in chart.series:
        columns[series.label] = series.values
        if series.spread is not None:
            columns[f"{series.label} ±"] = series.spread
    yield chart.x_label, *columns
    yield from zip_longest(chart.ticks, *columns.values(), fillvalue="")
