"""A list in order of score, with an arc for each pair that is the wrong way round."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts.orders import RankedList
from playground.ui.charts.lanes import ROW, read_lanes
from playground.ui.charts.points import numbered, ring_selected
from playground.ui.paint.brush import RIGHT, Brush, colour
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import count, num

CARD, BULGE = 1.0, 0.55  # the width of the list, and of the longest arc beside it
MOST_CARDS = 500  # beyond that, evenly spaced ones stand for the rest
HALF_TURN = np.linspace(0, np.pi, 25)


def show_ranked_list(plot: Plot, chart: RankedList) -> None:
    theme, items = plot.look.theme, len(chart.scores)
    keys = [Key(f"ranked by {chart.measure}", look="title"), Key("all tied: no order yet", look="note")]
    if chart.inversions is not None:
        some = ", some drawn" if len(chart.inverted) < chart.inversions else ""
        keys[1] = Key(count(chart.inversions, "inverted pair") + some, theme.alert)
    gap = 10 ** len(str(items // 20)) if items > 20 else 1
    ranks = {rank - 1.0: f"{rank:,}" for rank in (1, *range(gap, items + 1, gap))}
    up = Axis(-0.5, items - 0.5, names=ranks, downwards=True)
    plot.axes(Axis(-0.01, CARD + BULGE + 0.02, ticks=False, fixed=True), up, keys)

    stride = items // MOST_CARDS + 1
    places, half = np.arange(0, items, stride), 0.42 * stride
    for group in np.unique(chart.groups[places]).tolist():
        own, ink = places[chart.groups[places] == group], plot.look.group(group)
        plot.bars(0, CARD, own - half, own + half, colour(ink, 0.3))
        plot.bars(0, 0.04, own - half, own + half, ink)
    focus = np.array(chart.focus, int)
    plot.bars(0, CARD, focus - half, focus + half, None, theme.accent, 2.4)

    middles, radii = chart.inverted.mean(axis=1, keepdims=True), np.abs(np.diff(chart.inverted)) / 2
    across = CARD + BULGE * (2 * radii / items) ** 0.75 * np.sin(HALF_TURN)
    down = middles + radii * np.append(np.cos(HALF_TURN[:-1]), [-1, np.nan])
    plot.curve(np.column_stack([across, across[:, 0]]).ravel(), down.ravel(), colour(theme.alert, 0.75), 1.5)
    plot.drawing(partial(_paint_cards, plot, chart))
    ring_selected(plot, np.full(items, CARD / 2), np.arange(items), chart.data_rows)

    def card_zone(rect: QRectF, place: int) -> Zone:
        text = f"Rank {place + 1:,}: {chart.names[chart.groups[place]]}, {chart.measure} {num(chart.scores[place])}"
        return Zone(rect, text, rows=chart.rows_at([place]))

    read_lanes(plot, items, card_zone)
    header, classes = ("rank", "class", chart.measure), np.array(chart.names)[chart.groups]
    plot.rows = partial(numbered, chart.data_rows, header, np.arange(items) + 1, classes, chart.scores)


def _paint_cards(plot: Plot, chart: RankedList, brush: Brush) -> None:
    """Each one's class and score, once there is room."""
    top, bottom = plot.box.viewRange()[1]
    if plot.box.height() / (bottom - top) < ROW - 3:
        return
    for place in range(max(round(top), 0), min(round(bottom) + 1, len(chart.scores))):
        card = plot.rect_of(0.07, CARD - 0.03, place - 0.5, place + 0.5)
        brush.text(card.adjusted(0, 0, -45, 0), chart.names[chart.groups[place]], bold=True)
        brush.text(card, num(chart.scores[place]), align=RIGHT)
