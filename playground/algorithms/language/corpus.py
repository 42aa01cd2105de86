"""A table's sentences, split into gaps to train on and gaps to test on."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from playground.core.algorithm import Data
from playground.data import catalogue
from playground.data.column import Column
from playground.data.words import words_of
from playground.errors import InputError, Offer
from playground.textbook.language.gaps import Gaps, gaps_in

LEAST_SENTENCES, LEAST_WORDS = 3, 3
MOST_GAPS = 3_000  # in an epoch of a long text, which draws them anew each time
QUOTED_WORDS, QUOTED_LETTERS = 4, 14  # on each side of a gap, and of one word


@dataclass(frozen=True, eq=False)
class Corpus:
    sentences: list[tuple[str, ...]]
    words: list[str]  # the commonest first
    offsets: list[int]  # of the context's words from the gap
    train: Gaps
    held_out: Gaps

    def excerpt(self, gap: Gaps) -> tuple[list[str], int]:
        """The words around the first gap, and the place of the masked one among them."""
        sentence, at = self.sentences[gap.places[0, 0]], int(gap.places[0, 1])
        start, end = max(at - QUOTED_WORDS, 0), at + 1 + QUOTED_WORDS
        before, after = ["…"] * bool(start), ["…"] * (end < len(sentence))
        return [*before, *map(short, sentence[start:end]), *after], len(before) + at - start

    def quoted(self, gap: Gaps) -> str:
        """With a blank for the masked word."""
        words, masked = self.excerpt(gap)
        words[masked] = "___"
        return f"“{' '.join(words)}”"


def some_of(gaps: Gaps) -> Gaps:
    """All of them, or of a long text an even spread."""
    return gaps[:: len(gaps) // MOST_GAPS + 1]


def short(word: str, letters: int = QUOTED_LETTERS) -> str:
    return word if len(word) <= letters else word[: letters - 1] + "…"


def corpus_of(data: Data, offsets: list[int], most_words: int, held_share: float, rng: np.random.Generator) -> Corpus:
    """Whole sentences are held out, and all copies of a sentence go the same way."""
    sentences = sentences_of(data)
    distinct = list(dict.fromkeys(sentences))
    held_count = int(round(held_share * len(distinct), 9))  # 0.29 · 100 is a hair under 29
    held = {distinct[index] for index in rng.permutation(len(distinct))[:held_count]}
    counts = Counter(word for sentence in sentences if sentence not in held for word in sentence)
    words = [word for word, _ in counts.most_common(most_words)]
    if len(words) < LEAST_WORDS:
        raise refusal(f"The training sentences need at least {LEAST_WORDS} different words.")
    gaps = gaps_in(sentences, words, offsets)
    is_held = np.array([sentence in held for sentence in sentences])[gaps.places[:, 0]]
    return Corpus(sentences, words, offsets, gaps[~is_held], gaps[is_held])


def sentences_of(data: Data) -> list[tuple[str, ...]]:
    """From the column with the longest cells. A short list of sentences may have been read as categories."""
    assert data.table
    columns = [column for column in data.table.columns if column.categorical and column.levels]
    column = max(columns, key=_length, default=None)
    if column is None or _length(column) < 2:
        raise refusal("This model learns from sentences, and this table has none. Open a text file, or the sample.")
    found = (tuple(words_of(column.text(value))) for value in column.values[data.rows].tolist())
    sentences = [sentence for sentence in found if len(sentence) > 1]
    if len(sentences) < LEAST_SENTENCES:
        raise refusal(f"This model needs at least {LEAST_SENTENCES} sentences of two words or more.")
    return sentences


def _length(column: Column) -> float:
    """Words in an average cell."""
    return float(np.mean([len(level.split()) for level in column.levels[:: len(column.levels) // 200 + 1]]))


def refusal(message: str) -> InputError:
    return InputError(message, Offer("Open simple sentences", {"data": catalogue.load("sentences")}))
