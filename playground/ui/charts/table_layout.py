"""Sizes a table so that all of its text can be read: headings and long cells wrap, and nothing is shortened."""

import math
from dataclasses import dataclass, replace
from heapq import nlargest

import numpy as np

from playground.core.charts import Table
from playground.scenes.documents.blocks import flush_left
from playground.textbook.arrays import Array
from playground.ui.paint.brush import text_width, wrapped

MEASURED = 12  # of a column's longest cells, to find its width
HEADING_LINES = 2  # or one more, as its words fall
# In ems: the room around a cell's text, the most that is added to it, and the width up to which a cell never wraps.
PADDING, MOST_SPARE, UNBROKEN = 0.9, 1.5, 11

Lines = list[str]


def column_widths(table: Table, room: float, size: int) -> list[float]:
    """They add up to more than `room` only if wrapping is not enough."""
    least, whole = _width_bounds(table, size)
    if whole.sum() <= room:
        return list(whole + min((room - whole.sum()) / len(whole), MOST_SPARE * size))
    share = max(room - least.sum(), 0) / ((whole - least).sum() or 1)
    return list(least + share * (whole - least))


def unwrapped_width(table: Table, size: int) -> float:
    return float(_width_bounds(table, size)[1].sum())


def _width_bounds(table: Table, size: int) -> Array:
    """Each column's width with all the wrapping that is allowed, and with none. Shape (2, columns)."""
    bounds = []
    for heading, *column in zip(table.header, *table.rows, strict=True):
        cells = nlargest(MEASURED, column, key=len)
        cell = max((text_width(each, size) for each in cells), default=0)
        word = max((text_width(each, size) for each in " ".join([heading, *cells]).split()), default=0)
        head = text_width(heading, size)
        bounds.append((max(word, min(cell, UNBROKEN * size), head / HEADING_LINES), max(cell, head)))
    return np.ceil(np.transpose(bounds)) + PADDING * size


def split_to_fit(table: Table, room: float, size: int) -> list[Table]:
    """For paper, which cannot scroll: a table that is too wide becomes several, each with its first column."""
    least, _ = _width_bounds(table, size)
    groups = [[0]]
    for column in range(1, len(least)):
        if len(groups[-1]) > 1 and least[[*groups[-1], column]].sum() > room:
            groups.append([0])
        groups[-1].append(column)
    return [
        Table(
            f"{table.title} (continued)" if number else table.title,
            [table.header[column] for column in group],
            [[row[column] for column in group] for row in table.rows],
            table.focus,
        )
        for number, group in enumerate(groups)
    ]


@dataclass(frozen=True, eq=False)
class TableLayout:
    """`cells` and `heights` start with the header's."""

    table: Table
    size: int
    title: Lines
    widths: list[float]
    flush_left: list[bool]
    cells: list[list[Lines]]
    heights: list[float]

    @property
    def title_height(self) -> float:
        return len(self.title) * line_height(self.size) + 2

    @property
    def width(self) -> float:
        return sum(self.widths)

    @property
    def height(self) -> float:
        return self.title_height + sum(self.heights)

    def cut(self, height: float) -> list["TableLayout"]:
        """Into parts of about equally many rows, each with the header, that are no taller unless one row is."""
        rows = len(self.table.rows)
        if self.height <= height or not rows:
            return [self]
        most = max(int((height - self.title_height - self.heights[0]) // max(self.heights[1:])), 1)
        length = math.ceil(rows / math.ceil(rows / most))
        return [self._part(first, first + length) for first in range(0, rows, length)]

    def _part(self, first: int, end: int) -> "TableLayout":
        return replace(
            self,
            table=replace(self.table, rows=self.table.rows[first:end], focus=[row - first for row in self.table.focus]),
            title=[""] * len(self.title) if first else self.title,
            cells=[self.cells[0], *self.cells[first + 1 : end + 1]],
            heights=[self.heights[0], *self.heights[first + 1 : end + 1]],
        )


def line_height(size: int) -> int:
    return math.ceil(1.25 * size)


def lay_out(table: Table, room: float, size: int) -> TableLayout:
    widths = column_widths(table, room, size)
    spans = [width - PADDING * size + 0.5 for width in widths]
    cells = [
        [wrapped(cell, span, size) for cell, span in zip(row, spans, strict=True)]
        for row in (table.header, *table.rows)
    ]
    heights = [max(1, *map(len, row)) * line_height(size) + round(0.4 * size) for row in cells]
    title = wrapped(table.title, room - PADDING * size, size, bold=True)
    return TableLayout(table, size, title, widths, flush_left(table), cells, list(map(float, heights)))
