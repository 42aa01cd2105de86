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

from playground.data.dataset import MAX_COLUMNS, Array, Column, Dataset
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


def word_map(counts: Array) -> Array:
    """Shape (texts, 2): texts that share words lie close. The first two principal components of their tf-idf."""
    rarity = np.log((1 + len(counts)) / (1 + (counts > 0).sum(axis=0))) + 1
    weighted = counts * rarity
    weighted /= np.linalg.norm(weighted, axis=1, keepdims=True).clip(1e-12)
    weighted -= weighted.mean(axis=0)
    directions = np.linalg.eigh(weighted.T @ weighted)[1][:, :-3:-1]
    directions *= np.sign(directions[np.abs(directions).argmax(axis=0), np.arange(directions.shape[1])])
    return np.pad(weighted @ directions, ((0, 0), (0, 2 - directions.shape[1]))).round(4)


def with_word_counts(data: Dataset, name: str) -> Dataset:
    """The table with a column for each common word, to train on, and their map on the axes. No label has a say.

    Any earlier counts are replaced.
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
    room = MAX_COLUMNS - len(others) - 1 - len(MAP)
    if room < 1:
        raise InputError(f"A table has at most {MAX_COLUMNS:,} columns, so there is no room for counts. Remove some.")
    texts = list(map(words_of, texts_of(text)))
    found = vocabulary(texts, min(room, MOST_WORDS, MOST_COUNTS // max(len(data), 1)))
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
    """After an edit to the counted text, the same words counted anew."""
    text = counted_text(after)
    if text is None or text is counted_text(before):
        return after
    words = [word for column in after.columns if (word := counted_word(column))]
    fresh, kept = _columns(list(map(words_of, texts_of(text))), words), set(after.names)
    return after.with_columns(*(column for column in fresh if column.name in kept))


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
