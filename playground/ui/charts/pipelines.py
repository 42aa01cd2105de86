"""Pipelines as chains of boxes, each with its result and a plot of what its learner is given."""

from functools import partial
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts.selection import Pipeline, Pipelines
from playground.ui.charts import sheet
from playground.ui.charts.pair_plots import show_pair
from playground.ui.paint.arrows import paint_arrow
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, centred_lines, colour, text_width, wrapped
from playground.ui.paint.tiles import tiles
from playground.ui.plotting.axis import LINE, Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.ui.theme import CAPTION, TEXT

GAP, ARROW, PADDING = 10, 16, 8
PLOT_SHARES = (0, 0.38, 0.26)  # of the width for each plot, by how many there are
LEAST_WIDTH, WIDE = 430, 800  # pixels, for one plot beside a pipeline and for two
TALLEST_BOX = 74


def show_pipelines(plot: Plot, chart: Pipelines) -> None:
    number = len(chart.pipelines)
    scored = bool(chart.folds) and plot.width() >= LEAST_WIDTH
    plotted = plot.width() >= (WIDE if scored else LEAST_WIDTH)
    share = PLOT_SHARES[scored + plotted]
    edges = np.cumsum([0, 1 - share * (scored + plotted), *[share] * (scored + plotted)]) * (plot.width() + GAP)
    columns = [QRectF(left, 0, right - left - GAP, plot.height()) for left, right in pairwise(edges.tolist())]
    parts = plot.split([place for column in reversed(columns) for place in tiles(column, number, 1, GAP)])
    for row, pipeline in enumerate(chart.pipelines):
        *plots, chain = parts[row::number]
        if scored:
            _show_folds(plots[0], chart, pipeline)
        if plotted:
            show_pair(plots[-1], chart.inputs.plots[row])
        sheet.zooming(chain, 1)
        chain.drawing(partial(_paint, chain, pipeline))
    plot.rows = lambda: [
        ("pipeline", "stages", "result"),
        *((each.name, " → ".join(each.stages), each.result) for each in chart.pipelines),
    ]


def _show_folds(plot: Plot, chart: Pipelines, pipeline: Pipeline) -> None:
    theme, folds = plot.look.theme, np.arange(1, len(pipeline.scores) + 1)
    highest = max([1.5 * chart.chance, *(score for each in chart.pipelines for score in each.scores)])
    up = Axis(0, 1.05 * (1 if chart.percent else highest or 1), chart.measure, percent=chart.percent, grid=True)
    plot.axes(Axis(0.4, chart.folds + 0.6, "fold", whole=True), up, [Key("chance", theme.ink, "dashed")])
    plot.bars(folds - 0.35, folds + 0.35, 0, pipeline.scores, theme.accent if pipeline.faulty is None else theme.alert)
    plot.line(chart.chance, theme.ink, 1.8, dashed=True, horizontal=True)


def _paint(plot: Plot, pipeline: Pipeline, brush: Brush) -> list[Zone]:
    theme, card = brush.theme, plot.box.rect().adjusted(1, 1, -1, -1)
    ink = theme.accent if pipeline.faulty is None else theme.alert
    brush.box(card, None, ink if pipeline.focus else theme.border, width=2 if pipeline.focus else 1)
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
        lines = [*names, *wrapped(seen, box.width() - 10)][: max(int(height // LINE), 1)]
        for row, (place, line) in enumerate(centred_lines(box, lines, LINE)):
            named = row < len(names)
            brush.text(place, line, theme.alert if faulty else "" if named else theme.muted, bold=named, align=CENTRE)
        if index:
            y = box.center().y()
            paint_arrow(brush, (box.left() - ARROW + 2, y), (box.left() - 1, y), theme.ink, 1.6, 8)
        zones.append(Zone(QRectF(box), f"{stage} {seen}"))
        box.translate(pitch, 0)
    return zones
