"""Which features each round of a search has, and what every candidate scored."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts.selection import SubsetGrid
from playground.ui.charts.cells import half_sizes, read_cells, show_numbers
from playground.ui.charts.lanes import lanes
from playground.ui.charts.sweep import score_text
from playground.ui.paint.brush import colour
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone

TALLEST_CELL = 110


def show_subset_grid(plot: Plot, chart: SubsetGrid) -> None:
    theme, (rows, columns) = plot.look.theme, chart.included.shape
    tried = colour(theme.accent, 0.16)
    keys = [Key("in the subset", theme.accent, "patch")]
    keys += [Key(chart.score_label, tried, "patch")] * bool(chart.score_label)
    keys += [Key(f"boxed: round {chart.rounds[chart.chosen]} is kept", look="note")] if chart.chosen is not None else []
    across = replace(lanes(chart.rounds, downwards=False), label="round", fixed=False)
    plot.axes(across, replace(lanes(chart.features), fixed=False, longest=TALLEST_CELL * rows), keys)
    wide, tall = half_sizes(plot, 3 * columns, 3 * rows)
    scored = np.isfinite(chart.scores)
    for cells, fill in (
        (~scored & ~chart.included, colour(theme.neutral, 0.1)),
        (scored & ~chart.included, tried),
        (chart.included, theme.accent),
    ):
        y, x = np.nonzero(cells)
        plot.bars(x - wide, x + wide, y - tall, y + tall, fill)
    if chart.focus:
        row, column = chart.focus
        plot.bars(column - wide, column + wide, row - tall, row + tall, None, theme.accent, 2.4)
    if chart.chosen is not None:
        plot.bars(chart.chosen - 0.5, chart.chosen + 0.5, -0.47, rows - 0.53, None, theme.ink, 3)

    def written(column: int, row: int) -> tuple[str, str]:
        included = chart.included[row, column]
        text = score_text(chart.scores[row, column], chart.percent) if scored[row, column] else "✓" * int(included)
        text = text or "?" * (not column and not (scored.any() or chart.included.any()))
        return text, theme.on_accent if included else theme.ink

    show_numbers(plot, columns, rows, written)
    read_cells(plot, range(columns), range(rows), partial(_cell_zone, chart))
    plot.rows = partial(_rows, chart)


def _cell_zone(chart: SubsetGrid, rect: QRectF, column: int, row: int) -> Zone:
    where = "in" if chart.included[row, column] else "not in"
    text = f"{chart.features[row]}, round {chart.rounds[column]}: {where} the subset"
    if np.isfinite(score := chart.scores[row, column]):
        text += f"; {chart.score_label} {score_text(score, chart.percent)}"
    return Zone(rect, text)


def _rows(chart: SubsetGrid) -> Iterator[Sequence[object]]:
    yield "feature", "round", "in the subset", chart.score_label or "score"
    for (row, column), score in np.ndenumerate(chart.scores):
        included = int(chart.included[row, column])
        yield chart.features[row], chart.rounds[column], included, "" if np.isnan(score) else score
