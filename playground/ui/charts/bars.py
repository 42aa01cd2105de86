"""Labelled horizontal bars."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts import Bars
from playground.textbook.arrays import Array
from playground.ui.charts import lanes
from playground.ui.charts.points import selected
from playground.ui.paint.brush import colour
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import count, num

HALF = 0.35  # of a bar's thickness, in lanes


def show_bars(plot: Plot, chart: Bars) -> None:
    if not len(chart.labels):
        plot.say("None yet")
        return
    theme, shown = plot.look.theme, len(chart.labels)
    across = Axis(label=chart.measure, whole=_whole(chart))
    if not plot.look.live and shown > (room := lanes.rows_that_fit(plot, across)):
        across, shown = replace(across, label=f"{chart.measure} · and {count(shown - room, 'more', 'more')}"), room
    labels, values = chart.labels[:shown], np.asarray(chart.values, float)[:shown]
    ends, texts, places = lanes.drawn_lengths(values), list(map(num, values.tolist())), np.arange(shown)
    low, high = _span(np.append(ends, chart.full) if chart.full else ends, lanes.share_for_figures(plot, labels, texts))
    focus = np.isin(places, chart.focus)
    lanes.list_axes(plot, replace(across, low=low, high=high), labels, focus=int(focus.argmax()))

    if chart.lengths is not None:
        ends = chart.lengths[:shown] * lanes.longest(np.append(chart.values, chart.full))
    if len(chart.groups):
        plot.coloured_bars(0, ends, places - HALF, places + HALF, list(map(plot.look.group, chart.groups[:shown])))
        plot.bars(0, ends[focus], places[focus] - HALF, places[focus] + HALF, None, theme.ink, 2)
    else:
        strong = theme.alert if chart.flagged else theme.accent
        for own, fill in ((~focus, colour(theme.accent, 0.35 if focus.any() else 0.6)), (focus, strong)):
            plot.bars(0, ends[own], places[own] - HALF, places[own] + HALF, fill)
    plot.line(0, theme.muted)
    _show_selected(plot, chart, ends)
    lanes.show_figures(plot, ends, texts)
    lanes.read_lanes(plot, shown, partial(_bar_zone, chart, texts))
    plot.rows = lambda: [("", chart.measure), *zip(chart.labels, np.asarray(chart.values).tolist(), strict=True)]


def _whole(chart: Bars) -> bool:
    return bool(np.array_equal(chart.values, np.round(chart.values)) and np.abs(chart.values).max() > 1)


def _span(ends: Array, figures: float) -> tuple[float, float]:
    """From zero, with room for the figures beyond the longest bars."""
    low, high = min(ends.min(), 0), max(ends.max(), 0) if ends.any() else 1
    sides = int(low < 0), int(ends.max() >= 0)
    length = (high - low) / (1 - figures * sum(sides))
    return low - length * (figures * sides[0] or 0.005), high + length * (figures * sides[1] or 0.005)


def _show_selected(plot: Plot, chart: Bars, ends: Array) -> None:
    """A stripe along each bar, as long as the selected share of its rows."""
    if len(chosen := selected(plot, chart.data_rows)):
        owners = chart.bar_of_each_row
        some, every = (np.bincount(each, minlength=len(ends))[: len(ends)] for each in (owners[chosen], owners))
        held = np.flatnonzero(some)
        shares = np.maximum(some[held] / every[held], 0.02)
        plot.bars(0, ends[held] * shares, held - HALF / 2, held + HALF / 2, plot.look.theme.ink)


def _bar_zone(chart: Bars, texts: list[str], rect: QRectF, bar: int) -> Zone:
    region = chart.regions[bar] if bar < len(chart.regions) else None
    return Zone(rect, f"{chart.labels[bar]}: {texts[bar]}", region, rows=chart.rows_at(chart.bar_of_each_row == bar))
