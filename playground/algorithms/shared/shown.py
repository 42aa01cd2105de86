"""The rows and columns that a picture has room for."""

import numpy as np

from playground.core.algorithm import Data
from playground.textbook.arrays import Array


def evenly(rows: int, most: int) -> Array:
    """From all through the table, which may be sorted by class."""
    return np.linspace(0, rows - 1, min(rows, most)).round().astype(int)


def axis_columns(data: Data) -> list[int]:
    """The two on the canvas's axes, as far as they are trained on. A lone column is on both."""
    names = list(data.table.features) if data.table else []
    on_axes = [names.index(name) for name in data.table.axes if name in names] if data.table else []
    columns = list(dict.fromkeys(column for column in (*on_axes, 0, 1) if column < data.X.shape[1]))
    return [columns[0], columns[:2][-1]]
