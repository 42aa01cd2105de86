"""Tables from files and the clipboard: a format's reader gives cells, and `interpret` gives them meaning."""

import gc
import io
from pathlib import Path

from playground.data.dataset import MAX_ROWS
from playground.data.readers import declared, delimited, prose, workbook
from playground.data.readers.interpret import Imported, interpret
from playground.data.readers.table import ReadOptions, Table, check_bytes
from playground.errors import InputError

__all__ = ["PATTERNS", "Imported", "ReadOptions", "Table", "interpret", "read_dataset", "read_table", "read_text"]

PATTERNS = "*.csv *.tsv *.txt *.dat *.data *.tab *.arff *.xlsx *.xlsm *.ods"
MOST_LINES = 15 * MAX_ROWS  # blank ones too: a spreadsheet may save all of its million rows
# On a short file, more candidates mean more wrong guesses. Any other encoding can be asked for by name.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252", "cp1251"]


def read_dataset(path: Path, options: ReadOptions | None = None) -> Imported:
    return interpret(read_table(path, options))


def read_table(path: Path, options: ReadOptions | None = None) -> Table:
    options = options or ReadOptions()
    try:
        check_bytes(path.stat().st_size, path.name)
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if path.suffix.lower() == ".xls" and content.startswith(b"\xd0\xcf"):
        raise InputError(f"{path.name} is in Excel's old format. Save it as .xlsx or CSV.")
    if path.suffix.lower() in (".xlsx", ".xlsm", ".ods"):
        return workbook.read(io.BytesIO(content), path.name, options)
    from charset_normalizer import from_bytes  # not needed for a launch

    readings = from_bytes(content, cp_isolation=[options.encoding] if options.encoding else _ENCODINGS, threshold=1)
    text = max(readings, key=lambda reading: reading.encoding == "utf_8", default=None)  # valid UTF-8 is never chance
    if text is None or "\0" in str(text):
        raise InputError(f"{path.name} is not a table, or its text encoding is unknown. Save it as UTF-8 CSV.")
    return read_text(str(text), path.name, options)


def read_text(text: str, name: str, options: ReadOptions | None = None) -> Table:
    options = options or ReadOptions()
    if text.count("\n") > MOST_LINES or text.count("\r") > MOST_LINES:
        raise InputError(f"{name} has more than {MOST_LINES:,} lines; the limit is {MAX_ROWS:,} rows.")
    lines = io.StringIO(text.lstrip("\ufeff").rstrip("\x1a"), newline=None).readlines()
    if declared.is_arff(lines, name):
        return declared.read_arff(lines, name, options)
    if separator := declared.orange_separator(lines):
        return declared.read_orange(lines, separator, name, options)
    if prose.is_prose(lines, name):
        return prose.read(lines, name, options)
    gc.disable()  # it would go over every row again and again, and find nothing
    try:
        return delimited.read(lines, name, options)
    finally:
        gc.enable()
