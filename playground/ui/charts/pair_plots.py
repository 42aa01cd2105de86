"""Small scatter plots, with the glyphs that the points have on the canvas."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from playground.core.charts.scatters import PairPlot, PairPlots
from playground.textbook.arrays import Array
from playground.ui.charts.points import link_points, numbered, show_glyphs, table_classes
from playground.ui.paint.points import Glyphs, radius_for, shades_of
from playground.ui.paint.tiles import tiles
from playground.ui.plotting.axis import Axis, padded
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot

GAP = 6


def show_pair_plots(plot: Plot, chart: PairPlots) -> None:
    number, tall = len(chart.plots), plot.height() > plot.width()
    parts = plot.split(tiles(plot.rect(), number, 1 if tall else number, GAP))
    for part, pair in zip(parts, chart.plots, strict=True):
        show_pair(part, pair)
    plot.rows = partial(_rows, chart)


def _axis(values: Array, name: str, levels: Sequence[str]) -> Axis:
    known = values[np.isfinite(values)]
    low, high = padded(known, 0.07) if len(known) else (0, 1)
    return Axis(low, high, name, names=dict(enumerate(levels)))


def show_pair(plot: Plot, pair: PairPlot) -> None:
    x, y = pair.xy.T
    across, up = _axis(x, pair.across, pair.levels[0]), _axis(y, pair.up, pair.levels[1])
    if pair.across:
        plot.axes(across, up)
    else:
        keys = [Key(pair.up, look="title"), *[Key("hollow: held out", look="note")] * (pair.test is not None)]
        plot.axes(replace(across, ticks=False), replace(up, ticks=False, label=""), keys)
    plot.drawing(lambda brush: brush.box(plot.box.rect().adjusted(1, 1, -1, -1), None, brush.theme.border, radius=3))

    classes = np.zeros(len(x)) if pair.groups is None else table_classes(plot, pair.groups)
    shades = None if pair.shades is None else shades_of(pair.shades)
    test = np.zeros(len(x), bool) if pair.test is None else pair.test
    glyphs = Glyphs(classes, hollow=test, faint=None if pair.test is None else ~test, shades=shades)
    radius = radius_for(len(x)) * (0.9 if min(plot.box.width(), plot.box.height()) > 170 else 0.65)
    for layer, size in ((~test, radius), (test, radius * 1.25)):
        show_glyphs(plot, x[layer], y[layer], glyphs.only(layer), size)

    def describe(index: int) -> str:
        if not pair.across:
            return "held out" if test[index] else "trained on"
        across, up = (
            levels[round(at)] if levels else plot.figure(at, upright)
            for at, levels, upright in zip(pair.xy[index], pair.levels, (False, True), strict=True)
        )
        return f"{pair.across} {across}, {pair.up} {up}"

    link_points(plot, x, y, pair.data_rows, describe, radius)


def _rows(chart: PairPlots) -> Iterator[Sequence[object]]:
    for pair in chart.plots:
        header = (pair.across, pair.up) if pair.across else (f"{pair.up}: across", "up")
        columns = (
            [levels[round(at)] if np.isfinite(at) else "" for at in values] if levels else values
            for values, levels in zip(pair.xy.T, pair.levels, strict=True)
        )
        yield from numbered(pair.data_rows, header, *columns)
