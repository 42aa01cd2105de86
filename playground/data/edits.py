"""Edits to a dataset. Each returns a new one that shares the untouched columns."""

from dataclasses import replace
from itertools import count
from string import ascii_uppercase

import numpy as np

from playground.data.cells import MISSING, coded, day, fraction, is_number, typed_value
from playground.data.column import MAX_CLASSES, Column, Kind
from playground.data.dataset import BY_HAND, DAY_RANGE, UNLABELLED, Array, Dataset, default_axes, unique_names
from playground.data.distance_matrix import distance_matrix
from playground.data.identifiers import NUMBERING, next_names
from playground.data.words import recounted, texts_of
from playground.errors import InputError

ANOMALY_KINDS = ("global", "contextual", "collective")  # as class names, they tell a detector what it should find
NORMAL = "normal"


def add_rows(data: Dataset, rows: int) -> Dataset:
    """Append rows whose cells are all missing."""
    first_id = data.ids.max(initial=-1) + 1
    grown = tuple(replace(column, values=np.append(column.values, np.full(rows, np.nan))) for column in data.columns)
    return replace(data, columns=grown, ids=np.append(data.ids, np.arange(first_id, first_id + rows)))


def add_points(data: Dataset, positions: Array, label: int, value: float | None = None) -> Dataset:
    """Append rows at these canvas positions, with a class or with a target `value`. They get the next names."""
    if matrix := distance_matrix(data):
        raise InputError(f"The points of a {matrix.kind} have no coordinates, so none can be placed. Edit its table.")
    rows = np.arange(len(data), len(data) + len(positions))
    grown = add_rows(data, len(rows))
    if data.name_column and data.name_column.name not in data.axes:
        names = grown.column(data.name_column.name)
        for row, name in zip(rows.tolist(), next_names(data.name_column, len(rows)), strict=True):
            names, code = typed_value(names, name)
            names = with_cells(names, row, code)
        grown = grown.with_columns(names)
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


def with_cells(column: Column, rows: Array | int, values: Array | float) -> Column:
    cells = column.values.copy()
    cells[rows] = values
    return replace(column, values=cells)


def type_cell(data: Dataset, row: int, name: str, text: str) -> Dataset:
    """The row after the last is a new one. The first thing typed into an empty column sets its kind."""
    grown = _ready_for(add_rows(data, 1) if row == len(data) else data, name, text)
    column = grown.column(name)
    if column.missing == len(grown) and not column.levels and text.strip() not in MISSING:
        numeric = is_number(text.strip()) or ("/" in text and fraction(text) is not None)
        kind: Kind = "numeric" if numeric else "nominal" if day(text.strip(), True) is None else "date"
        column = replace(column, kind=kind)
    column, value = typed_value(column, text)
    typed = recounted(data, grown.with_columns(with_cells(column, np.array([row]), value)))
    return _with_roles_following(data, typed)


def _ready_for(data: Dataset, name: str, text: str) -> Dataset:
    """Classes or rows that are all numbered so far get names when a word joins them."""
    column = data.column(name)
    numbered = data.class_column if name == data.target else column is data.name_column and len(data) <= BY_HAND
    if column.kind == "numeric" and numbered:
        try:
            typed_value(column, text)
        except InputError:
            return data.with_columns(column.as_nominal()) if text.strip()[0].isalpha() else data
    return data


def _first_columns(data: Dataset) -> tuple[str, str]:
    names = data.trainable[:2] or data.axes
    return names[0], names[-1]


def _filled_columns(data: Dataset) -> list[str]:
    return [name for name in data.trainable if len(data.column(name).distinct)]


def _with_roles_following(before: Dataset, after: Dataset) -> Dataset:
    """While a small table is typed in, its names keep off the axes, and a new column trains if all the others do."""
    if len(after) > BY_HAND or before.trainable == after.trainable == _filled_columns(before):
        return after
    if before.axes == _first_columns(before):
        after = replace(after, axes=_first_columns(after))
    filled_before, filled = _filled_columns(before), _filled_columns(after)
    if set(filled_before) <= set(before.features) <= set(before.trainable) and filled != filled_before:
        after = replace(after, chosen_features=None if set(filled) <= set(after.axes) else tuple(filled))
    return after


def is_numbered(data: Dataset) -> bool:
    column = data.name_column
    return column is not None and column.name == NUMBERING and not column.categorical


def toggle_numbers(data: Dataset) -> Dataset:
    """A first column of row numbers, which then name the points; or the table without it."""
    if is_numbered(data):
        return remove_column(data, NUMBERING)
    if data.name_column or NUMBERING in data.names:
        taken = data.name_column.name if data.name_column else NUMBERING
        raise InputError(f"The table has a column of names already: {taken!r}.")
    if not 0 < len(data) <= BY_HAND:
        raise InputError(f"From 1 to {BY_HAND} points can be numbered, and there are {len(data):,}.")
    return replace(data, columns=(Column(NUMBERING, "numeric", np.arange(1, len(data) + 1)), *data.columns))


def add_column(data: Dataset) -> Dataset:
    """At the end, but before a target that stands there."""
    place = len(data.columns) - (data.names[-1] == data.target)
    name = next(name for number in count(place + 1) if (name := f"x{number}") not in data.names)
    column = Column(name, "numeric", np.full(len(data), np.nan))
    return _with_roles_following(data, replace(data, columns=(*data.columns[:place], column, *data.columns[place:])))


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

    after = replace(
        data,
        columns=tuple(replace(column, name=renamed(column.name)) for column in data.columns),
        axes=(renamed(data.axes[0]), renamed(data.axes[1])),
        target=data.target and renamed(data.target),
        chosen_features=data.chosen_features and tuple(map(renamed, data.chosen_features)),
    )
    return _with_roles_following(data, after) if new in after.identifiers and old not in data.identifiers else after


def convert_column(data: Dataset, name: str, kind: Kind, order: tuple[str, ...] = ()) -> Dataset:
    """Refuses if a cell would be lost."""
    column = data.column(name)
    cells = texts_of(column)
    converted = Column(name, kind, np.empty(0))
    if converted.categorical:
        return data.with_columns(coded(name, cells, kind, order or column.levels))
    values = {cell: typed_value(converted, cell)[1] for cell in dict.fromkeys(cells)}
    return data.with_columns(replace(converted, values=np.array([values[cell] for cell in cells])))


def empty_table() -> Dataset:
    columns = tuple(Column(name, "numeric", np.empty(0)) for name in ("x1", "x2", "class"))
    return Dataset("Table", columns, ("x1", "x2"), "class")
