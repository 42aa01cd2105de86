"""The views of the charts in `playground.core.charts`. `HeatGrid` is shown by `show_heat_grid` in `heat_grid.py`."""

import importlib
import re
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import Any

from playground.core.charts import Chart
from playground.ui.plotting.plot import Plot

View = Callable[[Plot, Any], None]


def show(plot: Plot, chart: Chart) -> None:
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
