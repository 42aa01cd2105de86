"""Text split by commas, semicolons, tabs, bars or runs of white space."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from playground.data.cells import is_number, unit_of
from playground.data.dataset import MAX_COLUMNS, MAX_ROWS, check_size
from playground.data.readers import baskets
from playground.data.readers.comments import hashed_lines, without_comments
from playground.data.readers.distance_matrices import could_be_one, find_matrix
from playground.data.readers.headers import MOST_TITLE_ROWS, SAMPLE_ROWS
from playground.data.readers.layout import find_table, usual_width
from playground.data.readers.table import ReadOptions, Row, Table, doubt
from playground.errors import InputError

_GAP = re.compile(r"\s{2,}|\t")
_SET = re.compile(r'\{([^{}"]*)\}(?=\s*$)')
LEAST_VALUES = 5  # on a lone line, for it to be a list and not a row
_COMMA_NUMBER = re.compile(r"-?\d+(,\d+)?")
SEPARATORS = ("\t", ";", "|", ",", " ")  # in a tie the first wins: a comma or space is often inside a cell
_USUAL_DECIMALS = {";": ",", ",": "."}  # spreadsheets write semicolons exactly where the comma is the decimal mark


def read(lines: list[str], file_name: str, options: ReadOptions) -> Table:
    if matrix := _distance_matrix(lines, file_name, options):
        return matrix
    lines = _with_sets_quoted(lines)
    hashed = hashed_lines(lines)
    # Comments say nothing of the separator, unless most lines start with # and so are data.
    apart = set(hashed) if 2 * len(hashed) < len(lines) or all(lines[at][1:2].isspace() for at in hashed) else set()
    spread = _spread([line for index, line in enumerate(lines) if index not in apart] if apart else lines)
    separator = _separator(spread)
    lines, notes = without_comments(lines, hashed, separator, options)
    spread = _spread(lines)
    most = MAX_ROWS + 2 * MOST_TITLE_ROWS
    if between_items := _basket_separator(lines[:SAMPLE_ROWS], options):
        return baskets.read(list(islice(split(lines, between_items, file_name), most)), file_name, options)
    if _fitness(spread, separator)[0] < 0.5 and separator != ",":
        separator = "\t"  # a single column
    if separator == "," and _is_one_column(lines, file_name, options):
        separator = ";"
    elif separator == " " and _is_one_grouped_column(spread):
        separator = "\t"
    elif separator == " " and _has_spaces_in_cells(spread):
        lines, separator = [_GAP.sub("\t", line.strip()) + "\n" for line in lines], "\t"
    rows = list(islice(split(lines, separator, file_name), most + 1))
    check_size(len(rows) if len(rows) > most else 0, 0)
    if options.header is None and _is_a_list(rows):
        [(line, values)] = rows
        rows, options = [(line, [value]) for value in values], replace(options, header=False)
        notes = [*notes, f"Read as a list of {len(values):,} values. If they are one row, put headings above them."]
    table = find_table(rows, file_name, options, commas=separator == ",")
    return replace(table, usual_decimal=_USUAL_DECIMALS.get(separator), notes=(*notes, *table.notes))


def _with_sets_quoted(lines: list[str]) -> list[str]:
    """A basket that ends its line as {bread, milk} is one cell."""
    sample = [line for line in lines[1:SAMPLE_ROWS] if line.strip()]
    if not sample or not all(map(_SET.search, sample)):
        return lines
    return [_SET.sub(r'"\1"', line) for line in lines]


def _is_a_list(rows: list[Row]) -> bool:
    return len(rows) == 1 and len(set(rows[0][1])) >= LEAST_VALUES and all(map(is_number, rows[0][1]))


def _distance_matrix(lines: list[str], file_name: str, options: ReadOptions) -> Table | None:
    """A triangle cuts unevenly, so `_fitness` cannot tell its separator."""
    filled = list(islice(filter(str.strip, lines), MAX_COLUMNS + 1))
    for separator in SEPARATORS:
        if could_be_one(len(filled), max((line.count(separator) + 1 for line in filled), default=0)):
            with suppress(InputError):  # the usual reading names the cause
                if table := find_matrix(list(split(lines, separator, file_name)), file_name, options):
                    return replace(table, usual_decimal=_USUAL_DECIMALS.get(separator))
    return None


def _separator(lines: list[str]) -> str:
    best = max(SEPARATORS, key=lambda candidate: _fitness(lines, candidate))
    if best != " " or _cuts_all_alike(lines, " "):
        return best
    # Sentences of one length are cut evenly by spaces, but the header above them is not.
    return next((candidate for candidate in SEPARATORS if _cuts_all_alike(lines, candidate)), best)


def _cuts_all_alike(lines: list[str], separator: str) -> bool:
    widths = {len(cells) for _, cells in _line_by_line(lines, separator)}
    return len(widths) == 1 and widths != {1}


def _spread(lines: list[str]) -> list[str]:
    """The first lines, and some from all over the rest."""
    return lines[:SAMPLE_ROWS] + lines[SAMPLE_ROWS :: len(lines) // SAMPLE_ROWS + 1]


def _is_one_column(lines: list[str], file_name: str, options: ReadOptions) -> bool:
    """One heading over lines like 1,5 may be a column with decimal commas, or a title over two columns."""
    heading, *rest = [line.strip() for line in lines[:SAMPLE_ROWS] if line.strip()] or [""]
    if "," in heading or not any("," in line for line in rest) or not all(map(_COMMA_NUMBER.fullmatch, rest)):
        return False
    if options.decimal is None:
        example = next(line for line in rest if "," in line)
        raise InputError(doubt(f"{example!r} in {file_name} may be one number or two.", "decimal"))
    return options.decimal == ","


def _is_one_grouped_column(lines: list[str]) -> bool:
    """One name over numbers such as 12 345."""
    heading, *rest = [line.strip() for line in lines if line.strip()]
    return len(heading.split()) == 1 and all(map(is_number, rest))


def _has_spaces_in_cells(lines: list[str]) -> bool:
    """Whether wide gaps alone cut every line alike, while single spaces would part words."""
    rows = [_GAP.split(line.strip()) for line in lines if line.strip()]
    pieces = [cell.split() for cells in rows for cell in cells if " " in cell]
    alike = len({len(cells) for cells in rows}) == 1 and len(rows[0]) > 1
    return alike and bool(pieces) and not any(all(map(is_number, words)) or '"' in words[0] for words in pieces)


def split(lines: list[str], separator: str, file_name: str) -> Iterator[Row]:
    """The rows that are not blank, with their cells stripped."""
    source = (line.replace("\t", " ").strip() + "\n" for line in lines) if separator == " " else lines
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    line, whole = 1, "".join(lines)
    padded = separator == " " or not whole.isascii() or any(space in whole for space in " \t".replace(separator, ""))
    try:
        for cells in reader:
            if reader.line_num > line and "".join(lines[line - 1 : reader.line_num]).count('"') % 2:
                raise InputError(f"A quotation mark on line {line} of {file_name} is never closed.")
            stripped = [cell.strip() for cell in cells] if padded or reader.line_num > line else cells
            if any(stripped):
                yield line, stripped
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"Line {line} of {file_name} has an unclosed quotation mark or a huge cell.") from error


def _line_by_line(lines: list[str], separator: str) -> list[Row]:
    """For a guess, in which no quotation mark reaches past its own line."""
    return [row for line in lines for row in split([line[:50_000]], separator, "the file")]


def _basket_separator(lines: list[str], options: ReadOptions) -> str | None:
    """What stands between the items, if the lines are baskets. They cut unevenly, so `_fitness` cannot tell."""
    separator = max(baskets.SEPARATORS, key=lambda candidate: sum(candidate in line for line in lines))
    rows = _line_by_line(lines, separator)
    return separator if rows and baskets.holds_baskets(rows, options) else None


def _fitness(lines: list[str], separator: str) -> tuple[float, float]:
    """How evenly a separator cuts the lines, then the share of numbers among the pieces."""
    rows = [cells for _, cells in _line_by_line(lines, separator)]
    width = usual_width(rows) if rows else 0
    if width < 2:
        return 0, 0
    # Titles and R's short header lie on top, so the lower rows tell more.
    top = min(next(index for index, cells in enumerate(rows) if len(cells) == width), len(rows) // 2)
    even = sum(len(cells) == width for cells in rows[top:]) / len(rows[top:])
    pieces = [cell for cells in rows[-20:] for cell in cells[:20] if cell]
    numeric = sum(is_number(piece) or bool(unit_of(piece)) for piece in pieces) / len(pieces)
    return even * (1 + numeric) / (1.1 if separator == " " and not numeric else 1), numeric
