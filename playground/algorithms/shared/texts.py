"""Messages as a classifier of word counts shows them.

No two of hundreds of columns make a picture, so these steps bring a plane of their own. On the map, messages that
share words lie close. On the scales, a message lies as far along each axis as its words speak for that axis's class.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from textwrap import shorten

import numpy as np

from playground.core.additive import ENDLESS
from playground.core.algorithm import Data
from playground.core.charts.distributions import Balance
from playground.core.marks import Mark, Outline, Segments
from playground.core.plane import Plane
from playground.core.step import Story
from playground.data.dataset import Array, Dataset
from playground.data.words import are_counts, counted_text, word_map

MOST_BARS = 12


@dataclass(frozen=True, eq=False)
class Texts:
    """Rows are the table's, test rows and all: `data.rows` says where the training rows are."""

    data: Data
    table: Dataset

    @staticmethod
    @lru_cache(maxsize=4)
    def of(data: Data) -> "Texts | None":
        """None unless all that is trained on is word counts, scaled or not."""
        if data.table is None or any(feature.categorical for feature in data.features):
            return None
        return Texts(data, data.table) if are_counts(map(data.table.column, data.table.features)) else None

    @cached_property
    def words(self) -> tuple[str, ...]:
        return self.table.features

    @cached_property
    def counts(self) -> Array:
        return np.nan_to_num(self.table.matrix(self.words))

    @cached_property
    def uses(self) -> tuple[Array, Array]:
        """The row and the word of each count that is not 0."""
        words, rows = np.nonzero(self.counts.T)
        return rows, words

    @cached_property
    def spread(self) -> Array:
        """For each word, how many training rows have it."""
        return (self.counts[self.data.rows] != 0).sum(axis=0)

    def prepared(self, counts: Array) -> Array:
        return self.data.scaler.apply(counts) if self.data.scaler else counts

    def quote(self, row: int, most: int = 60) -> str:
        column = counted_text(self.table)
        text = shorten(column.text(column.values[row]), most, placeholder="…") if column else ""
        return f"“{text}”" if text.strip("…") else f"Row {row + 1}"

    def labels(self, row: int, words: Sequence[int] | Array) -> list[str]:
        return [self.words[j] + (f" × {times:g}" if (times := self.counts[row, j]) != 1 else "") for j in words]

    @cached_property
    def map(self) -> Plane:
        """The table's own axes, unless they have gaps or categories."""
        axes, xy = self.table.axes, self.table.matrix(self.table.axes)
        if np.isnan(xy).any() or any(self.table.column(name).categorical for name in axes):
            axes, xy = ("word map 1", "word map 2"), word_map(self.counts.clip(0))
        (left, bottom), (right, top) = xy.min(axis=0).tolist(), xy.max(axis=0).tolist()
        return Plane(axes, xy, (left, right, bottom, top))

    def evidence(self, terms: Array) -> Array:
        """From the log-odds term of each of `uses`, shape (rows, 2): the sums for the first class and the second."""
        rows, size = self.uses[0], len(self.table)
        return np.column_stack([np.bincount(rows, (side * terms).clip(0), size) for side in (-1, 1)])

    def on_map(self, story: Story) -> Story:
        return replace(story, plane=self.map)

    def on_scales(self, story: Story, start: float, terms: Array, final_terms: Array) -> Story:
        """`start` is the log-odds of an empty message. It takes two classes, and odds that are finite."""
        if len(self.data.classes) > 2 or max(abs(start), np.abs(final_terms).max(initial=0)) > ENDLESS:
            return self.on_map(story)
        xy, (first, second) = self.evidence(terms), self.data.classes
        right, top = np.maximum(self.evidence(final_terms), xy).max(axis=0).clip(1).tolist()
        plane = Plane((f"evidence for {first}", f"evidence for {second}"), xy, (0, right, 0, top))
        return replace(story, marks=[*_sides(start, 3 * max(right, top) + abs(start)), *story.marks], plane=plane)

    def balance(self, weights: Array, shown: Array, pair: tuple[int, int], focus: int = -1) -> Balance:
        """The weights of the words `shown`, from those that speak most for the pair's second class."""
        order = shown[np.argsort(-weights[shown], kind="stable")]
        labels, lit = [self.words[j] for j in order], np.flatnonzero(order == focus).tolist()
        return Balance("Words", labels, endless(weights[order]), "log-odds", self.sides(pair), pair, lit)

    def sides(self, pair: tuple[int, int]) -> tuple[str, str]:
        return self.data.classes[pair[0]], self.data.classes[pair[1]]


def endless(log_odds: Array) -> Array:
    """With infinity for what stands in for it."""
    return np.where(np.abs(log_odds) > ENDLESS, np.copysign(np.inf, log_odds), log_odds)


def _sides(start: float, far: float) -> list[Mark]:
    """The second class wins where start + y − x > 0."""
    low, high = np.array([[-far, -far - start], [far, far - start]])
    halves = [Outline(np.array([low, high, [high[0], low[1]]]), groups=[0], role="faint")]
    halves.append(Outline(np.array([low, high, [low[0], high[1]]]), groups=[1], role="faint"))
    return [*halves, Segments(low, high, label="even odds")]
