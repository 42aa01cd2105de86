"""For each feature, a histogram stacked by class, on the colours that the feature's rule predicts."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.trees import RuleHistogram, RuleHistograms
from playground.textbook.arrays import Array
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, colour, text_width
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import listing

LINE, GAP = 15, 6
LOWEST, TALLEST = 64, 170  # of one feature's panel
WIDEST_BAR = 0.12  # of the panel


def show_rule_histograms(plot: Plot, chart: RuleHistograms) -> None:
    fitting = int(np.clip(plot.height() // LOWEST, 1, len(chart.rules)))
    first = max(chart.focus + 1 - fitting, 0)
    height = min(plot.height() / fitting, TALLEST)
    parts = plot.split([QRectF(0, row * height, plot.width(), height - GAP) for row in range(fitting)])
    for index, part in enumerate(parts, first):
        _show_rule(part, chart, chart.rules[index], index == chart.focus)
    plot.rows = partial(_rows, chart)


def _show_rule(plot: Plot, chart: RuleHistograms, rule: RuleHistogram, focus: bool) -> None:
    """The heading and the ranges' names lie in the box, above and below the bars."""
    theme, top = plot.look.theme, 1.1 * max(rule.counts.sum(axis=1).max(), 1)
    line = top * LINE / max(plot.height() - 2 * LINE, 1)
    plot.axes(Axis(0, 1, ticks=False), Axis(-line, top + line, ticks=False, fixed=True))
    if len(decided := np.flatnonzero(rule.predicted >= 0)):
        tints = [colour(plot.look.group(group), theme.tint) for group in rule.predicted[decided]]
        plot.coloured_bars(rule.cuts[decided], rule.cuts[decided + 1], 0, top, tints)
        borders = np.union1d(rule.cuts[decided], rule.cuts[decided + 1])
        plot.segments(borders, 0, borders, top, theme.muted, dashed=True)
    ends, widths = rule.counts.cumsum(axis=1), np.diff(rule.edges)
    inset = np.maximum(0.08 * widths, (widths - WIDEST_BAR) / 2)
    left, right = rule.edges[:-1] + inset, rule.edges[1:] - inset
    for group in np.flatnonzero(rule.counts.any(axis=0)).tolist():
        held = rule.counts[:, group] > 0
        high = ends[held, group]
        plot.bars(left[held], right[held], high - rule.counts[held, group], high, plot.look.group(group))
    plot.line(0, theme.muted, horizontal=True)
    plot.drawing(partial(_paint_texts, plot, rule, focus))
    plot.reader = partial(_range_at, plot, chart, rule)


def _paint_texts(plot: Plot, rule: RuleHistogram, focus: bool, brush: Brush) -> None:
    ink, width = brush.theme.accent if focus else brush.theme.ink, plot.box.width()
    brush.text(QRectF(0, 0, width - text_width(rule.verdict, bold=True) - 8, LINE), rule.feature, ink, bold=focus)
    brush.text(QRectF(0, 0, width - 1, LINE), rule.verdict, ink, bold=True, align=RIGHT)
    ends = plot.pixels(rule.cuts, 0)[:, 0].clip(0, width).tolist()
    for index in range(len(rule.names) if len(rule.names) > 1 else 0):
        place = QRectF(ends[index], plot.box.height() - LINE, ends[index + 1] - ends[index], LINE)
        if text_width(rule.names[index]) + 2 <= place.width():
            brush.text(place, rule.names[index], brush.theme.muted, align=CENTRE)


def _ranges_of_bins(rule: RuleHistogram) -> Array:
    return np.searchsorted(rule.cuts[1:-1], (rule.edges[:-1] + rule.edges[1:]) / 2)


def _range_at(plot: Plot, chart: RuleHistograms, rule: RuleHistogram, spot: QPointF) -> Zone:
    index = int(np.searchsorted(rule.cuts[1:-1], plot.values_at(spot)[0]))
    own = _ranges_of_bins(rule) == index
    named = zip(chart.classes, rule.counts[own].sum(axis=0).tolist(), strict=True)
    tally = listing((f"{size:,} {name}" for name, size in named if size), most=5) or "no rows"
    rect = plot.rect_of(rule.cuts[index], rule.cuts[index + 1], 0, plot.up.high) & plot.box.rect()
    return Zone(rect, f"{rule.feature} {rule.names[index]}: {tally}", rows=rule.data_rows[own[rule.bins]])


def _rows(chart: RuleHistograms) -> Iterator[Sequence[object]]:
    yield "feature", "value", *chart.classes
    for rule in chart.rules:
        ranges = _ranges_of_bins(rule)
        for index, name in enumerate(rule.names):
            yield rule.feature, name, *rule.counts[ranges == index].sum(axis=0).tolist()
