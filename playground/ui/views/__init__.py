"""The views of the charts in `playground.core.charts`.

A chart with a module of its own, `core/charts/NAME.py`, is shown by `show_NAME(plot, chart)` in `ui/views/NAME.py`.
"""

import importlib
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import Any

from playground.core.charts import Bars, Chart, Curves, Dendrogram, Histogram, Matrix, Table, Tree
from playground.ui.plotting.plot import Plot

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
    view: View = getattr(module, f"show_{name}")
    return view
