"""JSON: a list of records, one record a line, or a table by its columns."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from playground.data.dataset import check_size, unique_names
from playground.data.readers.layout import find_table
from playground.data.readers.table import ReadOptions, Table, cell_text, check_shape
from playground.errors import InputError

SUFFIXES = (".json", ".jsonl", ".ndjson")
MOST_BRACKETS = 2_000_000  # each costs far more memory than its one byte
_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[')


def is_json(text: str, file_name: str) -> bool:
    return file_name.lower().endswith(SUFFIXES) or bool(_START.match(text))


def read(text: str, file_name: str, options: ReadOptions) -> Table:
    if text.count("{") + text.count("[") > MOST_BRACKETS:
        raise InputError(f"{file_name} has more than {MOST_BRACKETS:,} lists and objects, which is the limit.")
    try:
        documents = list(_documents(text))
        table = _table(_records(documents[0]) if len(documents) == 1 else documents, file_name, options)
        for cells in (table.names, *table.columns):
            "".join(cells).encode()
    except json.JSONDecodeError as error:
        raise InputError(f"Line {error.lineno} of {file_name} is not valid JSON: {error.msg}.") from error
    except RecursionError as error:
        raise InputError(f"{file_name} is nested too deeply to be a table.") from error
    except UnicodeEncodeError as error:
        raise InputError(f"{file_name} has a \\u escape that stands for no character.") from error
    return table


def _documents(text: str) -> Iterator[Any]:
    decoder, start = json.JSONDecoder(parse_int=_integer), re.compile(r"\S")
    position, found = 0, 0
    while following := start.search(text, position):
        document, position = decoder.raw_decode(text, following.start())
        check_size(found := found + 1, 0)
        yield document


def _integer(digits: str) -> int | str:
    return int(digits) if len(digits) < 100 else digits  # Python refuses very long ones


def _records(document: Any) -> list[Any]:
    """The rows of each layout that pandas writes, or of an object that wraps them."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else []
    values = list(document.values())
    names, rows = document.get("columns") or document.get("feature_names") or [], document.get("data", [])
    if _all(names, str) and _all(rows, list) and {len(row) for row in rows} == {len(names)}:
        names = unique_names(names)
        records = [dict(zip(names, row, strict=True)) for row in rows]
        if isinstance(target := document.get("target"), list) and len(target) == len(rows):
            records = [record | {"target": label} for record, label in zip(records, target, strict=True)]
        return records
    if _all(values, list) and len(set(map(len, values))) == 1 and not any(_all(value, dict) for value in values):
        if len(values) == 1 and _all(values[0], list):
            return values[0]
        check_size(len(values[0]), len(values))
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if _all(values, dict) and all(value.keys() == values[0].keys() for value in values):
        if all(map(str.isdecimal, values[0])):  # columns, each by its rows' numbers
            check_size(len(values[0]), len(values))
            return [{name: column[key] for name, column in document.items()} for key in values[0]]
        return values if len(values) > 1 else []
    wrapped = [value for value in values if _all(value, dict)]
    return wrapped[0] if len(wrapped) == 1 else []


def _all(values: Any, kind: type) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(value, kind) for value in values)


def _table(records: list[Any], file_name: str, options: ReadOptions) -> Table:
    check_size(len(records), 0)
    if _all(records, list) and not any(isinstance(cell, list | dict) for row in records for cell in row):
        check_shape(len(records), max(map(len, records)), file_name)
        rows = [(number, list(map(cell_text, row))) for number, row in enumerate(records, 1)]
        table = find_table([row for row in rows if any(row[1])], file_name, options)
        return replace(table, usual_decimal=".", stores_numbers=True)
    if not _all(records, dict):
        raise InputError(f'{file_name} holds no table. JSON needs a list of records, such as [{{"x": 1, "y": 2}}, …].')
    columns: dict[str, list[str]] = {}
    for row, record in enumerate(records):
        for name, cell in _flattened(record, ""):
            if name not in columns:
                check_shape(len(records), len(columns) + 1, file_name)
                columns[name] = [""] * len(records)
            columns[name][row] = cell
    lines = range(1, len(records) + 1)
    return Table(file_name, unique_names(columns), [*columns.values()], lines, options, True, ".", stores_numbers=True)


def _flattened(value: Any, name: str) -> Iterator[tuple[str, str]]:
    """{"a": {"b": 1}} is the column a.b. A list of words is one cell, and any other list a column for each place."""
    if _all(value, str):
        yield name, ", ".join(value)
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _flattened(inner, f"{name}.{key}" if name else str(key))
    else:
        yield name, str(value).lower() if isinstance(value, bool) else cell_text(value)
