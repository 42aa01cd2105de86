"""For each feature, a histogram stacked by class, on the colours that the feature's rule predicts."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.trees import RuleHistogram, RuleHistograms
from playground.textbook.arrays import Array
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, colour, text_width
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import listing

LINE, GAP, KEY = 18, 6, 22
LOWEST, TALLEST = 64, 170  # of one feature's panel
WIDEST_BAR = 0.12  # of the panel


def show_rule_histograms(plot: Plot, chart: RuleHistograms) -> None:
    room = plot.height() - KEY
    fitting = int(np.clip(room // LOWEST, 1, len(chart.rules)))
    first = max(chart.focus + 1 - fitting, 0)
    height = min(room / fitting, TALLEST)
    panels = [QRectF(0, KEY + row * height, plot.width(), height - GAP) for row in range(fitting)]
    *parts, legend = plot.split([*panels, QRectF(0, 0, plot.width(), KEY)])
    keys = [Key(name, plot.look.group(group), "patch") for group, name in enumerate(chart.classes)]
    keys.append(Key("bars: training points · background: the rule's prediction", look="note"))
    fits = np.cumsum([key.width + 12 for key in keys]) <= plot.width()
    legend.axes(Axis(ticks=False), Axis(ticks=False), keys[: fits.sum()])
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
    plot.drawing(partial(_paint_texts, plot, chart, rule, focus))
    plot.reader = partial(_range_at, plot, chart, rule)


def _paint_texts(plot: Plot, chart: RuleHistograms, rule: RuleHistogram, focus: bool, brush: Brush) -> None:
    ink, width, chosen = brush.theme.accent if focus else brush.theme.ink, plot.box.width(), focus and chart.chosen
    verdict = f"chosen: {rule.verdict}" if chosen else rule.verdict
    brush.text(QRectF(6, 0, width - text_width(verdict, bold=True) - 20, LINE), rule.feature, ink, bold=focus)
    brush.text(QRectF(0, 0, width - 6, LINE), verdict, ink, bold=True, align=RIGHT)
    if chosen:
        brush.box(plot.box.rect().adjusted(1, 1, -1, -1), None, ink, 4, 2)
    ends = plot.pixels(rule.cuts, 0)[:, 0].clip(0, width).tolist()
    for index, name in enumerate(rule.names if len(rule.names) > 1 else ()):
        place = QRectF(ends[index], plot.box.height() - LINE, ends[index + 1] - ends[index], LINE)
        if rule.predicted[index] >= 0:
            texts = f"{name} → {chart.classes[rule.predicted[index]]}", name
            if fitting := [text for text in texts if text_width(text) + 2 <= place.width()]:
                brush.text(place, fitting[0], ink if chosen else brush.theme.muted, align=CENTRE)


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
