"""The views of the charts in `playground.core.charts`. `HeatGrid` is shown by `show_heat_grid` in `heat_grid.py`."""

import importlib
import re
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import Any

from PySide6.QtCore import QRectF

from playground.core.charts import Chart
from playground.ui.paint.tiles import tiles
from playground.ui.plotting.plot import Plot

View = Callable[[Plot, Any], None]
GAP = 8
WIDE = 1.8  # times the height


def show(plot: Plot, chart: Chart) -> None:
    if not chart.above:
        _show_alone(plot, chart)
        return
    parts = plot.split(_places(plot.width(), plot.height(), chart))
    for part, each in zip(parts, (chart, *chart.above), strict=True):
        _show_alone(part, each)
    plot.rows = parts[0].rows


def _places(width: float, height: float, chart: Chart) -> list[QRectF]:
    """Of the chart itself, and then of those above or beside it."""
    if chart.beside and width > WIDE * height:
        own = QRectF(width * chart.above_share, 0, width * (1 - chart.above_share), height)
        room = QRectF(0, 0, own.left() - GAP, height)
    else:
        own = QRectF(0, height * chart.above_share, width, height * (1 - chart.above_share))
        room = QRectF(0, 0, width, own.top() - GAP)
    return [own, *tiles(room, len(chart.above), len(chart.above), GAP)]


def _show_alone(plot: Plot, chart: Chart) -> None:
    kind: type = type(chart)
    _view_of(kind)(plot, chart)


@cache
def _view_of(kind: type) -> View:
    """Its own, or its nearest base's. Imported on first use, which spares a launch some fifty modules."""
    built_in = (each for each in kind.__mro__ if each.__module__.startswith(Chart.__module__))
    names = (re.sub("(?<=.)(?=[A-Z])", "_", each.__name__).lower() for each in built_in)
    name = next(name for name in names if find_spec(f"{__name__}.{name}"))
    view: View = getattr(importlib.import_module(f"{__name__}.{name}"), f"show_{name}")
    return view
