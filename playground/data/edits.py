"""Edits to a dataset. Each returns a new one that shares the untouched columns."""

from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from playground.data.dataset import DAY_RANGE, MAX_CLASSES, UNLABELLED, Array, Column, Dataset, unique_names
from playground.errors import InputError


def add_rows(data: Dataset, rows: int) -> Dataset:
    """Append rows whose cells are all missing."""
    first_id = data.ids.max(initial=-1) + 1
    grown = tuple(replace(column, values=np.append(column.values, np.full(rows, np.nan))) for column in data.columns)
    return replace(data, columns=grown, ids=np.append(data.ids, np.arange(first_id, first_id + rows)))


def add_points(data: Dataset, positions: Array, label: int) -> Dataset:
    """Append rows at these canvas positions. Columns that are not on the canvas are left missing."""
    rows = np.arange(len(data), len(data) + len(positions))
    grown = add_rows(data, len(rows))
    target_is_quantity = data.target is not None and data.class_column is None
    return move_rows(grown if target_is_quantity else relabel_rows(grown, rows, label), rows, positions)


def move_rows(data: Dataset, rows: Array, positions: Array) -> Dataset:
    """Put rows at these canvas positions, shape (len(rows), 2), snapping to categories and whole days."""
    for name, coordinates in zip(data.axes, positions.T, strict=True):
        column = data.column(name)
        if column.categorical:
            coordinates = np.clip(np.round(coordinates), 0, len(column.levels) - 1) if column.levels else np.nan
        elif column.kind == "date":
            coordinates = np.clip(np.round(coordinates), *DAY_RANGE)
        data = data.with_columns(with_cells(column, rows, coordinates))
    return data


def remove_rows(data: Dataset, rows: Array) -> Dataset:
    kept = tuple(replace(column, values=np.delete(column.values, rows)) for column in data.columns)
    return replace(data, columns=kept, ids=np.delete(data.ids, rows))


def relabel_rows(data: Dataset, rows: Array, label: int) -> Dataset:
    """Give rows a class, creating the class, and the target column, if need be."""
    if data.target is None:
        if label == UNLABELLED:
            return data
        target = Column(unique_names([*data.names, "class"])[-1], "nominal", np.full(len(data), np.nan))
    elif data.class_column is None:
        raise InputError(f"The target {data.target!r} is a quantity, so its rows have no class to change.")
    else:
        target = data.class_column
    target = replace(target, levels=class_names(target.levels, label + 1))
    labelled = with_cells(target, rows, np.nan if label == UNLABELLED else label)
    return replace(data.with_columns(labelled), target=target.name)


def class_names(existing: tuple[str, ...], at_least: int) -> tuple[str, ...]:
    """The existing names, then unused letters."""
    letters = [*ascii_uppercase, *(letter * 2 for letter in ascii_uppercase)]
    unused = [name for name in letters if name not in existing]
    return (*existing, *unused[: max(0, min(at_least, MAX_CLASSES) - len(existing))])


def with_cells(column: Column, rows: Array, values: Array | float) -> Column:
    cells = column.values.copy()
    cells[rows] = values
    return replace(column, values=cells)
