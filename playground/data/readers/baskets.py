"""One basket a line: its items in any order, and as many as there are. Each item becomes a column of 0 and 1."""

from collections import Counter
from collections.abc import Sequence

from playground.data.cells import MISSING, is_number
from playground.data.dataset import MAX_COLUMNS, check_size
from playground.data.readers.headers import SAMPLE_ROWS
from playground.data.readers.layout import usual_width
from playground.data.readers.table import ReadOptions, Row, Table, trimmed
from playground.errors import InputError
from playground.wording import count

SEPARATORS = ",;\t|"  # not the space, which would make baskets of sentences
MOST_CELLS = 10_000_000
RAGGED_SHARE = 0.15  # of the lines are not of the usual length
WANDERING_SHARE = 0.15  # of the items stand elsewhere on their line than they usually do
STRAY_SHARE = 0.1


def listed(cell: str) -> list[str]:
    """The items that one cell lists."""
    return [item for piece in cell.split(max(SEPARATORS, key=cell.count)) if (item := piece.strip())]


def are_baskets(lines: Sequence[Sequence[str]]) -> bool:
    """In a table a word keeps to its column. An item turns up anywhere on a line, but only once."""
    places = Counter((item, place) for items in lines for place, item in enumerate(items))
    usual = {item: times for (item, _), times in reversed(places.most_common())}
    strays = sum(times for (item, _), times in places.items() if item in MISSING or is_number(item))
    repeating = sum(len(set(items)) < len(items) for items in lines)
    return (
        places.total() - sum(usual.values()) >= max(WANDERING_SHARE * places.total(), 2)
        and strays <= STRAY_SHARE * places.total()
        and repeating <= 2 * STRAY_SHARE * len(lines)
    )


def holds_baskets(rows: Sequence[Row], options: ReadOptions) -> bool:
    """In doubt a file is a table: so is one with a name for each column, or with just one line too long."""
    if all(len(cells) == 1 for _, cells in rows[:SAMPLE_ROWS]):  # each line in quotes
        return are_baskets([listed(cells[0]) for _, cells in rows[:SAMPLE_ROWS]])
    lines = [trimmed(cells) for _, cells in rows[:SAMPLE_ROWS]]
    width = usual_width(lines)
    odd = [len(items) for items in lines if len(items) != width]
    if len(odd) < RAGGED_SHARE * len(lines) or (len(odd) == 1 and odd[0] > width):
        return False
    # A title may stand above a table's header.
    top = next((index for index, items in enumerate(lines) if len(items) > 1), 0)
    has_names = options.header if options.header is not None and not top else _is_unlike_the_rest(lines[top:])
    return not has_names and are_baskets(lines)


def read(rows: Sequence[Row], file_name: str, options: ReadOptions) -> Table:
    check_size(len(rows), 0)
    lines = [listed(cells[0]) if len(cells) == 1 else trimmed(cells) for _, cells in rows]
    has_header = len(lines[0]) == 1 and _is_unlike_the_rest(lines) if options.header is None else options.header
    baskets = [set(items) - MISSING for items in lines[has_header:]]
    items = sorted(set().union(*baskets), key=lambda item: (item.casefold(), item))
    size = f"{count(len(baskets), 'basket')} of {count(len(items), 'different item')}"
    if len(items) > MAX_COLUMNS or len(items) * len(baskets) > MOST_CELLS:
        raise InputError(
            f"{file_name} has {size}. The limits are {MAX_COLUMNS:,} items, and {MOST_CELLS:,} for baskets times items."
        )
    columns = {item: ["0"] * len(baskets) for item in items}
    for row, basket in enumerate(baskets):
        for item in basket:
            columns[item][row] = "1"
    notes = [f"Read as {size}: a column for each item, with 1 where the basket holds it."]
    if has_header:
        notes.append(f"Line {rows[0][0]}, {', '.join(lines[0])[:30]!r}, is taken as a heading.")
    if alike := [item for item, times in Counter(map(str.casefold, items)).items() if times > 1]:
        notes.append(f"Items that differ only by case count apart, such as {alike[0]!r}.")
    numbers = [line for line, _ in rows[has_header:]]
    return Table(file_name, items, list(columns.values()), numbers, options, has_header, notes=tuple(notes))


def _is_unlike_the_rest(lines: Sequence[Sequence[str]]) -> bool:
    """Whether no word of the first line comes again, as with the names of columns."""
    first = set(lines[0]) - MISSING
    return all(map(first.isdisjoint, lines[1:]))
