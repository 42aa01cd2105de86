"""Which column a table is about, and whether its numbers are classes or a quantity."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from playground.data.column import Column
from playground.data.identifiers import identifiers, name_words

FEW_CODES = 10

# Each is matched against a name's words, in lower case with spaces between.
_CLASS = re.compile(
    r"(class|classes|label|labels|species)( (id|label|name|code))?|classification|klasse|classe|clase|diagnosis"
)
_TARGET = re.compile(r"target( \w+)?|survived|outcome|play( ?(tennis|golf))?|churn|sale ?price|medv|median house value")
_LIKELY_CLASS = re.compile(
    r"(\w+ )?(class|label|type|category|variety|cultivar)|kind|group|cluster|digit|result|response|decision|status|"
    r"spam|sentiment|default|purchased?|attrition|exited|approved|admit|admitted|passed|fraud|disease"
)
_LIKELY_QUANTITY = re.compile(r"(\w+ )?(price|sales|salary|wage|charges|profit|revenue|cost|yield)( \w+)?|mpg|response")
_TIME = re.compile(r"year|yr|month|day|date|time|timestamp")


def is_quantity(column: Column) -> bool:
    """Whether a column's numbers measure something. Otherwise they are codes for classes, or it has no numbers."""
    if column.kind != "numeric":
        return False
    if not column.can_be_classes:
        return True
    distinct, filled = column.distinct, len(column.values) - column.missing
    binary = len(distinct) == 2 and (filled > 2 or distinct.tolist() in ([0, 1], [-1, 1]))
    if _named(column, _CLASS) or len(distinct) < 2 or binary:
        return False
    if (distinct % 1).any() or len(distinct) == filled or _named(column, _LIKELY_QUANTITY):
        return True
    if _named(column, _LIKELY_CLASS) or (len(distinct) == 3 and filled >= FEW_CODES):
        return False
    gaps = np.ptp(distinct) + 1 - len(distinct)
    if len(distinct) <= FEW_CODES:
        return not (gaps <= 2 and -2 <= distinct[0] <= 4 and filled >= 2 * len(distinct))
    rarest = np.unique(column.known, return_counts=True)[1].min()
    return not (gaps == 0 and distinct[0] in (0, 1) and rarest >= 3)


def sounds_predicted(column: Column) -> bool:
    """Whether it is a quantity such as a price, which a table usually sets out to explain."""
    return column.kind == "numeric" and _named(column, _LIKELY_QUANTITY)


def marked_target(columns: Sequence[Column]) -> Column | None:
    """The column whose name says that it is the target. It may have too many classes to be one."""
    if len(columns) < 2:
        return None
    marked = [column for column in columns if not column.nearly_empty and column.kind != "date"]
    marked = [column for column in marked if _named(column, _TARGET) or _named(column, _CLASS)]
    # Beside "survived", "class" is a ticket's.
    return min(marked, key=lambda column: (column is not columns[-1], not _named(column, _TARGET)), default=None)


def likely_target(columns: Sequence[Column], has_header: bool = True) -> Column | None:
    """For a table in which nothing marks the target. It may have too many classes to be one."""
    return next(_candidates(columns, has_header), None) if len(columns) > 1 else None


def _candidates(columns: Sequence[Column], has_header: bool) -> Iterator[Column]:
    """From the likeliest down."""
    ids = identifiers(columns)
    full = [column for column in columns if column.name not in ids and 2 * column.missing <= len(column.values)]
    if has_header and len(columns[0].values) == 1 and len(full) > 2:  # one row, for one update
        yield full[-1]
    usable = [column for column in full if _could_be_predicted(column)]
    if not usable:
        return
    last, names = usable[-1], [column.name.casefold() for column in columns]
    others = sum(column.kind in ("numeric", "date") for column in full) - 1
    # Of two columns of numbers, both belong on the axes.
    classes = [column for column in usable if column.categorical or (len(full) > 2 and not is_quantity(column))]
    quantities = [column for column in usable if is_quantity(column) and (others > 1 or (others and classes))]
    if "x" in names:  # coordinates
        quantities = [column for column in quantities if column.name.casefold() not in ("x", "y", "z")]

    # Before a closing year or date, a column is not in the target's usual place.
    placed = not is_time(full[-1])
    if last in classes and _named(last, _LIKELY_CLASS):
        yield last
    if sum(column.categorical for column in classes) > 2:  # the last is just one of several categories
        yield from (column for column in quantities if column is usable[0] and sounds_predicted(column))
    if usable[0].categorical and len(usable[0].distinct) == 2 and _named(usable[0], _LIKELY_CLASS) and last.categorical:
        yield usable[0]
    if placed and last in classes and len(last.distinct) == 2:
        yield last
    if last in quantities and sounds_predicted(last):
        yield last
    if "x" not in names:
        yield from (column for column in (*classes, *quantities) if column.name.casefold() == "y")
    yield from (column for column in classes if _named(column, _LIKELY_CLASS) and column.can_be_classes)
    if placed and last in classes and last.categorical:
        yield last
    yield from filter(sounds_predicted, reversed(quantities))
    if last in classes and (placed or not last.categorical):
        yield last
    if not has_header and classes == usable[:1] and _leads(usable[0]):
        yield usable[0]
    if last in quantities:
        yield last
    yield from (column for column in classes if column.categorical and column.can_be_classes)


def _could_be_predicted(column: Column) -> bool:
    if column.kind == "text" or is_time(column):
        return False
    if column.categorical:  # and not the rows' names
        return len(column.levels) > 1 and len(column.distinct) < max(len(column.values), 3)
    return len(column.distinct) > 1


def is_time(column: Column) -> bool:
    """Whether it holds dates, or numbers that tell the time, such as years."""
    values = column.distinct
    whole = column.kind == "numeric" and len(values) > 0 and not (values % 1).any()
    years = bool(whole and values[0] >= 1900 and values[-1] <= 2100)
    return column.kind == "date" or bool(_named(column, _TIME)) or years


def _leads(column: Column) -> bool:
    """Many files without a header put the class first. It has two values, or the rows are grouped by it."""
    return len(column.distinct) == 2 or int(np.count_nonzero(np.diff(column.values))) < len(column.distinct)


def _named(column: Column, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.fullmatch(" ".join(name_words(column.name))))
