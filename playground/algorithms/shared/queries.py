"""The points that a run works out step by step: those that were typed, or else the rows that have no label."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from playground.core.algorithm import Data
from playground.core.parameters import flag, positions
from playground.errors import InputError
from playground.textbook.arrays import Array
from playground.wording import count

MOST_QUERIES = 10  # of the unlabelled rows; the model still predicts them all
Typed = Sequence[Sequence[float]]


@dataclass(frozen=True, eq=False)
class Query:
    """`place` is its row in the table, and `row` among the training rows, if it has either."""

    x: Array
    name: str
    place: int | None = None
    row: int | None = None

    @staticmethod
    def of_training_row(data: Data, row: int) -> "Query":
        return Query(data.X[row], data.name(row), int(data.rows[row]), row)

    @staticmethod
    def of_unlabelled_row(data: Data, index: int) -> "Query":
        return Query(data.queries[index], data.query_name(index), int(data.query_rows[index]))

    @property
    def subject(self) -> str:
        """To start a sentence. A row's own name keeps its spelling."""
        ours = self.place is None or self.name == f"point {self.place + 1}"
        return self.name.capitalize() if ours else self.name

    @property
    def at(self) -> Any:
        """For a mark."""
        return self.x[None] if self.row is None else [self.row]


def query_parameter() -> Any:
    return positions(
        "Query point",
        help="The point to predict, with a value for each feature. If empty, the unlabelled rows are used.",
    )


def unlabelled_parameter() -> Any:
    advice = "Show the calculation for unlabelled rows. If off, other examples are shown. The rows are still predicted."
    return flag(True, "Work out unlabelled rows", slider=False, help=advice)  # it is forgotten along with the data


def without_queries(data: Data) -> Data:
    return replace(data, queries=data.X[:0], query_rows=data.rows[:0])


def given_queries(data: Data, typed: Typed) -> list[Query]:
    if typed:
        return [Query(x, f"query point {index}") for index, x in enumerate(typed_spots(data, typed), 1)]
    return [Query.of_unlabelled_row(data, index) for index in range(len(data.queries))[:MOST_QUERIES]]


def typed_spots(data: Data, typed: Typed) -> Array:
    """A point that is dragged among categories belongs to the nearest."""
    spots = np.array(typed, float)
    if spots.shape[1] != len(data.features):
        raise InputError(f"Each query point needs {count(len(data.features), 'coordinate')}, one for each feature.")
    for index, feature in enumerate(data.features):
        if feature.categorical:
            spots[:, index] = spots[:, index].round().clip(0, len(feature.levels) - 1)
    return spots
