"""Row numbers and ids, which tell nothing about their rows. They are known by name and values, so nothing is saved."""

import re
from collections.abc import Sequence
from itertools import chain, count, islice, pairwise
from string import ascii_lowercase, ascii_uppercase

import numpy as np

from playground.data.column import Column
from playground.textbook.arrays import Array

NUMBERING = "point"  # the heading of the numbers that the window gives the rows
MANY = 30  # more different values than a column of categories has
LEAST_NAMES = 5  # fewer different words are as likely to be categories
LEAST_ROWS = 10  # in a shorter table an unnamed 1, 2, 3 is as likely to be x

_WORD = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[^\W\d_][^\W\d_A-Z]*|\d+|#")
_THING = (
    "row|line|point|object|obs|observation|case|record|entry|example|instance|instant|sample|specimen|item|subject|participant|"
    "respondent|person|individual|patient|student|pupil|roll|customer|cust|client|user|member|passenger|employee|emp|"
    "tuple|account|order|invoice|ticket|transaction|loan|policy|product|serial|seq|sequence|s|sl|sr"
)
_NUMBER = "no|nr|num|number|numbers|nummer|numero|número|nº|#|index|idx|key|code|name|names|编号|序号|番号|번호|номер"
_ID = "id|uid|uuid|guid|identifier"
_ID_NAME = re.compile(rf"(.+ )?({_ID})( ({_NUMBER}|\d+))?|id .+|({_THING})id")
_NUMBERED_THING = re.compile(rf"({_THING})( ?({_NUMBER})){{1,2}}|unnamed 0")
_BARE = re.compile(rf"(?!s$)({_THING}|{_NUMBER})")
_JOINED_ID = re.compile(r"\w+(?<!a|o|u)(?<!ac|gr|br|am|ov)(?<!val|sol|hum|lip|rap)(?<!^[bklm])id")  # not paid or acid
_ROW_NAME = re.compile(r"id|tid|rid|name|(data )?point|pt|instance|object|example|doc|document")
_LABEL = re.compile(r"([^\W\d]{1,6}[ -]?)(\d{1,9})")  # A1, x_2, Doc 3
_AUTOMATIC = re.compile(r"(x|V|col|Column|Var|Unnamed:|\.\.\.)? ?_?\d+")


def name_words(name: str) -> list[str]:
    """`CustomerID`, `customer_id` and `Customer Id` all give customer, id."""
    return [word.casefold() for word in _WORD.findall(name)]


def identifiers(columns: Sequence[Column]) -> tuple[str, ...]:
    """Beside only one other column, only names count: a number is then all that the other can be drawn against."""
    if len(columns) < 3:
        named = len(columns) == 2 and (columns[0].categorical or columns[0].name == NUMBERING)
        return (columns[0].name,) if named and columns[1].kind == "numeric" and _are_names(columns) else ()
    found = [column.name for place, column in enumerate(columns) if _is_named_as_one(column, first=place == 0)]
    if columns[0].name not in found and (
        _are_names(columns) or _names_rows(columns[0]) or (_is_unnamed(columns) and _numbers_rows(columns[0]))
    ):
        found.insert(0, columns[0].name)
    return tuple(found) if len(found) < len(columns) else ()


def heads_row_numbers(name: str) -> bool:
    """Obs., Tid or Example No."""
    heading = " ".join(name_words(name))
    return any(pattern.fullmatch(heading) for pattern in (_ROW_NAME, _BARE, _NUMBERED_THING))


def next_names(column: Column, wanted: int) -> list[str]:
    """Unused names that carry on from the last: A8 gives A9, F gives G, and 10, 20 give 30."""
    values = column.known
    if not column.categorical:
        stride = max(np.diff(column.distinct).min(initial=np.ptp(values)), 1)
        return [column.text(values.max() + stride * (index + 1)) for index in range(wanted)]
    used = [column.text(value) for value in values.tolist()]
    label = next(filter(None, map(_LABEL.fullmatch, reversed(used))), None)
    stem, number = (label[1], int(label[2])) if label else ("" if used[0].isdecimal() else "P", len(used))
    alphabet = ascii_uppercase if used[0].isupper() else ascii_lowercase
    letters = alphabet[alphabet.index(used[0]) :] if set(used) <= set(alphabet) else ""
    candidates, taken = chain(letters, (f"{stem}{each}" for each in count(number + 1))), set(used)
    return list(islice((name for name in candidates if name not in taken), wanted))


def _are_names(columns: Sequence[Column]) -> bool:
    """Whether the first column names the rows, however few: by its heading, or as A1, A2, A3 and A, B, C do."""
    first, *others = columns
    values = _whole_values(first)
    if not len(values) or len(first.distinct) < len(values):
        return False
    heading = " ".join(name_words(first.name))
    if _ROW_NAME.fullmatch(heading):
        return not first.name.startswith("“")
    if heading == "day" and (first.categorical or all(other.categorical for other in others)):  # else it is the time
        return True
    if first.kind != "nominal" or len(values) < 2:
        return False
    names = [first.text(value) for value in values.tolist()]
    lettered = len(names) > 2 and all(len(name) == 1 for name in names) and "abc" in "".join(names).lower()
    headless = _AUTOMATIC.fullmatch(first.name) and not any(_AUTOMATIC.fullmatch(other.name) for other in others)
    numbered = sum(not _LABEL.fullmatch(name) for name in names) <= (len(names) > 2)  # the row to classify may be X
    return lettered or numbered or bool(headless)


def _is_named_as_one(column: Column, first: bool) -> bool:
    name = " ".join(name_words(column.name))
    if not any(pattern.fullmatch(name) for pattern in (_ID_NAME, _NUMBERED_THING, _BARE, _JOINED_ID)):
        return False
    values = _whole_values(column)
    if len(values) < 2 or column.name.startswith("“"):  # the counts of a word such as "id"
        return False
    distinct = len(np.unique(values))
    if _ID_NAME.fullmatch(name):  # a few that repeat, as in class_id, are categories
        return name == "id" or distinct > min(MANY, 0.8 * len(values))
    if _NUMBERED_THING.fullmatch(name):
        return distinct > 0.8 * len(values)
    if distinct < len(values):
        return False
    if column.categorical:
        return (first and bool(_BARE.fullmatch(name))) or name in ("name", "point")
    return _is_a_run(values) or (first and bool(_BARE.fullmatch(name)) and len(values) >= LEAST_ROWS)


def _is_unnamed(columns: Sequence[Column]) -> bool:
    """Whether a program named the first column: x1 and its like, or R's X. A textbook's x has a y or an x2 with it."""
    first, *others = (column.name for column in columns)
    automatic = [bool(_AUTOMATIC.fullmatch(name)) for name in others]
    alone = not any(automatic) and "y" not in map(str.casefold, others)
    return alone if first == "X" else bool(_AUTOMATIC.fullmatch(first)) and (alone or all(automatic))


def _names_rows(column: Column) -> bool:
    """A category for each row, but for one or two blanks. More of them would be free text, which never trains."""
    return column.kind == "nominal" and len(column.distinct) == len(column.values) - column.missing >= max(
        LEAST_NAMES, len(column.values) - 2
    )


def _numbers_rows(column: Column) -> bool:
    values = _whole_values(column)
    if column.kind != "numeric" or len(values) < LEAST_ROWS:
        return False
    if values[0] in (0, 1) and (np.diff(values) > 0).all() and _is_a_run(values):
        return True
    # Long case numbers, filed in order. A sorted quantity has no exceptions to its order.
    if len(values) < 100 or values.min() < 10_000 or len(np.unique(values)) < 0.9 * len(values):
        return False
    filed = np.mean([before <= after for before, after in pairwise(map(str, values[:1000].tolist()))])
    return bool(filed > 0.85 and (np.diff(values) < 0).any())


def _whole_values(column: Column) -> Array:
    """Empty unless every value is a whole number or a category."""
    values = column.known
    return values if column.kind != "date" and not (values % 1).any() else values[:0]


def _is_a_run(values: Array) -> bool:
    """Whether different whole numbers follow one another, but for a few deleted rows."""
    return bool(np.ptp(values) < 1.1 * len(values))
