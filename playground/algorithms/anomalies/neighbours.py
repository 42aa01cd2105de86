"""The k nearest training points, and the steps that score one point after another by them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.algorithms.neighbours.distances import DistanceParameters
from playground.algorithms.neighbours.search import Finder
from playground.core.algorithm import Data
from playground.core.charts import Bars, Chart, Histogram
from playground.core.marks import Circle, Mark, Places, Rings, Segments
from playground.core.step import Story, Telling, told_later
from playground.errors import InputError
from playground.textbook.arrays import Array
from playground.wording import count, tex_vector

MOST_RINGS = 1_000


class Neighbours:
    """`distances` and `indices`, shape (n, k), are those of the training points, nearest first.

    None is its own, and of those equally far the earlier row is taken.
    """

    def __init__(self, data: Data, k: int) -> None:
        n = len(data.X)
        if k >= n:
            raise InputError(
                f"{count(k, 'neighbour')} each need at least {k + 1} points, and there are {n}. Lower k or add some."
            )
        self.k, self._finder = k, Finder(data, DistanceParameters())
        self.distances, self.indices = self._finder.others(np.arange(n), k)

    def of(self, X: Array) -> tuple[Array, Array]:
        """The same for new points."""
        return self._finder.nearest(X, self.k)


def neighbourhood(centre: Places, indices: Array, distances: Array) -> list[Mark]:
    return [
        Circle(centre, distances[-1], label="neighbourhood", role="focus"),
        Segments(centre, indices, label="to a neighbour", role="focus"),
    ]


@dataclass(frozen=True, eq=False)
class Tour:
    """The points are scored in `order`. Each keeps a ring for how far its score is above `ordinary`."""

    data: Data
    neighbours: Neighbours
    order: Array
    scores: Array  # by row; a step shows only those that it has reached
    label: str
    ordinary: float = 0

    def picture(self, turn: int, caption: str, formula: Sequence[str], *marks: Mark, scored: bool = False) -> Story:
        """About the point whose `turn` it is, which may by now be `scored` itself."""
        point, done = self.order[turn], self.order[: turn + scored]
        ringed = done[self.scores[done] > self.ordinary][-MOST_RINGS:]
        rings = Rings(ringed, self.scores[ringed] - self.ordinary, label="size of score", role="faint")
        nearest = self.neighbours.indices[point]
        names = [self.data.name(other) for other in nearest]
        charts: list[Chart] = [
            Histogram(
                "Scores", self.scores[done], self.label, focus=self.scores[point] if scored else None, data_rows=done
            ),
            Bars(
                "Nearest",
                names,
                self.neighbours.distances[point],
                f"distance from {self.data.name(point)}",
                data_rows=nearest,
            ),
        ]
        marks = (rings, *marks, Rings([point], role="focus"))
        return Story(caption, formula, marks, charts if len(done) else charts[::-1])


@told_later
def tell_neighbours(tour: Tour, turn: int) -> Telling:
    point, neighbours = tour.order[turn], tour.neighbours
    distances = neighbours.distances[point]
    caption = f"Grow a circle round {tour.data.name(point)} until it holds {count(neighbours.k, 'other point')}."
    yield caption
    circle = neighbourhood([point], neighbours.indices[point], distances)
    return tour.picture(turn, caption, [f"d = {tex_vector(distances)}"], *circle)
