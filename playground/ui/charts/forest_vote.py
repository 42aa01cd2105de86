"""A sample, the tree that grows on it and a case's path down that tree, above a tally of every tree's vote."""

from collections import Counter
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QTransform

from playground.core.charts.forest_vote import ForestVote, VoteNode
from playground.ui.charts import sheet
from playground.ui.charts.forest import MOST_ZOOM
from playground.ui.charts.points import paint_class_points
from playground.ui.charts.tree_layout import spread
from playground.ui.paint.arrays import polygon
from playground.ui.paint.brush import CENTRE, Brush, kept_inside, tag_rect, text_width
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.ui.theme import SMALL
from playground.wording import count

LINE, TALLY, WIDEST_VOTE, ARROW, LARGE = 22, 30, 38, 44, 16  # pixels
LEAST_WIDTH, LEAST_HEIGHT, LEVEL = 720, 270, 66  # with less room, the picture shrinks
SAMPLE_WIDTH, COLUMNS, MOST_ROWS = 190, 8, 80
UNGROWN = [VoteNode(parent, question="?") for parent in (-1, 0, 1, 1, 0, 4, 4)]


def show_forest_vote(plot: Plot, chart: ForestVote) -> None:
    sheet.zooming(plot, MOST_ZOOM)
    plot.drawing(partial(_paint, plot, chart))
    plot.rows = lambda: [("tree", "vote"), *((tree + 1, chart.classes[vote]) for tree, vote in enumerate(chart.votes))]


def _paint(plot: Plot, chart: ForestVote, brush: Brush) -> list[Zone]:
    rect = sheet.to_screen(plot).mapRect(plot.rect())
    levels = max(spread([node.parent for node in chart.nodes or UNGROWN])[0])
    height = 2 * LINE + TALLY + 8 if chart.copies is None else LEAST_HEIGHT + LEVEL * max(levels, 2)
    needed = LEAST_WIDTH + (SAMPLE_WIDTH + ARROW) * (chart.copies is not None and not chart.nodes)
    scale = max(min(1, rect.width() / needed, rect.height() / height), 0.01)
    with brush.within(rect, scale) as room:
        width = min((room.width() - 90) / chart.planned, WIDEST_VOTE)
        left, top = room.center().x() + 40 - width * chart.planned / 2, room.bottom() - LINE - TALLY - 4
        cells = [QRectF(left + tree * width, top, width, TALLY) for tree in range(chart.planned)]
        zones = []
        if chart.copies is None:
            brush.text(_line(room, 0), chart.case, bold=True, align=CENTRE)
        else:
            zones = _paint_chain(brush, chart, QRectF(2, 2, room.width() - 4, top - 36), cells[chart.tree])
        _paint_tally(brush, chart, cells, _line(room, room.bottom() - LINE))
    zones += [
        Zone(cells[tree], f"Tree {tree + 1} votes {chart.classes[vote]}.") for tree, vote in enumerate(chart.votes)
    ]
    to_screen = QTransform(scale, 0, 0, scale, rect.left(), rect.top())
    return [Zone(to_screen.mapRect(zone.rect) & plot.box.rect(), zone.text) for zone in zones]


def _paint_chain(brush: Brush, chart: ForestVote, room: QRectF, cell: QRectF) -> list[Zone]:
    """Until the tree is grown, there is room for the rows that its sample comes from."""
    assert chart.copies is not None and chart.labels is not None
    kind = "bootstrap sample" if chart.copies.max() > 1 else "sample"
    samples = [
        (count(len(chart.copies), "training row"), np.ones_like(chart.copies), []),
        (f"{kind} {chart.tree + 1}", chart.copies, ["large: drawn repeatedly", "faint: out of bag"]),
    ]
    for title, copies, key in samples[bool(chart.nodes) :]:
        frame = QRectF(room.left(), room.top(), SAMPLE_WIDTH, room.height())
        _paint_frame(brush, frame, title)
        cut = [f"first {MOST_ROWS} rows shown"] * (len(copies) > MOST_ROWS)
        grid = frame.adjusted(8, LINE + 12, -8, -(2 + len(cut)) * LINE - 6)
        for row, (times, label) in enumerate(zip(copies[:MOST_ROWS].tolist(), chart.labels.tolist(), strict=False)):
            x = grid.left() + (row % COLUMNS + 0.5) * grid.width() / COLUMNS
            y = grid.top() + (row // COLUMNS + 0.5) * grid.height() * COLUMNS / MOST_ROWS
            with brush.faded(1 if times else 0.18):
                _paint_class(brush, x, y, label, 8 if times > 1 else 4.5)
        for row, text in enumerate(cut + key):
            brush.text(_line(frame, grid.bottom() + row * (LINE - 3)), text, brush.theme.muted, align=CENTRE)
        brush.text(QRectF(frame.right(), frame.top(), ARROW, frame.height()), "→", size=2 * LARGE, align=CENTRE)
        room = room.adjusted(SAMPLE_WIDTH + ARROW, 0, 0, 0)
    _paint_frame(brush, room, f"tree {chart.tree + 1}: {chart.offer}")
    return _paint_tree(brush, chart, room.adjusted(8, LINE + 14, -8, 0), cell)


def _paint_frame(brush: Brush, frame: QRectF, title: str) -> None:
    brush.box(frame, None, brush.theme.border)
    brush.text(_line(frame, frame.top() + 5), title, bold=True, align=CENTRE)


def _paint_tree(brush: Brush, chart: ForestVote, room: QRectF, cell: QRectF) -> list[Zone]:
    theme, nodes = brush.theme, chart.nodes or UNGROWN
    depths, places = map(np.array, spread([node.parent for node in nodes]))
    level = (room.height() - 110) / max(depths.max(), 2)
    spots = np.column_stack([room.left() + places * room.width(), room.top() + 74 + depths * level])
    for node, spot in zip(nodes, spots, strict=True):
        start = spots[node.parent] if node.parent >= 0 else (spot[0], room.top() + LINE)
        brush.line(start, spot, theme.accent if node.on_path else theme.muted, 4 if node.on_path else 1)
    if chart.tree < len(chart.votes) or not chart.nodes:
        x, y = spots[[node.on_path for node in nodes]][-1] if chart.nodes else (spots[0, 0], room.bottom())
        bend, slot = (room.bottom() + cell.top()) / 2, cell.center().x()
        feed = polygon(np.array([(x, y), (x, bend), (slot, bend), (slot, cell.top())]))
        brush.use(theme.accent, 2, dashed=not chart.nodes).drawPolyline(feed)
        brush.box(cell, None, theme.accent, 4, 2)
    width = min(text_width(chart.case, bold=True) + LINE, room.width())
    case = kept_inside(QRectF(spots[0, 0] - width / 2, room.top(), width, LINE + 4), room)
    brush.box(case, theme.accent)
    brush.text(case, chart.case, theme.on_accent, bold=True, align=CENTRE)
    zones = []
    for node, (x, y), depth in zip(nodes, spots.tolist(), depths, strict=True):
        gaps = np.abs(spots[depths == depth, 0] - x)
        widest = min(gaps[gaps > 0].min(initial=room.width()) - 6, 2 * (x - room.left()), 2 * (room.right() - x))
        zones.append(_paint_node(brush, chart, node, QRectF(x - widest / 2, y - LINE, widest, 2 * LINE)))
        if node.answer:
            middle = (spots[node.parent] + (x, y + 6)) / 2
            brush.tag(tag_rect(middle[0], middle[1], node.answer, True, widest), node.answer, bold=node.on_path)
    return zones


def _paint_node(brush: Brush, chart: ForestVote, node: VoteNode, room: QRectF) -> Zone:
    theme = brush.theme
    name = node.question or ("…" if node.label is None else chart.classes[node.label])
    width = max(text_width(name, LARGE, True) + LINE * (node.label is not None), text_width(node.candidates)) + LINE
    inset, slack = max(room.width() - width, 0) / 2, 0 if node.candidates else 6
    box = room.adjusted(inset, slack, -inset, -slack)
    brush.box(box, theme.card, theme.accent if node.on_path else theme.muted, width=2 if node.on_path else 1)
    if node.candidates:
        brush.text(_line(box, box.center().y() - 1), node.candidates, theme.muted, align=CENTRE)
        box.setHeight(LINE + 4)
    if node.label is not None:
        _paint_class(brush, box.left() + 16, box.center().y(), node.label, 7)
        box.adjust(LINE, 0, 0, 0)
    brush.text(box, name, size=LARGE if width <= room.width() else SMALL, bold=node.on_path, align=CENTRE)
    return Zone(room, f"{name} {node.candidates}".strip())


def _paint_tally(brush: Brush, chart: ForestVote, cells: list[QRectF], line: QRectF) -> None:
    strip, width = cells[0] | cells[-1], cells[0].width()
    brush.text(QRectF(strip.left() - 82, strip.top(), 80, TALLY), "trees' votes", align=CENTRE)
    for box in cells if width > LINE / 2 else [strip]:
        brush.box(box.adjusted(1, 0, -1, 0), None, brush.theme.border, 4)
    for tree, cell in enumerate(cells):
        if tree < len(chart.votes):
            _paint_class(brush, cell.center().x(), cell.center().y(), chart.votes[tree], min(max(width / 3, 2), 9))
        elif width > LINE:
            brush.text(cell, str(tree + 1), brush.theme.muted, align=CENTRE)
    ranked = Counter({label: chart.votes.count(label) for label in range(len(chart.classes))}).most_common()
    entries = [(label, f"{chart.classes[label]}: {count(votes, 'vote')}") for label, votes in sorted(ranked[:3])]
    tied = len(ranked) > 1 and ranked[0][1] == ranked[1][1]
    verdict = f"→  majority: {'?' if not chart.votes else 'a tie' if tied else chart.classes[ranked[0][0]]}"
    entry = min(max(text_width(text) for _, text in entries) + 2 * LINE, line.width() / 4)
    left = line.center().x() - (entry * len(entries) + text_width(verdict, bold=True)) / 2
    for label, text in entries:
        _paint_class(brush, left + LINE / 2, line.center().y(), label, 6)
        brush.text(QRectF(left + LINE, line.top(), entry - LINE, LINE), text)
        left += entry
    brush.text(line.adjusted(left, 0, 0, 0), verdict, bold=True)


def _paint_class(brush: Brush, x: float, y: float, label: int, radius: float) -> None:
    paint_class_points(brush, QRectF(x, y, LINE, LINE), np.array([[x, y]]), np.array([label]), radius)


def _line(room: QRectF, top: float) -> QRectF:
    return QRectF(room.left(), top, room.width(), LINE)
