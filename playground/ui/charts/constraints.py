"""A squared error's contours meeting each constraint region, in a panel of its own."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from playground.core.charts.constraints import ConstraintRegion, Constraints
from playground.textbook.arrays import Array
from playground.ui.charts.callouts import Callout, paint_callouts
from playground.ui.paint.brush import RIGHT, Brush, colour, polygon
from playground.ui.paint.tiles import tiles
from playground.ui.plotting.axis import LINE, Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone, around
from playground.wording import num

TURN = np.linspace(0, 2 * np.pi, 121)
CIRCLE = np.column_stack([np.cos(TURN), np.sin(TURN)])
LEVELS = np.linspace(0, 1, 6)[1:]  # the last contour passes through 0
GAP = 8
ROOMY = 200  # pixels across; a narrower panel names only its penalty and its solution
SHIFT = 0.3  # of the reach


def show_constraints(plot: Plot, chart: Constraints) -> None:
    number, wide = len(chart.regions), plot.width() >= plot.height()
    room = plot.rect().adjusted(0, 0, -GAP, 0) if wide else plot.rect().adjusted(0, 0, 0, -GAP)
    places = tiles(room, number, number if wide else 1, GAP)
    for part, region in zip(plot.split(places), chart.regions, strict=True):
        _show_region(part, chart, region)
    plot.rows = partial(_rows, chart)


def _show_region(plot: Plot, chart: Constraints, region: ConstraintRegion) -> None:
    theme, ink = plot.look.theme, plot.look.theme.group(region.group)
    across, up = (_axis(chart, weight) for weight in _order(chart))
    keys = [
        Key(region.name, look="title"),
        Key(region.rule, colour(ink, 0.5), "patch"),
        Key("MSE contour", theme.accent),
        Key("path as t shrinks", ink, "dashed"),
    ]
    plot.axes(across, up, keys if plot.width() >= ROOMY else keys[:1], aspect=1)
    outline = _placed(chart, region.outline)
    touching = _placed(chart, _contour(chart, chart.excess(region.weights)))
    plot.area(*outline, colour(ink, 0.25))
    plot.line(0, theme.muted)
    plot.line(0, theme.muted, horizontal=True)
    for level in LEVELS:
        contour = _contour(chart, level**2 * chart.excess(np.zeros(2)))
        plot.curve(*_placed(chart, contour), colour(theme.accent, 0.35), 1)
    plot.area(*touching, colour(theme.accent, 0.1))
    plot.curve(*touching, theme.accent, 2)
    plot.curve(*outline, ink, 2)
    plot.drawing(partial(_paint_solutions, plot, chart, region))
    plot.reader = partial(_read, plot, chart)


def _order(chart: Constraints) -> list[int]:
    """The weight across, and the weight up. The larger is upright, where a panel has room for its contours."""
    return np.abs(chart.best).argsort().tolist()


def _placed(chart: Constraints, weights: Array) -> tuple[Array, Array]:
    """From (n, 2) weights to their x and their y."""
    x, y = weights.T[_order(chart)]
    return x, y


def _axis(chart: Constraints, weight: int) -> Axis:
    """The upright one gives up the far end of the largest region, to show the contours."""
    shift = SHIFT * chart.reach * np.sign(chart.best[weight]) * (weight == _order(chart)[1])
    return Axis(shift - chart.reach, shift + chart.reach, chart.labels[weight])


def _contour(chart: Constraints, excess: float) -> Array:
    return chart.best + excess**0.5 * CIRCLE @ np.linalg.inv(np.linalg.cholesky(chart.gram))


def _paint_solutions(plot: Plot, chart: Constraints, region: ConstraintRegion, brush: Brush) -> None:
    theme, ink = brush.theme, brush.theme.group(region.group)
    path = plot.pixels(*_placed(chart, np.vstack([chart.best, region.earlier, region.weights])))
    x, y = path[0].tolist()
    brush.use(ink, 1.5, dashed=True).drawPolyline(polygon(path))
    brush.use(theme.ink, 2).drawLines([QLineF(x - 9, y, x + 9, y), QLineF(x, y - 9, x, y + 9)])
    brush.use(theme.card, 1.5, fill=ink).drawEllipse(QPointF(*path[-1]), 6.5, 6.5)
    callouts = [Callout(path[0], "least squares", theme.ink), Callout(path[-1], region.text, ink, bold=True)]
    outlines = region.outline[::4], _contour(chart, chart.excess(region.weights))[::4]
    avoided, box = [path, *(plot.pixels(*_placed(chart, each)) for each in outlines)], plot.box.rect()
    foot = QRectF(box.left() + 3, box.bottom() - LINE, box.width() - 6, LINE)
    brush.text(foot, f"t = {num(region.budget)}", ink, bold=True)
    if plot.width() >= ROOMY:
        brush.text(foot, f"RMSE {num(region.rmse)}", ink, align=RIGHT)
    paint_callouts(brush, box.adjusted(0, 0, 0, -LINE), callouts if plot.width() >= ROOMY else callouts[1:], avoided)


def _read(plot: Plot, chart: Constraints, spot: QPointF) -> Zone:
    x, y = plot.values_at(spot)
    mse = float(f"{chart.least + chart.excess(np.array([x, y])[_order(chart)]):.3g}")
    place = f"{plot.across.label} = {plot.figure(x)}, {plot.up.label} = {plot.figure(y, True)}"
    return Zone(around(spot.x(), spot.y()), f"{place}: MSE ≈ {num(mse)}")


def _rows(chart: Constraints) -> Iterator[Sequence[object]]:
    yield "penalty", *chart.labels, "MSE"
    for region in chart.regions:
        for weights in (*region.earlier, region.weights):
            yield region.name, *weights.tolist(), chart.least + chart.excess(weights)
