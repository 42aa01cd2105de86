"""Lines that start with #: comments, numpy's header, or rows such as `#1 seller,2,3`."""

import csv
from collections import Counter
from collections.abc import Iterator

from playground.data.cells import PLACEHOLDERS, is_number
from playground.data.dataset import check_size
from playground.data.readers.headers import SAMPLE_ROWS
from playground.data.readers.table import ReadOptions, doubt
from playground.wording import listing


def hashed_lines(lines: list[str]) -> list[int]:
    """Their indices. A line inside a quoted cell is not one."""
    return list(_hashed(lines)) if any(line.startswith("#") for line in lines) else []


def _hashed(lines: list[str]) -> Iterator[int]:
    quoted = False
    for index, line in enumerate(lines):
        if line.startswith("#") and not quoted:
            yield index
        elif line.count('"') % 2:
            quoted = not quoted and any(f'{mark}"' in f",{line}" for mark in ",;\t|")


def without_comments(
    lines: list[str], hashed: list[int], separator: str, options: ReadOptions
) -> tuple[list[str], list[str]]:
    """The lines with each comment blanked out, so that line numbers hold; and the notes on that."""
    if not hashed or options.comments is False:
        return lines, []
    check_size(len(hashed) // 2, 0)  # comments may be as many as the rows
    marked = set(hashed)
    plain = [index for index, line in enumerate(lines) if index not in marked and line.strip()]
    if not plain:
        return lines, []
    rows = [_cells(lines[index], separator) for index in plain[:SAMPLE_ROWS]]
    width = Counter(map(len, rows)).most_common(1)[0][0]
    body = [cells for cells in rows[len(rows) > 1 :] if len(cells) == width]
    numeric = [place for place in range(width) if 2 * sum(is_number(cells[place]) for cells in body) > len(body)]

    def is_row(line: str) -> bool:
        cells = _cells(line, separator)
        if len(cells) != width or (line.startswith("# ") and (width == 1 or separator == " ")):
            return False
        return all(cells[place] in PLACEHOLDERS or is_number(cells[place]) for place in numeric)

    lines, comments = list(lines), []
    has_names = not any(map(is_number, rows[0])) and len(rows[0]) == width
    above = [index for index in hashed if index < plain[0] and not (numeric and is_row(lines[index]))]
    # Among words alone, any row may be names, so a comment is told by the space after its #.
    may_name = above and (not has_names or not (numeric or lines[above[-1]].startswith("# ")))
    header = _as_header(lines[above[-1]], separator, width) if may_name else None
    for index in hashed:
        if header and index == above[-1]:
            lines[index] = header
        elif options.comments or index in above or not is_row(lines[index]):
            comments.append(index)
    # Whatever stands above the table is plainly a comment. Further down, it may be a row.
    among_rows = [index for index in comments if index > plain[0]]
    for index in comments:
        lines[index] = "\n"
    if not among_rows or options.comments:
        return lines, []
    return lines, [doubt(f"Skipped as comments: line {listing(str(index + 1) for index in among_rows)}.", "comments")]


def _as_header(line: str, separator: str, width: int) -> str | None:
    """A # that is a name, or part of one as in `# of rooms`, stays."""
    names = _cells(line, separator)
    if len(names) == width and (names[0] == "#" or names[0].startswith("# of ")):
        return line
    bare = line.lstrip("# ")
    return bare if len(_cells(bare, separator)) == width else None


def _cells(line: str, separator: str) -> list[str]:
    line = line[:50_000].replace("\t", " ").strip() if separator == " " else line[:50_000].rstrip("\n")
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
