"""Features in the order of their scores, each with the histograms that it was scored by."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts.selection import FeatureRanking
from playground.ui.charts import lanes
from playground.ui.paint.brush import RIGHT, Brush, colour
from playground.ui.plotting.axis import LINE, Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import num

# Shares of the width: where the histograms end, and where the scores' bars start and end.
HISTOGRAMS, BARS, LONGEST = 0.48, 0.54, 0.86
TALLEST_LANE, MOST_KEYS = 130, 4
FLOOR, HEIGHT, HALF_BAR = 0.44, 0.88, 0.2  # in lanes
DROPPED = 0.45  # the opacity of the veil over a feature that is not kept


def show_feature_ranking(plot: Plot, chart: FeatureRanking) -> None:
    theme, places = plot.look.theme, np.arange(len(chart.features))
    keys = [Key(name, plot.look.group(group), "patch") for group, name in enumerate(chart.classes[:MOST_KEYS])]
    headings = {HISTOGRAMS / 2: "values, low to high", (BARS + LONGEST) / 2: chart.measure}
    across = Axis(0, 1, names=headings, fixed=True)
    if len(places) > lanes.rows_that_fit(plot, across, keys):
        lanes.list_axes(plot, across, chart.features, keys, min(chart.focus, default=0))
    else:
        plot.axes(across, replace(lanes.lanes(chart.features), longest=TALLEST_LANE * len(places)), keys)
    focus = np.array(chart.focus, int)
    plot.bars(0, 1, focus - 0.5, focus + 0.5, colour(theme.accent, 0.1))
    _show_histograms(plot, chart)

    known = np.nan_to_num(chart.scores)
    ends = BARS + (LONGEST - BARS) * known / (max(known.max(), chart.highest) or 1)
    plot.bars(BARS, LONGEST, places - HALF_BAR, places + HALF_BAR, colour(theme.neutral, 0.12))
    plot.bars(BARS, ends, places - HALF_BAR, places + HALF_BAR, theme.accent)
    texts = ["?" if np.isnan(score) else num(score) for score in chart.scores.tolist()]
    lanes.show_figures(plot, ends, texts)
    if chart.kept is not None and chart.kept < len(places):
        plot.bars(0, 1, chart.kept - 0.5, len(places) - 0.5, colour(theme.card, DROPPED))
        plot.line(chart.kept - 0.5, theme.ink, 1.6, dashed=True, horizontal=True)
        plot.drawing(partial(_paint_sides, plot, chart.kept - 0.5))
    readings = [f"{feature}: {chart.measure} {text}" for feature, text in zip(chart.features, texts, strict=True)]
    lanes.read_lanes(plot, len(places), lambda rect, lane: Zone(rect, readings[lane]))
    plot.rows = lambda: [("feature", chart.measure), *zip(chart.features, texts, strict=True)]


def _show_histograms(plot: Plot, chart: FeatureRanking) -> None:
    """Two classes stand back to back, and more are stacked."""
    features, classes, bins = chart.counts.shape
    edges = np.linspace(0.01, HISTOGRAMS, bins + 1)
    if classes == 2:
        floors = np.arange(features, dtype=float)
        starts = np.zeros(chart.counts.shape)
        ends = chart.counts / chart.counts.max(axis=(1, 2), keepdims=True).clip(1) * [[-0.5], [0.5]]
    else:
        floors = np.arange(features) + FLOOR
        shares = chart.counts / chart.counts.sum(axis=1).max(axis=1).clip(1)[:, None, None]
        ends = shares.cumsum(axis=1)
        starts = ends - shares
    for group in range(classes):
        lane, place = np.nonzero(chart.counts[:, group])
        low, high = (floors[lane] - HEIGHT * side[lane, group, place] for side in (starts, ends))
        plot.bars(edges[place], edges[place + 1], low, high, plot.look.group(group))
    plot.segments(edges[0], floors, edges[-1], floors, plot.look.theme.neutral)


def _paint_sides(plot: Plot, cut: float, brush: Brush) -> None:
    below = QRectF(0, plot.pixels(0, cut)[0, 1] + 1, plot.box.width() - 6, LINE)
    brush.text(below.translated(0, -LINE - 2), "kept", brush.theme.accent, bold=True, align=RIGHT)
    brush.text(below, "dropped", brush.theme.muted, bold=True, align=RIGHT)
