"""The curve of entropy or Gini impurity, with a node and its children on it. The gain is the gap above their mean."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.trees import Impurity
from playground.textbook.arrays import Array
from playground.ui.charts.points import point_at
from playground.ui.paint.brush import Brush, colour, first_free, kept_inside, tag_rect
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.wording import num, percent

MOST_LABELLED = 4


def show_impurity(plot: Plot, chart: Impurity) -> None:
    theme = plot.look.theme
    proportions, least, most = chart.curve.T
    top = most.max()
    across = Axis(-0.05, 1.05, f"proportion of {chart.name}", possible=(0, 1))
    up = Axis(-0.07 * top, 1.25 * top, chart.measure, possible=(0, top))
    keys = [Key("weighted mean", theme.accent, "dot")] if len(chart.children) else []
    plot.axes(across, up, keys)
    plot.band(proportions, least, most, colour(theme.neutral, 0.2))
    plot.curve(proportions, most, theme.muted, 2)

    proportion, impurity = chart.parent
    if len(chart.children):
        x, y = chart.children.T
        mean = np.average(y, weights=chart.sizes)  # it lies straight below the parent
        plot.segments(x, y, proportion, mean, theme.neutral, 1.4, dashed=True)
        plot.segments(proportion, impurity, proportion, mean, theme.accent, 3.5)
        plot.dots(x, y, theme.card, 10, theme.ink, 2)
        plot.dots(proportion, mean, theme.accent, 9)
    plot.dots(proportion, impurity, theme.ink, 11)
    plot.drawing(partial(_paint_labels, plot, chart))

    nodes, names = np.vstack([chart.parent, chart.children]), [chart.parent_label, *chart.labels]

    def describe(index: int) -> str:
        return f"{names[index]}: {percent(nodes[index, 0])} {chart.name}, {chart.measure} {num(nodes[index, 1])}"

    plot.reader = partial(point_at, plot, nodes[:, 0], nodes[:, 1], None, describe)
    plot.rows = lambda: [("node", across.label, chart.measure), *zip(names, *nodes.T.tolist(), strict=True)]


def _paint_labels(plot: Plot, chart: Impurity, brush: Brush) -> None:
    """Each at the first of its places that is free."""
    nodes = plot.pixels(*np.vstack([chart.parent, chart.children]).T)
    taken = [QRectF(x - 5, y - 5, 10, 10) for x, y in nodes.tolist()]

    def label(text: str, spot: Array, sides: Sequence[tuple[int, int]], ink: str = "") -> None:
        rect = tag_rect(spot[0], spot[1], text, bold=bool(ink))
        offsets = (QPointF(across * (rect.width() / 2 + 7), down * 16) for across, down in sides)
        places = (kept_inside(rect.translated(offset), plot.box.rect()) for offset in offsets)
        if free := first_free(places, taken):
            taken.append(free)
            brush.tag(free, text, ink, bold=bool(ink))

    label(chart.parent_label, nodes[0], [(0, -1), (1, -1), (-1, -1)])
    if not len(chart.children):
        return
    gap = (nodes[0] + np.average(nodes[1:], axis=0, weights=chart.sizes)) / 2
    inwards = 1 if chart.parent[0] <= 0.5 else -1
    label(chart.gain, gap, [(inwards, 0), (-inwards, 0), (inwards, 1), (0, 2)], brush.theme.accent)
    if len(chart.children) <= MOST_LABELLED:
        for text, spot, proportion in zip(chart.labels, nodes[1:], chart.children[:, 0], strict=True):
            outwards = 1 if proportion > 0.5 else -1
            label(text, spot, [(outwards, 0), (outwards, -1), (-outwards, 0), (0, 1)])
