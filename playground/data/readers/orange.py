"""Orange's headers: three rows of names, types and flags, or one row with prefixes as in `cD#species`."""

import csv
import re
from collections.abc import Sequence
from dataclasses import replace

from playground.data.column import Kind
from playground.data.dataset import unique_names
from playground.data.readers.table import Declaration, ReadOptions, Row, Table, check_shape
from playground.errors import InputError
from playground.wording import listing

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("c", "continuous", "numeric", "n"), "numeric"),
    **dict.fromkeys(("d", "discrete", "categorical"), "nominal"),
    **dict.fromkeys(("s", "string", "text"), "text"),
    **dict.fromkeys(("t", "time"), "date"),
}
_FLAGS = {"class", "c", "meta", "m", "ignore", "i", "weight", "w"}
_PREFIXED = re.compile(r"([cmiw]{0,2}[CDSTN]|[CDSTN]?[cmiw]{1,2})#(\S.*)")
_MISSING = ("~", ".")  # beside the usual ones


def separator_of(lines: list[str]) -> str | None:
    """If the first lines are a header of three rows."""
    return next((mark for mark in "\t,;" if is_header(header_of(lines, mark), tabs=mark == "\t")), None)


def header_of(lines: list[str], separator: str) -> list[list[str]]:
    rows = csv.reader((line[:50_000].rstrip("\n") for line in lines[:3]), delimiter=separator)
    return [[cell.strip() for cell in cells] for cells in rows]


def is_header(rows: Sequence[Sequence[str]], tabs: bool = False) -> bool:
    """Outside Orange's own format, letters such as c and d may be data, so some flag must be blank."""
    if len(rows) != 3:
        return False
    names, kinds, flags = rows[0], rows[1], _words(" ".join(rows[2]))
    flags_fit = all(flag in _FLAGS or "=" in flag for flag in flags)
    kinds_fit = all(kind in _KINDS or " " in kind or not kind for kind in kinds)
    telling = "class" in flags or "meta" in flags or any(kind in _KINDS for kind in kinds)
    spelt_out = any(len(flag) > 1 and flag in _FLAGS for flag in flags)
    return flags_fit and kinds_fit and telling and (spelt_out or (len(names) > 1 and (tabs or "" in rows[2])))


def read(header: Sequence[Sequence[str]], rows: Sequence[Row], file_name: str, options: ReadOptions) -> Table:
    width = max(index + 1 for cells in header for index, cell in enumerate(cells) if cell)
    given, kinds, flags = ([*cells, *[""] * width][:width] for cells in header)
    check_shape(len(rows), width, file_name)
    if not rows:
        raise InputError(f"{file_name} has a header but no rows of data.")
    if long := next((line for line, cells in rows if any(cells[width:])), None):
        raise InputError(f"Line {long} of {file_name} has more cells than the header's {width}.")
    columns = [[cells[index] if index < len(cells) else "" for _, cells in rows] for index in range(width)]
    table = Table(file_name, unique_names(given), [*columns], [line for line, _ in rows], options, usual_decimal=".")
    return _with_roles(table, kinds, [{flag[0] for flag in _words(text) if flag in _FLAGS} for text in flags])


def with_prefixes(table: Table) -> Table:
    """Takes the types and flags out of the names, if any has them."""
    matches = [_PREFIXED.fullmatch(name) for name in table.names]
    if not any(matches):
        return table
    names = unique_names(match[2] if match else name for match, name in zip(matches, table.names, strict=True))
    prefixes = [match[1] if match else "" for match in matches]
    kinds = ["".join(filter(str.isupper, prefix)).lower() for prefix in prefixes]
    return _with_roles(replace(table, names=names), kinds, [set(filter(str.islower, prefix)) for prefix in prefixes])


def _with_roles(table: Table, kinds: Sequence[str], flags: Sequence[set[str]]) -> Table:
    def flagged(letter: str) -> list[str]:
        return [name for name, letters in zip(table.names, flags, strict=True) if letter in letters]

    ignored, metas = flagged("i"), flagged("m")
    weights = [name for name in flagged("w") if name not in (*ignored, *metas)]
    target, *other_targets = [name for name in flagged("c") if name not in (*ignored, *metas, *weights)] or [""]
    notes = [f"Left out {name!r}, which the file marks as ignored." for name in ignored]
    notes += [f"Left out {name!r}, the rows' weights: every row counts the same here." for name in weights]
    if other_targets:
        notes.append(f"The file has several targets. {target!r} is taken, and not {listing(map(repr, other_targets))}.")
    kept, declared = {}, {}
    for name, cells, kind in zip(table.names, table.columns, kinds, strict=True):
        if name not in (*ignored, *weights):
            kept[name] = ["" if cell in _MISSING else cell for cell in cells]
            if kind:
                levels = () if kind in _KINDS else tuple(_words(kind))
                declared[name] = Declaration(_KINDS.get(kind, "nominal"), levels)
    return replace(
        table,
        names=list(kept),
        columns=list(kept.values()),
        declared=declared,
        target=target or None,
        metas=tuple(metas),
        notes=(*table.notes, *notes),
    )


def _words(text: str) -> list[str]:
    """Split at spaces, except those written as a backslash and a space."""
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", text.strip()) if word]
