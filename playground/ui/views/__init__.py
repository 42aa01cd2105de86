"""The views of the charts in `playground.core.charts`.

A chart with a module of its own, `core/charts/NAME.py`, is shown by `show_NAME(plot, chart)` in `ui/views/NAME.py`.
"""

import importlib
from collections.abc import Callable
from functools import cache, partial
from importlib.util import find_spec
from typing import Any

from playground.core.charts import Bars, Chart, Curves, Dendrogram, Histogram, Matrix, Table, Tree
from playground.ui.plotting.plot import NO_AXIS, Plot

View = Callable[[Plot, Any], None]
_COMMON = {
    Curves: ("curves", "curves"),
    Histogram: ("histogram", "histogram"),
    Table: ("tables", "table"),
    Bars: ("bars", "bars"),
    Matrix: ("confusion", "matrix"),
    Dendrogram: ("dendrogram", "dendrogram"),
    Tree: ("tree", "tree"),
}


def show(plot: Plot, chart: Chart) -> None:
    kind: type = type(chart)
    _view_of(kind)(plot, chart)


@cache
def _view_of(kind: type) -> View:
    """Imported on first use, which spares a launch some fifty modules."""
    stem = name = kind.__module__.rpartition(".")[2]
    if not find_spec(f"{__name__}.{stem}"):
        stem, name = next(place for common, place in _COMMON.items() if issubclass(kind, common))
    module = importlib.import_module(f"{__name__}.{stem}")
    return getattr(module, f"show_{name}", None) or partial(_show_painted, getattr(module, f"paint_{name}"))


def _show_painted(paint: Callable[..., Any], plot: Plot, chart: Chart) -> None:
    """For a chart that has only a painter."""
    plot.axes(NO_AXIS, NO_AXIS)

    def painted(brush: Any) -> Any:
        touchable = paint(brush, plot.rect_of(0, 1, 0, 1), chart)
        plot.reader = lambda spot: next((find(spot) for rect, find in touchable.finders if rect.contains(spot)), None)
        return touchable.zones

    plot.drawing(painted)
