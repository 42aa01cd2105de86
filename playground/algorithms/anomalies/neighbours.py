"""The k nearest training points, and the steps that score one point after another by them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.algorithms.neighbours.distances import DistanceParameters
from playground.algorithms.neighbours.search import Finder
from playground.algorithms.shared.scales import distance_scale
from playground.core.algorithm import Data
from playground.core.charts import Bars, Chart, Histogram
from playground.core.marks import Circle, Mark, Places, Rings, Segments
from playground.core.step import Story, Telling, told_later
from playground.errors import InputError
from playground.textbook.anomalies.neighbours import nearest_others
from playground.textbook.arrays import Array
from playground.wording import count, tex_vector

MOST_RINGS = 1_000


class Neighbours:
    """The textbook's `neighbour_table`, found quickly by an index: `distances` and `indices`, both (n, k)."""

    def __init__(self, data: Data, k: int) -> None:
        n = len(data.X)
        if k >= n:
            raise InputError(
                f"{count(k, 'neighbour')} each need at least {k + 1} points, and there are {n}. Lower k or add some."
            )
        self.X, self.k, self.scale = data.X, k, distance_scale(data)
        self._finder = Finder(data, DistanceParameters())
        self.distances, self.indices = self._finder.others(np.arange(n), k)

    def search(self, point: int) -> Array:
        """One row of `indices`, found the plain way, which the Code view shows."""
        return nearest_others(self.X, point, self.k, self.scale)

    def of(self, X: Array) -> tuple[Array, Array]:
        """The same for new points."""
        return self._finder.nearest(X, self.k)


def neighbourhood(centre: Places, indices: Array, distances: Array) -> list[Mark]:
    return [
        Circle(centre, distances[-1], label="neighbourhood", role="focus"),
        Segments(centre, indices, label="to a neighbour", role="focus"),
    ]


@dataclass(frozen=True, eq=False)
class Scoring:
    """The points are scored in `order`. Each keeps a ring for how far its score is above `ordinary`."""

    data: Data
    neighbours: Neighbours
    order: Array
    scores: Array  # by row; a step shows only those that it has reached
    label: str
    ordinary: float = 0

    def turns(self) -> range:
        self.neighbours.search(self.order[0])  # all are scored by now, but the first step tells only of a search
        return range(len(self.order))

    def picture(self, turn: int, caption: str, formula: Sequence[str], *marks: Mark, scored: bool = False) -> Story:
        """About the point whose `turn` it is, which may by now be `scored` itself."""
        point, done = self.order[turn], self.order[: turn + scored]
        ringed = done[self.scores[done] > self.ordinary][-MOST_RINGS:]
        rings = Rings(ringed, self.scores[ringed] - self.ordinary, label="size of score", role="faint")
        nearest = self.neighbours.indices[point]
        names = [self.data.name(other) for other in nearest]
        focus = self.scores[point] if scored else None
        distances, measured = self.neighbours.distances[point], f"distance from {self.data.name(point)}"
        charts: list[Chart] = [
            Histogram("Scores", self.scores[done], self.label, focus=focus, data_rows=done),
            Bars("Nearest", names, distances, measured, data_rows=nearest),
        ]
        marks = (rings, *marks, Rings([point], role="focus"))
        return Story(caption, formula, marks, charts if len(done) else charts[::-1])


@told_later
def tell_neighbours(scoring: Scoring, turn: int) -> Telling:
    point, neighbours = scoring.order[turn], scoring.neighbours
    distances = neighbours.distances[point]
    caption = f"Grow a circle round {scoring.data.name(point)} until it holds {count(neighbours.k, 'other point')}."
    yield caption
    circle = neighbourhood([point], neighbours.search(point), distances)
    return scoring.picture(turn, caption, [f"d = {tex_vector(distances)}"], *circle)
