"""A table as a file holds it: named columns of text, before any guess at what they mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from playground.data.dataset import Kind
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


@dataclass(frozen=True)
class Declaration:
    """A column's kind and the order of its levels, from the file or from the user."""

    kind: Kind
    levels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    file_name: str
    names: list[str]
    columns: list[Sequence[str]]
    lines: Sequence[int]
    options: ReadOptions
    has_header: bool = True
    usual_decimal: str | None = None  # what the format implies, where the cells leave it open
    declared: dict[str, Declaration] = field(default_factory=dict)
    target: str | None = None
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def check_cells(rows: int, columns: int, what: str) -> None:
    if rows * columns > MAX_CELLS:
        raise InputError(f"{what} spans {rows:,} rows of {columns:,} columns; the limit is {MAX_CELLS:,} cells.")


def check_bytes(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{what} takes {size / 1e6:,.1f} MB; the limit is {MAX_BYTES // 10**6} MB.")
