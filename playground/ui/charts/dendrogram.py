"""A dendrogram, and the line that cuts it. What is too dense to see is folded into wedges."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts import Dendrogram, FoldingDendrogram
from playground.textbook.arrays import Array
from playground.ui.charts.points import ring_selected, selected
from playground.ui.paint.arrays import draw_lines
from playground.ui.paint.brush import CENTRE, Brush, colour, text_width
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.box import Confined
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import REACH, Zone
from playground.wording import count, num

# In pixels.
LEAST_LEAF = 2.4  # with less room for each leaf, branches are folded
WEDGE = 22  # the widest branch that is
TWIG = 4  # of the branches narrower than this, only one in each such stretch is drawn
FOOT = 15
ROOMY_LEAF = 60
FEW = 30  # up to so many selected points are traced through the wedges too


def show_dendrogram(plot: Plot, chart: Dendrogram) -> None:
    leaves, heights = len(chart.leaves), partial(_heights_in_view, plot, chart)
    roomy = max(ROOMY_LEAF, 1.5 * text_width(max(chart.leaves, key=len)))
    confined = Confined(max(leaves * roomy / max(plot.width(), 1), 3), heights=heights)
    up = Axis(*heights(leaves), chart.measure, grid=True, fixed=True)
    shut = isinstance(chart, FoldingDendrogram) and chart.shut
    keys = [Key("▲ a cluster not yet split", look="note")] if shut else []
    plot.axes(Axis(-0.5, leaves - 0.5, ticks=False), up, keys, confined=confined)
    plot.drawing(lambda brush: _paint_links(brush, plot, chart))
    plot.drawing(lambda brush: _paint_foot(brush, plot, chart))
    ring_selected(plot, np.arange(leaves), np.zeros(leaves), chart.data_rows, radius=0)
    if isinstance(chart, FoldingDendrogram):
        plot.reader = partial(_branch_at, plot, chart)
    if chart.cut:
        plot.threshold(chart.cut, horizontal=True, label_at=_widest_gap(chart, chart.cut.value))
    plot.rows = lambda: [("left x", "left height", "right x", "right height", "height"), *chart.links.tolist()]


def _widest_gap(chart: Dendrogram, height: float) -> float:
    """How far across, from 0 to 1, the most room is between the branches that a cut crosses."""
    above = chart.links[chart.links[:, 4] > height]
    crossed = above[:, [0, 2]][above[:, [1, 3]] <= height]
    edges = np.sort(np.append((crossed + 0.5) / len(chart.leaves), [0, 1]))
    gap = int(np.diff(edges).argmax())
    return 1 if gap == len(edges) - 2 else 0 if not gap else float(edges[gap : gap + 2].mean())


def _heights_in_view(plot: Plot, chart: Dendrogram, leaves: float) -> tuple[float, float]:
    """High enough for any branch of so many leaves, so that a zoom keeps the floor and a pan keeps the scale."""
    top = chart.top
    if isinstance(chart, FoldingDendrogram) and leaves < len(chart.leaves) and len(chart.links):
        sizes = chart.spans[:, 2] - chart.spans[:, 0]
        order = np.lexsort([chart.links[:, 4], sizes])
        peaks = np.maximum.accumulate(chart.links[order, 4])
        top = float(np.interp(leaves, [*sizes[order], len(chart.leaves)], [*peaks, top])) or top
    top = top * 1.12 or 1
    return -top * (FOOT + 3) / max(plot.height() - 2 * FOOT - 3, 1), top


def _branch_at(plot: Plot, chart: FoldingDendrogram, spot: QPointF) -> Zone | None:
    """An upright line stands for what hangs under it, and a level one for both of its sides."""
    leaf = round(plot.values_at(spot)[0])
    if spot.y() >= plot.pixels(0, 0)[0, 1] - REACH:
        return _branch(plot, chart, leaf, leaf + 1, 0) if 0 <= leaf < len(chart.leaves) else None
    strokes = _strokes(_sides(_in_pixels(plot, chart))[chart.shut :].reshape(-1, 4))
    low, high = np.minimum(strokes[:, :2], strokes[:, 2:]), np.maximum(strokes[:, :2], strokes[:, 2:])
    place = np.array([spot.x(), spot.y()])
    gaps = np.hypot(*(place.clip(low, high) - place).T)
    if gaps.min(initial=np.inf) > REACH:
        return None
    link, side, is_level = map(int, np.unravel_index(gaps.argmin(), (len(gaps) // 4, 2, 2)))
    span, heights = chart.spans[chart.shut + link].tolist(), chart.links[chart.shut + link, [1, 3, 4]].tolist()
    if is_level:
        return _branch(plot, chart, span[0], span[2], heights[2])
    return _branch(plot, chart, span[side], span[side + 1], heights[side])


def _branch(plot: Plot, chart: Dendrogram, first: int, end: int, height: float) -> Zone:
    rect = plot.rect_of(first - 0.5, end - 0.5, 0, height).adjusted(-1, -3, 1, FOOT + 2)
    return _zone(chart, rect & plot.box.rect(), first, end, height)


def _zone(chart: Dendrogram, rect: QRectF, first: int, end: int, height: float) -> Zone:
    together = f"{count(end - first, 'point')}, together at height {num(height)}"
    return Zone(
        rect, together if end - first > 1 else f"Point {chart.leaves[first]}", rows=chart.rows_at(slice(first, end))
    )


def _in_pixels(plot: Plot, chart: Dendrogram) -> Array:
    left_x, left_height, right_x, right_height, height = chart.links.T
    tops = plot.pixels(0, height)[:, 1]
    return np.column_stack([plot.pixels(left_x, left_height), plot.pixels(right_x, right_height), tops])


def _across(plot: Plot, x: Array) -> Array:
    return plot.pixels(np.ravel(x), 0)[:, 0].reshape(np.shape(x))


def _paint_links(brush: Brush, plot: Plot, chart: Dendrogram) -> list[Zone]:
    theme, leaves, zones = brush.theme, len(chart.leaves), []
    (origin, floor), (one, _) = plot.pixels([0, 1], 0).tolist()
    links = _in_pixels(plot, chart)
    sides, drawn, traced = _sides(links), np.ones((len(links), 2), bool), np.zeros((len(links), 2), bool)
    crowded = one - origin < LEAST_LEAF
    if isinstance(chart, FoldingDendrogram):
        edges = _across(plot, chart.spans - 0.5)
        folded = (np.arange(len(links)) < chart.shut) | (crowded & (edges[:, 2] - edges[:, 0] <= WEDGE))
        seen = (edges[:, 2] > 0) & (edges[:, 0] < plot.box.width())
        drawn = _thinned(sides, edges, folded | ~seen) if crowded else drawn & (seen & ~folded)[:, None]
        chosen = selected(plot, chart.data_rows)
        if len(chosen):
            traced[chart.shut :] = np.diff(np.searchsorted(chosen, chart.spans[chart.shut :]), axis=1) > 0
            traced &= drawn | (len(chosen) <= FEW)
        outermost = seen & folded & ~np.append(folded, False)[np.minimum(chart.parents, len(links))]
        if crowded:  # a sliver under a link is drawn as one line, down to the floor
            sides[np.diff(edges, axis=1) < LEAST_LEAF, 1] = floor
            outermost &= (edges[:, 2] - edges[:, 0] >= LEAST_LEAF) | (chart.parents >= len(links))
        zones = _paint_wedges(brush, chart, np.flatnonzero(outermost), links, edges, floor)

    if chart.focus is not None and chart.joined < 1:
        drawn[chart.focus] = traced[chart.focus] = False
    hues = np.where(chart.link_groups < 0, -1, chart.link_groups % len(theme.groups))
    width = 2.4 if leaves <= FEW else 1.7 if leaves <= 120 or drawn.sum() <= 120 else 1
    for hue in np.unique(hues[drawn.any(axis=1)]).tolist():
        draw_lines(brush.use(theme.group(hue), width), _strokes(sides[drawn & (hues == hue)[:, None]]))
    draw_lines(brush.use(theme.ink, width + 0.8), _strokes(sides[traced]))
    if chart.focus is not None:
        draw_lines(brush.use(theme.accent, 3.4), _rising(sides[chart.focus], chart.joined))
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
        rect = QRectF(left, top, right - left, floor - top + FOOT)
        zones.append(_zone(chart, rect, first, end, chart.links[link, 4]))
    return zones


def _paint_foot(brush: Brush, plot: Plot, chart: Dendrogram) -> None:
    """The names of the leaves in view if they fit, and else a band for each cluster with its size."""
    theme, leaves = brush.theme, len(chart.leaves)
    foot = QRectF(0, plot.box.height() - FOOT, plot.box.width(), FOOT)
    brush.box(foot, theme.card, radius=0)
    borders = _across(plot, np.arange(leaves + 1) - 0.5)
    pitch, in_view = borders[1] - borders[0], np.flatnonzero((borders[1:] > 0) & (borders[:-1] < foot.width())).tolist()
    groups = chart.leaf_groups if isinstance(chart, FoldingDendrogram) else np.full(leaves, -1)
    if all(text_width(chart.leaves[leaf]) + 2 < pitch for leaf in in_view):
        for leaf in in_view:
            cell = QRectF(borders[leaf], foot.top(), pitch, FOOT)
            brush.box(cell.adjusted(0.5, 0, -0.5, 0), colour(theme.group(groups[leaf]), 0.3), radius=3)
            brush.text(cell, chart.leaves[leaf], align=CENTRE)
        return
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
