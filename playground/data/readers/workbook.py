"""Excel and OpenDocument workbooks. Formulas are read as their stored results and never evaluated."""

import zipfile
import zlib
from dataclasses import replace
from typing import BinaryIO

from playground.data.dataset import MAX_ROWS, check_size, exact_text
from playground.data.readers.layout import MOST_TITLE_ROWS, find_table
from playground.data.readers.spans import spans
from playground.data.readers.table import ReadOptions, Table, check_bytes, check_cells
from playground.errors import InputError
from playground.wording import listing


def read(file: BinaryIO, file_name: str, options: ReadOptions) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook  # not needed for a launch

    try:
        archive = zipfile.ZipFile(file)
        check_bytes(sum(part.file_size for part in archive.infolist()), f"Unpacked, {file_name}")
        for height, width in spans(archive):
            check_cells(height, width, f"A sheet of {file_name}")
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        names = book.sheet_names
        if options.sheet is not None and options.sheet not in names:
            raise InputError(f"{file_name} has no sheet {options.sheet!r}. Its sheets are: {listing(names)}.")
        sheets = (book.get_sheet_by_name(name) for name in ([options.sheet] if options.sheet else names))
        # A cover sheet with a line or two of text is not the table.
        sheet = next((sheet for sheet in sheets if min(sheet.height, sheet.width) > 1), None)
        sheet = sheet or book.get_sheet_by_name(options.sheet or names[0])
        check_size(sheet.height if sheet.height > MAX_ROWS + 2 * MOST_TITLE_ROWS else 0, sheet.width)
        grid = enumerate(sheet.to_python(), (sheet.start or (0, 0))[0] + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, CalamineError) as error:
        raise InputError(f"{file_name} is damaged, has a password, or is not a workbook ({error}).") from error
    rows = [(line, cells) for line, values in grid if any(cells := list(map(_text, values)))]
    table = find_table(rows, file_name, replace(options, sheet=sheet.name))
    others = (f"Read the sheet {sheet.name!r}, one of: {listing(names)}.",) if len(names) > 1 else ()
    return replace(table, usual_decimal=".", sheets=tuple(names), notes=others + table.notes)


def _text(value: object) -> str:
    return exact_text(value) if isinstance(value, float) else str(value).strip()
