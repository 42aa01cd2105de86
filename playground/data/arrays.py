"""A Dataset from arrays or a DataFrame."""

from typing import Any

import numpy as np

from playground.data.cells import checked_numbers, coded
from playground.data.column import Column
from playground.data.dataset import Dataset, default_axes, unique_names
from playground.data.identifiers import identifiers
from playground.errors import InputError


def from_arrays(X: Any, y: Any = None) -> Dataset:
    """Every column of X trains, but for a DataFrame's row numbers and ids. `y` may name one of its columns."""
    if is_frame := hasattr(X, "columns") and hasattr(X, "iloc"):
        names = unique_names(map(str, X.columns))
        series = [X.iloc[:, index] for index in range(len(names))]
    else:
        table = X if isinstance(X, np.ndarray) else np.array(X, dtype=object)
        if table.ndim != 2:
            raise InputError(f"X must be a table with one row for each point, but its shape is {table.shape}.")
        names, series = unique_names([""] * table.shape[1]), list(table.T)
    if not names:
        raise InputError("X has no columns.")
    columns = [_column(name, cells) for name, cells in zip(names, series, strict=True)]
    target = y if isinstance(y, str) else None
    if y is not None and target is None:
        if np.shape(y) != (len(X),):
            raise InputError(f"y must hold one label for each of the {len(X)} rows, but its shape is {np.shape(y)}.")
        target = unique_names([*names, str(getattr(y, "name", None) or "class")])[-1]
        columns.append(_column(target, y))
    ids = identifiers(columns) if is_frame else ()
    features = tuple(name for name in names if name != target and name not in ids)
    return Dataset("Data", tuple(columns), default_axes(columns, target), target, features)


def _column(name: str, given: Any) -> Column:
    categories = getattr(getattr(given, "dtype", None), "categories", None)
    if categories is not None:
        codes = np.asarray(getattr(given, "cat", given).codes)
        kind: Any = "ordinal" if given.dtype.ordered else "nominal"
        return Column(name, kind, np.where(codes < 0, np.nan, codes), tuple(map(str, categories)))
    cells = np.asarray(given) if hasattr(given, "dtype") else np.array(given, dtype=object)
    if cells.dtype.kind == "M":
        return Column(name, "date", (cells - np.datetime64("1970-01-01")) / np.timedelta64(1, "D"))
    if cells.dtype.kind in "iuf":
        return Column(name, "numeric", checked_numbers(name, cells.astype(float)))
    absent = np.asarray(given.isna()) if hasattr(given, "isna") else [cell is None or cell != cell for cell in cells]
    values = [None if gone else cell for cell, gone in zip(cells.tolist(), absent, strict=True)]
    if all(
        cell is None or (isinstance(cell, int | float | np.number) and not isinstance(cell, bool)) for cell in values
    ):
        return Column(name, "numeric", checked_numbers(name, np.array(values, float)))
    return coded(name, ["" if cell is None else str(cell) for cell in values])
