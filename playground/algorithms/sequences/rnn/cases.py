"""What the network learns from: some words in order, and the word that comes next."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from playground.algorithms.language.corpus import sentences_of
from playground.algorithms.sequences.symbols import symbol_column, symbols_in
from playground.core.algorithm import Data
from playground.data.words import words_of
from playground.errors import InputError
from playground.textbook.arrays import Array
from playground.textbook.batches import mini_batches

MOST_CASES, MOST_WORDS, BATCH = 1_000, 300, 40
VALIDATION_SHARE = 0.2
Case = tuple[str, ...]  # its last word is the one to predict
Batch = tuple[Array, Array]


@dataclass(frozen=True, eq=False)
class Cases:
    """Each batch has cases of one length. A word that is not among `words` is read as one more, after them.

    An ending that is not among `classes` is −1, which no prediction matches.
    """

    noun: str
    words: dict[str, int]
    classes: dict[str, int]
    train: list[Case]
    validation: list[Case]

    def batch(self, cases: Sequence[Case]) -> Batch:
        X = [[self.words.get(word, len(self.words)) for word in case[:-1]] for case in cases]
        return np.array(X), np.array([self.classes.get(case[-1], -1) for case in cases])

    def by_length(self, cases: Sequence[Case]) -> list[Batch]:
        groups = defaultdict(list)
        for case in cases:
            groups[len(case)].append(case)
        return list(map(self.batch, groups.values()))


def epoch(groups: Sequence[Batch], rng: np.random.Generator) -> Iterator[Batch]:
    batches = [(X[rows], y[rows]) for X, y in groups for rows in mini_batches(rng.permutation(len(y)), BATCH)]
    return (batches[index] for index in rng.permutation(len(batches)))


def cases_of(data: Data, longest: int, rng: np.random.Generator) -> Cases:
    sentences = _sentences(data)
    cases = [each[-longest - 1 :] for each in sentences] or _windows(data, longest)
    if sentences:
        cases = [cases[index] for index in rng.permutation(len(cases))[:MOST_CASES]]
        distinct = list(dict.fromkeys(cases))
        held = set(distinct[: int(VALIDATION_SHARE * len(distinct))])  # all copies go the same way
        train, validation = ([case for case in cases if (case in held) == wanted] for wanted in (False, True))
    else:  # the end of a sequence is held out
        cut = len(cases) - int(VALIDATION_SHARE * len(cases))
        train, validation = cases[:cut], cases[cut:]
    words, classes = _commonest([word for case in train for word in case[:-1]]), _commonest([c[-1] for c in train])
    if len(classes) < 2:
        raise InputError("A recurrent network needs at least two different endings to choose between.")
    train = [case for case in train if case[-1] in classes]
    return Cases("word" if sentences else "symbol", words, classes, train, validation)


def _commonest(words: list[str]) -> dict[str, int]:
    return {word: index for index, word in enumerate(sorted(dict(Counter(words).most_common(MOST_WORDS))))}


def _sentences(data: Data) -> list[Case]:
    try:
        return sentences_of(data)
    except InputError:
        return []


def _windows(data: Data, longest: int) -> list[Case]:
    """Of a column of symbols: each one, after those before it."""
    assert data.table
    column = symbol_column(data.table)
    if column is None or len(data.rows) < 4:
        raise InputError(
            "A recurrent network needs three sentences or more, or one column of at least four symbols in order."
        )
    symbols = symbols_in(column, data.rows)
    length = min(longest, len(symbols) // 3)
    ends = range(length, len(symbols))
    return [symbols[end - length : end + 1] for end in ends[-MOST_CASES:]]


def watched_case(cases: Cases, typed: str, longest: int) -> Case:
    """The one that is drawn: as typed, or else the longest of those held out."""
    if not typed:
        return max([case for case in cases.validation if case[-1] in cases.classes] or cases.train, key=len)
    case = tuple(words_of(typed) if cases.noun == "word" else typed.replace(",", " ").split())[-longest - 1 :]
    if len(case) < 2:
        raise InputError(f"The sentence needs two {cases.noun}s or more: some to read, and the last to predict.")
    if case[-1] not in cases.classes:
        some = " or ".join(f"“{ending}”" for ending in list(cases.classes)[:2])
        raise InputError(f"The sentence must end as one in training does, such as with {some}, not “{case[-1][:40]}”.")
    return case
