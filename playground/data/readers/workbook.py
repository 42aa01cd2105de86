"""Excel and OpenDocument workbooks. Formulas are read as their stored results and never evaluated."""

import io
import zipfile
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from playground.data.cells import is_number
from playground.data.dataset import MAX_ROWS, check_size
from playground.data.readers import orange
from playground.data.readers.headers import MOST_TITLE_ROWS
from playground.data.readers.layout import find_table
from playground.data.readers.spans import Merge, open_document_merges, spans
from playground.data.readers.table import MAX_CELLS, ReadOptions, Table, cell_text, check_bytes, check_cells
from playground.errors import InputError
from playground.wording import count, listing

SUFFIXES = (".xlsx", ".xlsm", ".ods")
OLD_MAGIC = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Grid:
    """A sheet's cells, from the row and column of the first that is filled."""

    cells: list[list[str]]
    merges: Sequence[Merge]
    corner: tuple[int, int] = (0, 0)

    @property
    def holds_table(self) -> bool:
        """A cover sheet with a line or two of text does not."""
        return sum(sum(map(bool, cells)) > 1 for cells in self.cells[: 2 * MOST_TITLE_ROWS]) > 1


@dataclass(frozen=True)
class Sheet:
    name: str
    visible: bool
    load: Callable[[], Grid]


def read(content: bytes, file_name: str, options: ReadOptions) -> Table:
    if content.startswith(OLD_MAGIC):
        try:
            sheets = _old_sheets(content)
            chosen, grid = _choose(sheets, file_name, options)
        except InputError:
            raise
        except Exception as error:  # the library has no one error for a damaged file
            raise InputError(f"{file_name} is damaged, has a password, or is not a workbook.") from error
    else:
        from python_calamine import CalamineError  # not needed for a launch

        try:
            sheets = _sheets(content, file_name)
            chosen, grid = _choose(sheets, file_name, options)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, CalamineError) as error:
            raise InputError(f"{file_name} is damaged, has a password, or is not a workbook ({error}).") from error

    notes = []
    if len(sheets) > 1:
        names = listing(sheet.name + " (hidden)" * (not sheet.visible) for sheet in sheets)
        notes.append(f"Read the sheet {chosen.name!r}, one of: {names}.")
    if filled := _fill_merged(grid, file_name):
        notes.append(f"The value of a merged cell fills each row that it spans, in {count(filled, 'place')}.")
    rows = [(line, cells) for line, cells in enumerate(grid.cells, grid.corner[0] + 1) if any(cells)]
    options = replace(options, sheet=chosen.name)
    if orange.is_header(grid.cells[:3]):
        table = orange.read(grid.cells[:3], [row for row in rows if row[0] > grid.corner[0] + 3], file_name, options)
    else:
        table = orange.with_prefixes(find_table(rows, file_name, options))
    names_of_sheets = tuple(sheet.name for sheet in sheets)
    return replace(table, usual_decimal=".", stores_numbers=True, sheets=names_of_sheets, notes=(*notes, *table.notes))


def _choose(sheets: Sequence[Sheet], file_name: str, options: ReadOptions) -> tuple[Sheet, Grid]:
    """The sheet that was asked for, or else the first visible one with a table."""
    if not sheets:
        raise InputError(f"{file_name} has no sheets.")
    if options.sheet is None:
        wanted = [sheet for sheet in sheets if sheet.visible] or list(sheets)
    elif not (wanted := [sheet for sheet in sheets if sheet.name == options.sheet]):
        names = listing(sheet.name for sheet in sheets)
        raise InputError(f"{file_name} has no sheet {options.sheet!r}. Its sheets are: {names}.")
    longest = None
    for sheet in wanted:
        if (grid := sheet.load()).holds_table:
            return sheet, grid
        if longest is None or len(grid.cells) > len(longest[1].cells):
            longest = sheet, grid
    assert longest
    return longest


def _sheets(content: bytes, file_name: str) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    archive = zipfile.ZipFile(io.BytesIO(content))
    check_bytes(sum(part.file_size for part in archive.infolist()), f"Unpacked, {file_name}")
    for height, width in spans(archive):
        check_cells(height, width, f"A sheet of {file_name}")
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    is_open_document = "content.xml" in archive.namelist()  # the library does not read its merged cells

    def load(index: int) -> Grid:
        sheet = book.get_sheet_by_index(index, load_merged_cells=not is_open_document)
        _check_grid(sheet.height, sheet.width)
        merges = open_document_merges(archive, index) if is_open_document else sheet.merged_cell_ranges or ()
        return Grid([list(map(cell_text, values)) for values in sheet.to_python()], merges, sheet.start or (0, 0))

    return [
        Sheet(about.name, about.visible == SheetVisibleEnum.Visible, partial(load, index))
        for index, about in enumerate(book.sheets_metadata)
        if about.typ == SheetTypeEnum.WorkSheet
    ]


def _old_sheets(content: bytes) -> list[Sheet]:
    """By a library in pure Python, which a damaged file cannot make abort."""
    import xlrd  # not needed for a launch

    book = xlrd.open_workbook(file_contents=content, logfile=io.StringIO(), formatting_info=True, ragged_rows=True)

    def text(cell: Any) -> str:
        if cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return str(moment.time() if cell.value < 1 else moment)
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return str(bool(cell.value))
        return "" if cell.ctype == xlrd.XL_CELL_ERROR else cell_text(cell.value)

    def load(sheet: Any) -> Grid:
        _check_grid(sheet.nrows, sheet.ncols)
        rows = [[text(cell) for cell in cells] + [""] * (sheet.ncols - len(cells)) for cells in sheet.get_rows()]
        left = min((next(place for place, cell in enumerate(cells) if cell) for cells in rows if any(cells)), default=0)
        top = next((place for place, cells in enumerate(rows) if any(cells)), 0)
        merges = [((first, start), (last - 1, end - 1)) for first, last, start, end in sheet.merged_cells]
        return Grid([cells[left:] for cells in rows[top:]], merges, (top, left))

    return [Sheet(sheet.name, not sheet.visibility, partial(load, sheet)) for sheet in book.sheets()]


def _check_grid(height: int, width: int) -> None:
    check_size(height if height > MAX_ROWS + 2 * MOST_TITLE_ROWS else 0, width)


def _fill_merged(grid: Grid, file_name: str) -> int:
    """Copies each merged value down, and across if it heads a group of columns. Returns how many went down."""
    cells, (top, left) = grid.cells, grid.corner
    occupied = [any(row) for row in cells]
    # The first row of numbers may yet be years that head the groups.
    headings = 1 + next((row for row, line in enumerate(cells[:MOST_TITLE_ROWS]) if any(map(is_number, line))), 1)
    filled = steps = 0
    for (first, start), (last, end) in grid.merges:
        first, start, last, end = first - top, start - left, min(last - top, len(cells) - 1), end - left
        if not (0 <= first < len(cells) and 0 <= start < len(cells[first])) or not (value := cells[first][start]):
            continue
        if (steps := steps + max(last - first, 0)) > MAX_CELLS // 10:
            raise InputError(f"{file_name} has more merged cells than can be read.")
        below = [row for row in range(first + 1, last + 1) if occupied[row]]
        for row in below:
            cells[row][start] = value
        filled += bool(below)
        # A title is alone at the start of its row.
        if first < headings and (start > 0 or any(cells[first][end + 1 :])):
            cells[first][start : end + 1] = [value] * len(cells[first][start : end + 1])
    return filled
