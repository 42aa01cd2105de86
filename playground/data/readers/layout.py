"""Finds the table in a grid of cells: past titles and footnotes, with or without a header or row names."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from playground.data.cells import MISSING, day, is_number
from playground.data.dataset import check_size, unique_names
from playground.data.readers.table import ReadOptions, Row, Table, check_cells
from playground.errors import InputError
from playground.wording import count, listing

SAMPLE_ROWS = 300
MOST_TITLE_ROWS = 30
SUMMARIES = ("total", "totals", "sum", "grand total", "average", "mean", "median")
CLASS_HEADINGS = ("class", "label", "target", "category", "type", "name", "id")


def find_table(rows: list[Row], file_name: str, options: ReadOptions) -> Table:
    """`rows` holds no blank ones."""
    if not rows:
        raise InputError(f"{file_name} is empty.")
    sample = [cells for _, cells in rows[:SAMPLE_ROWS]]
    width = usual_width(sample)
    check_size(0, width - 1)
    used = sum(any(cells[index:][:1] not in ([], [""]) for cells in sample) for index in range(width))
    quantities = [index for index in range(width) if _mostly_quantities(sample, index)]
    top = _first_row(sample, quantities, used)
    has_header = _is_header(sample[top:], quantities) if options.header is None else options.header
    header, body = (sample[top] if has_header else []), rows[top + has_header :]
    skipped = rows[:top]
    if header and len(body) > 1 and _is_units(body[0][1], quantities):
        skipped.append(body.pop(0))
        if len(body) > 1 and set(body[0][1]) <= {"", "class", "meta"}:  # Orange's flags, under its types
            skipped.append(body.pop(0))
    while len(body) > 1 and _is_footnote(body[-1][1], quantities, used):
        skipped.append(body.pop())
    if not body:
        raise InputError(f"{file_name} has a header but no rows of data.")

    width = max(width, len(header))
    check_cells(len(body), width, file_name)
    notes = _fit_rows(body, width, file_name)
    columns: list[Sequence[str]] = list(zip(*(cells for _, cells in body), strict=True))
    if header and len(header) == width - 1 and any(columns[-1]) and _all_different(columns[0]):
        header = ["", *header]  # R names the rows but leaves their column out of the header
    named = [pair for pair in zip([*header, *[""] * width], columns, strict=False) if any(pair[1])]
    if blank := [name for name, cells in zip(header, columns, strict=False) if name and not any(cells)]:
        notes.append(f"Left out, having no values: {listing(map(repr, blank))}.")
    if header and len(named) > 1 and named[0][0] in ("", "Unnamed: 0") and _are_row_names(named[0][1]):
        del named[0]
    check_size(len(body), len(named))
    if skipped:
        notes.append(f"Skipped as titles or notes: line {listing(map(str, sorted(line for line, _ in skipped)))}.")
    names = unique_names(" ".join(name.split()) for name, _ in named)
    lines = [line for line, _ in body]
    return Table(file_name, names, [cells for _, cells in named], lines, options, has_header, notes=tuple(notes))


def usual_width(sample: list[list[str]]) -> int:
    widths = Counter(map(len, sample))
    return max(widths, key=lambda width: (widths[width], width))


def _is_quantity(cell: str) -> bool:
    return is_number(cell) or day(cell, True) is not None or day(cell, False) is not None


def _present(cells: list[str], indices: Sequence[int]) -> list[str]:
    return [cells[index] for index in indices if index < len(cells) and cells[index] not in MISSING]


def _mostly_quantities(sample: list[list[str]], index: int) -> bool:
    cells = [cell for row in sample[-50:] for cell in _present(row, [index])]
    return bool(cells) and 2 * sum(map(_is_quantity, cells)) >= len(cells)


def _is_wordy(cells: list[str], quantities: list[int]) -> bool:
    """Whether a row has words where the table has quantities. A single stray word is not enough."""
    present = _present(cells, quantities)
    words = sum(not _is_quantity(cell) for cell in present)
    return 2 * words > len(present) or (words > 0 and _counts_up(cells))


def _counts_up(cells: list[str]) -> bool:
    """Whether a row's numbers run 0, 1, 2 or 2019, 2020, as column names do."""
    values = [int(cell) if cell.isdecimal() and len(cell) < 5 else -2 for cell in cells if is_number(cell)]
    starts_well = len(values) > 1 and (values[0] == 0 or values[0] >= 1900)
    return starts_well and all(after == before + 1 for before, after in pairwise(values))


def _first_row(sample: list[list[str]], quantities: list[int], used: int) -> int:
    """Where the table starts: at the fullest of the rows of words on top, or else at the data."""
    filled = [sum(map(bool, cells)) for cells in sample[:MOST_TITLE_ROWS]]
    for index, cells in enumerate(sample[:MOST_TITLE_ROWS]):
        if filled[index] >= used or (
            _present(cells, quantities) and not _is_wordy(cells, quantities) and filled[index] > 1
        ):
            above = [row for row in range(index) if filled[row] >= max(2, used - 1)]
            words_above = above and _is_wordy(sample[above[-1]], quantities) and not _is_wordy(cells, quantities)
            if not above or (_is_header(sample[index:], quantities) and not words_above):
                # A short row of numbers may be part of a title, with the real header still to come.
                later = [row for row in range(index, len(filled)) if filled[row] >= used]
                return later[0] if later and _is_header(sample[later[0] :], quantities) else index
            return above[-1]
    return next((index for index, cells in enumerate(filled) if cells > 1), 0)


def _is_header(rows: list[list[str]], quantities: list[int]) -> bool:
    first, rest = rows[0], rows[1:]
    words = [index for index, cell in enumerate(first) if cell not in MISSING and not _is_quantity(cell)]
    recurring = sum(any(cells[index : index + 1] == [first[index]] for cells in rest) for index in words)
    if not quantities:
        return 2 * recurring < len(words)
    if len(rest) > 2 and not recurring and any(first[index].casefold() in CLASS_HEADINGS for index in words):
        return True  # the numbers beside it, such as wavelengths, are names too
    digits = {len(cell) for cell in _present(first, quantities)}
    looks_like_data = all(
        cell.isdecimal() and len(cell) in digits for cells in rest[:5] for cell in _present(cells, quantities)
    )
    return _is_wordy(first, quantities) or (_counts_up(first) and not recurring and not looks_like_data)


def _is_units(cells: list[str], quantities: list[int]) -> bool:
    present = _present(cells, quantities)
    return len(present) > 1 and not any(map(_is_quantity, present))


def _is_footnote(cells: list[str], quantities: list[int], used: int) -> bool:
    if cells[0].casefold().rstrip(":") in SUMMARIES and quantities:
        return True
    lone_sentence = not any(cells[1:]) and (len(cells) == 1 or " " in cells[0])
    return used > 1 and lone_sentence and cells[0] not in MISSING and not _is_quantity(cells[0])


def _fit_rows(body: list[Row], width: int, file_name: str) -> list[str]:
    """Pad short rows in place, and refuse long ones, whose cells may have slipped into the wrong columns."""
    ragged = [row for row in body if len(row[1]) != width]
    for line, cells in ragged:
        if any(cells[width:]):
            raise InputError(
                f"Line {line} of {file_name} has {len(cells)} cells where the table has {width}. "
                "Look there for a stray separator, or put quotes around the cell that holds one."
            )
    # An empty last column is only a trailing separator, which a line may lack.
    needed = width if any(any(cells[width - 1 :]) for _, cells in body) else width - 1
    padded = [line for line, cells in ragged if len(cells) < needed]
    for _, cells in ragged:
        cells[:] = (cells + [""] * width)[:width]
    if not padded:
        return []
    return [
        f"Cells are lacking at the end of {count(len(padded), 'line')} ({listing(map(str, padded))}): read as missing."
    ]


def _all_different(cells: Sequence[str]) -> bool:
    return len(set(cells)) == len(cells)


def _are_row_names(cells: Sequence[str]) -> bool:
    return _all_different(cells) and not any(is_number(cell) and not cell.isdecimal() for cell in cells[:SAMPLE_ROWS])
