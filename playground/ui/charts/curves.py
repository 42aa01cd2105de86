"""Lines over a shared axis."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF

from playground.core.charts import Curve, Curves
from playground.textbook.arrays import Array
from playground.ui.charts.points import ring_selected
from playground.ui.paint.brush import colour
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone, around
from playground.wording import percent

MOST_DOTS = 20
FUTURE = 0.3  # the opacity of what lies past the cursor
MARGIN = 0.025  # of an axis, so that a line along its end is not cut in half


def show_curves(plot: Plot, chart: Curves) -> None:
    curves = [curve for curve in map(_without_gaps, chart.curves) if len(curve.x)]
    if not curves and not (chart.x_ticks and chart.y_range):
        plot.say(f"No {chart.x_label} yet")
        return
    theme = plot.look.theme
    xs, ys = (np.concatenate([[], *(getattr(curve, axis) for curve in curves)]) for axis in "xy")
    inks = [theme.accent if curve.group is None else plot.look.group(curve.group) for curve in curves]
    keys = {
        curve.label: Key(curve.label, ink, "dashed" if curve.dashed else "dot" if curve.only == "dots" else "line")
        for curve, ink in zip(curves, inks, strict=True)
        if curve.label and len(curves) > 1
    }
    across, up = _across(chart, xs), _up(chart, ys)
    plot.axes(_with_margin(across), _with_margin(up), list(keys.values()))
    if chart.diagonal:
        plot.curve([across.low, across.high], [up.low, up.high], theme.neutral, 1, dashed=True)
    for curve, ink in zip(curves, inks, strict=True):
        _show_curve(plot, curve, ink, chart.cursor, chart.until)
        if curve.leading is not None and chart.data_rows is not None:
            # Each row is at the first point that stands for it.
            firsts = np.searchsorted(curve.leading[:-1], np.arange(len(chart.data_rows)), side="right")
            ring_selected(plot, curve.x[firsts], curve.y[firsts], chart.data_rows)
    if chart.cursor is not None:
        plot.cursor_at(float(np.clip(chart.cursor, across.low, across.high)))
    if chart.spot is not None:
        plot.dots(*chart.spot, theme.accent, 13, theme.card)
    plot.reader = partial(_nearest_point, plot, chart, curves) if curves else None
    plot.rows = partial(_rows, chart, curves)


def _without_gaps(curve: Curve) -> Curve:
    x, y, steps = np.asarray(curve.x, float), np.asarray(curve.y, float), np.asarray(curve.steps, int)
    kept = np.isfinite(x) & np.isfinite(y)
    leading = None if curve.leading is None else curve.leading[kept]
    return replace(curve, x=x[kept], y=y[kept], steps=steps[kept] if len(steps) else (), leading=leading)


def _across(chart: Curves, xs: Array) -> Axis:
    xs = np.append(xs, list(chart.x_ticks))
    low, high = chart.x_range or (xs.min(), xs.max())
    log, whole = chart.log_x and low > 0, not ((xs % 1).any() or (chart.x_range and high - low <= 1))
    if whole and not (log or chart.x_ticks or chart.x_range):  # a count, which starts at 1
        low, high = min(low, 1), max(high, 2)
    return Axis(low, high, chart.x_label, log, whole=whole, names=chart.x_ticks)


def _up(chart: Curves, ys: Array) -> Axis:
    if chart.log_y and ys.max(initial=0) > 0 and ys.min() >= 0:
        return Axis(ys[ys > 0].min(), ys.max(), chart.y_label, log=True, percent=chart.percent, grid=True)
    if chart.y_range:
        low, high = chart.y_range
    elif chart.percent:
        low, high = max(np.floor(ys.min() * 4 - 0.01), 0) / 4, 1
    else:
        low, high = min(ys.min(), 0), ys.max() or 1
    whole = not ((ys % 1).any() or chart.y_range or chart.percent)
    return Axis(low, high, chart.y_label, percent=chart.percent, whole=whole, grid=True)


def _with_margin(axis: Axis) -> Axis:
    low, high = axis.span
    margin = (high - low) * (0.06 if axis.names else MARGIN)
    return replace(axis, low=axis.value(low - margin), high=axis.value(high + margin))


def _show_curve(plot: Plot, curve: Curve, ink: str, cursor: float | None, until: float | None) -> None:
    x, y = curve.x, np.maximum(curve.y, plot.up.low) if plot.up.log else curve.y  # a loss of 0 lies on the floor
    if curve.only == "dots":
        plot.dots(x, y, ink, 7)
        return
    dotted = np.full(len(x), len(x) <= MOST_DOTS and not curve.only)
    if until is not None and until < x.max():  # its tip is on the way to the next point
        reached, tip = x < until, plot.up.value(float(np.interp(until, x, plot.up.placed(y))))
        x, y, dotted = np.append(x[reached], until), np.append(y[reached], tip), np.append(dotted[reached], False)
    past = x <= (np.inf if cursor is None else cursor)
    parts = [(x[past], y[past], past, 1.0), (x[~past], y[~past], ~past, FUTURE)]
    if cursor is not None and past.any() and not past.all():  # the two parts meet at the cursor
        meeting = plot.up.value(float(np.interp(cursor, x, plot.up.placed(y))))
        parts = [
            (np.append(x[past], cursor), np.append(y[past], meeting), past, 1.0),
            (np.append(cursor, x[~past]), np.append(meeting, y[~past]), ~past, FUTURE),
        ]
    for part_x, part_y, own, opacity in parts:
        if own.any():
            plot.curve(part_x, part_y, colour(ink, opacity), dashed=curve.dashed)
            if (own & dotted).any():
                plot.dots(x[own & dotted], y[own & dotted], colour(ink, opacity), 5.6)


def _nearest_point(plot: Plot, chart: Curves, curves: Sequence[Curve], spot: QPointF) -> Zone | None:
    # Along an axis of steps or settings, where the pointer is across says more than how high it is.
    weights = [1, 1 if chart.y_label and chart.x_range else 0.2]
    placed = [plot.pixels(curve.x, np.maximum(curve.y, plot.up.low)) for curve in curves]
    gaps = [np.hypot(*((pixels - [spot.x(), spot.y()]) * weights).T) for pixels in placed]
    for gap, pixels in zip(gaps, placed, strict=True):
        gap[((pixels < -1) | (pixels > np.add(plot.box.size().toTuple(), 1))).any(axis=1)] = np.inf  # off the view
    which = int(np.argmin([gap.min() for gap in gaps]))
    if np.isinf(gaps[which].min()):
        return None
    curve, point = curves[which], int(gaps[which].argmin())
    x, y = float(curve.x[point]), float(curve.y[point])
    value, place = percent(y) if chart.percent else plot.figure(y, True), chart.x_ticks.get(x, plot.figure(x))
    step = int(curve.steps[point]) if len(curve.steps) else None
    text = f"{curve.label or chart.y_label} {value} at {place}.".strip() + " Click to go there." * (step is not None)
    rows = None if curve.leading is None else chart.rows_at(slice(curve.leading[point]))
    return Zone(around(*placed[which][point]), text, step=step, rows=rows)


def _rows(chart: Curves, curves: Sequence[Curve]) -> Iterator[Sequence[object]]:
    yield "curve", chart.x_label, chart.y_label or chart.title
    for curve in curves:
        for x, y in zip(curve.x.tolist(), curve.y.tolist(), strict=True):
            yield curve.label, chart.x_ticks.get(x, x), y
