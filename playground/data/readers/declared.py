"""Formats that declare their columns: Weka's ARFF and Orange's .tab."""

import csv
import re
from collections.abc import Sequence
from dataclasses import replace

from playground.data.dataset import MAX_ROWS, Kind, check_size, exact_text, unique_names
from playground.data.readers.delimited import split
from playground.data.readers.table import Declaration, ReadOptions, Table, check_cells
from playground.errors import InputError

_ARFF_DATE = re.compile(r"^(\s*@attribute\s+('[^']*'|\"[^\"]*\"|\S+)\s+)date\b.*", re.IGNORECASE)
_ORANGE_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("c", "continuous"), "numeric"),
    **dict.fromkeys(("d", "discrete"), "nominal"),
    **dict.fromkeys(("s", "string", "text"), "text"),
    **dict.fromkeys(("t", "time"), "date"),
}
_ORANGE_FLAGS = {"class", "c", "meta", "m", "ignore", "i", "weight", "w"}


def is_arff(lines: list[str], file_name: str) -> bool:
    first = next((line for line in lines if line.strip() and not line.lstrip().startswith("%")), "")
    return file_name.lower().endswith(".arff") or first.lstrip().lower().startswith("@relation")


def read_arff(lines: list[str], file_name: str, options: ReadOptions) -> Table:
    import arff  # slow to import

    lines = [line.strip().replace("\t", " ") for line in lines]
    start = next((index + 1 for index, line in enumerate(lines) if line.lower().startswith("@data")), len(lines))
    numbers = [index for index, line in enumerate(lines[start:], start + 1) if line and not line.startswith("%")]
    attributes = [line for line in lines[:start] if line.lower().startswith("@attribute")]
    check_size(len(numbers), len(attributes))
    check_cells(len(numbers), len(attributes), file_name)
    # The library has no dates and cuts integers' decimals off, so those are read as text and as reals.
    lines[:start] = [re.sub(r"(?i)\sinteger$", " real", _ARFF_DATE.sub(r"\1string", line)) for line in lines[:start]]
    try:
        content = arff.loads("\n".join(lines))
    except arff.ArffException as error:  # whose own text fails on a % in the line that it quotes
        reason = (error.message or "%d").replace("%d", str(error.line))
        raise InputError(f"{file_name} is not valid ARFF: {reason}") from error
    except (ValueError, IndexError) as error:
        raise InputError(f"{file_name} is not valid ARFF: {error}") from error
    if not content["data"]:
        raise InputError(f"{file_name} has a header but no rows of data.")
    names = unique_names(name for name, _ in content["attributes"])
    declared = {}
    for name, (_, kind), line in zip(names, content["attributes"], attributes, strict=True):
        if isinstance(kind, list):
            declared[name] = Declaration("nominal", tuple(filter(None, kind)))
        else:
            declared[name] = Declaration(
                "date" if _ARFF_DATE.match(line) else "text" if kind == "STRING" else "numeric"
            )
    columns: list[Sequence[str]] = [list(map(_arff_text, cells)) for cells in zip(*content["data"], strict=True)]
    return Table(file_name, names, columns, numbers, options, usual_decimal=".", declared=declared)


def _arff_text(value: str | float | None) -> str:
    return "" if value is None else value if isinstance(value, str) else exact_text(value)


def _orange_header(lines: list[str], separator: str) -> list[list[str]]:
    rows = csv.reader((line[:50_000].rstrip("\n") for line in lines[:3]), delimiter=separator)
    return [[cell.strip() for cell in cells] for cells in rows]


def orange_separator(lines: list[str]) -> str | None:
    """If the first rows are names, types and flags, as Orange writes them in .tab and in CSV files."""
    for separator in "\t,;":
        if len(header := _orange_header(lines, separator)) == 3:
            kinds, flags = header[1], _words(" ".join(header[2]))
            flags_fit = all(flag in _ORANGE_FLAGS or "=" in flag for flag in flags)
            kinds_fit = all(kind in _ORANGE_KINDS or " " in kind or not kind for kind in kinds)
            telling = "class" in flags or any(kind in _ORANGE_KINDS for kind in kinds)
            if flags_fit and kinds_fit and telling and len(kinds) > 1 and (separator == "\t" or "" in header[2]):
                return separator
    return None


def read_orange(lines: list[str], separator: str, file_name: str, options: ReadOptions) -> Table:
    given, kinds, flags = _orange_header(lines, separator)
    names = unique_names(given[: max((index + 1 for index, name in enumerate(given) if name), default=0)])
    kinds, flags = kinds + [""] * len(names), flags + [""] * len(names)
    rows = list(split(["\n"] * 3 + lines[3 : MAX_ROWS * 2], separator, file_name))
    check_size(len(rows), len(names))
    if not rows:
        raise InputError(f"{file_name} has a header but no rows of data.")
    if long := next((line for line, cells in rows if any(cells[len(names) :])), None):
        raise InputError(f"Line {long} of {file_name} has more cells than the header's {len(names)}.")
    table = Table(file_name, [], [], [line for line, _ in rows], options)
    for index, name in enumerate(names):
        kind, roles = kinds[index].strip(), set(_words(flags[index]))
        if roles & {"ignore", "i"}:
            table = replace(table, notes=(*table.notes, f"Left out {name!r}, which the file marks as ignored."))
            continue
        table.names.append(name)
        table.columns.append([cells[index] if cells[index:] not in ([], ["~"]) else "" for _, cells in rows])
        if kind in _ORANGE_KINDS:
            table.declared[name] = Declaration(_ORANGE_KINDS[kind])
        elif kind:
            table.declared[name] = Declaration("nominal", tuple(_words(kind)))
        if roles & {"class", "c"} and table.target is None:
            table = replace(table, target=name)
    return table


def _words(text: str) -> list[str]:
    """Split at spaces, except those written as a backslash and a space."""
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", text.strip()) if word]
