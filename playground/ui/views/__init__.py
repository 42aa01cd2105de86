"""The charts of `playground.core.charts`, painted.

A chart with a module of its own, `core/charts/NAME.py`, is painted by `paint_NAME` in `ui/views/NAME.py`.
"""

import importlib
from collections.abc import Callable, Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

from PySide6.QtCore import QRectF

from playground.core.charts import Bars, Chart, Curves, Dendrogram, Histogram, Matrix, Table, Tree
from playground.ui.paint.brush import Brush
from playground.ui.views import tables
from playground.ui.views.common import Touchable

_COMMON = {
    Curves: ("plots", "curves"),
    Histogram: ("plots", "histogram"),
    Table: ("tables", "table"),
    Bars: ("tables", "bars"),
    Matrix: ("confusion", "matrix"),
    Dendrogram: ("dendrogram", "dendrogram"),
    Tree: ("tree", "tree"),
}


@cache
def painter_of(kind: type) -> Callable[[Brush, QRectF, Any], Touchable]:
    """Imported on first use, which spares a launch some fifty modules."""
    module = name = kind.__module__.rpartition(".")[2]
    if not find_spec(f"{__name__}.{module}"):
        module, name = next(place for common, place in _COMMON.items() if issubclass(kind, common))
    return getattr(importlib.import_module(f"{__name__}.{module}"), f"paint_{name}")


def paint_charts(brush: Brush, rect: QRectF, charts: Sequence[Chart]) -> Touchable:
    """Side by side, or one above the other in a tall space."""
    whole, tall = Touchable(), rect.height() > rect.width()
    for index, chart in enumerate(charts):
        width, height = (
            (rect.width(), rect.height() / len(charts)) if tall else (rect.width() / len(charts), rect.height())
        )
        part = QRectF(rect.left() + index * width * (not tall), rect.top() + index * height * tall, width, height)
        touchable = painter_of(type(chart))(brush, part, chart)  # type: ignore[arg-type]
        whole = Touchable(whole.slider or touchable.slider, whole.zones + touchable.zones)
    return whole


def needed_height(chart: Chart) -> int:
    """To show every row."""
    rows = len(chart.rows) if isinstance(chart, Table) else len(chart.labels) if isinstance(chart, Bars) else 0
    return (rows + 1) * tables.ROW
