"""A loss surface: its contours, its lowest point, and the path so far."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from playground.core.charts.loss_surface import LossSurface, Terrain
from playground.core.charts.race import Race
from playground.textbook.arrays import Array
from playground.ui.paint.arrows import paint_arrow
from playground.ui.paint.brush import CENTRE, Brush, colour, kept_inside, tag_rect
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Setting, Zone, around
from playground.ui.theme import mixed
from playground.wording import Rounded, num

SHORTEST_ARROW = 24
BASIN_TINT = 0.045
MOST_DOTS = 60
FARTHEST = 100  # radii from the centre. A run that diverges can go too far to draw.


def show_loss_surface(plot: Plot, chart: LossSurface) -> None:
    terrain, theme = chart.terrain, plot.look.theme
    show_map(plot, chart, [Key(chart.note, colour(theme.accent, 0.4))], aspect=terrain.radii[1] / terrain.radii[0])
    path = within_reach(terrain, chart.path)
    if terrain.lowest is not None:
        plot.drawing(lambda brush: paint_lowest(brush, plot.box.rect(), *plot.pixels(*np.c_[terrain.lowest, path[0]])))
    xs, ys = path.T
    plot.curve(xs, ys, theme.accent, path_width(path))
    plot.dots(xs[:MOST_DOTS], ys[:MOST_DOTS], theme.accent, 4.8)
    if chart.heading is not None:
        arrow = np.array([path[-1], within_reach(terrain, chart.heading)])
        plot.drawing(lambda brush: paint_step(brush, *plot.pixels(*arrow.T)))
    plot.dots(xs[-1], ys[-1], theme.accent, 11, theme.card)


def show_map(plot: Plot, chart: LossSurface, keys: Sequence[Key], aspect: float, strength: float = 1) -> None:
    """The axes and the contours, on which a click sets the start."""
    (left, low), (right, high) = chart.in_view().tolist()
    plot.axes(Axis(left, right, chart.terrain.labels[0]), Axis(low, high, chart.terrain.labels[1]), keys, aspect)
    _show_basins(plot, chart.terrain, strength)
    plot.reader, plot.rows = partial(_start_at, plot, chart), partial(path_rows, chart)


def _start_at(plot: Plot, chart: LossSurface, spot: QPointF) -> Zone | None:
    weights = np.array(plot.values_at(spot))
    pixel = np.ptp(plot.box.viewRange(), axis=1) / plot.box.size().toTuple()
    inside = (weights == weights.clip(*chart.terrain.ends)).all()
    return start_zone(chart, spot, weights, pixel) if inside else None


def _show_basins(plot: Plot, terrain: Terrain, strength: float) -> None:
    """Each lies inside the last."""
    theme, rings = plot.look.theme, [ring for basin in terrain.basins for ring in basin]
    for depth, basin in enumerate(terrain.basins, 1):
        if basin:  # going back to one corner after each ring makes them one outline
            outline = np.vstack([part for ring in basin for part in (ring, basin[0][:1])])
            tint = 1 - (1 - strength * BASIN_TINT) ** depth
            plot.area(outline[:, 0], outline[:, 1], mixed(theme.card, theme.accent, tint))
    if rings:
        lines = np.vstack([part for ring in rings for part in (ring, [[np.nan, np.nan]])])
        lines[np.isclose(lines[:, None], terrain.ends, rtol=1e-12, atol=0).any(axis=(1, 2))] = np.nan  # the map's edge
        hairline = 1 / (theme.weight * plot.look.scale * plot.look.ratio)  # much the fastest to draw
        plot.curve(lines[:, 0], lines[:, 1], colour(theme.accent, 0.5 * strength), hairline)


def within_reach(terrain: Terrain, weights: Array) -> Array:
    offsets = np.nan_to_num(weights - terrain.centre)
    overrun = (np.abs(offsets) / FARTHEST / terrain.radii).max(axis=-1, keepdims=True)
    return np.where(overrun > 1, terrain.centre + offsets / overrun.clip(1), weights)


def path_width(path: Array) -> float:
    return 1.8 if len(path) < 80 else 1


def start_zone(chart: LossSurface, spot: QPointF, weights: Array, pixel: Array) -> Zone:
    """`pixel` is how much each weight changes over one. The weights keep no more digits than that tells apart."""
    digits = -np.floor(np.log10(pixel)).astype(int)
    weights = np.array([round(*each) + 0.0 for each in zip(weights.tolist(), digits.tolist(), strict=True)])
    symbols = [label.partition(" ")[0] for label in chart.terrain.labels]
    place = ", ".join(f"{symbol} = {num(Rounded(weight))}" for symbol, weight in zip(symbols, weights, strict=True))
    loss = float(f"{chart.terrain.loss_at(weights[None]).item():.3g}")
    action = "run gradient descent from here" if chart.starts.switches else "start"
    setting = Setting("Choose the start", chart.starts.parameters(weights))
    return Zone(around(spot.x(), spot.y()), f"{place}: L ≈ {num(loss)}. Click to {action}.", setting=setting)


def path_rows(chart: LossSurface) -> Iterator[Sequence[object]]:
    """The path, or a race's trails, and then the surface."""
    terrain = chart.terrain
    yield "part", *terrain.labels, chart.note
    paths = {trail.name: trail.path for trail in chart.trails} if isinstance(chart, Race) else {"path": chart.path}
    for name, path in paths.items():
        on_map = (path == path.clip(*terrain.ends)).all(axis=1)
        losses = np.where(on_map, terrain.loss_at(path).astype(object), "")
        yield from ((name, *weights, loss) for weights, loss in zip(path.tolist(), losses, strict=True))
    grid = np.column_stack([each.ravel() for each in (*np.meshgrid(terrain.xs, terrain.ys), terrain.losses)])
    yield from (("surface", *row) for row in grid.tolist())


def paint_lowest(brush: Brush, bounds: QRectF, spot: Array, start: Array) -> None:
    """Its name goes on the side that the path does not come from."""
    x, y = spot.tolist()
    if bounds.contains(x, y):
        brush.use(brush.theme.ink, 1.5).drawLines([QLineF(x - 8, y, x + 8, y), QLineF(x, y - 8, x, y + 8)])
        label = kept_inside(tag_rect(x, y + (17 if start[1] < y else -17), "minimum"), bounds)
        brush.text(label, "minimum", align=CENTRE)


def paint_step(brush: Brush, tail: Array, tip: Array) -> None:
    """An arrow that is long enough to see."""
    if length := np.hypot(*(tip - tail)):
        tip = tail + (tip - tail) / length * np.clip(length, SHORTEST_ARROW, 1e4)
        paint_arrow(brush, tail, tip, brush.theme.ink, 2, 11)
