"""Guesses each column's kind, the target and the axes, and says what deserves a second look."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from playground.data.cells import MISSING, checked_numbers, coded, is_number
from playground.data.column import MAX_CLASSES, Column, Kind
from playground.data.dataset import BY_HAND, Array, Dataset, default_axes
from playground.data.dates import is_date
from playground.data.distance_matrix import distance_matrix
from playground.data.identifiers import heads_row_numbers, identifiers
from playground.data.readers.columns import category_column, date_column, numeric_column, without_unit
from playground.data.readers.decimals import decimal_marks
from playground.data.readers.sampling import mostly, sample_of
from playground.data.readers.table import Declaration, Table, cell_text
from playground.data.targets import likely_target, marked_target
from playground.data.words import texts_of
from playground.errors import InputError
from playground.wording import listing

_LABEL_LIKE = re.compile(r"\(\d+\)|\d+-")  # negative only among other numbers
_SEASON = re.compile(r"\d\d(\d\d)[-/](\d\d)")


@dataclass(frozen=True)
class Imported:
    """`guessed`: neither the file nor a column's name says what the target is."""

    data: Dataset
    notes: tuple[str, ...] = ()
    guessed: bool = False


def interpret(table: Table, corrections: Mapping[str, Declaration] | None = None) -> Imported:
    """`corrections` are the user's own choices of kind, and win over the file's."""
    notes = list(table.notes)
    columns = _columns(table, table.declared | dict(corrections or {}), notes)
    if not columns:
        raise InputError(f"{table.file_name} has no values.")
    title = PurePath(table.file_name).stem
    if matrix := distance_matrix(Dataset(title, tuple(columns), (columns[0].name, columns[-1].name))):
        notes.append(f"Read as a {matrix.kind} of {len(matrix.names)} points.")
        if not matrix.fault and len(columns) == len(matrix.names):
            return Imported(matrix.as_table(), tuple(notes))
        return Imported(Dataset(title, tuple(columns), (columns[1].name, columns[2].name)), tuple(notes))
    ids = identifiers(columns)
    metas = [name for name in table.metas if name not in (*ids, *(corrections or ()))]
    if changed := [column.name for column in columns if column.name in metas and column.kind != "text"]:
        columns = [
            coded(column.name, texts_of(column), "text") if column.name in changed else column for column in columns
        ]
        notes.append(f"Kept as text, which does not train, since the file marks them as meta: {listing(changed)}.")

    eligible = [column for column in columns if column.name not in table.metas]
    marked = next((column for column in columns if column.name == table.target), None) or marked_target(eligible)
    target = marked or likely_target(eligible, table.has_header)
    if target and target.categorical and not target.can_be_classes:
        classes = f"{len(target.levels):,} classes; the limit is {MAX_CLASSES}"
        notes.append(f"{target.name!r} cannot be the target, since it has {classes}.")
        target = None
    name = target.name if target else None
    if ids := tuple(each for each in ids if each != name):
        notes.append(f"Taken as row numbers or ids, which train only if chosen: {listing(map(repr, ids))}.")
    data = Dataset(title, tuple(columns), default_axes(columns, name), name)
    return Imported(data, tuple(notes), guessed=marked is None)


def _columns(table: Table, declared: Mapping[str, Declaration], notes: list[str]) -> list[Column]:
    stored: dict[str, Array] = {}
    texts: dict[str, Sequence[str]] = {}
    for name, cells in zip(table.names, table.columns, strict=True):
        if not isinstance(cells, np.ndarray):
            if any(cells) or name in table.declared:
                texts[name] = without_unit(name, cells, declared.get(name), notes)
        elif name in declared and declared[name].kind != "numeric":
            texts[name] = list(map(cell_text, cells.tolist()))
        else:
            stored[name] = cells
    samples = {name: sample_of(cells) for name, cells in texts.items()}
    kinds = {name: declared[name].kind if name in declared else _kind(sample) for name, sample in samples.items()}
    if (first := table.names[0]) in texts and first not in declared and _are_numbers_and_names(first, texts[first]):
        kinds[first] = "nominal"
    marks = decimal_marks({name: samples[name] for name in texts if kinds[name] == "numeric"}, texts, table, notes)

    def read(name: str) -> Column:
        if name in stored:
            return _stored_column(name, stored[name], notes)
        cells, kind = texts[name], kinds[name]
        if kind == "numeric":
            return numeric_column(name, cells, marks[name], table, notes)
        if kind == "date" and (dates := date_column(name, cells, table, notes)):
            return dates
        order = declared[name].levels if name in declared else ()
        return category_column(name, cells, "text" if kind == "date" else kind, order, table, notes)

    return [read(name) for name in table.names if name in stored or name in texts]


def _kind(sample: Sequence[str]) -> Kind | None:
    """None for words, which may be categories or free text."""
    if mostly(is_number, sample):
        return None if all(map(_LABEL_LIKE.fullmatch, sample)) else "numeric"
    return "date" if mostly(is_date, sample) and not _are_seasons(sample) else None


def _are_numbers_and_names(heading: str, cells: Sequence[str]) -> bool:
    """Numbered rows, and one to classify that is called X or "query"."""
    if len(cells) > BY_HAND or not heads_row_numbers(heading) or len(set(cells)) < len(cells):
        return False
    return cells[0].isdecimal() and any(cell[:1].isalpha() and cell not in MISSING for cell in cells)


def _are_seasons(sample: Sequence[str]) -> bool:
    """2009-10 and 2010-11 are not months."""
    matches = [_SEASON.fullmatch(cell) for cell in set(sample)]
    return len(matches) > 1 and all(match and (int(match[1]) + 1) % 100 == int(match[2]) for match in matches)


def _stored_column(name: str, values: Array, notes: list[str]) -> Column:
    if (infinite := np.isinf(values)).any():
        notes.append(f"{name!r} has infinite values, read as missing: the first is in row {infinite.argmax() + 1}.")
    return Column(name, "numeric", checked_numbers(name, np.where(infinite, np.nan, values)))
