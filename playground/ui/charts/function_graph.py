"""A function's curve, with points on it or about it."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF

from playground.core.charts.function_graph import FunctionGraph
from playground.ui.charts.points import point_at, ring_selected, show_classes
from playground.ui.paint.brush import Brush, colour, kept_inside, tag_rect
from playground.ui.plotting.axis import Axis, padded
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone, around

FEW = 40  # points, which are drawn large and solid


def show_function_graph(plot: Plot, chart: FunctionGraph) -> None:
    theme, (x, y) = plot.look.theme, chart.points.T
    inks = [theme.muted if curve.dashed else theme.ink for curve in chart.curves]
    keys = [
        Key(curve.label, ink, "dashed" if curve.dashed else "line")
        for curve, ink in zip(chart.curves, inks, strict=True)
    ]
    keys += [Key(chart.point_label, theme.accent, "dot")] if chart.point_label else []
    heights = np.concatenate([y, *(curve.y for curve in chart.curves)])
    across = Axis(*padded(chart.curves[0].x, 0.03), chart.x_label)
    plot.axes(across, Axis(*padded(heights, 0.1), chart.y_label, grid=True), keys)
    plot.line(0, theme.border)
    for curve, ink in zip(chart.curves, inks, strict=True):
        plot.curve(curve.x, curve.y, ink, 1.6 if curve.dashed else 2.2, curve.dashed)
    few = len(x) <= FEW
    if chart.groups is None:
        plot.dots(x, y, colour(theme.accent, 1 if few else 0.3), 9 if few else 7)
    else:
        show_classes(plot, x, y, chart.groups, 4.5 if few else 3.5)
    ring_selected(plot, x, y, chart.data_rows)
    if chart.focus is not None:
        _show_focus(plot, chart, *chart.points[chart.focus].tolist())
    plot.reader = partial(_read_out, plot, chart)
    plot.rows = partial(_rows, chart)


def _show_focus(plot: Plot, chart: FunctionGraph, x: float, y: float) -> None:
    """An upright line leads from it to each curve."""
    accent = plot.look.theme.accent
    heights = [y, *(np.interp(x, curve.x, curve.y) for curve in chart.curves)]
    plot.segments(x, min(heights), x, max(heights), accent, 1.4)
    plot.dots(x, y, None, 18, accent, 2.2)

    def paint(brush: Brush) -> None:
        across, up = plot.pixels(x, y)[0].tolist()
        towards_middle = 22 if up < plot.box.height() / 2 else -22
        place = tag_rect(across, up + towards_middle, chart.note, bold=True)
        brush.tag(kept_inside(place, plot.box.rect()), chart.note, accent, bold=True)

    plot.drawing(paint)


def _read_out(plot: Plot, chart: FunctionGraph, spot: QPointF) -> Zone | None:
    """A point, or else the curves at the pointer."""

    def describe(x: float) -> str:
        values = (f"{curve.label} {plot.figure(float(np.interp(x, curve.x, curve.y)), True)}" for curve in chart.curves)
        return f"{chart.x_label} {plot.figure(x)}: {', '.join(values)}"

    xs, ys = chart.points.T
    if point := point_at(plot, xs, ys, chart.data_rows, lambda index: describe(xs[index]), spot):
        return point
    x, function = plot.values_at(spot)[0], chart.curves[0]
    if not function.x[0] <= x <= function.x[-1]:
        return None
    return Zone(around(*plot.pixels(x, np.interp(x, function.x, function.y))[0]), describe(x))


def _rows(chart: FunctionGraph) -> Iterator[Sequence[object]]:
    yield "part", chart.x_label, chart.y_label or "value"
    for curve in chart.curves:
        yield from ((curve.label, x, y) for x, y in zip(curve.x.tolist(), curve.y.tolist(), strict=True))
    yield from ((chart.point_label or "point", x, y) for x, y in chart.points.tolist())
