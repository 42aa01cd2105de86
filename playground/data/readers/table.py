"""A table as a file holds it: named columns of text, before any guess at what they mean."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from playground.data.column import Kind, exact_text
from playground.data.dataset import Array, check_size
from playground.errors import InputError

MAX_BYTES = 50_000_000
MAX_CELLS = MAX_BYTES // 2  # what the largest text file can hold; a sparse one could claim far more
Row = tuple[int, list[str]]  # line number in the file, cells


@dataclass(frozen=True)
class ReadOptions:
    """Answers to what a file may leave open. None means: work it out."""

    sheet: str | None = None
    header: bool | None = None
    decimal: str | None = None
    day_first: bool | None = None
    encoding: str | None = None
    century: int | None = None
    year_first: bool | None = None
    percent_as_fraction: bool | None = None
    na_is_missing: bool | None = None
    comments: bool | None = None
    keep_totals: bool | None = None


# For each option, the end of a sentence that asks for it.
_REQUESTS = {
    "sheet": "Choose another sheet (--sheet).",
    "header": "Choose whether there is a header (--header yes|no).",
    "decimal": "Choose the decimal mark (--decimal).",
    "day_first": "Choose the date order (--dates day-first|month-first).",
    "encoding": "Choose the encoding (--encoding).",
    "century": "Choose the century (--century 1900|2000).",
    "year_first": "Choose where the year stands (--dates year-first|day-first|month-first).",
    "percent_as_fraction": "Choose how to read percentages (--percent number|fraction).",
    "na_is_missing": "Choose what NA means (--na missing|category).",
    "comments": "Choose whether # starts a comment (--comments yes|no).",
    "keep_totals": "Choose what to do with totals (--totals drop|keep).",
}


def doubt(cause: str, option: str) -> str:
    """A note or a refusal that names the choice which settles it."""
    return f"{cause} {_REQUESTS[option]}"


def options_in_doubt(notes: Iterable[str]) -> set[str]:
    return {option for note in notes for option, request in _REQUESTS.items() if note.endswith(request)}


@dataclass(frozen=True)
class Declaration:
    """A column's kind and the order of its levels, from the file or from the user."""

    kind: Kind
    levels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    """A column is text, or an array of floats if the file holds nothing else there."""

    file_name: str
    names: list[str]
    columns: list[Sequence[str] | Array]
    lines: Sequence[int]
    options: ReadOptions
    has_header: bool = True
    usual_decimal: str | None = None  # what the format implies, where the cells leave it open
    stores_numbers: bool = False  # as numbers, so that 1.234 can only have a decimal point
    declared: dict[str, Declaration] = field(default_factory=dict)
    target: str | None = None
    metas: tuple[str, ...] = ()  # columns that the file keeps out of training
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def cell_text(value: object) -> str:
    """A value that a file stores with its type."""
    if isinstance(value, float):
        return exact_text(value) if value == value else ""
    return "" if value is None else str(value).strip()


def trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells that a spreadsheet pads a short line with."""
    return cells[: max(place for place, cell in enumerate(cells) if cell) + 1]


def check_cells(rows: int, columns: int, what: str) -> None:
    if rows * columns > MAX_CELLS:
        raise InputError(f"{what} spans {rows:,} rows of {columns:,} columns; the limit is {MAX_CELLS:,} cells.")


def check_shape(rows: int, columns: int, what: str) -> None:
    """Against every limit on a table's size."""
    check_size(rows, columns)
    check_cells(rows, columns, what)


def check_bytes(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{what} takes {size / 1e6:,.1f} MB; the limit is {MAX_BYTES // 10**6} MB.")
