"""How far a workbook's filled cells reach. The library lays out that rectangle, which a tiny file can make vast."""

import re
from collections.abc import Iterator
from zipfile import ZipFile

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*(?<!/)>""")
_PART = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^<>]*)?/?>")
_REPEATS = re.compile(rb"""-repeated=["'](\d{1,18})""")


def spans(book: ZipFile) -> Iterator[tuple[int, int]]:
    """The rows and columns of each sheet."""
    for name in book.namelist():
        if name == "content.xml":
            yield from _open_document(book.read(name))
        elif name.endswith(".xml") and (cells := _FILLED_CELL.findall(book.read(name))):
            letters = max({column for column, _ in cells}, key=lambda column: (len(column), column))
            width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
            yield max(int(row) for _, row in cells), width


def _open_document(content: bytes) -> Iterator[tuple[int, int]]:
    row = column = height = width = 0
    for kind, attributes in _PART.findall(content):
        repeats = int(found[1]) if (found := _REPEATS.search(attributes)) else 1
        if kind == b"table":
            yield height, width
            row = height = width = 0
        elif kind == b"table-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value" in attributes:
                height, width = row, max(width, column)
    yield height, width
