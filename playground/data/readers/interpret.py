"""Guesses each column's kind, the target and the axes, and says what deserves a second look."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from playground.data.cells import MISSING, checked_numbers, coded, day, days, is_number, number, numbers, unit_of
from playground.data.dataset import Array, Column, Dataset, default_axes
from playground.data.readers.table import Declaration, Table
from playground.errors import InputError
from playground.wording import count, listing

TARGET_NAMES = {"class", "label", "target", "species", "survived", "outcome", "diagnosis", "play"}
STRAY_SHARE = 0.1
SAMPLE_CELLS = 200
LEAST_MEASURES = 5


@dataclass(frozen=True)
class Imported:
    data: Dataset
    notes: tuple[str, ...]


def interpret(table: Table, corrections: Mapping[str, Declaration] | None = None) -> Imported:
    """`corrections` are the user's own choices of kind, and win over the file's."""
    declared = table.declared | dict(corrections or {})
    notes = list(table.notes)
    named = zip(table.names, table.columns, strict=True)
    table = replace(table, columns=[_without_unit(name, cells, declared.get(name), notes) for name, cells in named])
    decimal = table.options.decimal or _decimal_mark(table)
    columns = [
        _column(name, cells, declared.get(name), decimal, table, notes)
        for name, cells in zip(table.names, table.columns, strict=True)
        if any(cells)
    ]
    if not columns:
        raise InputError(f"{table.file_name} has no values.")
    target = _target(columns, table.target)
    data = Dataset(PurePath(table.file_name).stem, tuple(columns), default_axes(columns, target), target)
    return Imported(data, tuple(notes))


def _sample(cells: Sequence[str]) -> list[str]:
    present = [cell for cell in cells[:: len(cells) // (5 * SAMPLE_CELLS) + 1] if cell not in MISSING]
    if len(present) < SAMPLE_CELLS:  # a short or a sparse column
        present = [cell for cell in cells if cell not in MISSING]
    return present[:: len(present) // SAMPLE_CELLS + 1]


def _mostly(fitting: int, total: int) -> bool:
    return total - fitting <= max(1, STRAY_SHARE * total) and 2 * fitting > total


def _without_unit(name: str, cells: Sequence[str], declared: Declaration | None, notes: list[str]) -> Sequence[str]:
    """A few values that repeat, such as 4 cyl and 6 cyl, are likelier to be categories."""
    sample = _sample(cells)
    if not sample or (declared.kind != "numeric" if declared else len(set(sample)) < LEAST_MEASURES):
        return cells
    ((unit, uses),) = Counter(map(unit_of, sample)).most_common(1)
    if not unit or not _mostly(uses, len(sample)):
        return cells
    notes.append(f"{name!r} is read as numbers, without the unit {unit!r}.")
    return [cell.removesuffix(unit).rstrip() if unit_of(cell) == unit else cell for cell in cells]


def _decimal_mark(table: Table) -> str:
    """One mark for the whole table, from the cells that can be read in only one way."""
    votes = {".": 0, ",": 0}
    doubtful = None
    for name, cells in zip(table.names, table.columns, strict=True):
        sample = _sample(cells)
        if not _mostly(sum(map(is_number, sample)), len(sample)):
            continue
        for cell in sample:
            readings = [mark for mark in votes if number(cell, mark) is not None]
            if len(readings) == 1:
                votes[readings[0]] += 1
            elif readings and "," in cell:
                doubtful = doubtful or (name, cell, table.lines[cells.index(cell)])
    if any(votes.values()) or doubtful is None:
        return max(votes, key=votes.__getitem__)
    if table.usual_decimal:
        return table.usual_decimal
    name, cell, line = doubtful
    raise InputError(
        f"{cell!r} in {name!r}, line {line} of {table.file_name}, may have a decimal comma or a thousands comma. "
        "Choose the decimal mark (--decimal)."
    )


def _column(
    name: str, cells: Sequence[str], declared: Declaration | None, decimal: str, table: Table, notes: list[str]
) -> Column:
    kind, sample = declared.kind if declared else None, _sample(cells)
    if kind == "numeric" or (kind is None and _mostly(sum(map(is_number, sample)), len(sample))):
        values = checked_numbers(name, numbers(cells, decimal))
        notes += _strays(name, cells, values, "number", table)
        return Column(name, "numeric", values)
    if kind == "date" or (kind is None and _mostly(sum(map(_is_date, sample)), len(sample))):
        dates = _dates(name, cells, table, notes)
        if dates is not None:
            notes += _strays(name, cells, dates, "date", table)
            return Column(name, "date", dates)
        kind = "text"
    order = declared.levels if declared else ()
    absent = MISSING - set(order)
    column = coded(name, ["" if cell in absent else cell for cell in cells], kind, order)
    notes += _look_alikes(column)
    return column


def _is_date(cell: str) -> bool:
    return day(cell, True) is not None or day(cell, False) is not None


def _dates(name: str, cells: Sequence[str], table: Table, notes: list[str]) -> Array | None:
    if table.options.day_first is not None:
        return days(cells, table.options.day_first)
    day_first, month_first = days(cells, True), days(cells, False)
    failures = np.isnan(day_first).sum() - np.isnan(month_first).sum()
    differing = np.flatnonzero(np.abs(day_first - month_first) > 0)
    # Dates with dots are day first wherever they are written.
    if failures or not len(differing) or "." in cells[differing[0]]:
        return month_first if failures > 0 else day_first
    notes.append(
        f"{name!r} is kept as text: {cells[differing[0]]!r} on line {table.lines[differing[0]]} "
        "may have the day or the month first. Choose the date order (--dates)."
    )
    return None


def _strays(name: str, cells: Sequence[str], values: Array, noun: str, table: Table) -> list[str]:
    rows = [row for row in np.flatnonzero(np.isnan(values)).tolist() if cells[row] not in MISSING]
    if not rows:
        return []
    named = listing((f"{cells[row][:30]!r} in row {row + 1} (line {table.lines[row]})" for row in rows), most=5)
    return [f"{name!r} has {count(len(rows), 'cell')} with no {noun}, read as missing: {named}."]


def _look_alikes(column: Column) -> list[str]:
    spellings = defaultdict(list)
    for level in column.levels if column.kind != "text" else ():
        spellings["".join(level.casefold().split())].append(repr(level))
    alike = [" and ".join(group) for group in spellings.values() if len(group) > 1]
    return (
        [f"In {column.name!r} these differ only by case or spaces, and count apart: {listing(alike)}."] if alike else []
    )


def _target(columns: list[Column], declared: str | None) -> str | None:
    """The file's own choice, a telling name, a last column that looks like classes, or the first that does."""
    usable = [column for column in columns if not column.categorical or column.can_be_classes]
    for column in sorted(usable, key=lambda column: column.name != declared):
        if column.name == declared or (len(columns) > 1 and column.name.casefold() in TARGET_NAMES):
            return column.name
    last = columns[-1]
    values = last.values[~np.isnan(last.values)]
    codes = last.kind == "numeric" and np.all(values % 1 == 0) and np.all(np.abs(values) < 1000)
    repeats = len(np.unique(values)) < len(values)
    if len(columns) > 2 and last.can_be_classes and codes and repeats:
        return last.name
    nominal = [column for column in (last, *columns) if column.kind in ("nominal", "ordinal") and column.can_be_classes]
    nominal = [column for column in nominal if len(column.levels) < max(len(column.values), 3)]  # not names
    nominal.sort(key=lambda column: len(column.levels) < 2)
    return nominal[0].name if nominal and len(columns) > 1 else None
