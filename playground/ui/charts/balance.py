"""Bars to the left and right of a zero line."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts.distributions import Balance
from playground.ui.charts import lanes
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import num

HALF = 0.33  # of a bar's thickness, in lanes
FRAME = 54  # pixels for the legend above the bars and the axis below


def balance_height(bars: int) -> int:
    return FRAME + bars * lanes.ROW


def show_balance(plot: Plot, chart: Balance) -> None:
    if not len(chart.labels):
        plot.say("None yet")
        return
    theme, (left, right) = plot.look.theme, map(plot.look.group, chart.groups)
    keys = [Key(f"← {chart.sides[0]}", left, "patch"), Key(f"{chart.sides[1]} →", right, "patch")]
    across, in_focus = Axis(label=chart.measure), np.isin(np.arange(len(chart.labels)), chart.focus)
    ranked = np.argsort(-np.where(in_focus, np.inf, np.abs(chart.values)), kind="stable")
    first, rest = map(np.sort, np.split(ranked, [lanes.rows_that_fit(plot, across, keys)]))
    order = np.append(first, rest) if plot.look.live else first
    if len(order) < len(ranked):
        across = replace(across, label=f"{chart.measure} · {len(rest)} smaller not shown")

    labels, values = [chart.labels[bar] for bar in order], chart.values[order]
    texts = ["+" * (value > 0) + num(value) for value in values.tolist()]
    ends, places = lanes.drawn_lengths(values), np.arange(len(order))
    reach = (np.abs(ends).max() or 1) / (1 - 2 * lanes.share_for_figures(plot, labels, texts))
    lanes.list_axes(plot, replace(across, low=-reach, high=reach), labels, keys)
    if chart.lengths is not None:
        ends = chart.lengths[order] * lanes.longest(chart.values)
    focus = places[in_focus[order]]
    plot.bars(-reach, reach, focus - 0.5, focus + 0.5, theme.accent_wash)
    for side, fill in ((ends < 0, left), (ends > 0, right)):
        plot.bars(0, ends[side], places[side] - HALF, places[side] + HALF, fill)
    plot.line(0, theme.muted)
    lanes.show_figures(plot, ends, texts)

    def bar_zone(rect: QRectF, bar: int) -> Zone:
        side = f", for {chart.sides[int(ends[bar] > 0)]}" if ends[bar] else ""
        return Zone(rect, f"{labels[bar]}: {texts[bar]}{side}")

    lanes.read_lanes(plot, len(order), bar_zone)
    plot.rows = lambda: [("", chart.measure), *zip(chart.labels, chart.values.tolist(), strict=True)]
