"""How far apart the points are: by a metric on their coordinates, or as a distance matrix gives it."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from playground.algorithms.shared.scales import distance_scale
from playground.core.algorithm import Data
from playground.core.marks import Circle, Mark, Places
from playground.core.parameters import choice
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.clustering.distances import Metric, euclidean, look_up, manhattan

METRICS = {"euclidean": "Euclidean", "manhattan": "Manhattan"}
ALIASES = {"l2": "euclidean", "l1": "manhattan", "cityblock": "manhattan"}


def metric_parameter(help: str = "Neither applies to a distance matrix.", **details: Any) -> Any:
    explanation = f"Euclidean is the straight-line distance. Manhattan sums the absolute differences. {help}"
    return choice("euclidean", "Distance", METRICS, help=explanation, aliases=ALIASES, **details)


@dataclass(frozen=True, eq=False)
class Space:
    data: Data
    name: str = "euclidean"  # one of METRICS

    @property
    def given(self) -> bool:
        """Whether the table is a distance matrix, so that `data.X` is only for drawing."""
        return self.data.distances is not None

    @property
    def is_euclidean(self) -> bool:
        return self.metric is euclidean

    @property
    def p(self) -> int:
        """As a Minkowski distance."""
        return 1 if self.name == "manhattan" else 2

    @cached_property
    def points(self) -> Array:
        """What `metric` measures between."""
        return np.arange(len(self.data.X))[:, None] if self.given else self.data.X

    @cached_property
    def metric(self) -> Metric:
        if self.data.distances is not None:
            return partial(look_up, self.data.distances)
        return manhattan if self.name == "manhattan" else euclidean

    @cached_property
    def scale(self) -> float:
        return ties.magnitude(self.data.distances) if self.given else distance_scale(self.data)

    @property
    def measure(self) -> str:
        return "distance" if self.given else f"{METRICS[self.name]} distance"

    @property
    def matrix_title(self) -> str:
        return "Distance matrix" if self.given else f"{self.measure} matrix"

    def between(self, rows: Places, others: Places = slice(None)) -> Array:
        return self.metric(self.points[rows], self.points[others])

    def tex(self, first: str, second: str) -> str:
        return f"d({first}, {second})" if self.given else rf"\|{first} - {second}\|" + "_1" * (self.p == 1)

    def circle(self, centre: Places, radius: float, **style: Any) -> list[Mark]:
        """None on the layout of a distance matrix, where it could hold the wrong points."""
        return [] if self.given else [Circle(centre, radius, p=self.p, **style)]

    def twin_settings(self) -> dict[str, str]:
        return {} if self.is_euclidean else {"metric": "precomputed" if self.given else self.name}
