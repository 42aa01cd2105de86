"""A race over a contour map: a named trail for each optimiser."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF

from playground.core.charts.race import Race, Trail
from playground.textbook.arrays import Array
from playground.ui.charts.callouts import Callout, paint_callouts
from playground.ui.charts.loss_surface import (
    MOST_DOTS,
    path_width,
    show_map,
    within_reach,
)
from playground.ui.paint.brush import Brush, colour
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot

FAINT = 0.3
WIDE = 500  # pixels across; on a narrower chart, heavy trails would close up their zigzags
ROOMY = 300  # pixels across; a narrower chart leaves the names to its legend


def show_race(plot: Plot, chart: Race) -> None:
    show_trails(plot, chart, [*keys_of(plot, chart), Key("loss contour", colour(plot.look.theme.accent, 0.3))])


def show_trails(plot: Plot, chart: Race, keys: Sequence[Key], named: bool = True) -> None:
    terrain = chart.terrain
    show_map(plot, chart, keys, aspect=1, strength=0.6)
    weight = 1.25 if plot.width() >= WIDE else 1
    paths = [within_reach(terrain, trail.path) for trail in chart.trails]
    inks = [colour(plot.look.theme.group(trail.group), opacity_of(trail)) for trail in chart.trails]
    for path, ink in zip(paths, inks, strict=True):
        plot.curve(path[:, 0], path[:, 1], ink, weight * path_width(path))
    for path, ink in zip(paths, inks, strict=True):  # over all lines, so that trails which coincide still show
        plot.dots(path[:MOST_DOTS, 0], path[:MOST_DOTS, 1], ink, 4.4 * weight)

    def pixels(weights: Array) -> Array:
        return plot.pixels(*within_reach(terrain, weights).T)

    plot.drawing(lambda brush: paint_places(brush, plot.box.rect(), chart, pixels, named))


def keys_of(plot: Plot, chart: Race) -> list[Key]:
    return [Key(trail.name, plot.look.theme.group(trail.group)) for trail in chart.trails]


def opacity_of(trail: Trail) -> float:
    return FAINT if trail.faint else 1


def paint_places(
    brush: Brush, bounds: QRectF, chart: Race, pixels: Callable[[Array], Array], named: bool = True
) -> None:
    """The start, the landmarks and the head of each trail, with their names."""
    theme, start = brush.theme, pixels(chart.path)[0]
    brush.use(theme.ink, 2, fill=theme.card).drawEllipse(QPointF(*start), 6, 6)
    callouts = [Callout(start, "start", theme.ink)]
    for name, place in chart.landmarks:
        spot = pixels(place[None])[0]
        x, y = spot.tolist()
        brush.use(theme.ink, 1.5).drawLines([QLineF(x - 10, y, x + 10, y), QLineF(x, y - 10, x, y + 10)])
        callouts.append(Callout(spot, name, theme.ink))
    lines = [pixels(trail.path) for trail in chart.under_way]
    for trail, line in zip(chart.under_way, lines, strict=True):
        if not bounds.contains(*line[-1]):
            continue
        ink = theme.group(trail.group)
        brush.use(theme.card, 1.5, fill=colour(ink, opacity_of(trail))).drawEllipse(QPointF(*line[-1]), 6.5, 6.5)
        if bounds.width() >= ROOMY and len(chart.trails) > 1:
            callouts.append(Callout(line[-1], trail.name, ink, bold=True))
    if named:
        paint_callouts(brush, bounds, callouts, lines)
