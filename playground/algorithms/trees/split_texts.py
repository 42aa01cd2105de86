"""A table's columns as the textbook's trees take them, and their splits in words, in the table's own units."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from playground.algorithms.shared.scales import scaling_offset
from playground.core.algorithm import Data
from playground.data.dataset import Array, Column
from playground.printing.rounding import threshold
from playground.textbook.trees.features import Kind, Kinds, midpoint
from playground.textbook.trees.tree import Split
from playground.wording import Rounded, num

SECONDS_A_DAY = 86_400
SURE_DIGITS = 14  # of a float that has been scaled and restored


def has_many_way_splits(data: Data) -> bool:
    return any(feature.kind == "nominal" and len(feature.levels) > 2 for feature in data.features)


def unscaled_column(data: Data, feature: int) -> Column:
    column = data.features[feature]
    if data.scaler is None or column.categorical:
        return column
    name = column.name.removeprefix("scaled ")
    in_table = (each for each in (data.table.columns if data.table else ()) if each.name == name)
    return next(in_table, None) or replace(column, name=name)


@dataclass(frozen=True, eq=False)
class SplitTexts:
    """The steps of a run share one, so that each threshold is worded once."""

    data: Data
    _thresholds: dict[tuple[int, tuple[float, ...]], str] = field(default_factory=dict)

    def question(self, split: Split) -> str:
        return self.data.features[split.feature].name if split.levels else self.condition(split, 0)

    def answer(self, split: Split, branch: int) -> str:
        return self.data.features[split.feature].levels[split.levels[branch]] if split.levels else ("yes", "no")[branch]

    def condition(self, split: Split, branch: int, x: Array | None = None) -> str:
        if split.levels:
            return f"{self.question(split)} = {self.answer(split, branch)}"
        return f"{self.columns[split.feature].name} {'≤>'[branch]} {self.threshold(split.feature, split.gap, x)}"

    def threshold(self, feature: int, gap: tuple[float, ...], x: Array | None = None) -> str:
        """Every row of the table, held out or not, is on the side of this that the model sends it. So is `x`."""
        if x is None and (feature, gap) in self._thresholds:
            return self._thresholds[feature, gap]
        low, high = gap
        limit = midpoint(low, high, self.kinds[feature])
        column, scaler = self.columns[feature], self.data.scaler
        unit, origin = (float(scaler.unit[feature]), float(scaler.origin[feature])) if scaler else (1, 0)
        if column.categorical:
            text = column.text(math.floor(limit))
        elif column.kind == "date":
            text = date_text(column, limit * unit + origin)
        else:
            values = column.values if x is None else np.append(column.values, x[feature] * unit + origin)
            low, high, limit = (float(value * unit + origin) for value in (low, high, limit))
            text = number_text(values, low, high, limit, scale=max(abs(low), abs(high), abs(origin)))
        return self._thresholds.setdefault((feature, gap), text) if x is None else text

    @cached_property
    def columns(self) -> list[Column]:
        return [unscaled_column(self.data, feature) for feature in range(len(self.data.features))]

    @cached_property
    def kinds(self) -> Kinds:
        return {
            feature: Kind(len(column.levels), column.kind == "nominal", scaling_offset(self.data, feature))
            for feature, column in enumerate(self.data.features)
        }


def date_text(column: Column, limit: float) -> str:
    if not (column.values > np.floor(column.values)).any():
        return column.text(math.floor(limit))
    text = column.text(math.floor(limit * SECONDS_A_DAY) / SECONDS_A_DAY)
    return text if " " in text else f"{text} 00:00:00"


def number_text(values: Array, low: float, high: float, limit: float, scale: float) -> str:
    middle, reach = (low + high) / 2, (high - low) / 10
    if abs((tidy := round(middle, SURE_DIGITS - 1 - math.floor(math.log10(scale)))) - middle) < reach / 100:
        middle = tidy
    if (2 * middle).is_integer() and abs(middle) < 1e15:
        return num(Rounded(middle))
    close = values[(values > middle - reach) & (values < middle + reach)]
    lower = close[close <= limit].max(initial=middle - reach)
    upper = close[close > limit].min(initial=middle + reach)
    return num(threshold(max(middle, lower), [lower, upper]))
