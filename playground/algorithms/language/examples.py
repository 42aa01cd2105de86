"""A language small enough that every word has room for its own label."""

from itertools import product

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
