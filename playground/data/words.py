"""Free text as word counts.

A column of counts is known by its name alone, its word in curly quotes, so a saved table needs nothing more.
The text that was counted is the last text column before the counts.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from playground.data.column import Column
from playground.data.dataset import MAX_COLUMNS, Array, Dataset
from playground.errors import InputError, Offer

WORD = re.compile(r"\w+(?:'\w+)*")
MAP = ("word map 1", "word map 2")
MOST_WORDS = 500
MOST_COUNTS = 10_000_000  # rows times words
FEW_WORDS = 20
PROSE = 3  # words a cell; fewer make a name or a code


def words_of(text: str) -> list[str]:
    """The words in order, in lower case. An apostrophe inside a word belongs to it; other punctuation is dropped."""
    return WORD.findall(text.lower().replace("’", "'"))


def count_name(word: str) -> str:
    return f"“{word}”"


def counted_word(column: Column) -> str | None:
    """The word that this column counts, if any."""
    quoted = column.kind == "numeric" and column.name.startswith("“") and column.name.endswith("”")
    return column.name[1:-1] if quoted else None


def counted_words(data: Dataset) -> list[str]:
    return [word for column in data.columns if (word := counted_word(column))]


def are_counts(columns: Iterable[Column]) -> bool:
    return all(map(counted_word, columns))


def counted_text(data: Dataset) -> Column | None:
    """The column whose words the table counts."""
    text = None
    for column in data.columns:
        if counted_word(column):
            return text
        text = column if column.kind == "text" else text
    return None


def texts_of(column: Column) -> list[str]:
    return [column.text(value) for value in column.values.tolist()]


def tokenised(column: Column) -> list[list[str]]:
    return list(map(words_of, texts_of(column)))


def vocabulary(texts: Sequence[Sequence[str]], most: int) -> list[str]:
    """The words that occur in the most texts. One that a single text has is kept only if words are scarce."""
    spread = Counter(word for text in texts for word in set(text))
    ranked = sorted(spread, key=lambda word: (-spread[word], word))
    repeated = [word for word in ranked if spread[word] > 1]
    return (repeated if len(repeated) >= FEW_WORDS else ranked)[:most]


def count_words(texts: Sequence[Sequence[str]], words: Sequence[str]) -> Array:
    """Shape (texts, words)."""
    places, counts = {word: place for place, word in enumerate(words)}, np.zeros((len(words), len(texts)))
    for row, text in enumerate(texts):
        for word in text:
            if word in places:
                counts[places[word], row] += 1
    return counts.T


@dataclass(frozen=True, eq=False)
class WordMap:
    """Texts that share words lie close: the first two principal components of their tf-idf."""

    rarity: Array
    centre: Array
    directions: Array

    @staticmethod
    def fit(counts: Array) -> "WordMap":
        rarity = np.log((1 + len(counts)) / (1 + (counts > 0).sum(axis=0))) + 1
        weighted = _tf_idf(counts, rarity)
        centre = weighted.mean(axis=0)
        weighted -= centre
        directions = np.linalg.eigh(weighted.T @ weighted)[1][:, :-3:-1]
        directions *= np.sign(directions[np.abs(directions).argmax(axis=0), np.arange(directions.shape[1])])
        return WordMap(rarity, centre, np.pad(directions, ((0, 0), (0, 2 - directions.shape[1]))))

    def apply(self, counts: Array) -> Array:
        """Shape (texts, 2)."""
        return ((_tf_idf(counts, self.rarity) - self.centre) @ self.directions).round(4)


def _tf_idf(counts: Array, rarity: Array) -> Array:
    weighted = counts * rarity
    return weighted / np.linalg.norm(weighted, axis=1, keepdims=True).clip(1e-12)


def word_map(counts: Array) -> Array:
    return WordMap.fit(counts).apply(counts)


def most_words(data: Dataset) -> int:
    """How many the table has room to count."""
    others = sum(each.name == data.target or not (each.name in MAP or counted_word(each)) for each in data.columns)
    return min(MAX_COLUMNS - others - len(MAP), MOST_WORDS, MOST_COUNTS // max(len(data), 1))


def removed_words(data: Dataset, texts: Sequence[Sequence[str]]) -> set[str]:
    """Those that counting would give a column, and that have none."""
    counted, most = counted_words(data), most_words(data)
    return set() if len(counted) >= most else set(vocabulary(texts, most)) - set(counted)


def with_word_counts(data: Dataset, name: str) -> Dataset:
    """The table with a column for each common word, and their map on the axes. No label has a say.

    Any earlier counts are replaced. Which of the words a model trains on is settled in `vectorizer.py`.
    """
    text = data.column(name)
    if not text.categorical:
        raise InputError(f"{name!r} holds no text, so it has no words to count.")
    if name == data.target:
        raise InputError(f"{name!r} is the target. Choose another target before counting its words.")
    others = [
        column
        for column in data.columns
        if column.name == data.target or not (column is text or column.name in MAP or counted_word(column))
    ]
    if (most := most_words(data)) < 1:
        raise InputError(f"A table has at most {MAX_COLUMNS:,} columns, so there is no room for counts. Remove some.")
    texts = tokenised(text)
    found = vocabulary(texts, most)
    if not (words := [word for word in found if count_name(word) != data.target]):
        raise InputError(f"{name!r} has no words to count.")
    added = _columns(texts, words)
    return replace(
        data,
        columns=(*others, replace(text, kind="text"), *added),
        axes=MAP,
        chosen_features=tuple(map(count_name, words)),
        recipe=None,
    )


def recounted(before: Dataset, after: Dataset) -> Dataset:
    """After an edit to the counted text, its words counted anew. A word that the edit made common gets a column."""
    text, earlier = counted_text(after), counted_text(before)
    if text is None or earlier is None or text is earlier:
        return after
    texts, counted, most = tokenised(text), counted_words(after), most_words(after)
    known = {*counted, *removed_words(before, tokenised(earlier))}
    new = [word for word in vocabulary(texts, most) if word not in known][: max(most - len(counted), 0)]
    added = tuple(map(count_name, new))
    kept = {*after.names, *added}
    after = after.with_columns(*(column for column in _columns(texts, counted + new) if column.name in kept))
    ticked = sum(bool(counted_word(after.column(name))) for name in after.features)
    return replace(after, chosen_features=(*after.features, *added)) if 2 * ticked > len(known) else after


def _columns(texts: Sequence[Sequence[str]], words: Sequence[str]) -> list[Column]:
    counts = count_words(texts, words)
    named = zip([*MAP, *map(count_name, words)], [*word_map(counts).T, *counts.T], strict=True)
    return [Column(name, "numeric", values) for name, values in named]


def is_prose(column: Column) -> bool:
    """Whether its cells read as sentences, most of them different."""
    sample = column.levels[:: len(column.levels) // 200 + 1]
    varied = 2 * len(column.levels) > len(column.values) - column.missing or column.kind == "text"
    return varied and sum(len(words_of(cell)) for cell in sample) >= PROSE * max(len(sample), 1)


def offer_to_count(data: Dataset, name: str) -> Offer:
    return Offer("Count its words", Counting(data, name), ("--words", name))


@dataclass(frozen=True, eq=False)
class Counting(Mapping[str, Dataset]):
    """An offer's changes. Counting waits until it is taken: the counts are far larger than the text."""

    data: Dataset
    name: str

    @cached_property
    def counted(self) -> Dataset:
        return with_word_counts(self.data, self.name)

    def __getitem__(self, field: str) -> Dataset:
        if field != "data":
            raise KeyError(field)
        return self.counted

    def __iter__(self) -> Iterator[str]:
        return iter(["data"])

    def __len__(self) -> int:
        return 1
