"""Whole paths' scores, and the margin by which the true one should lead."""

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts.orders import PathScores
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.ui.charts import lanes
from playground.ui.charts.bars import HALF
from playground.ui.paint.brush import colour
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import count, num

TEXT_ROOM = 1.25  # times the reach
USUAL_FIGURE = "score −00.00"  # so that the bars start at one place
BLOCK = 18  # the least width in pixels of a mistake that is drawn by itself


def show_path_scores(plot: Plot, chart: PathScores) -> None:
    theme, names = plot.look.theme, [route.label for route in chart.routes]
    slack = ties.zeroed(chart.mistakes + chart.scores[-1] - chart.scores[0], ties.SUMMED * chart.reach)
    scores = chart.scores
    if chart.mistakes:  # rounded as in the formula
        scores = operands(slack, lambda true, rival: chart.mistakes + rival - true, *scores)
    figures = [f"score {num(score)} " for score in scores]
    start, end = min(*scores, 0), TEXT_ROOM * chart.reach
    share = lanes.share_for_figures(plot, names, [USUAL_FIGURE, *figures])
    across = Axis(end - (end - start) / (1 - share), end, ticks=False)
    plot.axes(across, lanes.lanes(names))
    for lane, (route, score) in enumerate(zip(chart.routes, scores, strict=True)):
        fill = colour(theme.of_role(route.role), 0.55 if route.role == "faint" else 0.9)
        plot.bars(0, score, lane - HALF, lane + HALF, fill)
        plot.text(start, lane, figures[lane], anchor=(1, 0.5), bold=True)
    remarks = [""] * len(names)
    if chart.mistakes:
        goal = scores[-1] + chart.mistakes
        remarks[0] = f"needs {num(slack)} more" if slack > 0 else "leads by the margin"
        remarks[-1] = f"margin for {count(chart.mistakes, 'mistake')}"
        _show_margin(plot, chart)
        plot.line(goal, theme.ink, 1.5, dashed=True)
        ends = np.maximum(scores, goal).clip(0) + 0.01 * chart.reach
        lanes.show_figures(plot, ends, remarks)

    def bar_zone(rect: QRectF, lane: int) -> Zone:
        return Zone(rect, f"{names[lane]}: score {num(scores[lane])}, {remarks[lane]}".removesuffix(", "))

    lanes.read_lanes(plot, len(names), bar_zone)
    plot.rows = lambda: [("path", "score"), *zip(names, chart.scores, strict=True)]


def _show_margin(plot: Plot, chart: PathScores) -> None:
    """A block for each mistake, crossed as it is in the trellis."""
    alert, lane = plot.look.theme.alert, len(chart.scores) - 1
    roomy = plot.box.width() / (plot.across.high - plot.across.low) >= BLOCK
    edges = chart.scores[-1] + np.linspace(0, chart.mistakes, chart.mistakes + 1 if roomy else 2)
    plot.bars(edges[:-1], edges[1:], lane - HALF, lane + HALF, colour(alert, 0.12), alert)
    for left in edges[:-1] if roomy else ():
        plot.text(left + 0.5, lane, "✕", alert, bold=True)
