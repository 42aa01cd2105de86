"""A node for each position and class, and the paths through them."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.orders import Route, Trellis
from playground.ui.charts.lanes import lanes
from playground.ui.charts.points import ring_selected
from playground.ui.paint.brush import CENTRE, Brush, colour
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.ui.theme import mixed
from playground.wording import num

LARGEST, NUMBERED, SMALLEST = 17, 14, 2  # a node's radius, in pixels
CROWDED = 14  # pixels from one position to the next
MOST_EDGES = 2_000
WIDTHS = {"faint": 12, "focus": 4, "alert": 2.4}


def show_trellis(plot: Plot, chart: Trellis) -> None:
    """Position t, counted from 0, stands at t + 1."""
    theme, (length, k) = plot.look.theme, chart.scores.shape
    keys = [
        Key(route.label, theme.of_role(route.role), "dashed" if route.role == "alert" else "line")
        for route in chart.routes
    ]
    if chart.sources is not None:
        keys.append(Key("back-pointer", theme.ink))
    roomy = plot.width() / length >= CROWDED
    if roomy and (chart.favoured >= 0).any():
        keys += [Key("filled: best alone", theme.muted, "dot"), Key(f"numbers: {chart.measure}", look="note")]
    up = replace(lanes(chart.classes[::-1]), low=-0.3, high=k - 0.7)
    plot.axes(Axis(0.4, length + 0.6, "position in the sequence", whole=True), up, keys)

    if chart.focus is not None:
        plot.bars(chart.focus + 0.5, chart.focus + 1.5, -0.5, k - 0.5, colour(theme.accent, 0.12))
    if roomy and length * k * k <= MOST_EDGES:
        t, before, after = np.indices((length - 1, k, k)).reshape(3, -1)
        plot.segments(t + 1, before, t + 2, after, colour(theme.neutral, 0.45))
    thinning = float(np.clip(plot.box.width() / length / 20, 0.6, 1))
    for route in chart.routes:
        _show_route(plot, route, k, thinning)
    if chart.sources is not None:
        t, group = np.indices(chart.sources.shape).reshape(2, -1)
        plot.segments(t + 1, k - 1 - chart.sources.ravel(), t + 2, k - 1 - group, theme.ink, 1.4 * thinning)
    plot.drawing(partial(_paint_nodes, plot, chart))
    if chart.places is not None:
        ring_selected(plot, chart.places + 1, np.full(len(chart.places), k - 0.8), chart.data_rows)

    def node_at(spot: QPointF) -> Zone | None:
        position, lane = map(round, plot.values_at(spot))
        if not (1 <= position <= length and 0 <= lane < k):
            return None
        group, rows = k - 1 - lane, None
        if chart.data_rows is not None and chart.places is not None:
            rows = chart.data_rows[chart.places == position - 1]
        text = (
            f"Position {position:,}, {chart.classes[group]}: {chart.measure} {num(chart.scores[position - 1, group])}"
        )
        return Zone(plot.rect_of(position - 0.5, position + 0.5, lane - 0.5, lane + 0.5), text, rows=rows)

    plot.reader = node_at
    plot.rows = lambda: [("position", *chart.classes), *((t + 1, *row) for t, row in enumerate(chart.scores.tolist()))]


def _show_route(plot: Plot, route: Route, classes: int, thinning: float) -> None:
    known = np.flatnonzero(route.groups >= 0)
    ink = colour(plot.look.theme.of_role(route.role), 0.4 if route.role == "faint" else 1)
    plot.curve(known + 1, classes - 1 - route.groups[known], ink, WIDTHS[route.role] * thinning, route.role == "alert")


def _paint_nodes(plot: Plot, chart: Trellis, brush: Brush) -> None:
    """Those in sight, as large as the zoom allows."""
    theme, (length, k) = brush.theme, chart.scores.shape
    left, right = plot.box.viewRange()[0]
    radius = min(0.38 * plot.box.width() / (right - left), 0.38 * plot.box.height() / k, LARGEST)
    if radius < SMALLEST:
        return
    positions = np.arange(max(int(left) - 1, 0), min(int(right) + 1, length))
    numbered = radius >= NUMBERED
    for group in range(k):
        ink = plot.look.group(group)
        pixels = plot.pixels(positions + 1, k - 1 - group)
        for t, (x, y) in zip(positions.tolist(), pixels.tolist(), strict=True):
            fill = mixed(theme.card, ink, 0.45 * (chart.favoured[t] == group))
            brush.use(ink, min(radius / 5, 2), fill=fill).drawEllipse(QPointF(x, y), radius, radius)
            if numbered and not np.isnan(score := float(chart.scores[t, group])):
                text = num(round(score, 1 if abs(score) < 10 else 0) + 0.0)
                brush.text(QRectF(x - 2 * radius, y - radius, 4 * radius, 2 * radius), text, align=CENTRE)
