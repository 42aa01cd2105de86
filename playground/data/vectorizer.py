"""The words that a model trains on, learnt from its training rows alone.

The table's own counts and map come from all of its rows, so that there is something to look at. Training on them as
they stand would let held-out rows choose the vocabulary.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from playground.data import words
from playground.data.column import Column
from playground.data.dataset import Array, Dataset
from playground.data.words import MAP, WordMap, count_name, counted_word
from playground.errors import InputError

# An experiment's last feature, by which each of its splits finds a row's text.
ROW = Column("row of the text", "numeric", np.empty(0))


@dataclass(frozen=True, eq=False)
class Corpus:
    """The user's table and each row's words. `stop_words` are those that the user unticked or removed."""

    table: Dataset
    texts: list[list[str]]
    stop_words: set[str]
    learns_words: bool

    @staticmethod
    def of(table: Dataset) -> Corpus | None:
        """None if no feature is learnt from a text. A minority of the words, picked by hand, is taken as it is."""
        text = words.counted_text(table)
        ticked = {word for name in table.features if (word := counted_word(table.column(name)))}
        mapped = any(name in MAP for name in table.features)
        if text is None or not (ticked or mapped):
            return None
        texts = words.tokenised(text)
        stop_words = (set(words.counted_words(table)) - ticked) | words.removed_words(table, texts)
        learns_words = len(ticked) > len(stop_words)
        return Corpus(table, texts, stop_words, learns_words) if learns_words or mapped else None

    def vocabulary(self, rows: Array) -> list[str]:
        return words.vocabulary([self.texts[row] for row in rows.tolist()], words.most_words(self.table))

    def counts(self, rows: Array, vocabulary: list[str]) -> Array:
        return words.count_words([self.texts[row] for row in rows.tolist()], vocabulary)

    def fit(self, rows: Array, given: tuple[str, ...]) -> Vectorizer:
        """To these rows of the table. `given` names the features that it will be applied to."""
        vocabulary, names = self.vocabulary(rows), given
        mapped = any(name in MAP for name in given)
        if self.learns_words:
            others = [name for name in self.table.features if not counted_word(self.table.column(name))]
            names = (*others, *(count_name(word) for word in vocabulary if word not in self.stop_words))
        if not names or (mapped and not vocabulary):
            raise InputError("The training rows have no words to count. Add rows with text, or hold out fewer.")
        return Vectorizer(
            self, given, names, vocabulary, WordMap.fit(self.counts(rows, vocabulary)) if mapped else None
        )


@dataclass(frozen=True, eq=False)
class Vectorizer:
    """Turns the features `given` into the features `names`."""

    corpus: Corpus
    given: tuple[str, ...]
    names: tuple[str, ...]
    vocabulary: list[str]
    word_map: WordMap | None

    def apply(self, X: Array) -> Array:
        """X has the features `given`, and then ROW. A spot on the canvas has no ROW, and so no other words."""
        columns = dict(zip(self.given, X.T, strict=False))
        if X.shape[1] > len(self.given):
            rows = X[:, -1].astype(int)
            counts = self.corpus.counts(rows, self.vocabulary)
            columns = dict(zip(map(count_name, self.vocabulary), counts.T, strict=True)) | columns
            if self.word_map:
                columns |= zip(MAP, self.word_map.apply(counts).T, strict=True)
        return np.column_stack([columns.get(name, np.zeros(len(X))) for name in self.names])

    @property
    def features(self) -> tuple[Column, ...]:
        known = {column.name: column for column in self.corpus.table.columns}
        return tuple(known.get(name) or Column(name, "numeric", np.empty(0)) for name in self.names)

    def table(self) -> Dataset:
        """The corpus's table as the model sees it, without the counts of other words."""
        table = self.corpus.table
        X = self.apply(np.column_stack([table.matrix(self.given), np.arange(len(table))]))
        fitted = {each.name: replace(each, values=values) for each, values in zip(self.features, X.T, strict=True)}
        shown = (*table.axes, table.target)
        kept = {each.name: each for each in table.columns if each.name in shown or not counted_word(each)}
        return replace(table, columns=tuple((kept | fitted).values()), chosen_features=self.names)
