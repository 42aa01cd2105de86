"""Rows that sum up other rows. A word such as Total only suggests one: it may be a film or a firm."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from playground.data.cells import number, numbers
from playground.data.readers.sampling import sample_of
from playground.data.readers.table import Row
from playground.textbook.arrays import Array

MOST_CHECKED = 20  # columns
MOST_AT_THE_END = 10  # rows, as under a table with its sum, mean, deviation and so on

_SUM = r"(?:grand |sub[- ]?)?totals?|totale|totaal|sum|summe|suma|gesamt|insgesamt|итого|всего|合计|总计|小计|合計|합계"
_MEAN = r"average|avg|mean|median|mittelwert|moyenne"
_OTHER = r"min|max|minimum|maximum|std|sd|st\.? ?dev|count|overall|all"  # which may as well be a name or a state
_PLAIN_SUM = re.compile(rf"(?:{_SUM}) ?[:.]?", re.IGNORECASE)
_PLAIN = re.compile(rf"(?:{_SUM}|{_MEAN}) ?[:.]?", re.IGNORECASE)
_LABEL = re.compile(rf"(?:.{{1,40}} )?(?:{_SUM}|{_MEAN})(?:[ :(.].{{0,40}})?|(?:{_OTHER})[:.]?", re.IGNORECASE)
_STATISTICS: dict[str, Callable[[Array], float]] = {
    "average|avg|mean|mittelwert|moyenne|overall": np.mean,
    "median": np.median,
    "^min": np.min,
    "^max": np.max,
    "^count": len,
    "^(std|sd|st.*dev)": lambda values: values.std(ddof=1),
}


def find_totals(body: Sequence[Row], quantities: Sequence[int]) -> tuple[list[int], list[int]]:
    """The places in `body` of the totals, and of closing rows that are only called so."""
    if len(body) < 3 or not quantities:
        return [], []
    labelled = _labelled(body, quantities)
    if not labelled and all(body[-1][1]):
        return [], []
    rows = _Rows(body, quantities, sorted({row for places in labelled.values() for row in places}))
    totals, doubtful = set(), set()
    for (index, label), places in labelled.items():
        # "Average" may be a rating, and then it would be chance if one of its rows were an average.
        adds_up = all(rows.adds_up(row, label) for row in places)
        if adds_up or (_PLAIN_SUM.fullmatch(label) and all(rows.stands_out(row, index) for row in places)):
            totals.update(places)
        elif len(places) == 1 and rows.closes(places[0]):
            follows_one = places[0] - 1 in totals and rows.closes(places[0] - 1)
            if follows_one or index in quantities or (_PLAIN.fullmatch(label) and not all(body[places[0]][1])):
                totals.update(places)
            elif _PLAIN_SUM.fullmatch(label) or (_PLAIN.fullmatch(label) and index == 0):
                doubtful.update(places)
    if rows.ends_in_bare_sums():
        totals.add(len(body) - 1)
    return sorted(totals), sorted(doubtful - totals)


def _labelled(body: Sequence[Row], quantities: Sequence[int]) -> dict[tuple[int, str], list[int]]:
    """For each column and label in it that may mean a total, the rows that have it."""
    found = defaultdict(list)
    for index in range(len(body[0][1])):
        start = max(len(body) - MOST_AT_THE_END, 0) if index in quantities and index > 1 else 0
        cells = [row[index] for _, row in body[start:]]
        wordy = (
            cell for cell in set(cells) if len(cell) < 50 and not (cell[-1:].isdigit() and cell[0] in "-0123456789")
        )
        labels = set(filter(_LABEL.fullmatch, wordy))
        for row, cell in enumerate(cells if labels else (), start):
            if cell in labels:
                found[index, cell].append(row)
    return found


class _Rows:
    """A table's numbers, and which of its rows have a label that may mean a total."""

    def __init__(self, body: Sequence[Row], quantities: Sequence[int], labelled: list[int]) -> None:
        self.cells, self.quantities = [cells for _, cells in body], quantities
        columns = ([cells[index] for cells in self.cells] for index in quantities[:MOST_CHECKED])
        self.values = np.column_stack(list(map(_numbers, columns)))
        self.plain = np.ones(len(body), bool)
        self.plain[labelled] = False
        self.last_plain = int(np.flatnonzero(self.plain).max(initial=0))
        self.largest = np.fmax.reduce(self.values[self.plain], initial=-np.inf)
        self.previous = {row: before for before, row in pairwise([-1, *labelled])}
        self.following = dict(pairwise([*labelled, len(body)]))

    def closes(self, row: int) -> bool:
        return row > max(self.last_plain, len(self.cells) - MOST_AT_THE_END)

    def adds_up(self, row: int, label: str) -> bool:
        """Whether it sums up the group above it, the group below it, or the whole table."""
        parts = [slice(self.previous[row] + 1, row), slice(row + 1, self.following[row])]
        parts += [slice(None)] if row == 0 or self.closes(row) else []
        return any(self._summarises(row, label, self.values[part][self.plain[part]]) for part in parts)

    def _summarises(self, row: int, label: str, others: Array) -> bool:
        named = [statistic for words, statistic in _STATISTICS.items() if re.search(words, label, re.IGNORECASE)]
        sums = statistics = checked = 0
        for value, column, index in zip(self.values[row], others.T, self.quantities, strict=False):
            if not np.isnan(value) and len(known := column[~np.isnan(column)]):
                decimals = re.search(r"[.,](\d+)\D*$", self.cells[row][index]) if value % 1 else None
                rounding = (10.0 ** -len(decimals[1]) if decimals else 0) + 1e-9 * abs(value)
                checked += 1
                if not named and abs(value - known.sum()) <= 2 * rounding:
                    sums += 1
                elif len(known) > 1:  # a row of totals has a mean where a sum would make no sense
                    statistics += any(abs(value - each(known)) <= rounding for each in named or [np.mean])
        if named:
            return statistics == checked > (not _PLAIN.fullmatch(label))
        needed = checked / 2 if _PLAIN_SUM.fullmatch(label) and len(others) > 1 else (checked + 1) / 2
        return sums > 0 and sums + statistics >= needed

    def stands_out(self, row: int, index: int) -> bool:
        """Whether a row with its label in this column is unlike a row of data, even if its sums are out of date."""
        cells = self.cells[row]
        lacks_words = any(not cell and (place == 0 or place not in self.quantities) for place, cell in enumerate(cells))
        known = ~np.isnan(self.values[row])
        exceeds = self.closes(row) and known.any() and (self.values[row] > self.largest)[known].all()
        return index in self.quantities or (lacks_words and (self.closes(row) or not cells[0])) or bool(exceeds)

    def ends_in_bare_sums(self) -> bool:
        """Whether the last row holds nothing but the exact sums of the columns."""
        cells, known = self.cells[-1], ~np.isnan(self.values[-1])
        if all(cells) or not known.any() or any(cells[at] for at in range(len(cells)) if at not in self.quantities):
            return False
        above = np.nan_to_num(self.values[:-1][self.plain[:-1]][:, known])
        several = (np.count_nonzero(above, axis=0) > 2).all()
        return bool(several and np.allclose(above.sum(axis=0), self.values[-1][known], rtol=1e-9, atol=0))


def _numbers(cells: Sequence[str]) -> Array:
    sample = sample_of(cells)
    values = numbers(cells, max(".,", key=lambda mark: sum(number(cell, mark) is not None for cell in sample)))
    return np.clip(values, -1e100, 1e100)
