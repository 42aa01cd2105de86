"""What k nearest neighbours says and shows of word counts: real messages, and the words that make them alike."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from playground.algorithms.neighbours.distances import METRICS
from playground.algorithms.neighbours.drawing import distance_formula
from playground.algorithms.neighbours.search import Finder, Neighbourhood, weigh
from playground.algorithms.shared.texts import Texts
from playground.core.charts import Table
from playground.core.marks import Mark, Rings, Segments
from playground.core.questions import WhichClass
from playground.core.step import Story, Telling, told_later
from playground.printing.arithmetic import tex_quotient
from playground.textbook.arrays import Array
from playground.wording import count, listing, num

CANDIDATES = 40
MOST_LINES = 100


@dataclass(frozen=True, eq=False)
class Query:
    """A row of the table that asks its neighbours. A training row does not ask itself."""

    texts: Texts
    finder: Finder
    row: int
    k: int
    weights: str

    @cached_property
    def near(self) -> Neighbourhood:
        spot, places = self.texts.prepared(self.texts.counts[[self.row]]), self.texts.data.rows
        (distances,), (rows,) = self.finder.nearest(spot, self.k + int((places == self.row).sum()))
        others = places[rows] != self.row
        distances, rows = distances[others][: self.k], rows[others][: self.k]
        return Neighbourhood(spot[0], rows, distances, weigh(distances[None], self.weights)[0])

    @property
    def places(self) -> Array:
        return self.texts.data.rows[self.near.rows]

    @cached_property
    def votes(self) -> Array:
        return self.finder.votes(self.near.distances[None], self.near.rows[None], self.weights)[0]

    def shared(self, place: int) -> str:
        both = np.flatnonzero(self.texts.counts[self.row] * self.texts.counts[place])
        return listing((self.texts.words[j][1:-1] for j in both), most=5) or "no word"

    def table(self, chosen: bool) -> Table:
        data, near = self.texts.data, self.near
        rows = [
            (self.shared(data.rows[row]), data.classes[data.y[row]], num(distance))
            for row, distance in zip(near.rows[:30], near.distances, strict=False)
        ]
        return Table("Nearest", ("words in common", "class", "distance"), rows, range(len(rows) if chosen else 1))

    def ring(self) -> Mark:
        return Rings([self.row], label="this message", role="focus")

    def lines(self) -> list[Mark]:
        return [Segments([self.row], self.places, label="vote", groups=self.texts.data.y[self.near.rows]), self.ring()]


def telling_queries(texts: Texts, finder: Finder, k: int, weights: str, rng: np.random.Generator) -> list[Query]:
    """A clear case and two close votes, from the rows that were not trained on if there are any."""
    rows = np.setdiff1d(np.flatnonzero(texts.counts.any(axis=1)), texts.data.rows)
    rows = rng.permutation(rows if len(rows) else np.unique(texts.data.rows))[:CANDIDATES]
    queries = sorted(
        (Query(texts, finder, int(row), k, weights) for row in rows),
        key=lambda query: (query.votes.max() / query.votes.sum(), -query.near.radius),
    )
    return [queries[-1], *queries[:-1][:2]]


@told_later
def tell_memory(texts: Texts, k: int, asked: int, has_points: bool) -> Telling:
    data = texts.data
    caption = (
        f"Training is just remembering {count(len(data.X), 'message')}, "
        f"each as {count(len(texts.words), 'word count')}. On this map, messages that share words lie close."
    )
    caption += f" That is fewer than k = {asked}, so all of them will vote." if k < asked else ""
    caption += " Messages take the place of your example points." if has_points else ""
    yield caption
    sizes = [(name, str(size)) for name, size in zip(data.classes, np.bincount(data.y), strict=False)]
    chart = Table("Memory", ("class", "messages"), sizes)
    return texts.on_map(Story(caption, [rf"n = {len(data.X)},\ k = {k}"], charts=[chart]))


@told_later
def tell_likeness(query: Query) -> Telling:
    texts, near, ruler = query.texts, query.near, query.finder.ruler
    caption = (
        f"Measure the {METRICS[ruler.metric]} distance from {texts.quote(query.row, 48)} to every message. "
        f"The least is {num(near.distances[0])}, to {texts.quote(query.places[0], 44)}"
    )
    yield caption
    everyone = texts.data.rows[:: len(texts.data.rows) // MOST_LINES + 1]
    marks = [Segments([query.row], everyone, label="distance", role="faint"), Rings(query.places[:1], label="nearest")]
    formula = distance_formula(ruler, near.spot, near.rows[0], near.distances[0])
    values = {"distance": ruler.between(ruler.coordinates(near.spot[None]), query.finder.stored)[0]}
    return texts.on_map(Story(caption, formula, [*marks, query.ring()], [query.table(False)], values=values))


@told_later
def tell_alike(query: Query) -> Telling:
    near = query.near
    caption = (
        f"Keep the {len(near.rows)} nearest, by all the words and not by this flat map. "
        f"The last is {num(near.radius)} away, and shares: {query.shared(query.places[-1])}."
    )
    yield caption
    formula = distance_formula(query.finder.ruler, near.spot, near.rows[-1], near.radius)
    marks = [Rings(query.places, label="neighbour"), query.ring()]
    return query.texts.on_map(Story(caption, formula, marks, [query.table(True)]))


@told_later
def tell_ballot(query: Query, verdict: str) -> Telling:
    votes, quote = query.votes, query.texts.quote(query.row)
    caption = f"{quote} {verdict}"
    yield caption
    formula = [rf"\text{{share}} = {tex_quotient(votes.max(), votes.sum())}"]
    story = Story(caption, formula, query.lines(), [query.table(True)])
    question = WhichClass(f"Which class does {quote} get?", [query.row], int(votes.argmax()))
    return query.texts.on_map(replace(story, question=question))
