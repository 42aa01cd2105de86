"""A table's column of symbols, read from the top down as one sequence."""

from collections.abc import Sequence

import numpy as np

from playground.data.column import MAX_CLASSES, Column
from playground.data.dataset import Array, Dataset
from playground.data.targets import is_time
from playground.errors import InputError

FEW_COLUMNS = 3  # such as a day, a symbol and its true state


def holds_symbols(column: Column) -> bool:
    whole = column.categorical or (column.kind == "numeric" and not (column.distinct % 1).any())
    return whole and 0 < len(column.distinct) <= MAX_CLASSES


def symbols_of(column: Column) -> list[str]:
    """Those that occur, in sorted order. Numbers go by their values."""
    found = [column.text(value) for value in column.distinct.tolist()]
    return sorted(found, key=int if all(map(str.isdecimal, found)) else None) if column.categorical else found


def likeliest(columns: Sequence[Column], target: str | None = None) -> Column | None:
    """Not a time, nor a name for each row, nor the target, if another will do. Of equals, the last."""

    def rank(column: Column) -> tuple[bool, bool, bool]:
        return is_time(column), len(column.distinct) == len(column.values), column.name == target

    return min(filter(holds_symbols, reversed(columns)), key=rank, default=None)


def symbol_column(table: Dataset) -> Column | None:
    """The one that was chosen to train on. Unasked, none is taken from a wide table or one of measurements."""
    if table.chosen_features and len(table.features) == 1:
        return likeliest([table.column(table.features[0])])
    measured = any(each.kind == "numeric" and (each.distinct % 1).any() for each in table.columns)
    return None if measured or len(table.columns) > FEW_COLUMNS else likeliest(table.columns, table.target)


def symbols_in(column: Column, rows: Array) -> tuple[str, ...]:
    if column.missing:
        row = int(np.isnan(column.values).argmax()) + 1
        raise InputError(f"Row {row:,} has no {column.name!r}. Every position in the sequence needs a symbol.")
    return tuple(map(column.text, column.values[rows].tolist()))
