"""The k nearest training points, and the steps that score one point after another by them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from playground.algorithms.anomalies import ranking, working
from playground.algorithms.clustering.spaces import Space
from playground.algorithms.neighbours.distances import DistanceParameters
from playground.algorithms.neighbours.search import Finder
from playground.algorithms.shared.shown import evenly
from playground.core.algorithm import Data
from playground.core.charts import Bars
from playground.core.marks import Mark, Places, Rings, Role, Segments
from playground.core.step import Story, Telling, told_later
from playground.errors import InputError
from playground.textbook.anomalies.neighbours import nearest_others, neighbour_table, with_ties
from playground.textbook.arrays import Array
from playground.wording import count, tex_vector

GRAINS = ("part", "point", "example", "phase")
POINT, EXAMPLE, PHASE = 1, 2, 3
ORDINARY_EXAMPLES, ANOMALOUS_EXAMPLES = 5, 3
MOST_WITH_TIES = 3_000  # points, since each is compared with all


class Neighbours:
    """The textbook's `neighbour_table`, found quickly by an index: `distances` and `indices`, both (n, k).

    `lists` and `list_distances` are the same by point, but are longer where `ties_count`.
    """

    def __init__(self, data: Data, k: int, metric: str = "euclidean", ties_count: bool = False) -> None:
        n = len(data.X)
        if k >= n:
            raise InputError(
                f"{count(k, 'neighbour')} each need at least {k + 1} points, and there are {n}. Lower k or add some."
            )
        self.data = data
        self.space = space = Space(data, metric)
        self.k, self.scale = k, space.scale
        self._finder = Finder(data, DistanceParameters(metric))
        if space.given:
            self.distances, self.indices = neighbour_table(space.points, k, self.scale, space.metric)
        else:
            self.distances, self.indices = self._finder.others(np.arange(n), k)
        self.list_distances: Any = self.distances
        self.lists: Any = self.indices
        if ties_count:
            if n > MOST_WITH_TIES:
                raise InputError(f"Ties can all count on up to {MOST_WITH_TIES:,} points, and there are {n:,}.")
            found = (with_ties(space.points, point, k, self.scale, space.metric) for point in range(n))
            self.list_distances, self.lists = zip(*found, strict=True)

    def search(self, point: int) -> Array:
        """One of the `lists`, found the plain way, which the Code view shows."""
        return nearest_others(self.space.points, point, len(self.lists[point]), self.scale, self.space.metric)

    def of(self, X: Array) -> tuple[Array, Array]:
        """The same for new points."""
        return self._finder.nearest(X, self.k)

    def circle(self, centre: Places, radius: float, role: Role = "focus") -> list[Mark]:
        return self.space.circle(centre, radius, label=f"k = {count(self.k, 'nearest neighbour')}", role=role)


def bar_room(values: Array) -> float:
    """One scale for the whole run, short of any value so large that the usual bars would vanish."""
    return float(min(values.max(), 5 * np.median(values)))


@dataclass(frozen=True, eq=False)
class Scoring:
    """The points are scored in `order`."""

    neighbours: Neighbours
    order: Array
    scores: Array  # by row; a step shows only those that it has reached
    label: str

    def turns(self) -> range:
        self.neighbours.search(self.order[0])  # all are scored by now, but the first step tells only of a search
        return range(len(self.order))

    @cached_property
    def examples(self) -> set[int]:
        """The turns that are worth a lecture's time: a few along the way, and those of the highest scores."""
        along = evenly(len(self.order), ORDINARY_EXAMPLES)
        highest = np.argsort(-self.scores[self.order], kind="stable")[:ANOMALOUS_EXAMPLES]
        return {*along.tolist(), *highest.tolist()}

    def grain(self, turn: int) -> int:
        """Of the step that ends this turn."""
        return EXAMPLE if turn in self.examples else POINT

    def nearest(self, point: int) -> Bars:
        rows, distances = self.neighbours.lists[point], self.neighbours.list_distances[point]
        names = [self.neighbours.data.own_name(row) or f"neighbour {place}" for place, row in enumerate(rows, 1)]
        return Bars(
            "Nearest", names, distances, "distance", data_rows=rows, full=bar_room(self.neighbours.distances[:, -1])
        )

    def picture(
        self, turn: int, caption: str, formula: Sequence[str], bars: Bars, *marks: Mark, scored: bool = False
    ) -> Story:
        """About the point whose `turn` it is, which may by now be `scored` itself."""
        point, done = self.order[turn], self.order[: turn + scored]
        histogram = ranking.scores_so_far(self.scores, self.label, done, point if scored else None)
        return Story(caption, formula, marks, [bars, histogram], omits=("classes",))

    @told_later
    def tell_neighbours(self, turn: int, role: Role = "focus") -> Telling:
        point, neighbours = self.order[turn], self.neighbours
        distances = neighbours.list_distances[point]
        space = neighbours.space
        find = "Look up" if space.given else f"Grow a {'diamond' if space.p == 1 else 'circle'} round it until it holds"
        caption = f"Is {neighbours.data.name(point)} an outlier? {find} its {count(neighbours.k, 'nearest neighbour')}."
        if tied := len(distances) - neighbours.k:
            caption += (
                f" {count(tied, 'more is', 'more are')} just as near, and {'counts' if tied == 1 else 'count'} too."
            )
        yield caption
        spokes = Segments([point], neighbours.search(point), role="focus")
        marks = *neighbours.circle([point], distances[-1], role), spokes, Rings([point], role="focus")
        story = self.picture(turn, caption, [f"d = {tex_vector(distances)}"], self.nearest(point), *marks)
        return replace(story, working=lambda: [working.nearest_table(space, point, neighbours.lists[point])])
