"""A grid of scores, each cell as strong in colour as its score is good."""

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts.heat_grid import HeatGrid
from playground.data.dataset import Array
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, colour, text_width
from playground.ui.theme import mixed
from playground.ui.views.common import Touchable, Zone
from playground.ui.views.sweep import score_text

LINE = 16
TALLEST_CELL = 60


def paint_heat_grid(brush: Brush, rect: QRectF, chart: HeatGrid) -> Touchable:
    theme, across, up = brush.theme, len(chart.columns), len(chart.rows)
    grid = rect.adjusted(LINE + min(max(map(text_width, chart.rows)) + 8, rect.width() / 4), LINE + 2, -3, -2 * LINE)
    grid.setHeight(min(grid.height(), up * TALLEST_CELL))
    width, height = grid.width() / across, grid.height() / up

    def cell(index: int) -> QRectF:
        row, column = divmod(index, across)
        return QRectF(grid.left() + column * width, grid.bottom() - (row + 1) * height, width - 1, height - 1)

    _paint_labels(brush, rect, grid, chart)
    touchable, strengths = Touchable(), _strengths(chart)
    for index in range(len(chart.values), across * up):
        brush.box(cell(index), colour(theme.neutral, 0.1), radius=3)
    for index, (value, strength) in enumerate(zip(chart.values.tolist(), strengths.tolist(), strict=True)):
        # Skipping the middle tones keeps every number readable, in ink or in the accent's own contrast colour.
        strong = strength > 0.75
        opacity = 0.2 + 0.8 * strength if strong else 0.05 + 0.6 * strength
        brush.box(cell(index), mixed(theme.card, theme.accent, opacity), radius=3)
        text = "–" if np.isnan(value) else f"{100 * value:.0f}" if chart.percent else _short(value)
        if height >= 13 and text_width(text) <= width:
            brush.text(cell(index).adjusted(-2, 0, 2, 0), text, theme.on_accent if strong else theme.ink, align=CENTRE)
        row, column = divmod(index, across)
        where = f"{chart.x_label} {chart.columns[column]}, {chart.y_label} {chart.rows[row]}"
        step = int(chart.steps[index]) if index < len(chart.steps) else None
        touchable.zones.append(Zone(cell(index), f"{where}: {score_text(value, chart.percent)}", step=step))
    for marked, ink in ((chart.focus, theme.ink), (chart.best, theme.alert)):
        if marked is not None:
            brush.box(cell(marked), None, ink, 3, 2.4)
    return touchable


def _short(value: float) -> str:
    return f"{value:.0f}" if 100 <= value < 1e5 else f"{value:.3g}" if value >= 1 else f"{value:.2g}"


def _strengths(chart: HeatGrid) -> Array:
    """By rank, so that one disaster does not make all the other cells look alike."""
    merit = -chart.values if chart.lower_is_better else chart.values
    levels = np.unique(merit[np.isfinite(merit)])
    ranks = np.searchsorted(levels, merit) / (len(levels) - 1) if len(levels) > 1 else 0.5
    return np.where(np.isfinite(merit), ranks, 0)


def _paint_labels(brush: Brush, rect: QRectF, grid: QRectF, chart: HeatGrid) -> None:
    muted, width, height = brush.theme.muted, grid.width() / len(chart.columns), grid.height() / len(chart.rows)
    heading = chart.measure + (", %" if chart.percent else "")
    brush.text(QRectF(grid.left(), rect.top(), grid.width(), LINE), heading, muted, align=CENTRE)
    for column, text in enumerate(chart.columns):
        brush.text(QRectF(grid.left() + column * width, grid.bottom(), width, LINE), text, muted, align=CENTRE)
    for row in range(0, len(chart.rows), int(np.ceil(13 / max(height, 1)))):
        place = QRectF(rect.left() + LINE, grid.bottom() - (row + 1) * height, grid.left() - rect.left() - 20, height)
        brush.text(place, chart.rows[row], muted, align=RIGHT)
    brush.text(QRectF(grid.left(), grid.bottom() + LINE, grid.width(), LINE), chart.x_label, muted, align=CENTRE)
    length = grid.height() + 2 * LINE
    brush.painter.save()
    brush.painter.translate(rect.left(), grid.center().y())
    brush.painter.rotate(-90)
    brush.text(QRectF(-length / 2, 0, length, LINE), chart.y_label, muted, align=CENTRE)
    brush.painter.restore()
