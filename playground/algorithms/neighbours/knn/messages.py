"""What k nearest neighbours says and shows of word counts: real messages, and the words that make them alike."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from playground.algorithms.neighbours.distances import METRICS
from playground.algorithms.neighbours.drawing import distance_formula
from playground.algorithms.neighbours.knn.model import Neighbours, verdict
from playground.algorithms.neighbours.neighbourhoods import Neighbourhood
from playground.algorithms.neighbours.working import distance_table, votes_table
from playground.algorithms.shared.queries import MOST_QUERIES
from playground.algorithms.shared.texts import Texts
from playground.core.charts import Table
from playground.core.marks import Mark, Rings, Segments
from playground.core.questions import WhichClass
from playground.core.step import Story, Telling, told_later
from playground.printing.arithmetic import tex_quotient
from playground.textbook.arrays import Array
from playground.textbook.neighbours.knn import k_smallest
from playground.wording import count, listing, num

CANDIDATES = 40
MOST_LINES = 100


@dataclass(frozen=True, eq=False)
class Query:
    """A row of the table that asks its neighbours. A training row does not ask itself."""

    texts: Texts
    model: Neighbours
    row: int

    @cached_property
    def spot(self) -> Array:
        return self.texts.prepared(self.texts.counts[self.row])

    @cached_property
    def itself(self) -> Array:
        return self.texts.data.rows == self.row

    def clarity(self) -> tuple[float, float]:
        """The winner's share of the votes, and then how close the voters are."""
        distances, rows = self.model.finder.nearest(self.spot[None], self.model.k + int(self.itself.sum()))
        others = ~self.itself[rows[0]]
        [votes] = self.model.votes(distances[:, others], rows[:, others])
        return votes.max() / votes.sum(), -distances[0, others][: self.model.k][-1]

    def shared(self, place: int) -> str:
        both = np.flatnonzero(self.texts.counts[self.row] * self.texts.counts[place])
        return listing((self.texts.words[j][1:-1] for j in both), most=5) or "no word"

    def table(self, rows: Array, distances: Array, chosen: bool) -> Table:
        data = self.texts.data
        cells = [
            (self.shared(data.rows[row]), data.classes[data.y[row]], num(distance))
            for row, distance in zip(rows[:30], distances, strict=False)
        ]
        return Table("Nearest", ("words in common", "class", "distance"), cells, range(len(cells) if chosen else 1))

    def distance_tables(self, k: int = 0) -> list[Table]:
        """None for a training row, which is barred from its own ranking."""
        return [] if self.itself.any() else [distance_table(self.model.finder.metric, self.spot, k)]

    def lines(self, near: Neighbourhood) -> Mark:
        data = self.texts.data
        return Segments([self.row], data.rows[near.rows], label="vote", groups=data.y[near.rows])

    def on_map(self, story: Story, *marks: Mark) -> Story:
        ring = Rings([self.row], label="this message", role="focus")
        return self.texts.on_map(replace(story, marks=[*marks, ring]))


def telling_queries(texts: Texts, model: Neighbours, rng: np.random.Generator) -> list[Query]:
    """Those with no label. Or a clear case and two close votes, from rows that were not trained on if possible."""
    if len(texts.data.query_rows):
        return [Query(texts, model, int(row)) for row in texts.data.query_rows[:MOST_QUERIES]]
    rows = np.setdiff1d(np.flatnonzero(texts.counts.any(axis=1)), texts.data.rows)
    rows = rng.permutation(rows if len(rows) else np.unique(texts.data.rows))[:CANDIDATES]
    queries = sorted((Query(texts, model, int(row)) for row in rows), key=Query.clarity)
    return [queries[-1], *queries[:-1][:2]]


@told_later
def tell_memory(texts: Texts, k: int, asked: int, has_points: bool) -> Telling:
    data = texts.data
    caption = (
        f"Training is just remembering {count(len(data.X), 'message')}, "
        f"each as {count(len(texts.words), 'word count')}. On this map, messages that share words lie close."
    )
    caption += f" That is fewer than k = {asked}, so all of them will vote." if k < asked else ""
    caption += " Messages take the place of your query points." if has_points else ""
    yield caption
    sizes = [(name, str(size)) for name, size in zip(data.classes, np.bincount(data.y), strict=False)]
    chart = Table("Memory", ("class", "messages"), sizes)
    return texts.on_map(Story(caption, [rf"n = {len(data.X)},\ k = {k}"], charts=[chart]))


@told_later
def tell_distances(query: Query, distances: Array) -> Telling:
    texts, metric = query.texts, query.model.finder.metric
    rows = k_smallest(distances, min(query.model.k, int((~query.itself).sum())))
    least, place = distances[rows[0]], texts.data.rows[rows[0]]
    caption = (
        f"Measure the {METRICS[metric.name]} distance from {texts.quote(query.row, 48)} to every message. "
        f"The least is {num(least)}, to {texts.quote(place, 44)}"
    )
    yield caption
    everyone = texts.data.rows[:: len(texts.data.rows) // MOST_LINES + 1]
    marks = [Segments([query.row], everyone, label="distance", role="faint"), Rings([place], label="nearest")]
    formula, chart = distance_formula(metric, query.spot, rows[0], least), query.table(rows, distances[rows], False)
    values = {"distance": metric.distances(texts.data.X, query.spot, query.model.k)}  # with its own, which was barred
    story = Story(caption, formula, charts=[chart], values=values, working=lambda: [*query.distance_tables(), chart])
    return query.on_map(story, *marks)


@told_later
def tell_neighbours(query: Query, near: Neighbourhood) -> Telling:
    places = query.texts.data.rows[near.rows]
    caption = (
        f"Keep the {len(near.rows)} nearest, by all the words and not by this flat map. "
        f"The last is {num(near.radius)} away, and shares: {query.shared(places[-1])}."
    )
    yield caption
    formula = distance_formula(query.model.finder.metric, near.spot, near.rows[-1], near.radius)
    chart = query.table(near.rows, near.distances, True)
    story = Story(caption, formula, charts=[chart], working=lambda: [*query.distance_tables(len(near.rows)), chart])
    return query.on_map(story, Rings(places, label="neighbour"))


@told_later
def tell_vote(query: Query, near: Neighbourhood, votes: Array) -> Telling:
    quote = query.texts.quote(query.row)
    caption = f"{quote} {verdict(query.model, votes)}"
    yield caption
    formula = [rf"\text{{share}} = {tex_quotient(votes.max(), votes.sum())}"]
    chart = query.table(near.rows, near.distances, True)
    question = WhichClass(f"Which class does {quote} get?", [query.row], int(votes.argmax()))
    story = Story(caption, formula, charts=[chart], question=question)
    story = replace(story, working=lambda: [votes_table(query.texts.data, near, votes), chart])
    return query.on_map(story, query.lines(near))
