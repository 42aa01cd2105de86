"""A confusion matrix: alone, with the scores that come from it, or with their formulas worked for one cell."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts import Matrix, Pick
from playground.core.metrics import AVERAGES, CLASS_SCORES, averaged_aucs, averaged_scores, class_scores
from playground.core.worked_scores import RULES, average_formulas, cell_formulas, undefined_note
from playground.ui.paint.brush import CENTRE, LEFT, RIGHT, Brush, colour, paragraph_height, text_width, wrapped
from playground.ui.paint.points import Glyph, paint_glyph
from playground.ui.theme import SMALL, TEXT
from playground.ui.views.common import Touchable, Zone, paint_upright
from playground.wording import num

LINE = 15
HEAD, SIDE = 48, 34  # the room above the cells and left of them
REPORT_WIDTH = 270
COLUMNS = {"precision": 56, "recall": 42, "f1": 42, "auc": 42}
ROOMY = 340  # from this height on, all the formulas fit at once


def report_height(chart: Matrix) -> int:
    return HEAD + (len(chart.names) + len(AVERAGES)) * LINE + 2


def paint_matrix(brush: Brush, rect: QRectF, chart: Matrix) -> Touchable:
    """Classes go by their glyphs, as in the legend, and by name where there is room."""
    if chart.pick and chart.pick.cell:
        return Touchable(zones=_paint_worked(brush, rect, chart, chart.pick))
    fits = rect.width() >= REPORT_WIDTH and rect.height() >= report_height(chart)
    reports = chart.rows is not None and (fits or chart.pick)
    return Touchable(zones=(_paint_report if reports else _paint_plain)(brush, rect, chart))


def _paint_plain(brush: Brush, rect: QRectF, chart: Matrix) -> list[Zone]:
    size, foot = len(chart.names), 0 if chart.rows is None else LINE + 2
    brush.text(QRectF(rect.left(), rect.top(), rect.width(), 16), chart.title, bold=True, align=CENTRE)
    names = max(map(text_width, chart.names)) + 4
    names = names if rect.width() - SIDE - names > size * 32 else 0
    cell = min((rect.width() - SIDE - names) / size, (rect.height() - HEAD - 2 - foot) / size, 56)
    grid = QRectF(rect.center().x() + (SIDE + names - cell * size) / 2, rect.top() + HEAD, cell * size, cell * size)
    zones = _paint_grid(brush, grid, chart, names)
    if foot:
        f1 = f"macro F1 {averaged_scores(chart.counts)['f1']['macro']:.2f}"
        text = next((text for text in (f"{f1} · more ›", "scores ›") if text_width(text) < rect.width() - 8), "›")
        place = QRectF(rect.left() + 2, grid.bottom() + 2, rect.width() - 4, LINE)
        zones.append(_paint_link(brush, place, text, Pick(chart.title)))
    return zones


def _paint_link(brush: Brush, rect: QRectF, text: str, pick: Pick) -> Zone:
    brush.text(rect, text, brush.theme.accent, align=CENTRE)
    return Zone(rect, "", pick=pick)


def _paint_heading(brush: Brush, rect: QRectF, text: str, back: Pick | None) -> list[Zone]:
    link = QRectF(rect.right() - 46, rect.top(), 45, 16)
    brush.text(QRectF(rect.left(), rect.top(), rect.width() - (48 if back else 0), 16), text, bold=True)
    return [_paint_link(brush, link, "‹ back", back)] if back else []


def _paint_grid(brush: Brush, grid: QRectF, chart: Matrix, names: float = 0, labelled: bool = True) -> list[Zone]:
    theme, size, zones = brush.theme, len(chart.names), []
    width, height = grid.width() / size, grid.height() / size
    if labelled:
        above = QRectF(grid.center().x() - 40, grid.top() - 33, 80, LINE)
        brush.text(above, chart.column_label, theme.muted, align=CENTRE)
        paint_upright(brush, grid.left() - SIDE - names, grid.center().y(), chart.row_label)
    for row, group in enumerate(chart.groups):
        across, down = grid.left() + (row + 0.5) * width, grid.top() + (row + 0.5) * height
        for x, y in ((across, grid.top() - 9), (grid.left() - 10, down)):
            paint_glyph(brush, x, y, Glyph(group, group), min(5.5, width / 2.6, height / 2.6))
        if names:
            brush.text(QRectF(grid.left() - 19 - names, down - 8, names, 16), chart.names[row], align=RIGHT)
        for column, number in enumerate(chart.counts[row].tolist()):
            square = QRectF(grid.left() + column * width, grid.top() + row * height, width - 1, height - 1)
            share = 0.08 + 0.3 * number / max(chart.counts[row].sum(), 1)
            fill = colour(theme.accent if row == column else theme.alert, share)
            brush.box(square, fill if number else colour(theme.neutral, 0.1), radius=3)
            if height >= 13 and text_width(str(number)) <= width:
                brush.text(square.adjusted(-2, 0, 2, 0), str(number), align=CENTRE)
            text = f"{number:,} {chart.row_label} {chart.names[row]}, {chart.column_label} {chart.names[column]}"
            if chart.rows is None:
                zones.append(Zone(square, text))
            else:
                pick = Pick(chart.title, (group, chart.groups[column]))
                zones.append(Zone(square, f"{text}. Click for the formulas.", pick=pick))
    return zones


def _paint_report(brush: Brush, rect: QRectF, chart: Matrix) -> list[Zone]:
    """Each class's scores continue its row of the matrix, and the averages stand under them."""
    theme, size, counts = brush.theme, len(chart.names), chart.counts
    aucs = np.full(size, np.nan) if chart.aucs is None else chart.aucs
    each, averages = (
        class_scores(counts) | {"auc": aucs},
        averaged_scores(counts) | {"auc": averaged_aucs(aucs, counts)},
    )
    if chart.aucs is None:
        del each["auc"]
    heading = f"{chart.title}: accuracy {counts.trace():,} / {counts.sum():,} = {num(counts.trace() / counts.sum())}"
    zones = _paint_heading(brush, rect, heading, Pick("") if chart.pick else None)

    spare = rect.height() - report_height(chart)
    note = wrapped(undefined_note(counts, chart.names), rect.width() - 4)
    note = note if paragraph_height(note) <= spare else []
    room = rect.width() - SIDE - sum(COLUMNS[name] for name in each) - 4
    names = max(map(text_width, chart.names)) + 4
    names = names if room - names >= size * 26 else 0
    width = min((room - names) / size, 56)
    height = float(np.clip(LINE + (spare - paragraph_height(note)) / size, 8, 40))
    grid = QRectF(rect.left() + SIDE + names, rect.top() + HEAD, width * size, height * size)
    zones += _paint_grid(brush, grid, chart, names)

    left = grid.right() + 2
    for row, average in enumerate(AVERAGES):
        place = QRectF(rect.left(), grid.bottom() + 2 + row * LINE, grid.right() - rect.left(), LINE)
        brush.text(
            place,
            f"{average} average" if place.width() > text_width("weighted average") else average,
            theme.muted,
            align=RIGHT,
        )
    for name, values in each.items():
        column = QRectF(left, grid.top() - 17, COLUMNS[name], LINE)
        brush.text(column, CLASS_SCORES.get(name, "AUC"), theme.muted, align=RIGHT)
        for row, value in enumerate(values.tolist()):
            place = QRectF(left, grid.top() + row * height, column.width(), height - 1)
            if not np.isnan(value):
                brush.text(place, f"{value:.3f}", align=RIGHT)
            else:
                brush.text(place, "0/0", theme.alert, align=RIGHT)
                zones.append(Zone(place, undefined_note(counts, chart.names) or "This needs rows of two classes."))
        for row, average in enumerate(AVERAGES):
            place, value = (
                QRectF(left, grid.bottom() + 2 + row * LINE, column.width(), LINE),
                averages[name].get(average),
            )
            brush.text(place, "–" if value is None else f"{value:.3f}", align=RIGHT)
        left = column.right()
    brush.line((grid.right() + 6, grid.bottom() + 1), (left, grid.bottom() + 1), theme.border)
    brush.paragraph(QPointF(rect.left(), grid.bottom() + 2 + 3 * LINE), note, rect.width(), theme.muted)
    return zones


def _paint_worked(brush: Brush, rect: QRectF, chart: Matrix, pick: Pick) -> list[Zone]:
    """Precision reads down the cell's column, and recall along its row."""
    assert pick.cell
    row, column = map(list(chart.groups).index, pick.cell)
    theme, size, roomy = brush.theme, len(chart.names), rect.height() >= ROOMY
    heading = f"{chart.title}: {chart.counts[row, column]:,} × {chart.names[row]} called {chart.names[column]}"
    zones = _paint_heading(brush, rect, heading, Pick(""))

    measures = list(CLASS_SCORES) if roomy else [pick.measure]
    # On a narrow slide the weighted sum, which is the longest, gets a line to itself.
    lines = 5 if rect.width() < 330 and rect.height() >= ROOMY + 2 * LINE else 4
    line = min(18, rect.height() / (lines * len(measures) + (9.5 if roomy else 7.3)))
    foot = QRectF(rect)
    foot.setTop(rect.bottom() - lines * line * len(measures) - 4 * (len(measures) - 1))
    side = min(foot.top() - rect.top() - 38, rect.width() * 0.3, size * 40)
    grid = QRectF(rect.left() + 19, rect.top() + 34, side, side)
    cells = _paint_grid(brush, grid, chart, labelled=False)
    zones += [zone._replace(text="", pick=zone.pick and replace(zone.pick, measure=pick.measure)) for zone in cells]
    down, along = cells[column].rect.united(cells[column - size].rect), cells[row * size].rect
    brush.box(down, None, theme.accent, 3, 1.5)
    brush.box(along.united(cells[row * size + size - 1].rect), None, theme.ink, 3, 1.5)
    brush.box(cells[row * size + column].rect, None, theme.accent, 3, 3)

    place = QRectF(grid.right() + 9, rect.top() + 18, rect.right() - grid.right() - 9, line)
    gap = min((foot.top() - place.top() - 6 * line) / 3, 8)
    for measure, formula in cell_formulas(chart.counts, row, column).items():
        name, label = chart.names[column if measure == "precision" else row], CLASS_SCORES[measure]
        rule = f"{name}: {label} = {RULES[measure]}"
        ink = {"precision": theme.accent, "recall": theme.ink}.get(measure, theme.muted)  # as their outlines are
        brush.text(place, rule if text_width(rule) <= place.width() else f"{label} of {name}", ink)
        _paint_formula(brush, place.translated(0, line), formula)
        place.translate(0, 2 * line + gap)

    note, top = wrapped(undefined_note(chart.counts, chart.names), rect.width()), max(place.top(), grid.bottom() + 4)
    if top + paragraph_height(note) <= foot.top():
        brush.paragraph(QPointF(rect.left(), top), note, rect.width(), theme.muted)
    for index, measure in enumerate(measures):
        place = QRectF(rect.left(), foot.top() + index * (lines * line + 4), rect.width(), line)
        zones += _paint_averages(
            brush, place, chart, replace(pick, measure=measure), switches=not roomy, wraps=lines == 5
        )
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
