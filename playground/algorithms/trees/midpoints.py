"""The threshold between two neighbouring values of a feature, and how it is printed in the table's own units."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from playground.algorithms.shared.scales import scaling_offset
from playground.core.algorithm import Data
from playground.data.dataset import Column
from playground.printing.rounding import threshold
from playground.textbook import ties
from playground.wording import Rounded, num

SECONDS_A_DAY = 86_400
SURE_DIGITS = 14  # of a float that has been scaled and restored


def unscaled_column(data: Data, feature: int) -> Column:
    column = data.features[feature]
    if data.scaler is None or column.categorical:
        return column
    name = column.name.removeprefix("scaled ")
    in_table = (each for each in (data.table.columns if data.table else ()) if each.name == name)
    return next(in_table, None) or replace(column, name=name)


@dataclass(frozen=True, eq=False)
class Midpoint:
    data: Data
    feature: int
    low: float
    high: float

    @property
    def value(self) -> float:
        return (self.low + self.high) / 2

    @cached_property
    def limit(self) -> float:
        """The most that counts as no more than the midpoint. In floats, 0.4 is over (0.1 + 0.7) / 2."""
        if self.data.features[self.feature].categorical:
            return math.floor(self.value) + 0.5
        scale = max(abs(self.low), abs(self.high)) + scaling_offset(self.data, self.feature)
        limit = self.value + min(ties.TOLERANCE * scale, (self.high - self.low) / 1000)
        return float(limit if limit < self.high else self.low)  # neighbouring floats have no middle

    @cached_property
    def column(self) -> Column:
        return unscaled_column(self.data, self.feature)

    @cached_property
    def text(self) -> str:
        """Every row of the table, held out or not, is on the side of this that the model sends it."""
        if self.column.categorical:
            return self.column.text(math.floor(self.limit))
        return self._date() if self.column.kind == "date" else self._number([])

    def text_beside(self, value: float) -> str:
        """The same, and true for this value as well."""
        return self._number([self._restored(value)]) if self.column.kind == "numeric" else self.text

    def _restored(self, value: float) -> float:
        scaler = self.data.scaler
        return float(value * scaler.unit[self.feature] + scaler.origin[self.feature] if scaler else value)

    def _date(self) -> str:
        limit, days = self._restored(self.limit), self.column.values
        if not (days > np.floor(days)).any():
            return self.column.text(math.floor(limit))
        text = self.column.text(math.floor(limit * SECONDS_A_DAY) / SECONDS_A_DAY)
        return text if " " in text else f"{text} 00:00:00"

    def _number(self, others: list[float]) -> str:
        low, high, limit = map(self._restored, (self.low, self.high, self.limit))
        scale = max(abs(low), abs(high), abs(self._restored(0)))
        middle, reach = (low + high) / 2, (high - low) / 10
        if abs((tidy := round(middle, SURE_DIGITS - 1 - math.floor(math.log10(scale)))) - middle) < reach / 100:
            middle = tidy
        if (2 * middle).is_integer() and abs(middle) < 1e15:
            return num(Rounded(middle))
        values = self.column.values
        close = np.append(values[(values > middle - reach) & (values < middle + reach)], others)
        lower = close[close <= limit].max(initial=middle - reach)
        upper = close[close > limit].min(initial=middle + reach)
        return num(threshold(max(middle, lower), [lower, upper]))
