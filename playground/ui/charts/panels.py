"""A figure of several panels."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.panels import (
    Area,
    CausalDiagram,
    ClassPoints,
    Layer,
    LinearRegions,
    Panel,
    Panels,
    Scale,
    Spots,
    Trace,
)
from playground.engine.fields.polygons import CORNERS, flat_regions
from playground.engine.frame import Viewport
from playground.ui.charts.causal_diagram import show_causal_diagram
from playground.ui.charts.points import class_keys, point_at, show_glyphs, table_classes
from playground.ui.paint.brush import colour
from playground.ui.paint.points import Glyph, Glyphs, radius_for
from playground.ui.paint.tiles import tiles
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import percent

GAP = 10
NARROW = 460  # pixels


def show_panels(plot: Plot, chart: Panels) -> None:
    width, height, panels = plot.width() + GAP, plot.height() + GAP, chart.panels
    if plot.width() < NARROW:
        panels = [panel for panel in panels if not panel.optional]
        rects = tiles(QRectF(0, 0, width, height), len(panels), 1)
    else:
        places = (panel.place for panel in panels)
        rects = [QRectF(at.left * width, at.top * height, at.width * width, at.height * height) for at in places]
    for part, panel in zip(plot.split([rect.adjusted(0, 0, -GAP, -GAP) for rect in rects]), panels, strict=True):
        if isinstance(panel, CausalDiagram):
            show_causal_diagram(part, panel)
        else:
            _show_panel(part, panel)
    plot.rows = partial(_rows, chart)


def _show_panel(plot: Plot, panel: Panel) -> None:
    layers = [layer for layer in panel.layers if np.isfinite(layer.xy).any()]
    keys = [Key(panel.heading, look="title")] if panel.heading else []
    keys += [key for layer in panel.layers for key in _keys(plot, layer)]
    up = _axis(panel.up, grid=panel.up.percent)
    plot.axes(_axis(panel.across), up, keys, aspect=1 if panel.same_scale else None)
    for layer in layers:
        _show_layer(plot, layer)
    plot.reader = partial(_read, plot, [layer for layer in layers if isinstance(layer, ClassPoints | Spots | Trace)])


def _axis(scale: Scale, grid: bool = False) -> Axis:
    return Axis(
        scale.low, scale.high, scale.label, scale.log, scale.percent, names=scale.names, grid=grid, ticks=scale.ticks
    )


def _ink(plot: Plot, layer: Layer) -> str:
    return plot.look.theme.of_role(layer.role) if layer.group is None else plot.look.group(layer.group)


def _keys(plot: Plot, layer: Layer) -> list[Key]:
    if isinstance(layer, ClassPoints):
        crossed = Key(layer.label, glyph=Glyph(0, -1, wrong=True))
        return class_keys(plot, layer.classes) + [crossed] * bool(layer.label)
    if not layer.label:
        return []
    if isinstance(layer, Area):
        return [Key(layer.label, colour(_ink(plot, layer), max(layer.opacity, 0.3)), "patch")]
    if isinstance(layer, Trace):
        return [Key(layer.label, _ink(plot, layer), "dashed" if layer.dashed else "line")]
    return [Key(layer.label, _ink(plot, layer), "dot")]


def _show_layer(plot: Plot, layer: Layer) -> None:
    (x, y), ink = layer.xy.T, _ink(plot, layer)
    match layer:
        case Trace():
            plot.curve(x, y, ink, layer.width, layer.dashed)
            if layer.tipped:
                plot.dots(x[-1:], y[-1:], ink, 9)
        case Area():
            plot.area(x, y, colour(ink, layer.opacity))
        case Spots(hollow=True):
            plot.dots(x, y, None, layer.size, ink, 2)
        case Spots():
            plot.dots(x, y, colour(ink, 0.55 if layer.role == "faint" else 1), layer.size)
        case ClassPoints():
            faint = np.full(len(x), layer.role == "faint")
            glyphs = Glyphs(table_classes(plot, layer.groups), wrong=layer.wrong, faint=faint)
            radius = radius_for(len(x)) * (1.4 if layer.role == "focus" else 0.9)
            show_glyphs(plot, x, y, glyphs, round(radius, 1))
        case LinearRegions():
            _show_regions(plot, layer, ink)


def _show_regions(plot: Plot, layer: LinearRegions, ink: str) -> None:
    (left, bottom), (right, top) = layer.xy
    corners = np.insert(layer.xy[0] + CORNERS * np.ptp(layer.xy, axis=0), 0, 1, axis=1)
    found = flat_regions(Viewport(left, right, bottom, top), corners @ layer.weights.T)
    for group, [outline] in found.regions:
        plot.area(outline[:, 0], outline[:, 1], colour(plot.look.group(group), 0.7 * plot.look.theme.tint))
    for side in found.boundary:
        plot.curve(side[:, 0], side[:, 1], ink, 3, layer.dashed)


def _read(plot: Plot, layers: list[Layer], spot: QPointF) -> Zone | None:
    def describe(layer: Layer, index: int) -> str:
        x, y = layer.xy[index]
        height = percent(y) if plot.up.percent else plot.figure(y, upright=True)
        return f"{plot.figure(x)}, {height}"

    found = (
        point_at(plot, layer.xy[:, 0], layer.xy[:, 1], None, partial(describe, layer), spot) for layer in layers[::-1]
    )
    return next((zone for zone in found if zone), None)


def _rows(chart: Panels) -> Iterator[tuple[object, ...]]:
    yield "panel", "series", "across", "up"
    for panel in chart.panels:
        for layer in panel.layers if isinstance(panel, Panel) else ():
            places = layer.xy[np.isfinite(layer.xy).all(axis=1)].tolist()
            for x, y in () if isinstance(layer, LinearRegions) else dict.fromkeys(map(tuple, places)):
                yield panel.heading, layer.label, x, y
