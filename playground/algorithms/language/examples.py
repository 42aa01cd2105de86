"""Made-up languages, small enough that every word has room for its own label."""

from collections.abc import Sequence
from functools import cache
from itertools import cycle, permutations, product

import numpy as np

from playground.data.dataset import Array, Column, Dataset

ANIMALS, PEOPLE, FOODS = ("cat", "dog", "fox"), ("baker", "farmer", "cook"), ("bread", "cheese", "fish")
EATING, TRADING = ("eats", "steals"), ("sells", "buys")
KINDS = {"animal": ANIMALS, "person": PEOPLE, "food": FOODS, "verb": EATING + TRADING, "article": ("the",)}


def food_sentences() -> Dataset:
    parts = [*product(ANIMALS, EATING, FOODS), *product(PEOPLE, TRADING, FOODS)]
    sentences = tuple(f"The {subject} {verb} {food}." for subject, verb, food in parts)
    column = Column("sentence", "nominal", np.arange(len(sentences), dtype=float), sentences)
    length = Column("letters", "numeric", np.array([sum(map(str.isalpha, each)) for each in sentences], float))
    return Dataset("Who eats what", (column, length), (length.name, length.name), None)


def kinds_of(words: list[str]) -> tuple[Array | None, tuple[str, ...]]:
    """Each word's kind and the kinds' names, if all are of this language. Only the reader is told."""
    kind = {word: index for index, members in enumerate(KINDS.values()) for word in members}
    if not kind.keys() >= set(words):
        return None, ("word",)
    return np.array([kind[word] for word in words]), tuple(KINDS)


SOUNDS = {"dog": "barks", "cat": "purrs", "cow": "moos", "duck": "quacks"}
ADJECTIVES, PLACES = ("old", "small", "brown", "big"), ("gate", "barn", "pond", "tree")
PHRASES = ("The {adjective} {subject} by the {place}", "The {subject} by the {adjective} {place}")


def animal_sounds() -> Dataset:
    """The last word depends on the subject alone, whose position varies. One subject's sentences stand together."""
    rng, settings = np.random.default_rng(0), list(product(PHRASES, ADJECTIVES, PLACES))
    sentences = [
        f"{phrase.format(adjective=adjective, subject=animal, place=place)} {sound}."
        for animal, sound in SOUNDS.items()
        for phrase, adjective, place in rng.permutation(settings)
    ]
    # Without these, one animal could be told by the absence of the others, and would need no attention.
    sentences += [
        f"{phrase.format(adjective=adjective, subject=thing, place=place)} creaks."
        for (phrase, adjective, place), thing in zip(rng.permutation(settings), cycle(PLACES))
        if thing != place
    ]
    return sentence_table("Animal sounds", sentences)


def two_animals() -> Dataset:
    """Only the order of the words tells which animal makes the sound."""
    parts = product(permutations(SOUNDS, 2), ("by", "near", "behind", "beside", "with"))
    sentences = [f"The {first} {word} the {second} {SOUNDS[first]}." for (first, second), word in parts]
    return sentence_table("Two animals", sentences)


@cache
def long_sentences() -> Dataset:
    """The last word depends on the first alone, with nothing of use in between."""
    rng, ends = np.random.default_rng(0), [("cats", "purr"), ("dogs", "bark")] * 150
    prepositions, places = ("by", "near", "past", "at"), ("barn", "mill", "gate", "pond", "hill", "road")

    def middle() -> str:
        return " ".join(f"{rng.choice(prepositions)} the {rng.choice(places)}" for _ in range(6))

    sentences = dict.fromkeys(f"{first} {middle()} {last}" for first, last in ends)
    return sentence_table("Cats purr, dogs bark", list(sentences))


def sentence_table(name: str, sentences: Sequence[str]) -> Dataset:
    column = Column("sentence", "text", np.arange(len(sentences), dtype=float), tuple(sentences))
    return Dataset(name, (column,), (column.name, column.name), None)
