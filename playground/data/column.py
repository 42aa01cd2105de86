"""One column of a table."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Literal

import numpy as np

from playground.textbook.arrays import Array

Kind = Literal["numeric", "nominal", "ordinal", "date", "text"]

MAX_CLASSES = 30
NEARLY_EMPTY = 0.2  # of a column's cells are filled, or fewer
EPOCH = datetime(1970, 1, 1)


def read_only(values: Any, dtype: Any = float) -> Array:
    array = np.asarray(values, dtype=dtype).view()
    array.flags.writeable = False
    return array


def exact_text(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value)).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class Column:
    """Every cell is a float: a number, an index into `levels`, or days since 1970. NaN is a missing cell."""

    name: str
    kind: Kind
    values: Array
    levels: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", read_only(self.values))

    @property
    def categorical(self) -> bool:
        return self.kind in ("nominal", "ordinal", "text")

    @property
    def missing(self) -> int:
        return int(np.isnan(self.values).sum())

    @property
    def known(self) -> Array:
        """The values that are not missing."""
        return self.values[~np.isnan(self.values)]

    def text(self, value: float) -> str:
        """A value as a file would hold it; empty if missing."""
        if np.isnan(value):
            return ""
        if self.categorical:
            return self.levels[int(value)]
        if self.kind == "date":
            return (EPOCH + timedelta(seconds=round(value * 86_400))).isoformat(" ").removesuffix(" 00:00:00")
        return exact_text(value)

    def as_nominal(self) -> Column:
        """The same cells with each distinct value as a level, as when 0 and 1 stand for classes."""
        if self.categorical:
            return self
        known = ~np.isnan(self.values)
        distinct, inverse = np.unique(self.values[known], return_inverse=True)
        codes = np.full(len(known), np.nan)
        codes[known] = inverse
        return Column(self.name, "nominal", codes, tuple(map(self.text, distinct)))

    @cached_property
    def can_be_classes(self) -> bool:
        if self.categorical:
            return len(self.levels) <= MAX_CLASSES
        return len(self.distinct) <= MAX_CLASSES

    @cached_property
    def distinct(self) -> Array:
        """The different values, in rising order."""
        return np.unique(self.known)

    @property
    def nearly_empty(self) -> bool:
        return len(self.values) - self.missing < NEARLY_EMPTY * len(self.values)
