"""Tables from files and the clipboard: a format's reader gives cells, and `interpret` gives them meaning."""

import io
import re
import unicodedata
from dataclasses import replace
from pathlib import Path

from playground.data.dataset import MAX_ROWS
from playground.data.readers import (
    arff,
    delimited,
    libsvm,
    matlab,
    matrices,
    numpy_files,
    orange,
    prose,
    records,
    workbook,
)
from playground.data.readers.interpret import Imported, interpret
from playground.data.readers.table import MAX_BYTES, ReadOptions, Table, check_bytes, doubt
from playground.errors import InputError

__all__ = ["PATTERNS", "Imported", "ReadOptions", "Table", "interpret", "read_dataset", "read_table", "read_text"]

_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data", ".tab", ".arff", *records.SUFFIXES, *libsvm.SUFFIXES)
PATTERNS = " ".join(f"*{suffix}" for suffix in (*_TEXT_SUFFIXES, *workbook.SUFFIXES, ".xls", ".npy", ".npz", ".mat"))
MOST_LINES = 15 * MAX_ROWS  # blank ones too: a spreadsheet may save all of its million rows
_DOCUMENT = re.compile(r"\s*(<!doctype|<html|<\?xml|<table|%PDF-|\{\\rtf)", re.IGNORECASE)


def read_dataset(path: Path, options: ReadOptions | None = None) -> Imported:
    return interpret(read_table(path, options))


def read_table(path: Path, options: ReadOptions | None = None) -> Table:
    options, suffix = options or ReadOptions(), path.suffix.lower()
    try:
        check_bytes(path.stat().st_size, path.name)
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if suffix in (".pkl", ".pickle", ".joblib"):
        raise InputError(f"{path.name} is a pickle, and reading one could run code. Save the table as CSV.")
    if suffix in (".npy", ".npz"):
        return matrices.table_of(numpy_files.arrays_in(content, path.name), path.name, options)
    if suffix == ".mat":
        return matrices.table_of(matlab.arrays_in(content, path.name), path.name, options)
    if suffix in workbook.SUFFIXES or (suffix == ".xls" and content.startswith((workbook.OLD_MAGIC, b"PK"))):
        return workbook.read(content, path.name, options)
    text, notes = _decoded(content, path.name, options)
    table = read_text(text, path.name, options)
    return replace(table, notes=(*notes, *table.notes))


def _decoded(content: bytes, name: str, options: ReadOptions) -> tuple[str, list[str]]:
    content = content.removesuffix(b"\x1a")  # how DOS ended a file
    if (encoding := options.encoding) is None:
        import chardet  # not needed for a launch

        encoding = chardet.detect(content, max_bytes=MAX_BYTES, prefer_superset=True, compat_names=False)["encoding"]
    if encoding is None:
        raise InputError(f"{name} is not a table, or its text encoding is unknown. Save it as UTF-8 CSV.")
    try:
        text = content.decode(encoding)
    except LookupError as error:
        raise InputError(f"There is no text encoding called {encoding!r}.") from error
    except ValueError as error:
        raise InputError(doubt(f"{name} is not {encoding} text.", "encoding")) from error
    if options.encoding or encoding.startswith("utf") or content.isascii():
        return text, []
    return text, [doubt(f"The text is not Unicode, and is read as {encoding}. Do its letters look wrong?", "encoding")]


def read_text(text: str, name: str, options: ReadOptions | None = None) -> Table:
    options = options or ReadOptions()
    text = unicodedata.normalize("NFC", text.lstrip("\ufeff"))  # so that é is one label, however it was typed
    if "\0" in text:
        raise InputError(f"{name} is not a table, or its text encoding is unknown. Save it as UTF-8 CSV.")
    if _DOCUMENT.match(text):
        raise InputError(f"{name} is a web page or a document, not a table. Save or download the data itself, as CSV.")
    return records.read(text, name, options) if records.is_json(text, name) else _read_lines(text, name, options)


def _read_lines(text: str, name: str, options: ReadOptions) -> Table:
    if text.count("\n") > MOST_LINES or text.count("\r") > MOST_LINES:
        raise InputError(f"{name} has more than {MOST_LINES:,} lines; the limit is {MAX_ROWS:,} rows.")
    lines = io.StringIO(text, newline=None).readlines()
    if arff.is_arff(lines, name):
        return arff.read(lines, name, options)
    if libsvm.is_libsvm(lines, name):
        return libsvm.read(lines, name, options)
    if separator := orange.separator_of(lines):
        rows = list(delimited.split(["\n"] * 3 + lines[3 : MAX_ROWS * 2], separator, name))
        return orange.read(orange.header_of(lines, separator), rows, name, options)
    if prose.is_prose(lines, name):
        return prose.read(lines, name, options)
    return orange.with_prefixes(delimited.read(lines, name, options))
