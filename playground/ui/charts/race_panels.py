"""A race with a panel for each optimiser, all on the same contours."""

from dataclasses import replace
from functools import partial

import numpy as np

from playground.core.charts.race import RacePanels
from playground.ui.charts.loss_surface import path_rows
from playground.ui.charts.race import ROOMY, show_trails
from playground.ui.paint.brush import Brush, kept_inside, tag_rect
from playground.ui.paint.tiles import tiles
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot

GAP = 6
FRAME = np.array([50, 60])  # about the pixels that a panel's axes and heading take, across and up


def show_race_panels(plot: Plot, chart: RacePanels) -> None:
    number, room = len(chart.trails), np.array([plot.width(), plot.height()]) + GAP
    grids = [np.array([columns, number // columns]) for columns in (1, 2)]
    grid = max(grids, key=lambda grid: ((room / grid - FRAME) / np.ptp(chart.in_view(), axis=0)).min())
    places = tiles(plot.rect(), number, int(grid[0]), GAP)
    for part, trail in zip(plot.split(places), chart.trails, strict=True):
        keys = [Key(trail.name, look="title"), Key(trail.progress, look="note")]
        named = trail is chart.trails[0] and part.width() + GAP >= ROOMY
        show_trails(part, replace(chart, trails=[trail]), keys, named)
        if named:
            part.drawing(partial(_name_contours, part))
    plot.rows = partial(path_rows, chart)


def _name_contours(plot: Plot, brush: Brush) -> None:
    """In the box, since a key would make this panel's heading longer than the others'."""
    text = "loss contours"
    place = kept_inside(tag_rect(plot.box.width(), plot.box.height(), text), plot.box.rect())
    brush.tag(place, text, brush.theme.accent)
