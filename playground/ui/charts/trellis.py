"""A node for each position and class, and the paths through them."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from playground.core.charts.orders import Route, Trellis
from playground.textbook.arrays import Array
from playground.ui.charts.cells import read_cells
from playground.ui.charts.points import ring_selected
from playground.ui.paint.arrays import draw_lines
from playground.ui.paint.brush import CENTRE, Brush, colour, first_free, text_width
from playground.ui.plotting.axis import LINE, Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.ui.theme import mixed
from playground.wording import num

LARGEST, NUMBERED, SMALLEST = 21, 14, 2  # a node's radius, in pixels
CROWDED = 14  # pixels from one position to the next
MOST_EDGES = 2_000
MOST_TURNS = 40  # Qt takes a fifth of a second over one path that turns hundreds of times
WIDTHS = {"faint": 14, "focus": 4, "alert": 3}
WEIGHT_ROOM = 34  # pixels from one position to the next, for a transition's weight to be written


def show_trellis(plot: Plot, chart: Trellis) -> None:
    """Position t, counted from 0, stands at t + 1."""
    theme, (length, k) = plot.look.theme, chart.scores.shape
    routes = _with_truth(chart)
    roomy = plot.width() / length >= CROWDED
    weighted = chart.sources is not None and plot.width() / length >= WEIGHT_ROOM
    keys = [] if chart.sources is None else [Key("back-pointer", theme.ink)]
    if weighted:
        keys += [Key(f"in a node: {chart.measure}", look="note"), Key("by an edge: transition weight", look="note")]
    floor, rise = -0.43 * k, 0.15 * k  # of the signal
    names: dict[float, str] = dict(enumerate(chart.classes))
    names[floor + rise / 2] = chart.signal_name
    up = Axis(floor - 0.2 * rise, k - 1 + 0.27 * k, names=names, fixed=True)
    plot.axes(Axis(0.4, length + 0.6, "position in the sequence", whole=True), up, keys)

    if chart.focus is not None:
        plot.bars(chart.focus + 0.5, chart.focus + 1.5, up.low, up.high, colour(theme.accent, 0.12))
    _show_signal(plot, chart, floor, rise)
    if roomy and length * k * k <= MOST_EDGES:
        t, before, after = np.indices((length - 1, k, k)).reshape(3, -1)
        plot.segments(t + 1, before, t + 2, after, colour(theme.neutral, 0.3))
    thinning = float(np.clip(plot.box.width() / length / 20, 0.6, 1))
    for route in routes:
        _show_route(plot, route, thinning)
    if chart.sources is not None:
        t, group = np.indices(chart.sources.shape).reshape(2, -1)
        plot.segments(t + 1, chart.sources.ravel(), t + 2, group, theme.ink, 1.4 * thinning)
    plot.drawing(partial(_paint_nodes, plot, chart))
    plot.drawing(partial(_paint_names, plot, routes, k))
    if weighted:
        _show_transitions(plot, chart)
    if chart.places is not None:
        ring_selected(plot, chart.places + 1, np.full(len(chart.places), floor), chart.data_rows)

    def node_zone(rect: QRectF, position: int, group: int) -> Zone:
        rows = None if chart.places is None else chart.rows_at(chart.places == position - 1)
        score = num(chart.scores[position - 1, group])
        return Zone(rect, f"Position {position:,}, {chart.classes[group]}: {chart.measure} {score}", rows=rows)

    read_cells(plot, range(1, length + 1), range(k), node_zone)
    plot.rows = lambda: [("position", *chart.classes), *((t + 1, *row) for t, row in enumerate(chart.scores.tolist()))]


def _with_truth(chart: Trellis) -> list[Route]:
    """A route that is the true path is drawn once, under both names."""
    truth = Route("true path", chart.truth, "faint")
    if chart.routes and (first := chart.routes[0]).role == "focus" and np.array_equal(first.groups, truth.groups):
        return [replace(first, label=f"{first.label} = {truth.label}"), *chart.routes[1:]]
    return [truth, *chart.routes]


def _show_route(plot: Plot, route: Route, thinning: float) -> None:
    known = np.flatnonzero(route.groups >= 0)
    ink = colour(plot.look.theme.of_role(route.role), 0.4 if route.role == "faint" else 1)
    aside = 0.07 * (route.role == "alert")  # so that it shows where it follows another route
    if np.count_nonzero(np.diff(route.groups[known])) > MOST_TURNS:
        plot.drawing(partial(_paint_piecewise, plot, known + 1, route.groups[known] + aside, ink))
    else:
        plot.curve(known + 1, route.groups[known] + aside, ink, WIDTHS[route.role] * thinning, route.role == "alert")


def _paint_piecewise(plot: Plot, x: Array, y: Array, ink: QColor, brush: Brush) -> None:
    pixels = plot.pixels(x, y).clip(-1e5, 1e5)
    draw_lines(brush.use(ink), np.hstack([pixels[:-1], pixels[1:]]))


def _paint_names(plot: Plot, routes: list[Route], k: int, brush: Brush) -> None:
    """Each beside a node in sight, where it runs apart from the other routes and clear of their names."""
    gap = max(_radius(plot, k), WIDTHS["faint"] / 2) + 3
    taken: list[QRectF] = []
    for route in routes:
        known = np.flatnonzero(route.groups >= 0)
        groups, width = route.groups[known], text_width(route.label, bold=True) + 6
        shared = sum(other.groups[known] == groups for other in routes)
        crowding = np.convolve(np.pad(shared, 1, constant_values=len(routes)), [1, 3, 1], "valid")
        x, y = plot.pixels(known + 1, groups).T
        lefts = np.clip(x - width / 2, 0, plot.box.width() - width)
        tops = np.where(groups < (k - 1) / 2, y + gap, y - gap - LINE)
        order = [t for t in np.argsort(crowding, kind="stable").tolist() if 0 <= x[t] <= plot.box.width()]
        places = (QRectF(lefts[t], tops[t], width, LINE) for t in order)
        if place := first_free(places, taken):
            taken.append(place.adjusted(-LINE, 0, LINE, 0))
            ink = brush.theme.muted if route.role == "faint" else brush.theme.of_role(route.role)
            brush.box(place, colour(brush.theme.card, 0.8), radius=3)
            brush.text(place, route.label, ink, bold=True, align=CENTRE)


def _show_signal(plot: Plot, chart: Trellis, floor: float, rise: float) -> None:
    """A bar from 0 for each position, in its true class's colour."""
    positions, values = np.arange(len(chart.signal)) + 1, np.append(chart.signal, 0)
    heights = floor + rise * (values - values.min()) / (np.ptp(values) or 1)
    tops, zero = heights[:-1], heights[-1]
    inks = [plot.look.group(group) if group >= 0 else plot.look.theme.neutral for group in chart.truth.tolist()]
    plot.line(zero, colour(plot.look.theme.neutral, 0.5), horizontal=True)
    plot.coloured_bars(positions - 0.25, positions + 0.25, zero, tops, [colour(ink, 0.55) for ink in inks])


def _show_transitions(plot: Plot, chart: Trellis) -> None:
    """Beside each back-pointer that changes class."""
    assert chart.transitions is not None and chart.sources is not None
    for (t, after), before in np.ndenumerate(chart.sources):
        if weight := chart.transitions[before, after]:
            plot.text(t + 1.28, before + 0.35 * (after - before), _figure(weight), anchor=(1, 0.5))


def _figure(value: float) -> str:
    decimals = 2 if abs(value) < 0.05 else 1 if abs(value) < 10 else 0
    return num(round(float(value), decimals) + 0.0)


def _radius(plot: Plot, k: int) -> float:
    """A node's, as large as the zoom allows."""
    return float(min(0.38 * plot.box.width() / np.ptp(plot.box.viewRange()[0]), 0.26 * plot.box.height() / k, LARGEST))


def _paint_nodes(plot: Plot, chart: Trellis, brush: Brush) -> None:
    """Those in sight. One that a rejected route takes by mistake is crossed."""
    theme, (length, k) = brush.theme, chart.scores.shape
    left, right = plot.box.viewRange()[0]
    radius = _radius(plot, k)
    if radius < SMALLEST:
        return
    positions = np.arange(max(int(left) - 1, 0), min(int(right) + 1, length))
    numbered = chart.sources is not None and radius >= NUMBERED
    rejected = [route.groups for route in chart.routes if route.role == "alert"]
    for group in range(k):
        ink = plot.look.group(group)
        pixels = plot.pixels(positions + 1, group)
        for t, (x, y) in zip(positions.tolist(), pixels.tolist(), strict=True):
            fill = mixed(theme.card, ink, 0.35 * (chart.truth[t] == group))
            brush.use(ink, min(radius / 5, 2), fill=fill).drawEllipse(QPointF(x, y), radius, radius)
            if 0 <= chart.truth[t] != group and any(groups[t] == group for groups in rejected):
                for arm in (0.45 * radius, -0.45 * radius):
                    brush.line((x - arm, y - abs(arm)), (x + arm, y + abs(arm)), theme.alert, min(radius / 5, 3))
            if numbered and not np.isnan(score := float(chart.scores[t, group])):
                text = _figure(score)
                brush.text(QRectF(x - 2 * radius, y - radius, 4 * radius, 2 * radius), text, align=CENTRE)
