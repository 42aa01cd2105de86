"""A dendrogram, and the line that cuts it. What is too dense to see is folded into wedges."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts import Dendrogram
from playground.core.charts.folding import FoldingDendrogram
from playground.data.dataset import Array
from playground.ui.paint.arrays import draw_lines
from playground.ui.paint.brush import CENTRE, Brush, colour, text_width
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import count, num

# In pixels.
LEAST_LEAF = 2.4  # with less room for each leaf, branches are folded
WEDGE = 22  # the widest branch that is
TWIG = 4  # of the branches narrower than this, only one in each such stretch is drawn
FOOT = 15


def show_dendrogram(plot: Plot, chart: Dendrogram) -> None:
    top = chart.top * 1.12 or 1
    under = top * (FOOT + 3) / max(plot.height() - 2 * FOOT - 3, 1)
    plot.axes(Axis(-0.5, len(chart.leaves) - 0.5, ticks=False), Axis(-under, top, grid=True))
    plot.drawing(lambda brush: _paint_links(brush, plot, chart))
    plot.drawing(lambda brush: _paint_foot(brush, plot, chart))
    if chart.cut:
        plot.threshold(chart.cut, horizontal=True)
    plot.rows = lambda: [("left x", "left height", "right x", "right height", "height"), *chart.links.tolist()]


def _across(plot: Plot, x: Array) -> Array:
    return plot.pixels(np.ravel(x), 0)[:, 0].reshape(np.shape(x))


def _paint_links(brush: Brush, plot: Plot, chart: Dendrogram) -> list[Zone]:
    theme, leaves, zones = brush.theme, len(chart.leaves), []
    (origin, floor), (one, _) = plot.pixels([0, 1], 0).tolist()
    left_x, left_height, right_x, right_height, height = chart.links.T
    tops = plot.pixels(0, height)[:, 1]
    links = np.column_stack([plot.pixels(left_x, left_height), plot.pixels(right_x, right_height), tops])
    sides, drawn = _sides(links), np.ones((len(links), 2), bool)
    crowded = one - origin < LEAST_LEAF
    if isinstance(chart, FoldingDendrogram):
        edges = _across(plot, chart.spans - 0.5)
        folded = (np.arange(len(links)) < chart.shut) | (crowded & (edges[:, 2] - edges[:, 0] <= WEDGE))
        drawn = _thinned(sides, edges, folded) if crowded else drawn & ~folded[:, None]
        outermost = folded & ~np.append(folded, False)[np.minimum(chart.parents, len(links))]
        if crowded:  # a sliver under a link is drawn as one line, down to the floor
            sides[np.diff(edges, axis=1) < LEAST_LEAF, 1] = floor
            outermost &= (edges[:, 2] - edges[:, 0] >= LEAST_LEAF) | (chart.parents >= len(links))
        zones = _paint_wedges(brush, chart, np.flatnonzero(outermost), links, edges, floor)

    if chart.focus is not None and chart.joined < 1:
        drawn[chart.focus] = False
    hues = np.where(chart.link_groups < 0, -1, chart.link_groups % len(theme.groups))
    width = 1.7 if leaves <= 120 or drawn.sum() <= 120 else 1
    for hue in np.unique(hues[drawn.any(axis=1)]).tolist():
        draw_lines(brush.use(theme.group(hue), width), _strokes(sides[drawn & (hues == hue)[:, None]]))
    if chart.focus is not None:
        draw_lines(brush.use(theme.ink, 3), _rising(sides[chart.focus], chart.joined))
    return zones


def _sides(links: Array) -> Array:
    """Shape (links, 2, 4): for the left and the right side, the x and y of its foot and of the link's middle."""
    middles = np.column_stack([(links[:, 0] + links[:, 2]) / 2, links[:, 4]])
    return np.stack([np.hstack([links[:, :2], middles]), np.hstack([links[:, 2:4], middles])], axis=1)


def _strokes(sides: Array) -> Array:
    """Two lines for each side: up from its foot, and across to the middle."""
    x, y, middle, top = sides.T
    return np.column_stack([x, y, x, top, x, top, middle, top]).reshape(-1, 4)


def _rising(sides: Array, share: float) -> Array:
    """That share of a link's strokes: both sides rise from their feet, and then meet in the middle."""
    x, y, middle, top = sides.T
    rise, reach = np.abs(top - y), np.abs(middle - x)
    length = share * (rise + reach)
    tip_x = x + np.sign(middle - x) * (length - rise).clip(0)
    tip_y = y + np.sign(top - y) * np.minimum(length, rise)
    return _strokes(np.column_stack([x, y, tip_x, tip_y]))


def _thinned(sides: Array, edges: Array, folded: Array) -> Array:
    """Which sides to draw. A chain takes in one point after another, and all their lines would be a solid block."""
    drawn = np.repeat(~folded[:, None], 2, axis=1)
    twigs = drawn & (np.diff(edges, axis=1) < TWIG)
    for crowd, cells in ((twigs, sides[..., :1] // TWIG), (drawn & ~twigs, sides.round())):
        link, side = (each[::-1] for each in np.nonzero(crowd))  # the highest first
        kept = np.unique(cells[link, side], axis=0, return_index=True)[1]
        drawn[link, side] = False
        drawn[link[kept], side[kept]] = True
    return drawn


def _paint_wedges(
    brush: Brush, chart: FoldingDendrogram, folded: Array, links: Array, edges: Array, floor: float
) -> list[Zone]:
    zones = []
    folded = folded[np.argsort(links[folded, 4], kind="stable")]
    tallest = np.unique(edges[folded, ::2] // 2, axis=0, return_index=True)[1]  # of any on the same pixels
    for link in folded[tallest].tolist():
        (left, _, right), (first, _, end) = edges[link].tolist(), chart.spans[link].tolist()
        ink, (left_x, _, right_x, _, top) = brush.theme.group(chart.link_groups[link]), links[link].tolist()
        corners = [QPointF(left, floor), QPointF((left_x + right_x) / 2, top), QPointF(right, floor)]
        brush.use(ink, fill=colour(ink, 0.45)).drawPolygon(corners)
        text = f"{count(end - first, 'point')}, together at height {num(chart.links[link, 4])}"
        region = replace(chart.points, at=chart.points.at[first:end])
        zones.append(Zone(QRectF(left, top, right - left, floor - top + FOOT), text, region))
    return zones


def _paint_foot(brush: Brush, plot: Plot, chart: Dendrogram) -> None:
    """The names of the leaves in view if they fit, and else a band for each cluster with its size."""
    theme, leaves = brush.theme, len(chart.leaves)
    foot = QRectF(0, plot.box.height() - FOOT, plot.box.width(), FOOT)
    brush.box(foot, theme.card, radius=0)
    borders = _across(plot, np.arange(leaves + 1) - 0.5)
    pitch, in_view = borders[1] - borders[0], np.flatnonzero((borders[1:] > 0) & (borders[:-1] < foot.width())).tolist()
    if all(text_width(chart.leaves[leaf]) + 4 < pitch for leaf in in_view):
        for leaf in in_view:
            brush.text(QRectF(borders[leaf], foot.top(), pitch, FOOT), chart.leaves[leaf], theme.muted, align=CENTRE)
        return
    groups = chart.leaf_groups if isinstance(chart, FoldingDendrogram) else np.full(leaves, -1)
    starts = np.flatnonzero(np.diff(groups, prepend=groups[0] - 1))
    sizes = np.diff(starts, append=leaves)
    seen = (groups[starts] >= 0) & (sizes * pitch >= 1.5)
    if not seen.any():
        brush.text(foot, count(leaves, "point"), theme.muted, align=CENTRE)
    for start, size in zip(starts[seen].tolist(), sizes[seen].tolist(), strict=True):
        band = QRectF(borders[start], foot.top(), size * pitch - 0.5, FOOT) & foot
        brush.painter.fillRect(band, colour(theme.group(groups[start]), 0.35))
        fitting = (text for text in (count(size, "point"), f"{size:,}") if text_width(text) < band.width() - 2)
        brush.text(band, next(fitting, ""), align=CENTRE)
