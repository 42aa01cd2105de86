"""A tree, from the top down. Its rows flow down the branches in bands, and come to rest in piles below the leaves.

Where a node's text and counts have no room, the bar of its classes or value stands alone.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QBrush, QColor, QPainter

from playground.core.charts import Tree, TreeNode
from playground.textbook.arrays import Array
from playground.ui.charts import sheet
from playground.ui.charts.points import paint_class_points, selected
from playground.ui.charts.tree_layout import BAR, LINE, SWATCH, TreeLayout, tally, tally_width
from playground.ui.paint.arrays import draw_lines, fill_polygons
from playground.ui.paint.brush import CENTRE, Brush, colour, tag_rect, text_width
from playground.ui.paint.points import Glyph, paint_glyph
from playground.ui.paint.stamps import repeat
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone

SPECK = 7  # pixels: a node that is narrower or lower is a plain mark in its colour
WIDEST_BAND, MOST_BANDED = 26, 64  # pixels for all the rows; nodes
REACH = 2  # pixels outside a node at which the pointer is still on it


def show_tree(plot: Plot, chart: Tree) -> None:
    layout = TreeLayout(chart.nodes, plot.rect())
    sheet.zooming(plot, *layout.most_zooms)
    at_zoom = lru_cache(maxsize=1)(layout.boxes)
    passed = _passed_by_selected(plot, chart)

    def placed() -> tuple[Array, list[list[str]]]:
        boxes, texts = at_zoom(*plot.box.zooms.round(8).tolist())
        return boxes + np.append(plot.pixels(0, 0), [0, 0]), texts

    plot.drawing(lambda brush: _paint_piles(plot, brush, layout, placed()[0]))
    plot.drawing(lambda brush: _paint(brush, plot.box.rect(), layout, passed, *placed()))
    plot.reader = lambda spot: _node_at(plot, chart, placed()[0], spot)
    plot.rows = partial(_rows, chart)


def _rows(chart: Tree) -> Iterator[Sequence[object]]:
    yield "node", "parent", "branch", "says", "rule"
    for number, node in enumerate(chart.nodes, 1):
        yield number, node.parent + 1 or "", node.branch, node.text, node.description


def _passed_by_selected(plot: Plot, chart: Tree) -> Array:
    """For each node, whether a selected row comes through it."""
    passed = np.zeros(len(chart.nodes), bool)
    for node in () if chart.reached is None else np.unique(chart.reached[selected(plot, chart.data_rows)]).tolist():
        while node >= 0 and not passed[node]:
            passed[node], node = True, chart.nodes[node].parent
    return passed


def _node_at(plot: Plot, chart: Tree, boxes: Array, spot: QPointF) -> Zone | None:
    outside = np.abs(boxes[:, :2] + boxes[:, 2:] / 2 - [spot.x(), spot.y()]) - boxes[:, 2:] / 2
    index = int(outside.max(axis=1).argmin())
    if outside[index].max() > REACH:
        return None
    rect = QRectF(*boxes[index]).adjusted(-REACH, -REACH, REACH, REACH) & plot.box.rect()
    return Zone(rect, chart.nodes[index].description, chart.region(index), rows=chart.rows_under(index))


def _paint(brush: Brush, view: QRectF, layout: TreeLayout, passed: Array, boxes: Array, texts: list[list[str]]) -> None:
    theme, nodes, parents = brush.theme, layout.nodes, layout.parents
    left, top, width, height = boxes.T
    middle, bottom = left + width / 2, top + height
    branches = np.column_stack([middle[parents], bottom[parents], middle, top])  # the one that leads to each node
    crossing = _in_view(branches, view) & (parents >= 0)
    if len(nodes) <= MOST_BANDED and layout.levels.min() >= 3 * LINE:
        _paint_bands(brush, nodes, branches, crossing)
    else:
        draw_lines(brush.use(theme.neutral, 1.2 if crossing.sum() < 200 else 0.8), branches[crossing])
    draw_lines(brush.use(theme.ink, 2.4 if passed.sum() < 60 else 1.2), branches[crossing & passed])

    seen = _in_view(np.column_stack([left, top, left + width, bottom]), view)
    speck = (np.minimum(width, height) < SPECK) & ~np.array([node.focus for node in nodes])
    _paint_specks(brush, nodes, np.flatnonzero(seen & speck), np.column_stack([middle, top, middle, bottom]))
    whole = {index: QRectF(*boxes[index]) for index in np.flatnonzero(seen & ~speck).tolist()}
    labelled = np.flatnonzero(crossing & ~speck).tolist()
    lines = [QLineF(*branches[index]) for index in labelled]
    _paint_branch_labels(brush, lines, [nodes[index].branch for index in labelled], list(whole.values()))
    # New nodes first, so that they come out from behind their parents.
    for index in sorted(whole, key=lambda index: nodes[index].grown):
        _paint_node(brush, whole[index], nodes[index], texts[index], not layout.is_fork[index], passed[index])


def _paint_bands(brush: Brush, nodes: Sequence[TreeNode], branches: Array, shown: Array) -> None:
    """Along the branch that leads to each node that is `shown`, a band for each class."""
    counts, (x1, y1, x2, y2) = np.array([node.counts for node in nodes])[shown], branches[shown].T
    lengths = np.hypot(x2 - x1, y2 - y1)
    steepness = (y2 - y1) / np.where(lengths > 0, lengths, 1)
    slants = 1 / steepness.clip(min=0.4)[:, None]  # a band is cut level at its ends, which would thin it
    widths = np.maximum(counts * (WIDEST_BAND / nodes[0].counts.sum()), 1.2 * (counts > 0)) * slants
    branch, group = np.nonzero(widths)
    right = (widths.cumsum(axis=1) - widths.sum(axis=1, keepdims=True) / 2)[branch, group]
    left = right - widths[branch, group]
    x1, y1, x2, y2 = x1[branch], y1[branch], x2[branch], y2[branch]
    corners = np.column_stack([x1 + left, y1, x1 + right, y1, x2 + right, y2, x2 + left, y2]).reshape(-1, 4, 2)
    inks = [brush.group(each) if nodes[0].shade is None else brush.theme.neutral for each in range(counts.shape[1])]
    fills = [QBrush(colour(ink, 0.6)) for ink in inks]
    fill_polygons(brush.use(None), corners, [fills[each] for each in group.tolist()])


def _paint_piles(plot: Plot, brush: Brush, layout: TreeLayout, boxes: Array) -> None:
    spots, groups = layout.piles(*plot.box.zooms.tolist())
    if not len(spots):
        return
    spots = spots + plot.pixels(0, 0)
    if layout.grown == 1:
        left, top, width, height = boxes[~layout.is_fork].T
        middle, floor = left + width / 2, np.full(len(left), spots[:, 1].min() - layout.pitch / 2)
        draw_lines(brush.use(brush.theme.border, 1.5), np.column_stack([middle, top + height, middle, floor]))
    paint_class_points(brush, plot.box.rect(), spots, groups, 0.42 * layout.pitch)


def _in_view(corners: Array, view: QRectF) -> Array:
    """For each row of x₁, y₁, x₂, y₂, whether the rectangle between those points reaches into the view."""
    low, high = np.minimum(corners[:, :2], corners[:, 2:]), np.maximum(corners[:, :2], corners[:, 2:])
    return (high >= 0).all(axis=1) & (low[:, 0] <= view.width()) & (low[:, 1] <= view.height())


def _paint_specks(brush: Brush, nodes: Sequence[TreeNode], specks: Array, lines: Array) -> None:
    """One batch for each colour."""
    batches = defaultdict(list)
    for index in specks.tolist():
        shade = nodes[index].shade
        batches[int(nodes[index].counts.argmax()) if shade is None else round(shade, 1)].append(index)
    for key, batch in batches.items():
        ink = brush.group(int(key)) if nodes[0].shade is None else brush.theme.shade(key)
        short = lines[batch]
        short[:, 3] = np.minimum(short[:, 3], short[:, 1] + BAR + 2)
        draw_lines(brush.use(ink, 2.4), short)


def _paint_node(brush: Brush, box: QRectF, node: TreeNode, lines: list[str], is_leaf: bool, passed: bool) -> None:
    theme = brush.theme
    edge = theme.accent if node.focus else theme.ink if passed else theme.neutral
    brush.box(box, theme.accent_wash if node.focus else theme.card, edge, 3, 2 if node.focus or passed else 1)
    for row, line in enumerate(lines):
        brush.text(QRectF(box.left(), box.top() + 2 + row * LINE, box.width(), LINE), line, align=CENTRE)
    if lines and box.height() >= (len(lines) + 1) * LINE + BAR + 4:
        _paint_tally(brush, node, box.center().x(), box.top() + 2 + len(lines) * LINE)
    if not lines and is_leaf and node.shade is None and box.height() > 18:
        winner = brush.class_of(int(node.counts.argmax()))
        paint_glyph(brush, box.center().x(), box.top() + 9, Glyph(winner, winner), 4.5)
    _paint_bar(brush, box, node)


def _paint_tally(brush: Brush, node: TreeNode, middle: float, top: float) -> None:
    left = middle - tally_width(node) / 2
    for group, text in tally(node):
        if group >= 0:
            own = brush.class_of(group)
            paint_glyph(brush, left + SWATCH - 7, top + LINE / 2, Glyph(own, own), 4)
            left += SWATCH
        brush.text(QRectF(left, top, text_width(text) + 1, LINE), text, brush.theme.muted)
        left += text_width(text)


def _paint_bar(brush: Brush, box: QRectF, node: TreeNode) -> None:
    counts, left, top = node.counts.tolist(), box.left() + 1.5, box.bottom() - BAR - 1.5
    unit = (box.width() - 3) / sum(counts)
    brush.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # hard edges are much the faster
    for group, size in enumerate(counts):
        if size:
            fill = brush.group(group) if node.shade is None else brush.theme.shade(node.shade)
            brush.painter.fillRect(QRectF(left, top, size * unit, BAR), QColor(fill))
            left += size * unit
    brush.painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _paint_branch_labels(brush: Brush, branches: list[QLineF], texts: list[str], boxes: list[QRectF]) -> None:
    """Those that have room. Most are yes or no, so each text is painted once and stamped."""
    taken, spots = list(boxes), defaultdict(list)
    shapes = {text: tag_rect(0, 0, text, most=90).adjusted(0, 2, 0, -2) for text in set(texts)}
    for branch, text in zip(branches, texts, strict=True):
        spot = branch.x2() - min(max(0.3 * branch.dx(), -40), 40), max(branch.center().y(), branch.y2() - 30)
        if branch.dy() < 2 * LINE < abs(branch.dx()):  # too flat to be written on, so the label goes beside its end
            spot = branch.x2() + np.sign(branch.dx()) * (shapes[text].right() + 4), branch.y2() - 9
        label = shapes[text].translated(*spot)
        if branch.dy() >= LINE - 1 and not any(map(label.intersects, taken)):
            taken.append(label)
            spots[text].append(spot)
    for text, places in spots.items():
        paint = partial(Brush.tag, rect=shapes[text], text=text, ink=brush.theme.muted)
        repeat(brush, np.array(places), max(shapes[text].right(), LINE), ("branch", text), paint)
