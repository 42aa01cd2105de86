"""Two or three variables, with an arrow from each cause to its effect."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts.panels import Arrow, CausalDiagram
from playground.textbook.arrays import Array
from playground.ui.paint.arrows import paint_arrow
from playground.ui.paint.brush import CENTRE, Brush, at_most, centred_lines, tag_rect, text_width, wrapped
from playground.ui.plotting.axis import LINE, Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot

NODE_HEIGHT, HEAD, CLEARANCE = 26, 11, 4
WIDEST_NODE = 0.4  # of the width


def show_causal_diagram(plot: Plot, diagram: CausalDiagram) -> None:
    still = Axis(ticks=False, fixed=True)
    plot.axes(still, still, [Key(diagram.heading, look="title")])
    plot.drawing(partial(_paint, plot, diagram))


def _paint(plot: Plot, diagram: CausalDiagram, brush: Brush) -> None:
    width, height = plot.box.width(), plot.box.height()
    rise = min(height - NODE_HEIGHT - 16, 0.45 * width)
    top = (height - rise - NODE_HEIGHT) / 2
    nodes = []
    for name, across, down in zip(diagram.variables, (0, 1, 0.5), (rise, rise, 0), strict=False):
        lines = at_most(wrapped(name, WIDEST_NODE * width - 16, bold=True), 2) or [""]
        size = min(max(text_width(line, bold=True) for line in lines) + 16, WIDEST_NODE * width)
        extra = LINE * (len(lines) - 1)
        nodes.append(QRectF(2 + across * (width - size - 4), top + down - extra / 2, size, NODE_HEIGHT + extra))
        brush.box(nodes[-1], brush.theme.window, brush.theme.ink, radius=NODE_HEIGHT / 2, width=1.3)
        for place, line in centred_lines(nodes[-1].adjusted(5, 0, -5, 0), lines, LINE):
            brush.text(place, line, bold=True, align=CENTRE)
    for arrow in diagram.arrows:
        _paint_arrow(brush, arrow, nodes[arrow.cause], nodes[arrow.effect])


def _edge(node: QRectF, direction: Array) -> Array:
    """Where a line from its middle has left it."""
    reach = np.array(node.size().toTuple()) / 2 + CLEARANCE
    return np.asarray(node.center().toTuple() + direction / (np.abs(direction) / reach).max())


def _paint_arrow(brush: Brush, arrow: Arrow, cause: QRectF, effect: QRectF) -> None:
    along = np.array((effect.center() - cause.center()).toTuple())
    along /= np.linalg.norm(along)
    start, end = _edge(cause, along), _edge(effect, -along)
    ink = brush.theme.of_role("faint" if arrow.cut else arrow.role)
    paint_arrow(brush, start, end, ink, 2, HEAD, dashed=arrow.cut or arrow.role == "faint")
    middle = (start + end) / 2
    for slant in ([7, 7], [7, -7]) if arrow.cut else ():
        brush.line(middle - slant, middle + slant, brush.theme.alert, 3)
    if arrow.text:
        brush.text(tag_rect(middle[0], middle[1] - 13, arrow.text, bold=True), arrow.text, ink, bold=True, align=CENTRE)
