"""What the library does not tell of a workbook: how far its cells reach, and which an OpenDocument sheet merges.

The library lays out the whole rectangle of filled cells, which a tiny file can make vast.
"""

import re
from collections.abc import Iterator
from zipfile import ZipFile

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*(?<!/)>""")
_PART = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^<>]*)?/?>")
_REPEATS = re.compile(rb"""-repeated=["'](\d{1,18})""")
_SPANNED = re.compile(rb"""number-(rows|columns)-spanned=["'](\d{1,9})""")

Merge = tuple[tuple[int, int], tuple[int, int]]  # the row and column of its first cell, and of its last


def spans(book: ZipFile) -> Iterator[tuple[int, int]]:
    """The rows and columns of each sheet."""
    for name in book.namelist():
        if name == "content.xml":
            yield from _open_document(book.read(name))
        elif name.endswith(".xml") and (cells := _FILLED_CELL.findall(book.read(name))):
            letters = max({column for column, _ in cells}, key=lambda column: (len(column), column))
            width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
            yield max(int(row) for _, row in cells), width


def open_document_merges(book: ZipFile, sheet: int) -> list[Merge]:
    merges = []
    for index, row, column, attributes in _cells(book.read("content.xml")):
        if index == sheet and (spanned := dict(_SPANNED.findall(attributes))):
            rows, columns = int(spanned.get(b"rows", 1)), int(spanned.get(b"columns", 1))
            merges.append(((row - 1, column - 1), (row + rows - 2, column + columns - 2)))
    return merges


def _open_document(content: bytes) -> Iterator[tuple[int, int]]:
    reach: dict[int, tuple[int, int]] = {}
    for sheet, row, column, attributes in _cells(content):
        if b"value" in attributes:
            reach[sheet] = row, max(column, reach.get(sheet, (0, 0))[1])
    yield from reach.values()


def _cells(content: bytes) -> Iterator[tuple[int, int, int, bytes]]:
    """Each cell's sheet from 0, its row and column from 1, and its attributes. A repeated cell is at its last place."""
    sheet, row, column = -1, 0, 0
    for kind, attributes in _PART.findall(content):
        repeats = int(found[1]) if (found := _REPEATS.search(attributes)) else 1
        if kind == b"table":
            sheet, row = sheet + 1, 0
        elif kind == b"table-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            yield sheet, row, column, attributes
