"""A tree, from the top down. Where a node's text has no room, the bar of its classes or value stands alone."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from playground.core.charts import Tree, TreeNode
from playground.ui.paint.brush import CENTRE, Brush, elided, kept_inside, tag_rect, text_width
from playground.ui.paint.points import Glyph, paint_glyph
from playground.ui.paint.stamps import repeat
from playground.ui.views.common import Touchable, Zone

LINE, BAR = 14, 5
BARE_LEVEL, TEXT_LEVEL, TALLEST_LEVEL = 11, LINE + BAR + 9, 84


def _layout(nodes: list[TreeNode]) -> tuple[list[int], list[float]]:
    """Each node's depth, and its place from 0 to 1: leaves evenly spread, parents over their children."""
    depth, children = [0] * len(nodes), defaultdict(list)
    for index, node in enumerate(nodes[1:], 1):
        depth[index] = depth[node.parent] + 1
        children[node.parent].append(index)
    leaves = [index for index in range(len(nodes)) if index not in children]
    x = {leaf: (order + 0.5) / len(leaves) for order, leaf in enumerate(leaves)}
    for index in sorted(children, reverse=True):
        x[index] = (x[children[index][0]] + x[children[index][-1]]) / 2
    return depth, [x[index] for index in range(len(nodes))]


def _room(depth: list[int], x: list[float], needs: list[float], parents: set[int], width: float) -> list[float]:
    """How wide each node may be. Neighbours share a gap by their needs; if it is too small, a question comes first."""
    room = [
        width if depth.count(level) == 1 else 2 * min(place, width - place)
        for level, place in zip(depth, x, strict=True)
    ]
    for level in set(depth):
        for left, right in pairwise(index for index in range(len(x)) if depth[index] == level):
            gap = x[right] - x[left] - 3
            for index, other in ((left, right), (right, left)):
                share = 1 + 0.4 * ((index in parents) - (other in parents))
                if needs[left] + needs[right] <= 2 * gap:
                    share = 2 * needs[index] / (needs[left] + needs[right])
                room[index] = min(room[index], gap * share)
    return room


def _heights(levels: int, height: float) -> list[float]:
    """Equal, unless that leaves no room for text: then the upper levels, which matter most, take it from the lower."""
    even = min(height / (levels - 0.2), TALLEST_LEVEL)
    if even >= TEXT_LEVEL:
        return [even] * levels
    readable = int(np.clip((height - 2 - levels * BARE_LEVEL) // (TEXT_LEVEL - BARE_LEVEL), 1, levels))
    rest = max(height - 2 - readable * TEXT_LEVEL, 0) / max(levels - readable, 1)
    return [TEXT_LEVEL] * readable + [rest] * (levels - readable)


def _broken(text: str, most: int) -> list[str]:
    """Before each comparison or term of a sum, if that many lines fit."""
    lines = re.split(" (?=[≤+−] )", text)
    return lines if len(lines) <= most else [text]


def _question(text: str, room: float, most: int) -> list[str]:
    """A long name is shortened before the value is."""
    name, mark, value = text.rpartition(" ≤ ")
    if most < 1 or room < 44:
        return []
    if text_width(text) + 6 <= room or not mark:
        return [text]
    if most > 1 and text_width(f"≤ {value}") + 6 <= room:
        return [name, f"≤ {value}"]
    spare = room - text_width(mark + value) - 8
    return [elided(name, spare) + mark + value] if spare >= 30 else []


def _answer(text: str, room: float, most: int) -> list[str]:
    """Whole or not at all."""
    for lines in ([text], _broken(text, most)):
        if len(lines) <= most and max(map(text_width, lines)) + 1 <= room:
            return lines
    return []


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
        spot = 0.3 * branch.x1() + 0.7 * branch.x2(), branch.center().y()
        label = shapes[text].translated(*spot)
        if branch.dy() >= LINE - 1 and not any(map(label.intersects, taken)):
            taken.append(label)
            spots[text].append(spot)
    for text, places in spots.items():
        paint = partial(Brush.tag, rect=shapes[text], text=text, ink=brush.theme.muted)
        repeat(brush, np.array(places), max(shapes[text].right(), LINE), ("branch", text), paint)


def _boxes(nodes: list[TreeNode], rect: QRectF) -> tuple[list[QRectF], list[list[str]]]:
    """Each node's box, and the lines of text that fit it."""
    depth, places = _layout(nodes)
    parents = {node.parent for node in nodes}
    x = [place * rect.width() for place in places]
    heights = _heights(max(depth) + 1, rect.height())
    tops = list(accumulate(heights, initial=rect.top() + 2))
    fitting = [int((heights[level] - BAR - 9) // LINE) for level in depth]
    needs = [max(map(text_width, _broken(node.text, most))) + 8 for node, most in zip(nodes, fitting, strict=True)]
    boxes, texts = [], []
    for index, (node, room) in enumerate(zip(nodes, _room(depth, x, needs, parents, rect.width()), strict=True)):
        level = heights[depth[index]]
        lines = (_question if index in parents else _answer)(node.text, room, fitting[index])
        has_glyph = index not in parents and node.shade is None
        width = max(min(max(map(text_width, lines), default=12) + 10, room), 3)
        height = min(max(len(lines), has_glyph and width > 12) * LINE + BAR + 4, level * 0.85)
        box = QRectF(rect.left() + x[index] - width / 2, tops[depth[index]], width, height)
        boxes.append(kept_inside(box, rect))
        texts.append(lines)
    return boxes, texts


def _opening(nodes: list[TreeNode], boxes: list[QRectF], rect: QRectF) -> list[QRectF]:
    """The boxes on their way from the tree without its new nodes, which come out of their parents."""
    share = min(node.grown for node in nodes)
    if share == 1:
        return boxes
    old = {index: place for place, index in enumerate(index for index, node in enumerate(nodes) if node.grown == 1)}
    old_boxes, _ = _boxes([replace(nodes[index], parent=old.get(nodes[index].parent, -1)) for index in old], rect)
    starts: list[QPointF] = []
    for index, node in enumerate(nodes):
        starts.append(old_boxes[old[index]].center() if index in old else starts[node.parent])
    moved = (box.translated((start - box.center()) * (1 - share)) for box, start in zip(boxes, starts, strict=True))
    return [kept_inside(box, rect) for box in moved]


def paint_tree(brush: Brush, rect: QRectF, chart: Tree) -> Touchable:
    theme, nodes, touchable = brush.theme, list(chart.nodes), Touchable()
    parents = {node.parent for node in nodes}
    boxes, texts = _boxes(nodes, rect)
    boxes = _opening(nodes, boxes, rect)
    middles = [box.center().x() for box in boxes]
    branches = [
        QLineF(middles[node.parent], boxes[node.parent].bottom(), middles[index], boxes[index].top())
        for index, node in enumerate(nodes[1:], 1)
    ]
    brush.use(theme.neutral, 1.2).drawLines(branches)
    _paint_branch_labels(brush, branches, [node.branch for node in nodes[1:]], boxes)

    # New nodes first, so that they come out from behind their parents.
    for index in sorted(range(len(nodes)), key=lambda index: nodes[index].grown):
        node, box, lines = nodes[index], boxes[index], texts[index]
        brush.box(
            box,
            theme.accent_wash if node.focus else theme.card,
            theme.accent if node.focus else theme.neutral,
            3,
            2 if node.focus else 1,
        )
        for row, line in enumerate(lines):
            brush.text(QRectF(box.left(), box.top() + 2 + row * LINE, box.width(), LINE), line, align=CENTRE)
        if not lines and index not in parents and node.shade is None and box.height() > 18:
            winner = brush.class_of(int(node.counts.argmax()))
            paint_glyph(brush, box.center().x(), box.top() + 9, Glyph(winner, winner), 4.5)
        _paint_bar(brush, box, node)
        touchable.zones.append(Zone(box.adjusted(-2, -2, 2, 2), node.description, chart.region(index)))
    return touchable
