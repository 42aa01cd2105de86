"""A table's sentences as tokens: the batches to train on, and the one sentence to show."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.language.attention.followed import Followed, Question
from playground.algorithms.language.attention.parameters import (
    MASKED,
    MOST_TOKENS,
    NEXT_SENTENCE,
    NEXT_WORD,
    Parameters,
)
from playground.algorithms.language.corpus import corpus_of
from playground.core.algorithm import Data
from playground.data.words import words_of
from playground.errors import InputError
from playground.textbook.arrays import Array
from playground.textbook.batches import mini_batches
from playground.textbook.language.self_supervision import (
    END,
    IS_NEXT,
    UNK,
    Batch,
    masked_word,
    next_sentence,
    next_word,
)
from playground.wording import count, listing

BATCH = {MASKED: 32, NEXT_WORD: 8, NEXT_SENTENCE: 16}
MOST_SENTENCES, MOST_BATCHES = 256, 64  # in an epoch of a long text, which draws them anew each time
PAIRINGS = 4  # how often an epoch pairs each sentence with its next and with a random one
BLANK = "___"
PAIR_ANSWERS = ("not next", "is next")


@dataclass(frozen=True, eq=False)
class Text:
    task: str
    sentences: list[tuple[str, ...]]
    answers: list[str]  # the tokens that can be predicted
    train: Array  # indices into the sentences
    held_out: Array
    notes: list[str]

    @cached_property
    def vocabulary(self) -> list[str]:
        return [*self.answers, "[PAD]", "[MASK]", "[CLS]", "[SEP]"]

    @cached_property
    def _index(self) -> dict[str, int]:
        return {word: token for token, word in enumerate(self.answers)}

    def tokens(self, words: Sequence[str]) -> list[int]:
        return [self._index.get(word, UNK) for word in words]

    def examples(self, rows: Array, rng: np.random.Generator) -> Batch:
        def sentences(rows: Array) -> list[list[int]]:
            return [self.tokens(self.sentences[row]) for row in rows]

        if self.task != NEXT_SENTENCE:
            return (masked_word if self.task == MASKED else next_word)(sentences(rows))
        rows = np.tile(rows, PAIRINGS)
        others = (rows + 1 + rng.integers(1, len(self.sentences), len(rows))) % len(self.sentences)
        return next_sentence(sentences(rows), sentences(rows + 1), sentences(others))

    def epoch(self, rng: np.random.Generator) -> Iterator[Batch]:
        examples = self.examples(rng.permutation(self.train)[:MOST_SENTENCES], rng)
        for rows in mini_batches(rng.permutation(len(examples.tokens)), BATCH[self.task])[:MOST_BATCHES]:
            yield Batch(*(array[rows] for array in examples))


def longest(task: str) -> int:
    """The words of a sentence that fit, beside [CLS], [SEP] and another sentence if there is one."""
    return (MOST_TOKENS - 2) // 2 if task == NEXT_SENTENCE else MOST_TOKENS


def text_of(data: Data, parameters: Parameters, rng: np.random.Generator) -> Text:
    try:
        corpus = corpus_of(data, [1], parameters.max_features, parameters.validation_fraction, rng)
    except InputError:
        raise InputError(
            "Attention needs at least 3 sentences, with 3 different words among those it trains on, "
            "or else vectors in columns named q1, q2…, k1, k2… and v1, v2…."
        ) from None
    task, most = parameters.task, longest(parameters.task)
    train, held_out = (np.unique(gaps.places[:, 0]) for gaps in (corpus.train, corpus.held_out))
    if task == NEXT_SENTENCE:  # the last has no next
        train, held_out = (rows[rows < len(corpus.sentences) - 1] for rows in (train, held_out))
    if not len(train):
        raise InputError("No sentence that has a next one is left to train on. Lower the validation fraction.")
    cut = sum(len(sentence) > most for sentence in corpus.sentences)
    notes = [f"{count(cut, 'sentence')} cut to the first {most} words."] if cut else []
    sentences = [sentence[:most] for sentence in corpus.sentences]
    return Text(task, sentences, ["[END]", "[UNK]", *corpus.words], train, held_out, notes)


def shown(text: Text, parameters: Parameters) -> tuple[Array, Followed]:
    """The (1, t) tokens of the user's sentence, or else of a typical one that is not trained on."""
    typed = _typed(parameters)
    row = _typical(text)
    sentences = typed or text.sentences[row : row + 1 + (text.task == NEXT_SENTENCE)]
    words, tokens = list(sentences[0]), list(map(text.tokens, sentences))
    if text.task == NEXT_SENTENCE:
        words = ["[CLS]", *words, "[SEP]", *sentences[1]]
        at, batch, example = _place(parameters, words, 0), next_sentence(tokens[:1], tokens[1:], tokens[1:]), 0
        question = Question(" ".join(words), "answer", 0, PAIR_ANSWERS, None if typed else IS_NEXT)
    elif text.task == MASKED:
        at = example = _place(parameters, words, words.index(BLANK) if BLANK in words else len(words) - 1)
        batch, truth = masked_word(tokens), None if words[at] == BLANK else tokens[0][at]
        question = Question(" ".join([*words[:at], BLANK, *words[at + 1 :]]), "masked word", at, text.answers, truth)
        words[at] = "[MASK]"
    else:
        at, batch, example = _place(parameters, words, len(words) - (1 if typed else 2)), next_word(tokens), 0
        truth = [*tokens[0][1:], None if typed else END][at]
        question = Question(" ".join([*words[: at + 1], BLANK]), "next word", at, text.answers, truth)
    read = batch.tokens[example]
    unknown = dict.fromkeys(word for word, token in zip(words, read, strict=True) if token == UNK)
    notes = [*text.notes, *([f"Not in the vocabulary, so read as [UNK]: {listing(unknown, 6)}."] if unknown else [])]
    return read[None], Followed(words, at, batch.allowed[example], question, notes)


def _place(parameters: Parameters, words: Sequence[str], otherwise: int) -> int:
    return min(parameters.word, len(words)) - 1 if parameters.word else otherwise


def _typical(text: Text) -> int:
    """Long enough to be worth a picture, and with a common ending."""
    endings = Counter(sentence[-1] for sentence in text.sentences)
    rows = (text.held_out if len(text.held_out) else text.train).tolist()
    return int(max(rows, key=lambda row: (-abs(len(text.sentences[row]) - 7), endings[text.sentences[row][-1]])))


def _typed(parameters: Parameters) -> list[tuple[str, ...]]:
    if not parameters.sentence:
        return []
    line = re.sub(r"\[mask\]|(?<!\w)_+(?!\w)", f" {BLANK} ", parameters.sentence, flags=re.IGNORECASE)
    pair, most = parameters.task == NEXT_SENTENCE, longest(parameters.task)
    parts = re.split(r"[.!?|]", line) if pair else [line]
    sentences = [words for part in parts if (words := tuple(words_of(part)))]
    if parameters.task == NEXT_WORD and sentences and sentences[0][-1] == BLANK:
        sentences = [sentences[0][:-1]] if len(sentences[0]) > 1 else []
    if pair and len(sentences) != 2:
        raise InputError("Next-sentence prediction needs two sentences. Type a full stop between them, or type none.")
    if not sentences:
        raise InputError("Your sentence has no words. Type some, or leave it empty.")
    if (length := max(map(len, sentences))) > most:
        raise InputError(f"Your sentence has {length} words, and this task has room for {most}.")
    return sentences
