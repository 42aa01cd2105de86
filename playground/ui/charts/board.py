"""One or more charts, side by side."""

from collections.abc import Sequence
from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Signal

from playground.core.charts import Chart, Matrix
from playground.core.charts.calculation import Calculation
from playground.core.charts.diagram import Diagram
from playground.ui.charts import show
from playground.ui.paint.brush import Brush
from playground.ui.paint.tiles import tiles
from playground.ui.plotting.host import paint_offscreen
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.style import Style
from playground.ui.plotting.zones import Zone

GAP = 6
NETWORK_SHARE = 0.68
USUAL_WIDTH, USUAL_HEIGHT, MOST_GROWTH = 400, 240, 2  # in a larger place than the first two, tables grow


class Board(pg.GraphicsWidget):
    """A chart keeps its pan and zoom for as long as it keeps its place."""

    dragged = Signal(object, object)  # a Plot and its Handle
    dropped = Signal()
    turned = Signal(object, object)  # a chart, and what its box says

    def __init__(self) -> None:
        super().__init__()
        self.charts: Sequence[Chart] = ()
        self._plots: list[Plot] = []

    @property
    def plots(self) -> list[Plot]:
        """One for each chart. Without any, one holds the message."""
        return self._plots[: max(len(self.charts), 1)]

    def display(self, charts: Sequence[Chart], style: Style, instead: str = "") -> None:
        before, self.charts = list(map(_identity, self.charts)), charts
        style = replace(style, most_growth=_growth(self.rect()))
        while len(self._plots) < max(len(charts), 1):
            self._add_plot()
        for index, plot in enumerate(self._plots):
            plot.setVisible(index < len(self.plots))
        for index, (plot, rect) in enumerate(zip(self.plots, places(self.rect(), charts), strict=True)):
            plot.setGeometry(rect)
            if before[index : index + 1] != list(map(_identity, charts[index : index + 1])):
                plot.forget_zoom()
            with plot.showing(style):
                show(plot, charts[index]) if charts else plot.say(instead)

    def _add_plot(self) -> None:
        plot = Plot()
        plot.setParentItem(self)  # only now does its box hear of the scene
        plot.dragged.connect(lambda handle: self.dragged.emit(plot, handle))
        plot.dropped.connect(self.dropped)
        plot.box.turned.connect(lambda pixels: self.turned.emit(self.charts[self.plots.index(plot)], pixels))
        self._plots.append(plot)

    def plot_at(self, spot: QPointF) -> Plot | None:
        return next((plot for plot in self.plots if plot.holds(spot)), None)

    def zone_at(self, spot: QPointF) -> Zone | None:
        """In the board's own pixels."""
        plot = self.plot_at(spot)
        plot = plot and plot.part_at(spot)
        if plot is None or not plot.box.sceneBoundingRect().adjusted(-6, -6, 6, 6).contains(spot):
            return None
        zone = plot.zone_at(plot.box.mapFromScene(spot))
        return zone and zone.mapped(plot.box.sceneTransform())

    @property
    def zones(self) -> list[Zone]:
        parts = (part for plot in self.plots for part in plot.parts)
        return [zone.mapped(part.box.sceneTransform()) for part in parts for zone in part.zones]


def _identity(chart: Chart) -> tuple[object, ...]:
    tables = chart.tables if isinstance(chart, Calculation) else ()
    return type(chart), chart.title, *(table.title for table in tables)


def _growth(rect: QRectF) -> float:
    growth = min(rect.width() / USUAL_WIDTH, rect.height() / USUAL_HEIGHT, MOST_GROWTH)
    return growth if growth >= 1.25 else 1


def places(rect: QRectF, charts: Sequence[Chart]) -> list[QRectF]:
    """Side by side, one above the other in a tall space, or two by two. A network needs more width than a curve."""
    number = max(len(charts), 1)
    if number == 2 and isinstance(charts[0], Diagram) and rect.height() <= rect.width():
        edge = NETWORK_SHARE * rect.width()
        return [QRectF(0, 0, edge - GAP, rect.height()), QRectF(edge, 0, rect.width() - edge, rect.height())]
    # The report of a few classes is much wider than it is tall, so in a large place it can grow more that way.
    reports = all(isinstance(chart, Matrix) and chart.rows is not None and len(chart.names) <= 3 for chart in charts)
    stacked = rect.height() > rect.width() or (reports and _growth(rect) > 1 and rect.width() < 2.4 * rect.height())
    columns = 2 if number == 4 else 1 if stacked else number
    return tiles(QRectF(QPointF(), rect.size()), number, columns, GAP)


def paint_charts(brush: Brush, rect: QRectF, charts: Sequence[Chart]) -> Board:
    """Into any painter. The board that did it is good until the next call."""
    return paint_offscreen(brush, rect, Board, lambda board, style: board.display(charts, style))
