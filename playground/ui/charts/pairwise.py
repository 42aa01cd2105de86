"""A square of cells shaded by sign and size, with the numbers where they fit."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts.grids import Pairwise
from playground.ui.charts.cells import half_sizes, read_cells, show_numbers
from playground.ui.charts.lanes import lanes
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.ui.theme import mixed
from playground.wording import num

SHADES = 17
MOST_BARS = 32  # names; with more, the cells are the pixels of one image
TALLEST_CELL = 80


def show_pairwise(plot: Plot, chart: Pairwise) -> None:
    size, reach = len(chart.names), float(np.abs(chart.values).max()) or 1
    theme, strengths = plot.look.theme, np.linspace(-0.65, 0.65, SHADES).tolist()  # pale enough to write on
    blank = mixed(theme.card, theme.neutral, 0.15)
    palette = [mixed(blank, theme.groups[strength > 0], abs(strength)) for strength in strengths]
    keys = [Key(num(value), palette[at], "patch") for value, at in ((-reach, 0), (0, SHADES // 2), (reach, -1))]
    across = replace(lanes(chart.names, downwards=False), fixed=False)
    plot.axes(across, replace(across, downwards=True, longest=TALLEST_CELL * size), keys)
    shades = (SHADES // 2 * (1 + chart.values / reach)).round().astype(int)
    if size > MOST_BARS:
        plot.image(np.array([shade.getRgb() for shade in palette], np.uint8)[shades], QRectF(-0.5, -0.5, size, size))
    else:
        wide, tall = half_sizes(plot, size, size)
        for shade in np.unique(shades).tolist():
            rows, columns = np.nonzero(shades == shade)
            plot.bars(columns - wide, columns + wide, rows - tall, rows + tall, palette[shade])
    show_numbers(plot, size, size, lambda column, row: (num(chart.values[row, column]), ""))

    def cell_zone(rect: QRectF, column: int, row: int) -> Zone:
        return Zone(rect, f"{chart.names[row]} with {chart.names[column]}: {num(chart.values[row, column])}")

    read_cells(plot, range(size), range(size), cell_zone)
    plot.rows = lambda: [("", *chart.names), *zip(chart.names, *chart.values.T, strict=True)]
