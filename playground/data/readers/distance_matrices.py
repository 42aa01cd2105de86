"""Finds a distance matrix in a grid of cells: whole or one triangle, with names along either side, both or neither."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from playground.data.cells import PLACEHOLDERS, is_number, number
from playground.data.dataset import MAX_COLUMNS, unique_names
from playground.data.distance_matrix import HEADING, LEAST_POINTS, as_matrix
from playground.data.readers.table import Declaration, ReadOptions, Row, Table, trimmed

BLANKS = PLACEHOLDERS | {"x", "X", "×", "*"}
MOST_TITLES = 2
Cells = list[list[str]]


def could_be_one(rows: int, widest: int) -> bool:
    return LEAST_POINTS <= rows <= min(MAX_COLUMNS, widest + MOST_TITLES + 1)


def find_matrix(rows: list[Row], file_name: str, options: ReadOptions) -> Table | None:
    """As a whole square, with the same names in its header and its first column."""
    if len(rows) > MAX_COLUMNS or not could_be_one(len(rows), max((len(cells) for _, cells in rows), default=0)):
        return None
    grid = [trimmed(cells) for _, cells in rows]
    titles = 0
    while titles < MOST_TITLES and len(grid[titles]) == 1 and " " in grid[titles][0]:
        titles += 1
    headers = (True, False) if options.header is None else (options.header,)
    for top, has_header, has_names in product(range(titles + 1), headers, (True, False)):
        header, body = grid[top] if has_header else [], grid[top + has_header :]
        names, values = [cells[0] for cells in body if has_names], [cells[has_names:] for cells in body]
        if (found := _matrix(header, names, values, options.decimal)) is None:
            continue
        names, square = found
        heading = unique_names([*names, HEADING])[-1]
        lines = [line for line, _ in rows[-len(names) :]]
        declared = dict.fromkeys(names, Declaration("numeric")) | {heading: Declaration("nominal", tuple(names))}
        columns = [names, *zip(*square, strict=True)]
        return Table(file_name, [heading, *names], list(columns), lines, options, has_header, declared=declared)
    return None


def _matrix(header: list[str], names: list[str], values: Cells, decimal: str | None) -> tuple[list[str], Cells] | None:
    if len(values) < LEAST_POINTS - 1 or not all(cell in BLANKS or is_number(cell) for cell in values[-1]):
        return None
    if len(header) == len(values) + 1 and (names or not header[0]):
        corner, *header = header
        blank_diagonal = corner in BLANKS and set(values[0][:1]) <= BLANKS
        if is_number(corner) or (blank_diagonal and not _are_names(header)):
            return None  # a matrix with no names has a first row like its first column, too
    if not header and any(map(is_number, names)) and max(map(len, values)) < len(values):
        return None
    if header and names and header[1:] == names[:-1] and header != names:  # R leaves out the empty row and column
        header, names, values = [*header, names[-1]], [header[0], *names], [[], *values]
    elif header and names and header[:-1] == names[1:] and header != names:
        header, names = [names[0], *header], [*names, header[-1]]
        values = [*(["", *cells] for cells in values), []]
    n, labelled = len(values), bool(header) and header == names
    if not labelled and not all(map(_are_names, (header, names))):
        return None
    names = names or header or [str(place + 1) for place in range(n)]
    if n < LEAST_POINTS or len(header) not in (0, n) or len(set(names) - {""}) != n or max(map(len, values)) > n:
        return None
    square = _square(values)
    parsed = {cell: _value(cell, decimal) for cells in square for cell in cells}
    if any(value is None for value in parsed.values()):
        return None
    matrix = as_matrix("", tuple(names), np.array([[parsed[cell] for cell in cells] for cells in square]), labelled)
    if matrix is None:
        return None
    blank = np.isnan(matrix.cells)
    return names, [[_filled(square, blank[a, b], a, b) for b in range(n)] for a in range(n)]


def _are_names(cells: Sequence[str]) -> bool:
    """Numbers are names only if they count the points."""
    counts = ([str(start + place) for place in range(len(cells))] for start in (0, 1))
    return not any(map(is_number, cells)) or list(cells) in counts


def _square(values: Cells) -> Cells:
    """The rows of an upper triangle that was typed without blanks get shorter, and are pushed to the right."""
    n, lengths = len(values), [len(cells) for cells in values]
    upper = lengths in (list(range(n, 0, -1)), list(range(n - 1, -1, -1)))
    padded = ([""] * (n - len(cells)) * upper + cells + [""] * n for cells in values)
    return [["" if cell in BLANKS else cell for cell in cells[:n]] for cells in padded]


def _value(cell: str, decimal: str | None) -> float | None:
    if not cell:
        return np.nan
    value = number(cell, decimal or ".")
    return number(cell, ",") if value is None else value


def _filled(square: Cells, blank: bool, a: int, b: int) -> str:
    return (square[b][a] or "0" * (a == b)) if blank else square[a][b]
