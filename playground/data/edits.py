"""Edits to a dataset. Each returns a new one that shares the untouched columns."""

from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from playground.data.cells import MISSING, coded, day, is_number, typed_value
from playground.data.column import MAX_CLASSES, Column, Kind
from playground.data.dataset import DAY_RANGE, UNLABELLED, Array, Dataset, default_axes, unique_names
from playground.data.words import recounted
from playground.errors import InputError

ANOMALY_KINDS = ("global", "contextual", "collective")  # as class names, they tell a detector what it should find
NORMAL = "normal"


def add_rows(data: Dataset, rows: int) -> Dataset:
    """Append rows whose cells are all missing."""
    first_id = data.ids.max(initial=-1) + 1
    grown = tuple(replace(column, values=np.append(column.values, np.full(rows, np.nan))) for column in data.columns)
    return replace(data, columns=grown, ids=np.append(data.ids, np.arange(first_id, first_id + rows)))


def add_points(data: Dataset, positions: Array, label: int, value: float | None = None) -> Dataset:
    """Append rows at these canvas positions, with a class or with a target `value`. Other cells are left missing."""
    rows = np.arange(len(data), len(data) + len(positions))
    grown = add_rows(data, len(rows))
    if data.target is not None and value is not None:
        grown = grown.with_columns(with_cells(grown.column(data.target), rows, value))
    elif data.target not in data.axes and (data.target is None or data.class_column):
        grown = relabel_rows(grown, rows, label)
    return move_rows(grown, rows, positions)


def add_anomalies(data: Dataset, positions: Array) -> Dataset:
    """Several at once are collective. One is global if it is beyond the other points on an axis, else contextual."""
    if data.target is None:
        classes = Column(unique_names([*data.names, "class"])[-1], "nominal", np.zeros(len(data)), (NORMAL,))
        data = replace(data.with_columns(classes), target=classes.name)
    if data.class_column is None or data.target in data.axes:
        cause = "is a quantity" if data.class_column is None else "is on an axis"
        raise InputError(f"An anomaly is marked by its class, but the target {data.target!r} {cause}. Set it to none.")
    planted = np.isin(data.labels, [index for index, name in enumerate(data.classes) if name in ANOMALY_KINDS])
    usual = data.matrix(data.axes)[~planted]
    within = (usual <= positions[0]).any(axis=0).all() and (usual >= positions[0]).any(axis=0).all()
    target, label = typed_value(data.class_column, ANOMALY_KINDS[2 if len(positions) > 1 else int(within)])
    return add_points(data.with_columns(target), positions, int(label))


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


def type_cell(data: Dataset, row: int, name: str, text: str) -> Dataset:
    """The row after the last is a new one. The first thing typed into an empty column sets its kind."""
    column = (grown := add_rows(data, 1) if row == len(data) else data).column(name)
    if column.missing == len(grown) and not column.levels and text.strip() not in MISSING:
        kind: Kind = "numeric" if is_number(text.strip()) else "nominal" if day(text.strip(), True) is None else "date"
        column = replace(column, kind=kind)
    column, value = typed_value(column, text)
    return recounted(data, grown.with_columns(with_cells(column, np.array([row]), value)))


def add_column(data: Dataset) -> Dataset:
    name = unique_names([*data.names, ""])[-1]
    return data.with_columns(Column(name, "numeric", np.full(len(data), np.nan)))


def remove_column(data: Dataset, name: str) -> Dataset:
    columns = tuple(column for column in data.columns if column.name != name)
    if not columns:
        raise InputError("A table needs at least one column.")
    target = None if data.target == name else data.target
    axes = default_axes(columns, target) if name in data.axes else data.axes
    features = tuple(feature for feature in data.chosen_features or () if feature != name)
    return replace(data, columns=columns, target=target, axes=axes, chosen_features=features or None)


def rename_column(data: Dataset, old: str, new: str) -> Dataset:
    if not new or (new != old and new in data.names):
        raise InputError(f"There is already a column called {new!r}." if new else "A column needs a name.")

    def renamed(name: str) -> str:
        return new if name == old else name

    return replace(
        data,
        columns=tuple(replace(column, name=renamed(column.name)) for column in data.columns),
        axes=(renamed(data.axes[0]), renamed(data.axes[1])),
        target=data.target and renamed(data.target),
        chosen_features=data.chosen_features and tuple(map(renamed, data.chosen_features)),
    )


def convert_column(data: Dataset, name: str, kind: Kind, order: tuple[str, ...] = ()) -> Dataset:
    """Refuses if a cell would be lost."""
    column = data.column(name)
    cells = [column.text(value) for value in column.values.tolist()]
    converted = Column(name, kind, np.empty(0))
    if converted.categorical:
        return data.with_columns(coded(name, cells, kind, order or column.levels))
    values = {cell: typed_value(converted, cell)[1] for cell in dict.fromkeys(cells)}
    return data.with_columns(replace(converted, values=np.array([values[cell] for cell in cells])))


def empty_table() -> Dataset:
    columns = tuple(Column(name, "numeric", np.empty(0)) for name in ("x1", "x2", "class"))
    return Dataset("Table", columns, ("x1", "x2"), "class")
