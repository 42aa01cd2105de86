"""Many trees in outline, each under the feature that its root tests."""

from functools import partial
from math import ceil

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts.trees import Forest, Skeleton
from playground.ui.charts import sheet
from playground.ui.charts.points import paint_class_points
from playground.ui.charts.tree_layout import spread
from playground.ui.paint.arrays import draw_lines
from playground.ui.paint.brush import CENTRE, Brush, text_width
from playground.ui.paint.tiles import tiles
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone

MOST_ZOOM = 6
LABEL, GAP = 15, 3
TALLEST_LEVEL = 30
NAMED = 90  # pixels of height, from which a tree has its name as well


def show_forest(plot: Plot, chart: Forest) -> None:
    sheet.zooming(plot, MOST_ZOOM)
    places = chart.places
    columns = max(range(1, places + 1), key=lambda each: min(plot.width() / each, plot.height() / ceil(places / each)))
    plot.drawing(partial(_paint, plot, chart, tiles(plot.rect(), places, columns)))
    plot.rows = lambda: [("root", "description"), *((tree.root, tree.description) for tree in chart.trees)]


def _paint(plot: Plot, chart: Forest, cells: list[QRectF], brush: Brush) -> list[Zone]:
    theme, zones = brush.theme, []
    for index, cell in enumerate(map(sheet.to_screen(plot).mapRect, cells)):
        frame = cell.adjusted(1, 1, -GAP, -GAP)
        if index >= len(chart.trees):
            brush.use(theme.border, dashed=True).drawRoundedRect(frame, 4, 4)
            brush.text(frame, f"tree {index + 1}", theme.muted, align=CENTRE)
            continue
        tree, focus = chart.trees[index], index == chart.focus
        brush.box(frame, None, theme.accent if focus else theme.border, 4, 2 if focus else 1)
        line = QRectF(frame.left() + 2, frame.top() + 2, frame.width() - 4, LABEL)
        if frame.height() >= NAMED:
            brush.text(line, tree.name, theme.accent if focus else theme.muted, bold=focus, align=CENTRE)
            line.translate(0, LABEL + 2)
        root = f"root: {tree.root}"
        brush.text(line, root if text_width(root) <= line.width() else tree.root, align=CENTRE)
        room = QRectF(line.bottomLeft(), frame.bottomRight()).adjusted(3, 2, -5, -8)
        _paint_skeleton(brush, tree, room)
        zones.append(Zone(frame & plot.box.rect(), tree.description))
    return zones


def _paint_skeleton(brush: Brush, tree: Skeleton, room: QRectF) -> None:
    """A branch that is cut short ends in an ellipsis."""
    depth, places = map(np.array, spread(tree.parents))
    level = min(room.height() / max(depth.max(), 1), TALLEST_LEVEL)
    spots = np.column_stack([room.left() + places * room.width(), room.top() + depth * level])
    draw_lines(brush.use(brush.theme.muted, 1), np.hstack([spots[list(tree.parents)], spots])[1:])
    ends, classes = np.setdiff1d(np.arange(len(spots)), tree.parents), np.array(tree.classes)
    radius = round(float(np.clip(0.6 * room.width() / len(ends), 2, 4)), 1)
    paint_class_points(brush, room.adjusted(0, 0, radius, radius), spots[classes >= 0], classes[classes >= 0], radius)
    for x, y in spots[ends[classes[ends] < 0]].tolist():
        brush.text(QRectF(x - LABEL, y - LABEL / 2, 2 * LABEL, LABEL), "…", brush.theme.muted, align=CENTRE)
