"""Tells the rows of a table from its header, titles, units and footnotes. `quantities` are the columns of numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from playground.data.cells import DASHES, MISSING, PLACEHOLDERS, is_number
from playground.data.dates import is_date

SAMPLE_ROWS = 300
MOST_TITLE_ROWS = 30
CLASS_HEADINGS = ("class", "label", "target", "category", "type", "name", "id")
_YEAR = re.compile(r"(19|20)\d\d")


def used_columns(sample: list[list[str]], width: int, quantities: list[int]) -> int:
    """How many cells a row of the table fills. Cells that spill into a spare column must not make rows look short."""
    filled = [sum(bool(cells[index]) for cells in sample if index < len(cells)) for index in range(width)]
    if quantities:
        return sum(10 * times > len(sample) for times in filled)
    usual = sorted(sum(map(bool, cells)) for cells in sample)[len(sample) // 4]
    return max(usual, min(2, sum(2 * times >= len(sample) for times in filled)))


def has_empty_corner(sample: list[list[str]], quantities: list[int], width: int) -> bool:
    """Whether the first row names every column but the rows' own names, as R and pandas write it."""
    first, *rest = sample
    if len(rest) < 2 or len(first) != width or first[0] or not all(first[1:]) or _is_wordy(rest[0], quantities):
        return False
    names = [cells[0] for cells in rest]
    numbered = names[:3] in (["0", "1", "2"], ["1", "2", "3"])
    return all(names) and are_row_names(names) and (numbered or _is_wordy(first, quantities))


def two_row_header(rows: list[list[str]], quantities: list[int]) -> list[str] | None:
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


def _is_quantity(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def _present(cells: list[str], indices: Sequence[int]) -> list[str]:
    return [cells[index] for index in indices if index < len(cells) and cells[index] not in PLACEHOLDERS]


def mostly_quantities(sample: list[list[str]], index: int) -> bool:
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


def first_row(sample: list[list[str]], quantities: list[int], used: int) -> int:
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
            if not above or (is_header(sample[index:], quantities) and not words_above):
                # A short row of numbers may be part of a title, with the real header still to come.
                later = [row for row in range(index, len(filled)) if filled[row] >= used]
                return later[0] if later and is_header(sample[later[0] :], quantities) else index
            return above[-1]
    return next((index for index, cells in enumerate(filled) if cells > 1), 0)


def is_header(rows: list[list[str]], quantities: list[int]) -> bool:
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


def is_units(cells: list[str], quantities: list[int]) -> bool:
    """Words above the numbers, and perhaps dashes above those that have no unit."""
    present = _present(cells, quantities)
    dashes = sum(cells[index] in DASHES for index in quantities if index < len(cells))
    only_dashes = dashes > 1 and all(cell in DASHES for cell in cells if cell)
    return only_dashes or (bool(present) and len(present) + dashes > 1 and not any(map(_is_quantity, present)))


def is_footnote(cells: list[str], used: int) -> bool:
    lone_sentence = not any(cells[1:]) and (len(cells) == 1 or " " in cells[0])
    return used > 1 and lone_sentence and cells[0] not in MISSING and not _is_quantity(cells[0])


def all_different(cells: Sequence[str]) -> bool:
    return len(set(cells)) == len(cells)


def are_row_names(cells: Sequence[str]) -> bool:
    return all_different(cells) and not any(is_number(cell) and not cell.isdecimal() for cell in cells[:SAMPLE_ROWS])
