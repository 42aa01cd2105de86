"""Finds the table in a grid of cells: past titles and footnotes, with or without a header or row names."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from playground.data.cells import DASHES, MISSING, PLACEHOLDERS, is_number
from playground.data.dataset import check_size, unique_names
from playground.data.dates import is_date
from playground.data.readers.table import ReadOptions, Row, Table, check_cells, doubt
from playground.data.readers.totals import find_totals
from playground.errors import InputError
from playground.wording import count, listing

SAMPLE_ROWS = 300
MOST_TITLE_ROWS = 30
CLASS_HEADINGS = ("class", "label", "target", "category", "type", "name", "id")
_YEAR = re.compile(r"(19|20)\d\d")


def find_table(rows: list[Row], file_name: str, options: ReadOptions, commas: bool = False) -> Table:
    """`rows` holds no blank ones. `commas`: they were split there, so a decimal comma would have cut a number in two."""
    if not rows:
        raise InputError(f"{file_name} is empty.")
    sample = [cells for _, cells in rows[:SAMPLE_ROWS]]
    width = usual_width(sample)
    check_size(0, width - 1)
    quantities = [index for index in range(width) if _mostly_quantities(sample, index)]
    used = _used_columns(sample, width, quantities)
    names_rows = _has_empty_corner(sample, quantities, width)
    top = 0 if names_rows else _first_row(sample, quantities, used)
    has_header = (names_rows or _is_header(sample[top:], quantities)) if options.header is None else options.header
    header, start = (sample[top] if has_header else []), top + has_header
    for upper in range(max(top - 1, 0), top + 1) if options.header is not False else ():
        if joined := _two_row_header(sample[upper : upper + 3], quantities):
            header, top, start, has_header = joined, upper, upper + 2, True
            break
    skipped, body = rows[:top], rows[start:]
    if _is_units(header, quantities) and (again := [row for row in body if row[1] == header]):  # files put end to end
        skipped, body = skipped + again, [row for row in body if row[1] != header]
    if header and len(body) > 1 and _is_units(body[0][1], quantities):
        skipped.append(body.pop(0))
        if len(body) > 1 and set(body[0][1]) <= {"", "class", "meta"}:  # Orange's flags, under its types
            skipped.append(body.pop(0))
    while len(body) > 1 and _is_footnote(body[-1][1], used):
        skipped.append(body.pop())
    if not body:
        raise InputError(f"{file_name} has a header but no rows of data.")

    width = max(width, len(header))
    check_cells(len(body), width, file_name)
    if commas and header and options.header is None:
        _check_for_cut_numbers(header, body, width, file_name)
    notes = _fit_rows(body, width, file_name)
    body, on_totals = _without_totals(body, quantities, options)
    columns: list[Sequence[str]] = list(zip(*(cells for _, cells in body), strict=True))
    if header and len(header) == width - 1 and any(columns[-1]) and _all_different(columns[0]):
        header = ["", *header]  # R names the rows but leaves their column out of the header
    elif header and any(map(any, columns[len(header) :])):
        notes.append(f"The header has {count(len(header), 'name')} for {count(width, 'column')}.")
    named = [pair for pair in zip([*header, *[""] * width], columns, strict=False) if any(pair[1])]
    if blank := [name for name, cells in zip(header, columns, strict=False) if name and not any(cells)]:
        notes.append(f"Left out, having no values: {listing(map(repr, blank))}.")
    if header and len(named) > 1 and named[0][0] in ("", "Unnamed: 0") and _are_row_names(named[0][1]):
        del named[0]
    check_size(len(body), len(named))
    notes += on_totals
    if skipped:
        notes.append(f"Skipped as titles or notes: line {listing(map(str, sorted(line for line, _ in skipped)))}.")
    if options.header is None and not has_header:
        notes.append(doubt(f"Line {body[0][0]} is read as data, so the columns are x1, x2, …", "header"))
    elif options.header is None and not quantities and len(named) > 1 and all(_could_hold(*pair) for pair in named):
        notes.append(doubt(f"Line {rows[top][0]} is read as the columns' names.", "header"))
    names = unique_names(" ".join(name.split()) for name, _ in named)
    lines = [line for line, _ in body]
    return Table(file_name, names, [cells for _, cells in named], lines, options, has_header, notes=tuple(notes))


def usual_width(sample: list[list[str]]) -> int:
    widths = Counter(map(len, sample))
    return max(widths, key=lambda width: (widths[width], width))


def _used_columns(sample: list[list[str]], width: int, quantities: list[int]) -> int:
    """How many cells a row of the table fills. Cells that spill into a spare column must not make rows look short."""
    filled = [sum(bool(cells[index]) for cells in sample if index < len(cells)) for index in range(width)]
    if quantities:
        return sum(10 * times > len(sample) for times in filled)
    usual = sorted(sum(map(bool, cells)) for cells in sample)[len(sample) // 4]
    return max(usual, min(2, sum(2 * times >= len(sample) for times in filled)))


def _has_empty_corner(sample: list[list[str]], quantities: list[int], width: int) -> bool:
    """Whether the first row names every column but the rows' own names, as R and pandas write it."""
    first, *rest = sample
    if len(rest) < 2 or len(first) != width or first[0] or not all(first[1:]) or _is_wordy(rest[0], quantities):
        return False
    names = [cells[0] for cells in rest]
    numbered = names[:3] in (["0", "1", "2"], ["1", "2", "3"])
    return all(names) and _are_row_names(names) and (numbered or _is_wordy(first, quantities))


def _two_row_header(rows: list[list[str]], quantities: list[int]) -> list[str] | None:
    """The names, if the first row heads groups of the second's columns: Sepal over length and width."""
    if len(rows) < 3 or not quantities or _is_wordy(rows[2], quantities):
        return None
    upper, lower = ([*cells, *[""] * (len(rows[2]) - len(cells))] for cells in rows[:2])
    if not _are_headings(upper, quantities) or not _are_headings(lower, quantities):
        return None
    twice = {name for name, times in Counter(lower).items() if name and times > 1}
    if not any(left and left == right for left, right in pairwise(upper)):
        # Saved as text, a merged heading is only in its first column.
        gaps = [place for place in range(1, min(len(upper), len(lower))) if lower[place] and not upper[place]]
        needed = twice or any(above and below in ("", above) for above, below in zip(upper, lower, strict=False))
        if not (gaps and needed) or (upper[0] and not any(upper[1:])):
            return None
        for place in gaps:
            upper[place] = upper[place - 1] if lower[place] in twice or not twice else ""
    return [" ".join(dict.fromkeys(filter(None, pair))) for pair in zip_longest(upper, lower, fillvalue="")]


def _are_headings(cells: list[str], quantities: list[int]) -> bool:
    """Words or years, over the numbers."""
    present = _present(cells, quantities)
    years = [cell for cell in present if _YEAR.fullmatch(cell)]
    return bool(present) and (len(years) == len(present) > 1 or not any(map(is_number, present)))


def _without_totals(body: list[Row], quantities: list[int], options: ReadOptions) -> tuple[list[Row], list[str]]:
    notes: list[str] = []
    if options.keep_totals:
        return body, notes
    totals, doubtful = find_totals(body, quantities)
    if options.keep_totals is False:
        totals, doubtful = sorted(totals + doubtful), []
    if totals:
        left_out = f"Left out as totals of other rows: line {listing(str(body[row][0]) for row in totals)}."
        notes.append(doubt(left_out, "keep_totals"))
    if doubtful:
        lines = listing(str(body[row][0]) for row in doubtful)
        notes.append(doubt(f"Line {lines} is named like a total, but is kept: it does not add up.", "keep_totals"))
    dropped = set(totals)
    return [row for place, row in enumerate(body) if place not in dropped] or body, notes


def _is_quantity(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def _present(cells: list[str], indices: Sequence[int]) -> list[str]:
    return [cells[index] for index in indices if index < len(cells) and cells[index] not in PLACEHOLDERS]


def _mostly_quantities(sample: list[list[str]], index: int) -> bool:
    cells = [cell for row in sample[-50:] for cell in _present(row, [index])]
    return bool(cells) and 2 * sum(map(_is_quantity, cells)) >= len(cells)


def _is_wordy(cells: list[str], quantities: list[int]) -> bool:
    """Whether a row has words where the table has quantities. A single stray word is not enough."""
    present = _present(cells, quantities)
    words = sum(not _is_quantity(cell) for cell in present)
    return 2 * words > len(present) or (words > 0 and _counts_up(cells))


def _counts_up(cells: list[str]) -> bool:
    """Whether a row's numbers run 0, 1, 2 or 2019, 2020 or 1990, 2000, 2010, as column names do."""
    values = [int(cell) if cell.isdecimal() and len(cell) < 5 else -2 for cell in cells if is_number(cell)]
    starts_well = len(values) > 1 and (values[0] == 0 or values[0] >= 1900)
    steps = {after - before for before, after in pairwise(values)}
    return starts_well and (steps == {1} or (len(values) > 2 and 1900 <= values[0] < 2100 and steps <= {1, 2, 5, 10}))


def _first_row(sample: list[list[str]], quantities: list[int], used: int) -> int:
    """Where the table starts: at the fullest of the rows of words on top, or else at the data."""
    filled = [sum(map(bool, cells)) for cells in sample[:MOST_TITLE_ROWS]]
    for index, cells in enumerate(sample[:MOST_TITLE_ROWS]):
        if filled[index] >= used or (
            _present(cells, quantities) and not _is_wordy(cells, quantities) and filled[index] > 1
        ):
            above = [row for row in range(index) if filled[row] >= max(2, used - 1)]
            if not above and index and filled[index - 1] >= max(2, used / 2):  # a header with several blanks
                above = [index - 1] if _is_wordy(sample[index - 1], quantities) else []
            words_above = above and _is_wordy(sample[above[-1]], quantities) and not _is_wordy(cells, quantities)
            if not above or (_is_header(sample[index:], quantities) and not words_above):
                # A short row of numbers may be part of a title, with the real header still to come.
                later = [row for row in range(index, len(filled)) if filled[row] >= used]
                return later[0] if later and _is_header(sample[later[0] :], quantities) else index
            return above[-1]
    return next((index for index, cells in enumerate(filled) if cells > 1), 0)


def _is_header(rows: list[list[str]], quantities: list[int]) -> bool:
    first, rest = rows[0], rows[1:]
    words = [index for index, cell in enumerate(first) if cell not in PLACEHOLDERS and not _is_quantity(cell)]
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
    """Words above the numbers, and perhaps dashes above those that have no unit."""
    present = _present(cells, quantities)
    dashes = sum(cells[index] in DASHES for index in quantities if index < len(cells))
    only_dashes = dashes > 1 and all(cell in DASHES for cell in cells if cell)
    return only_dashes or (bool(present) and len(present) + dashes > 1 and not any(map(_is_quantity, present)))


def _is_footnote(cells: list[str], used: int) -> bool:
    lone_sentence = not any(cells[1:]) and (len(cells) == 1 or " " in cells[0])
    return used > 1 and lone_sentence and cells[0] not in MISSING and not _is_quantity(cells[0])


def _check_for_cut_numbers(header: list[str], body: list[Row], width: int, file_name: str) -> None:
    """Refuses rows that outgrow the header just as unquoted decimal commas would make them."""
    firsts = [cells[0] for _, cells in body[:3]]
    if len(header) == width - 1 and (firsts in (["0", "1", "2"], ["1", "2", "3"]) or not any(map(is_number, firsts))):
        return  # R's row names
    usual = {_kinds(cells) for _, cells in body[:SAMPLE_ROWS] if len(cells) == width}
    for line, cells in body:
        if len(cells) <= len(header):
            continue
        # A spare separator at the end is harmless, unless the cells before it have slipped.
        spills = any(cells[len(header) :]) or (len(cells) > width and _kinds(cells[:width]) not in usual)
        if spills and any(whole.lstrip("-").isdecimal() and rest.isdecimal() for whole, rest in pairwise(cells)):
            raise InputError(
                f"Line {line} of {file_name} has {len(cells)} cells under {count(len(header), 'name')}. Look there for "
                "a stray separator or a decimal comma, and put quotes around the cell that holds one."
            )


def _kinds(cells: list[str]) -> tuple[bool | None, ...]:
    return tuple(is_number(cell) if cell else None for cell in cells)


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


def _could_hold(name: str, cells: Sequence[str]) -> bool:
    """Whether a column's name might as well be one of its cells, which it could not be above a few categories."""
    return name in cells or 2 * len(set(cells[:SAMPLE_ROWS])) > len(cells[:SAMPLE_ROWS])


def _all_different(cells: Sequence[str]) -> bool:
    return len(set(cells)) == len(cells)


def _are_row_names(cells: Sequence[str]) -> bool:
    return _all_different(cells) and not any(is_number(cell) and not cell.isdecimal() for cell in cells[:SAMPLE_ROWS])
