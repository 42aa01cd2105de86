"""Pipelines as chains of boxes, each with its result and a plot of what its learner is given."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts.selection import Pipeline, Pipelines
from playground.ui.charts import sheet
from playground.ui.charts.pair_plots import show_pair
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, colour, polygon, text_width, wrapped
from playground.ui.plotting.axis import LINE
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.ui.theme import CAPTION, TEXT

GAP, ARROW, PADDING = 10, 16, 8
PLOT_SHARE, LEAST_WIDTH = 0.38, 430  # a narrower chart has no room for the plots
TALLEST_BOX = 74
HEAD = np.array([[-7, -4], [0, 0], [-7, 4]], float)


def show_pipelines(plot: Plot, chart: Pipelines) -> None:
    number, plotted = len(chart.pipelines), plot.width() >= LEAST_WIDTH
    width, pitch = plot.width() * (1 - PLOT_SHARE * plotted), (plot.height() + GAP) / number
    chains = [QRectF(0, index * pitch, width - GAP * plotted, pitch - GAP) for index in range(number)]
    plots = [QRectF(width, chain.top(), plot.width() - width, chain.height()) for chain in chains if plotted]
    parts = plot.split([*plots, *chains])
    for part, pair in zip(parts[: len(plots)], chart.inputs.plots, strict=False):
        show_pair(part, pair)
    for part, pipeline in zip(parts[len(plots) :], chart.pipelines, strict=True):
        sheet.zooming(part, 1)
        part.drawing(partial(_paint, part, pipeline))
    plot.rows = lambda: [
        ("pipeline", "stages", "result"),
        *((each.name, " → ".join(each.stages), each.result) for each in chart.pipelines),
    ]


def _paint(plot: Plot, pipeline: Pipeline, brush: Brush) -> list[Zone]:
    theme, card = brush.theme, plot.box.rect().adjusted(1, 1, -1, -1)
    ink = theme.accent if pipeline.faulty is None else theme.alert
    brush.box(card, None, theme.accent if pipeline.focus else theme.border, width=2 if pipeline.focus else 1)
    inside = card.adjusted(PADDING, PADDING / 2, -PADDING, -PADDING / 2)
    brush.text(QRectF(inside.left(), inside.top(), inside.width(), LINE + 4), pipeline.name, ink, TEXT, bold=True)
    footer = QRectF(inside.left(), inside.bottom() - CAPTION - 6, inside.width(), CAPTION + 6)
    brush.text(footer, pipeline.result, ink, CAPTION, bold=True, align=RIGHT)
    beside = footer.adjusted(0, 0, -text_width(pipeline.result, CAPTION, bold=True) - PADDING, 0)
    brush.text(beside, pipeline.remark, theme.muted, align=RIGHT)

    room = inside.adjusted(0, LINE + 6, 0, -footer.height())
    pitch, height = (room.width() + ARROW) / len(pipeline.stages), min(room.height(), TALLEST_BOX)
    box, zones = QRectF(room.left(), room.center().y() - height / 2, pitch - ARROW, height), []
    for index, (stage, seen) in enumerate(zip(pipeline.stages, pipeline.seen, strict=True)):
        faulty = index == pipeline.faulty
        edge = theme.alert if faulty else theme.neutral
        brush.box(box, colour(edge, 0.12), edge, width=2 if faulty else 1)
        names = wrapped(stage, box.width() - 14)
        lines = [*names, *wrapped(seen, box.width() - 2)][: max(int(height // LINE), 1)]
        for row, line in enumerate(lines):
            place = QRectF(box.left(), box.center().y() + (row - len(lines) / 2) * LINE, box.width(), LINE)
            named = row < len(names)
            brush.text(place, line, theme.alert if faulty else "" if named else theme.muted, bold=named, align=CENTRE)
        if index:
            tip = np.array([box.left() - 1, box.center().y()])
            brush.line(tip - [ARROW - 3, 0], tip - [4, 0], theme.ink, 1.6)
            brush.use(None, fill=theme.ink).drawPolygon(polygon(HEAD + tip))
        zones.append(Zone(QRectF(box), f"{stage} {seen}"))
        box.translate(pitch, 0)
    return zones
