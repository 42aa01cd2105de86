"""The formulas of a confusion matrix's scores, worked for one cell."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts import Matrix, Pick
from playground.metrics.classification import AVERAGES, CLASS_SCORES, class_scores
from playground.printing.scores import RULES, average_formulas, cell_formulas, undefined_note
from playground.ui.charts import sheet
from playground.ui.charts.confusion_grid import LINE, Grid, paint_heading
from playground.ui.paint.brush import CENTRE, LEFT, RIGHT, Brush, paragraph_height, text_width, wrapped
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.ui.theme import SMALL, TEXT

ROOMY = 340  # from this height on, all the formulas fit at once


def show_formulas(plot: Plot, chart: Matrix, pick: Pick) -> None:
    """The page is made to fit, so it neither scrolls nor zooms."""
    rect = plot.rect()
    sheet.scrolling(plot, rect.height())
    roomy = rect.height() >= ROOMY
    measures = list(CLASS_SCORES) if roomy else [pick.measure]
    # On a narrow slide the weighted sum, which is the longest, gets a line to itself.
    lines = 5 if rect.width() < 330 and rect.height() >= ROOMY + 2 * LINE else 4
    line = min(18, rect.height() / (lines * len(measures) + (9.5 if roomy else 7.3)))
    foot = QRectF(rect)
    foot.setTop(rect.bottom() - lines * line * len(measures) - 4 * (len(measures) - 1))
    side = max(min(foot.top() - rect.top() - 38, rect.width() * 0.3, len(chart.names) * 40), 1)
    grid = Grid(plot, chart, QRectF(19, 34, side, side), labelled=False)

    def paint_foot(brush: Brush) -> list[Zone]:
        zones = []
        for index, measure in enumerate(measures):
            place = QRectF(0, foot.top() + index * (lines * line + 4), rect.width(), line)
            chosen = replace(pick, measure=measure)
            zones += _paint_averages(brush, place, chart, chosen, switches=not roomy, wraps=lines == 5)
        return zones

    plot.drawing(partial(_paint_cell, grid, pick, QRectF(rect.topLeft(), foot.topRight()), line))
    plot.drawing(paint_foot)


def _paint_cell(grid: Grid, pick: Pick, rect: QRectF, line: float, brush: Brush) -> list[Zone]:
    """Precision reads down the cell's column, and recall along its row."""
    assert pick.cell
    chart, theme, last = grid.chart, brush.theme, grid.size - 1
    row, column = map(list(chart.groups).index, pick.cell)
    cells = grid.paint(brush)
    zones = [zone._replace(text="", pick=zone.pick and replace(zone.pick, measure=pick.measure)) for zone in cells]
    heading = f"{chart.title}: {chart.counts[row, column]:,} × {chart.names[row]} called {chart.names[column]}"
    zones += paint_heading(brush, rect, heading, Pick(""))
    square = partial(grid.square, grid.rect)
    brush.box(square(0, column) | square(last, column), None, theme.accent, 3, 1.5)
    brush.box(square(row, 0) | square(row, last), None, theme.ink, 3, 1.5)
    brush.box(square(row, column), None, theme.accent, 3, 3)

    place = QRectF(grid.rect.right() + 9, rect.top() + 18, rect.right() - grid.rect.right() - 9, line)
    gap = min((rect.bottom() - place.top() - 6 * line) / 3, 8)
    for measure, formula in cell_formulas(chart.counts, row, column).items():
        name, label = chart.names[column if measure == "precision" else row], CLASS_SCORES[measure]
        rule = f"{name}: {label} = {RULES[measure]}"
        ink = {"precision": theme.accent, "recall": theme.ink}.get(measure, theme.muted)  # as their outlines are
        brush.text(place, rule if text_width(rule) <= place.width() else f"{label} of {name}", ink)
        _paint_formula(brush, place.translated(0, line), formula)
        place.translate(0, 2 * line + gap)

    note = wrapped(undefined_note(chart.counts, chart.names), rect.width())
    top = max(place.top(), grid.rect.bottom() + 4)
    if top + paragraph_height(note) <= rect.bottom():
        brush.paragraph(QPointF(rect.left(), top), note, rect.width(), theme.muted)
    return zones


def _paint_averages(brush: Brush, line: QRectF, chart: Matrix, pick: Pick, switches: bool, wraps: bool) -> list[Zone]:
    """A heading, which with `switches` also offers the other measures, and a line for each average."""
    theme, zones, left = brush.theme, [], line.left() + text_width("Averages of ")
    brush.text(line, "Averages of", theme.muted)
    for measure in CLASS_SCORES if switches else [pick.measure]:
        label, current = CLASS_SCORES[measure], measure == pick.measure
        place = QRectF(left, line.top(), text_width(label, bold=True) + 10, line.height())
        if switches:
            brush.box(place, theme.accent_wash if current else None, radius=4)
            zones.append(Zone(place, "", pick=replace(pick, measure=measure)))
        brush.text(place, label, theme.accent if switches else theme.ink, bold=current, align=CENTRE)
        left = place.right()
    if np.isnan(class_scores(chart.counts)[pick.measure]).any():
        place = QRectF(left, line.top(), line.right() - left, line.height())
        brush.text(place, "0/0 counts as 0", theme.alert, align=RIGHT)
        zones.append(Zone(place, undefined_note(chart.counts, chart.names)))
    gutter = text_width("weighted") + 5
    for row, average in enumerate(AVERAGES, 1):
        place = line.translated(0, row * line.height())
        brush.text(place, average, theme.muted)
        if wraps and average == "weighted":
            place.translate(0, line.height())
        else:
            place.setLeft(line.left() + gutter)
        forms = [average_formulas(chart.counts, pick.measure, most)[average] for most in (len(chart.names), 4, 3)]
        formula = next((form for form in forms if text_width(form) <= place.width()), forms[-1])
        _paint_formula(brush, place, formula)
        if formula != forms[0]:
            zones.append(Zone(place, forms[0]))
    return zones


def _paint_formula(brush: Brush, rect: QRectF, formula: str) -> None:
    """If it must be shortened, the result is kept."""
    size = TEXT if rect.height() >= 17 and text_width(formula, TEXT) <= rect.width() else SMALL
    if text_width(formula, size) <= rect.width():
        brush.text(rect, formula, size=size)
        return
    working, sign, result = formula.rpartition(" = ")
    brush.text(rect.adjusted(0, 0, -text_width(sign + result), 0), working, align=LEFT)
    brush.text(rect, sign + result, align=RIGHT)
