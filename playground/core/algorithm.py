"""An algorithm's declaration, and the data that it is handed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

import numpy as np

from playground.core.step import Steps
from playground.data.dataset import MAX_ROWS, Array, Column


class Task(Enum):
    """The value is the heading in the algorithm panel."""

    CLASSIFY = "Classify"
    CLUSTER = "Cluster"
    ANOMALY = "Find anomalies"
    PREPARE = "Prepare data"


@dataclass(frozen=True, eq=False)
class Data:
    """The training rows, prepared and read-only.

    X: (n, d) floats; a category is its index into the feature's `levels`.
    y: (n,) indices into `classes`. A classifier gets labelled rows only, of two classes or more.
    rows: (n,) each row's place in the user's table.
    """

    X: Array
    y: Array
    features: tuple[Column, ...]
    classes: tuple[str, ...]
    rows: Array

    def name(self, index: int) -> str:
        return f"point {self.rows[index] + 1}"


@dataclass(frozen=True)
class Example:
    """Sample data, by name, with the settings that make the point of `text`."""

    data: str
    text: str
    parameters: Mapping[str, Any] = field(default_factory=dict)
    features: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Algorithm:
    """Everything that the panel, the command line and the tests need to know.

    grains: names for the sizes of step, finest first.
    metrics: the label of each metric that the steps report.
    """

    id: str
    title: str
    task: Task
    parameters: type
    steps: Callable[[Data, Any, np.random.Generator], Steps]
    pseudocode: Sequence[str] | Callable[[Any], Sequence[str]]
    works: Example
    fails: Example
    grains: tuple[str, ...] = ("step",)
    metrics: Mapping[str, str] = field(default_factory=dict)
    uses_distances: bool = True
    accepts_nominal: bool = False
    accepts_missing: bool = False
    row_limit: int = MAX_ROWS

    def lines(self, parameters: Any) -> tuple[str, ...]:
        return tuple(self.pseudocode(parameters) if callable(self.pseudocode) else self.pseudocode)
