"""Points about a zero line."""

from functools import partial

from playground.core.charts.scatters import Scatter
from playground.ui.charts.points import link_points, numbered
from playground.ui.paint.brush import colour
from playground.ui.plotting.axis import Axis, padded
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot


def show_scatter(plot: Plot, chart: Scatter) -> None:
    theme, reach = plot.look.theme, 1.08 * chart.reach or 1
    up, _, across = chart.label.partition(" by ")
    keys = [Key(chart.line_label, theme.accent)] if chart.line is not None else []
    plot.axes(Axis(*padded(chart.x), across), Axis(-reach, reach, up, grid=True), keys)
    plot.line(0, theme.muted, horizontal=True)
    plot.dots(chart.x, chart.y, colour(theme.muted, 0.8), 5.5 if len(chart.x) <= 150 else 3.5)
    if chart.line is not None:
        plot.curve(chart.line[:, 0], chart.line[:, 1], theme.accent, 2.4)

    def describe(index: int) -> str:
        return f"{up} {plot.figure(chart.y[index], True)} at {across} {plot.figure(chart.x[index])}"

    link_points(plot, chart.x, chart.y, chart.data_rows, describe)
    plot.rows = partial(numbered, chart.data_rows, (across, up), chart.x, chart.y)
