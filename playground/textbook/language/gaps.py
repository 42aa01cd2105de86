"""Sentences as exercises: each word in turn is hidden, and those near it are clues."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.textbook.arrays import Array


@dataclass(frozen=True, eq=False)
class Gaps:
    """A word is its index into the vocabulary. Two more follow: rare, and no word."""

    context: Array  # (n, offsets)
    hidden: Array  # (n,)
    places: Array  # (n, 2): the sentence, and the place in it

    def __len__(self) -> int:
        return len(self.hidden)

    def __getitem__(self, chosen: Array | slice) -> "Gaps":
        return Gaps(self.context[chosen], self.hidden[chosen], self.places[chosen])


def gaps_in(
    sentences: Sequence[Sequence[str]], vocabulary: list[str], offsets: list[int]
) -> Gaps:
    """offsets: where the context is, such as [-1, 1]. A rare word is never hidden."""
    index = {word: code for code, word in enumerate(vocabulary)}
    rare, no_word = len(vocabulary), len(vocabulary) + 1
    padding = [no_word] * max(map(abs, offsets))
    text, places = padding.copy(), []
    for row, sentence in enumerate(sentences):
        text += [index.get(word, rare) for word in sentence] + padding
        places += [(row, place) for place in range(len(sentence))]
    codes = np.array(text)
    at = np.flatnonzero(codes != no_word)
    gaps = Gaps(codes[at[:, None] + offsets], codes[at], np.array(places))
    return gaps[gaps.hidden != rare]
