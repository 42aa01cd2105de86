"""A grid of scores, each cell as strong in colour as its score is good."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts.grids import HeatGrid
from playground.textbook.arrays import Array
from playground.ui.charts.cells import half_sizes, read_cells, show_numbers
from playground.ui.charts.lanes import lanes
from playground.ui.charts.sweep import score_text
from playground.ui.paint.brush import colour
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.ui.theme import mixed

TALLEST_CELL = 80
TONES = 12


def show_heat_grid(plot: Plot, chart: HeatGrid) -> None:
    theme, columns, rows = plot.look.theme, len(chart.columns), len(chart.rows)
    across = replace(lanes(chart.columns, downwards=False), label=chart.x_label, fixed=False)
    up = replace(lanes(chart.rows, downwards=False), label=chart.y_label, fixed=False, longest=TALLEST_CELL * rows)
    plot.axes(across, up, [Key(chart.measure + ", %" * chart.percent, theme.accent, "patch")])
    strengths = (_strengths(chart) * TONES).round() / TONES
    # Skipping the middle tones keeps every number readable, in ink or in the accent's own contrast colour.
    strong = strengths > 0.75
    opacities = np.where(strong, 0.2 + 0.8 * strengths, 0.05 + 0.6 * strengths).tolist()
    fills = [mixed(theme.card, theme.accent, opacity) for opacity in opacities]
    fills += [colour(theme.neutral, 0.1)] * (columns * rows - len(fills))
    (y, x), (wide, tall) = np.divmod(np.arange(columns * rows), columns), half_sizes(plot, columns, rows)
    plot.coloured_bars(x - wide, x + wide, y - tall, y + tall, fills)
    for marked, ink in ((chart.focus, theme.muted), (chart.best, theme.ink)):
        if marked is not None:
            plot.bars(x[marked] - wide, x[marked] + wide, y[marked] - tall, y[marked] + tall, None, ink, 3)

    def written(column: int, row: int) -> tuple[str, str]:
        if (cell := row * columns + column) >= len(chart.values):
            return "", ""
        return _short(chart.values[cell], chart.percent), theme.on_accent if strong[cell] else theme.ink

    show_numbers(plot, columns, rows, written)
    read_cells(plot, range(columns), range(rows), partial(_cell_zone, chart))
    plot.rows = partial(_rows, chart)


def _short(value: float, percent: bool) -> str:
    if np.isnan(value):
        return "–"
    if percent:
        return f"{100 * value:.0f}"
    return f"{value:.0f}" if 100 <= value < 1e5 else f"{value:.3g}" if value >= 1 else f"{value:.2g}"


def _strengths(chart: HeatGrid) -> Array:
    """By rank, so that one disaster does not make all the other cells look alike."""
    merit = -chart.values if chart.lower_is_better else chart.values
    levels = np.unique(merit[np.isfinite(merit)])
    ranks = np.searchsorted(levels, merit) / (len(levels) - 1) if len(levels) > 1 else 0.5
    return np.where(np.isfinite(merit), ranks, 0)


def _cell_zone(chart: HeatGrid, rect: QRectF, column: int, row: int) -> Zone | None:
    if (cell := row * len(chart.columns) + column) >= len(chart.values):
        return None
    where = f"{chart.x_label} {chart.columns[column]}, {chart.y_label} {chart.rows[row]}"
    step = int(chart.steps[cell]) if cell < len(chart.steps) else None
    return Zone(rect, f"{where}: {score_text(chart.values[cell], chart.percent)}", step=step)


def _rows(chart: HeatGrid) -> Iterator[Sequence[object]]:
    yield chart.x_label, chart.y_label, chart.measure
    for cell, value in enumerate(chart.values.tolist()):
        row, column = divmod(cell, len(chart.columns))
        yield chart.columns[column], chart.rows[row], value
