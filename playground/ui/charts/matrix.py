"""A confusion matrix: alone, or with the scores that come from it."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts import Matrix, Pick
from playground.metrics.classification import AVERAGES, CLASS_SCORES, averaged_aucs, averaged_scores, class_scores
from playground.printing.scores import undefined_note
from playground.textbook.arrays import Array
from playground.ui.charts import sheet
from playground.ui.charts.confusion_formulas import ROOMY, show_formulas
from playground.ui.charts.confusion_grid import HEAD, LINE, SIDE, Grid, paint_heading, paint_link
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, paragraph_height, text_width, wrapped
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import num

REPORT_WIDTH, FORMULAS_WIDTH = 270, 400
COLUMNS = {"precision": 56, "recall": 42, "f1": 42, "auc": 42}
NUMBERED_CELL, LARGEST_CELL = 34, 56


def _report_height(chart: Matrix) -> int:
    return HEAD + (len(chart.names) + len(AVERAGES)) * LINE + 2


def _size_needed(chart: Matrix) -> tuple[float, float]:
    """For all that it has to say."""
    if chart.pick and chart.pick.cell:
        return FORMULAS_WIDTH, ROOMY
    size = len(chart.names)
    width = SIDE + max(map(text_width, chart.names)) + 8 + size * NUMBERED_CELL
    if chart.rows is None:
        return width, HEAD + 2 + size * NUMBERED_CELL
    note = 2 * LINE if undefined_note(chart.counts, chart.names) else 0
    return width + sum(COLUMNS.values()), _report_height(chart) + note


def show_matrix(plot: Plot, chart: Matrix) -> None:
    if plot.look.most_growth > 1:
        plot.grow_to_fit(*_size_needed(chart))
    fits = plot.width() >= REPORT_WIDTH and plot.height() >= _report_height(chart)
    if chart.pick and chart.pick.cell:
        show_formulas(plot, chart, chart.pick)
    elif chart.rows is not None and (fits or chart.pick):
        _show_report(plot, chart)
    else:
        _show_plain(plot, chart)
    plot.rows = partial(_rows, chart)


def _rows(chart: Matrix) -> Iterator[Sequence[object]]:
    scores = {} if chart.rows is None else _scores(chart)
    yield f"{chart.row_label} \\ {chart.column_label}", *chart.names, *map(_label, scores)
    for row, name in enumerate(chart.names):
        own = (values[row] for values in scores.values())
        yield name, *chart.counts[row].tolist(), *("" if np.isnan(value) else float(value) for value in own)


def _scores(chart: Matrix) -> dict[str, Array]:
    return class_scores(chart.counts) | ({} if chart.aucs is None else {"auc": chart.aucs})


def _label(measure: str) -> str:
    return CLASS_SCORES.get(measure, "AUC")


def _show_plain(plot: Plot, chart: Matrix) -> None:
    rect, size, foot = plot.rect(), len(chart.names), 0 if chart.rows is None else LINE + 2
    names = max(map(text_width, chart.names)) + 4
    names = names if rect.width() - SIDE - names > size * 32 else 0
    side = max(min(rect.width() - SIDE - names, rect.height() - HEAD - 2 - foot, size * LARGEST_CELL), 1)
    sheet.zooming(plot, max(size * LARGEST_CELL / side, 2))
    grid = Grid(plot, chart, QRectF(rect.center().x() + (SIDE + names - side) / 2, HEAD, side, side), names)

    def paint(brush: Brush) -> list[Zone]:
        zones = grid.paint(brush)
        brush.text(QRectF(0, 0, rect.width(), 16), chart.title, bold=True, align=CENTRE)
        if not foot:
            return zones
        f1 = f"macro F1 {averaged_scores(chart.counts)['f1']['macro']:.2f}"
        text = next((text for text in (f"{f1} · more ›", "scores ›") if text_width(text) < rect.width() - 8), "›")
        place = QRectF(2, max(grid.on_screen.bottom(), HEAD) + 2, rect.width() - 4, LINE)
        return [*zones, paint_link(brush, place, text, Pick(chart.title))]

    plot.drawing(paint)


def _show_report(plot: Plot, chart: Matrix) -> None:
    """Each class's scores continue its row of the matrix, and the averages stand under them."""
    rect, size, counts, scores = plot.rect(), len(chart.names), chart.counts, _scores(chart)
    spare = rect.height() - _report_height(chart)
    scrolls = spare < 0 and sheet.scrolling(plot, _report_height(chart))
    if scrolls:
        rect, spare = rect.adjusted(0, 0, -sheet.SCROLL_BAR, 0), 0
    note = wrapped(undefined_note(counts, chart.names), rect.width() - 4)
    note = note if paragraph_height(note) <= spare else []
    room = rect.width() - SIDE - sum(COLUMNS[name] for name in scores) - 4
    names = max(map(text_width, chart.names)) + 4
    names = names if room - names >= size * 26 else 0
    width = float(np.clip((room - names) / size, 1, LARGEST_CELL))
    height = float(np.clip(LINE + (spare - paragraph_height(note)) / size, 8, 40))
    if not scrolls:
        sheet.zooming(plot, max(LARGEST_CELL / width, 2), max(LARGEST_CELL / height / 2, 1))
    grid = Grid(plot, chart, QRectF(SIDE + names, HEAD, width * size, height * size), names)
    heading = f"{chart.title}: accuracy {counts.trace():,} / {counts.sum():,} = {num(counts.trace() / counts.sum())}"

    def paint(brush: Brush) -> list[Zone]:
        cells = grid.on_screen
        undefined = _paint_scores(brush, cells, chart, scores)
        brush.paragraph(QPointF(0, cells.bottom() + 2 + 3 * LINE), note, rect.width(), brush.theme.muted)
        zones = grid.paint(brush)
        for name, column in _columns(cells, scores).items():
            column.moveTop(max(cells.top(), HEAD) - 17)
            brush.text(column, _label(name), brush.theme.muted, align=RIGHT)
        return paint_heading(brush, rect, heading, Pick("") if chart.pick else None) + zones + undefined

    plot.drawing(paint)


def _columns(cells: QRectF, scores: dict[str, Array]) -> dict[str, QRectF]:
    """For each measure, the line under the matrix."""
    left, columns = cells.right() + 2, {}
    for name in scores:
        columns[name] = QRectF(left, cells.bottom() + 2, COLUMNS[name], LINE)
        left += COLUMNS[name]
    return columns


def _paint_scores(brush: Brush, cells: QRectF, chart: Matrix, scores: dict[str, Array]) -> list[Zone]:
    theme, counts, height, zones = brush.theme, chart.counts, cells.height() / len(chart.names), []
    averages = averaged_scores(counts) | ({} if chart.aucs is None else {"auc": averaged_aucs(chart.aucs, counts)})
    for row, average in enumerate(AVERAGES):
        place = QRectF(0, cells.bottom() + 2 + row * LINE, cells.right(), LINE)
        text = f"{average} average" if place.width() > text_width("weighted average") else average
        brush.text(place, text, theme.muted, align=RIGHT)
    for name, column in _columns(cells, scores).items():
        for row, value in enumerate(scores[name].tolist()):
            place = QRectF(column.left(), cells.top() + row * height, column.width(), height - 1)
            if not np.isnan(value):
                brush.text(place, f"{value:.3f}", align=RIGHT)
            else:
                brush.text(place, "0/0", theme.alert, align=RIGHT)
                zones.append(Zone(place, undefined_note(counts, chart.names) or "This needs rows of two classes."))
        for row, average in enumerate(AVERAGES):
            value = averages[name].get(average)
            brush.text(column.translated(0, row * LINE), "–" if value is None else f"{value:.3f}", align=RIGHT)
    brush.line((cells.right() + 6, cells.bottom() + 1), (column.right(), cells.bottom() + 1), theme.border)
    return zones
