"""A dataset to and from its saved form: rows of an id and then one cell for each column."""

import math

import msgspec
import numpy as np

from playground.data.cells import checked_numbers, day
from playground.data.column import Column
from playground.data.dataset import DAY_RANGE, Dataset, Recipe
from playground.data.synthetic.generators import GENERATORS
from playground.errors import InputError
from playground.scenes.schema import Cell, Rows, SavedColumn, SavedData, SavedRecipe


def saved_data(data: Dataset) -> SavedData:
    rows = zip(data.ids.tolist(), *map(_saved_cells, data.columns), strict=True)
    return SavedData(
        data.name,
        data.credit,
        SavedRecipe(**vars(data.recipe)) if data.recipe else None,
        data.axes,
        data.target,
        data.chosen_features,
        [SavedColumn(column.name, column.kind, column.levels) for column in data.columns],
        msgspec.Raw(b"[\n" + b",\n".join(map(msgspec.json.encode, rows)) + b"\n]"),
    )


def _saved_cells(column: Column) -> list[Cell]:
    values = column.values.tolist()
    if column.kind == "numeric":
        return values  # NaN is written as null
    texts = {value: column.text(value) for value in values if not math.isnan(value)}
    # A date's text stops at whole seconds; a finer one stays a number of days.
    exact = {value: text if column.categorical or day(text, True) == value else value for value, text in texts.items()}
    return [exact.get(value) for value in values]


def restored_data(saved: SavedData) -> Dataset:
    rows = msgspec.json.decode(saved.rows, type=Rows)
    for number, row in enumerate(rows, 1):
        if len(row) != len(saved.columns) + 1:
            raise InputError(
                f"Row {number} should have an id and {len(saved.columns)} cells, but has {len(row)} entries."
            )
        if not isinstance(row[0], float) or row[0] % 1 or not 0 <= row[0] < 2**53:
            raise InputError(f"Row {number} does not start with a whole number as its id.")
    if len({column.name for column in saved.columns}) < len(saved.columns):
        raise InputError("Two columns have the same name.")
    columns = tuple(
        _restored_column(column, [row[index] for row in rows]) for index, column in enumerate(saved.columns, 1)
    )
    recipe = Recipe(**msgspec.structs.asdict(saved.recipe)) if saved.recipe else None
    if recipe and recipe.generator not in GENERATORS:
        raise InputError(f"There is no generator {recipe.generator!r}.")
    ids = np.array([row[0] for row in rows])
    return Dataset(saved.name, columns, saved.axes, saved.target, saved.features, ids, saved.credit, recipe)


def _restored_column(saved: SavedColumn, cells: list[Cell]) -> Column:
    column = Column(saved.name, saved.kind, np.empty(0), saved.levels)
    codes = {level: code for code, level in enumerate(saved.levels)}

    def value(row: int, cell: Cell) -> float:
        if cell is None:
            return math.nan
        if isinstance(cell, str):
            found = day(cell, True) if saved.kind == "date" else codes.get(cell) if column.categorical else None
        else:
            fits = DAY_RANGE[0] <= cell <= DAY_RANGE[1] if saved.kind == "date" else saved.kind == "numeric"
            found = cell if fits else None
        if found is None:
            raise InputError(
                f"Row {row} holds {str(cell)[:30]!r}, which does not fit the {saved.kind} column {saved.name!r}."
            )
        return found

    values = np.array([value(row, cell) for row, cell in enumerate(cells, 1)], float)
    return Column(saved.name, saved.kind, checked_numbers(saved.name, values), saved.levels)
