"""A row that lacks the value on an axis waits in that axis's margin."""

import numpy as np

from playground.core.algorithm import Data
from playground.core.marks import Boxes, Mark
from playground.data.stages import known
from playground.textbook.arrays import Array

GAPS = (0.035, 0.085)  # from the lowest value to the middle of the margin, as a share of the range: across, and up
CATEGORY_GAP = 0.5
GOLDEN = 0.6180339887


def margins(data: Data) -> dict[int, tuple[float, float]]:
    """The middle and the half width of each margin, by feature."""
    found, axes = {}, data.table.axes if data.table else ()
    for column, feature in enumerate(data.features):
        if feature.name in axes and len(values := known(data.X[:, column])):
            gap = GAPS[axes.index(feature.name)] * (np.ptp(values) or 1) + CATEGORY_GAP * feature.categorical
            found[column] = values.min() - gap, gap / (5 if feature.categorical else 2)
    return found


def with_margins(data: Data, table: Array) -> Array:
    """Where the rows that had gaps are drawn. Those of one category are spread out, like the complete rows."""
    categorical = np.array([feature.categorical for feature in data.features])
    placed = table + np.outer(np.arange(len(table)) * GOLDEN % 1 - 0.5, categorical / 2)
    for column, (middle, _) in margins(data).items():
        placed[np.isnan(table[:, column]), column] = middle
    return placed


def margin_marks(data: Data, table: Array) -> list[Mark]:
    """A band for each margin in which a row is waiting."""
    marks: list[Mark] = []
    for column, (middle, half) in margins(data).items():
        if np.isnan(table[:, column]).any():
            here = np.arange(table.shape[1]) == column
            low, high = np.where(here, middle - half, -np.inf), np.where(here, middle + half, np.inf)
            marks.append(Boxes(low, high, label=f"{data.features[column].name} missing", role="alert"))
    return marks
