"""Named arrays, as NumPy and MATLAB save them, as a table. Those that belong together, such as X and y, are a sheet."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import prod

import numpy as np

from playground.data.dataset import Array, unique_names
from playground.data.readers.table import ReadOptions, Table, cell_text, check_shape, doubt
from playground.errors import InputError
from playground.wording import listing

_SPLIT = re.compile(r"train|test|val(?!ue)", re.IGNORECASE)
_TARGET = re.compile(r"y|labels?|targets?|class(es)?|gnd", re.IGNORECASE)
_HEADINGS = ("feature_names", "columns")


def table_of(arrays: Mapping[str, Array], file_name: str, options: ReadOptions) -> Table:
    sheets = _sheets(arrays)
    if not sheets:
        raise InputError(f"{file_name} holds no array with two or more rows of numbers or text.")
    if options.sheet is not None and options.sheet not in sheets:
        raise InputError(f"{file_name} has no sheet {options.sheet!r}. Its sheets are: {listing(sheets)}.")
    sheet = options.sheet or next(iter(sheets))
    chosen = sheets[sheet]
    rows = len(next(iter(chosen.values())))
    widths = (len(array.dtype.names or ()) or prod(array.shape[1:]) for array in chosen.values())
    check_shape(rows, sum(widths), file_name)
    targets = [name for name, array in chosen.items() if _is_target(name, array)] if len(chosen) > 1 else []
    ordered = sorted(chosen, key=lambda name: name in targets[:1])
    headings = [arrays[name].ravel() for name in _HEADINGS if name in arrays and arrays[name].dtype.kind == "U"]
    alone = sum(array.ndim > 1 for array in chosen.values()) == 1
    named = [pair for name in ordered for pair in _columns(name, chosen[name], alone, headings)]
    names = unique_names(name for name, _ in named)
    notes = [doubt(f"Read the arrays {sheet!r}, one of: {listing(sheets)}.", "sheet")] if len(sheets) > 1 else []
    return Table(
        file_name,
        names,
        [_cells(name, values, file_name) for name, values in named],
        range(1, rows + 1),
        replace(options, sheet=sheet),
        has_header=names[0] != "x1",
        usual_decimal=".",
        target=names[-1] if targets else None,
        sheets=tuple(sheets),
        notes=tuple(notes),
    )


def _sheets(arrays: Mapping[str, Array]) -> dict[str, dict[str, Array]]:
    """By their number of rows and their part of a split. The one to train on comes first, or else the largest."""
    vectors = {name: array.ravel() for name, array in arrays.items() if array.size == max(array.shape, default=0)}
    lengths = set(map(len, vectors.values()))
    groups: dict[tuple[str, int], dict[str, Array]] = defaultdict(dict)
    for name, array in arrays.items():
        if array.size < 2 or (name in _HEADINGS and len(arrays) > 1 and array.dtype.kind == "U"):
            continue
        array = vectors.get(name, array)
        if array.ndim == 2 and len(array) not in lengths and len(array.T) in lengths and len(array) < len(array.T):
            array = array.T  # a column for each example
        split = _SPLIT.search(name)
        groups[split[0].lower() if split else "", len(array)][name] = array
    order = sorted(groups, key=lambda key: (key[0] in ("test", "val"), -sum(a.size for a in groups[key].values())))
    return {"+".join(groups[key]): groups[key] for key in order}


def _is_target(name: str, array: Array) -> bool:
    bare = re.sub(r"(?i)training|train|test|validation|valid|val|set|[_\W]", "", name)
    return array.ndim == 1 and not array.dtype.names and bool(_TARGET.fullmatch(bare))


def _columns(name: str, array: Array, alone: bool, headings: Sequence[Array]) -> Iterator[tuple[str, Array]]:
    """`alone`: no other array has several columns, so these may be plain x1, x2, …"""
    if array.dtype.names:
        yield from ((field, array[field]) for field in array.dtype.names)
    elif array.ndim == 1:
        yield name, array
    elif array.ndim == 3 and alone:
        yield from ((f"pixel_{row}_{column}", array[:, row, column]) for row, column in np.ndindex(array.shape[1:]))
    else:
        flat = array.reshape(len(array), -1)
        numbered = [f"{'x' if alone else name}{place}" for place in range(1, flat.shape[1] + 1)]
        given = next((list(map(str, each)) for each in headings if len(each) == flat.shape[1] and alone), numbered)
        yield from zip(given, flat.T, strict=True)


def _cells(name: str, values: Array, file_name: str) -> Sequence[str] | Array:
    if values.ndim > 1 or values.dtype.kind not in "biufUSM":
        raise InputError(f"{name!r} in {file_name} is of the type {values.dtype}, not real numbers, text or dates.")
    if values.dtype.kind == "f" and values.itemsize < 8 and values.size:
        return _widened(values)
    if values.dtype.kind in "biuf":
        return values.astype(float)
    if values.dtype.kind == "S":
        return [cell.decode(errors="replace").strip() for cell in values.tolist()]
    return [cell_text(cell).encode(errors="replace").decode() for cell in values.astype(str).tolist()]


def _widened(values: Array) -> Array:
    """So that a single-precision 5.1 is 5.1, and not 5.099999904."""
    distinct, places = np.unique(values, return_inverse=True)
    return distinct.astype(str).astype(float)[places]
