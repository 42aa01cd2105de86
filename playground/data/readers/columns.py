"""One column's cells as numbers, dates or categories, with a note of every cell that was not plainly one."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from playground.data.cells import DASHES, MISSING, PLACEHOLDERS, checked_numbers, coded, number, numbers, unit_of
from playground.data.column import Column, Kind
from playground.data.dataset import Array
from playground.data.dates import PIVOT, days, full_year, has_short_year, is_date
from playground.data.identifiers import name_words
from playground.data.readers.decimals import OTHER
from playground.data.readers.sampling import mostly, sample_of
from playground.data.readers.table import Declaration, Table, doubt
from playground.wording import count, listing

LEAST_MEASURES = 5
_SHORT_DATE = re.compile(r"^(\d\d)([-/.]\d\d[-/.]\d\d)(?!\d)")
_PLACES = {"region", "continent", "territory", "market", "zone"}
_CODE = re.compile(r"[A-Z]{2,5}")


def without_unit(name: str, cells: Sequence[str], declared: Declaration | None, notes: list[str]) -> Sequence[str]:
    """A few values that repeat, such as 4 cyl and 6 cyl, are likelier to be categories."""
    sample = sample_of(cells)
    if not sample or (declared.kind != "numeric" if declared else len(set(sample)) < LEAST_MEASURES):
        return cells
    ((unit, _),) = Counter(map(unit_of, sample)).most_common(1)
    if not unit or not mostly(lambda cell: unit_of(cell) == unit, sample):
        return cells
    notes.append(f"{name!r} is read as numbers, without the unit {unit!r}.")
    return [cell.removesuffix(unit).rstrip() if unit_of(cell) == unit else cell for cell in cells]


def numeric_column(name: str, cells: Sequence[str], decimal: str, table: Table, notes: list[str]) -> Column:
    values = numbers(cells, decimal)
    odd = {row: number(cells[row], OTHER[decimal]) for row in _unread(cells, values)}
    if rows := [row for row, value in odd.items() if value is not None]:
        values[rows] = [odd[row] for row in rows]
        mark = "comma" if decimal == "." else "point"
        odd_cells = f"{count(len(rows), 'cell')} with a decimal {mark}"
        notes.append(f"{name!r} has {odd_cells}, read as such: {_named(cells, rows, table)}.")
    notes += _strays(name, cells, values, "number", table)
    if "%" in "".join(cells):
        values = _percentages(name, cells, values, table, notes)
    return Column(name, "numeric", checked_numbers(name, values))


def _percentages(name: str, cells: Sequence[str], values: Array, table: Table, notes: list[str]) -> Array:
    """12% is 12, unless it stands among fractions."""
    signed = np.array(["%" in cell for cell in cells]) & ~np.isnan(values)
    bare = np.abs(values[~signed & ~np.isnan(values)])
    as_fraction = table.options.percent_as_fraction
    if as_fraction is None and signed.any() and bare.any():
        as_fraction, row = bool(bare.max() <= 1), int(signed.argmax())
        reading = values[row] / 100 if as_fraction else values[row]
        cause = f"{name!r} mixes percentages with plain numbers: {_named(cells, [row], table)} is read as {reading:g}."
        notes.append(doubt(cause, "percent_as_fraction"))
    if as_fraction:  # through text, so that 1.1% is exactly 0.011
        values[signed] = [float(f"{value / 100:.15g}") for value in values[signed]]
    return values


def date_column(name: str, cells: Sequence[str], table: Table, notes: list[str]) -> Column | None:
    """None if the cells leave open whether the day or the month comes first."""
    options = table.options
    if _starts_with_year(name, cells, table, notes):
        cells = [
            _SHORT_DATE.sub(lambda date: f"{full_year(int(date[1]), options.century)}{date[2]}", cell) for cell in cells
        ]
    values = days(cells, options.day_first is not False, options.century)
    if options.day_first is None and not all(cell[:4].isdigit() for cell in cells if cell not in PLACEHOLDERS):
        month_first = days(cells, False, options.century)
        failures = np.isnan(values).sum() - np.isnan(month_first).sum()
        differing = np.flatnonzero(np.abs(values - month_first) > 0)
        # Dates with dots are day first wherever they are written.
        if not failures and len(differing) and "." not in cells[differing[0]][:3]:
            place = f"{cells[differing[0]]!r} on line {table.lines[differing[0]]}"
            notes.append(doubt(f"{name!r} is kept as text: {place} may have the day or the month first.", "day_first"))
            return None
        values = month_first if failures > 0 else values
    if options.century is None and (short := next(filter(has_short_year, sample_of(cells)), None)):
        reading = f"read as {1900 + PIVOT} to {1999 + PIVOT}"
        notes.append(doubt(f"{name!r} has years of two digits, as in {short!r}: {reading}.", "century"))
    notes += _strays(name, cells, values, "date", table)
    return Column(name, "date", values)


def _starts_with_year(name: str, cells: Sequence[str], table: Table, notes: list[str]) -> bool:
    """24-01-15 and 24-01-16 are likelier a day apart than a year, though with slashes the year seldom leads."""
    options, sample = table.options, sample_of(cells)
    if options.year_first is not None or options.day_first is not None:
        return bool(options.year_first)
    if not all(_SHORT_DATE.match(cell) and is_date(f"20{cell}") for cell in sample):
        return False
    if len({cell[:2] for cell in sample}) >= len({cell[6:8] for cell in sample}):
        return False
    year_first = sample[0][2] == "-"
    reading = "first" if year_first else "last"
    cause = f"In {name!r}, {sample[0]!r} may start or end with its year: read with the year {reading}."
    notes.append(doubt(cause, "year_first"))
    return year_first


def category_column(
    name: str, cells: Sequence[str], kind: Kind | None, order: Sequence[str], table: Table, notes: list[str]
) -> Column:
    found = set(cells)
    absent, words = set(MISSING), found - MISSING - DASHES
    if "NA" in found and "NA" not in order and not _na_is_missing(name, cells, words, table, notes):
        absent.remove("NA")
    # Beside + or a single mark such as x, a dash is the other answer.
    if (dashes := found & DASHES - set(order)) and len(words) > 1 and not any("+" in word[:1] for word in words):
        absent |= dashes
        notes.append(f"In {name!r}, {listing(map(repr, sorted(dashes)))} is read as missing.")
    absent -= set(order)
    column = coded(name, ["" if cell in absent else cell for cell in cells], kind, order)
    notes += _look_alikes(column)
    return column


def _na_is_missing(name: str, cells: Sequence[str], words: set[str], table: Table, notes: list[str]) -> bool:
    """Among codes such as EU and AS it may be North America, unless the table's numbers have gaps written so."""
    if table.options.na_is_missing is not None:
        return table.options.na_is_missing
    are_codes = all(map(_CODE.fullmatch, words)) and not words <= {"TRUE", "FALSE", "YES", "NO"}
    if not words or not (are_codes or _PLACES.intersection(name_words(name))):
        return True
    others = (other for other in table.columns if not isinstance(other, np.ndarray) and "NA" in other)
    missing = any(mostly(lambda cell: number(cell) is not None, sample_of(other)) for other in others)
    missing = missing or (not are_codes and cells.count("NA") < len(cells) / (2 * len(words)))  # rare for a region
    reading = "missing" if missing else "a category"
    cause = f"In {name!r}, NA may be a category like {min(words)}, or a missing value: read as {reading}."
    notes.append(doubt(cause, "na_is_missing"))
    return missing


def _unread(cells: Sequence[str], values: Array) -> list[int]:
    return [row for row in np.flatnonzero(np.isnan(values)).tolist() if cells[row] not in PLACEHOLDERS]


def _named(cells: Sequence[str], rows: Sequence[int], table: Table) -> str:
    return listing((f"{cells[row][:30]!r} in row {row + 1} (line {table.lines[row]})" for row in rows), most=5)


def _strays(name: str, cells: Sequence[str], values: Array, noun: str, table: Table) -> list[str]:
    notes = []
    if rows := _unread(cells, values):
        notes.append(
            f"{name!r} has {count(len(rows), 'cell')} with no {noun}, read as missing: {_named(cells, rows, table)}."
        )
    if marks := {cells[row] for row in np.flatnonzero(np.isnan(values)).tolist()} & PLACEHOLDERS - MISSING:
        notes.append(f"In {name!r}, {listing(map(repr, sorted(marks)))} is read as missing.")
    return notes


def _look_alikes(column: Column) -> list[str]:
    spellings = defaultdict(list)
    for level in column.levels if column.kind != "text" else ():
        letters = "".join(unicodedata.normalize("NFKC", level).casefold().split())
        spellings[letters.removesuffix(".")].append(repr(level))
    alike = [" and ".join(group) for group in spellings.values() if len(group) > 1]
    note = f"In {column.name!r} these differ only by case, spaces or a full stop, and count apart: {listing(alike)}."
    return [note] if alike else []
