"""The terms of `assets/glossary.toml`, and where they occur in a text."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

from playground.bundled import ASSETS

WORD = re.compile(r"[\w+]+(?:[.'’]\w+)?")
LONGEST_NAME = 5  # in words


@dataclass(frozen=True, eq=False)
class Variant:
    algorithm: str
    parameters: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Term:
    name: str
    also: tuple[str, ...]
    meaning: str
    see: tuple[Variant, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.also

    @property
    def title(self) -> str:
        return self.name if self.name.startswith("k-") else self.name[0].upper() + self.name[1:]


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    term: Term


@cache
def terms() -> tuple[Term, ...]:
    """In alphabetical order."""
    table = tomllib.loads((ASSETS / "glossary.toml").read_text(encoding="utf-8"))
    return tuple(
        Term(name, tuple(entry.get("also", ())), entry["means"], tuple(map(_variant, entry["see"])))
        for name, entry in sorted(table.items(), key=lambda item: item[0].casefold())
    )


def _variant(text: str) -> Variant:
    algorithm, *settings = text.split()
    return Variant(algorithm, dict(setting.split("=") for setting in settings))


@cache
def _by_words() -> dict[str, Term]:
    spelt = ((name if name.isupper() else name.casefold(), term) for term in terms() for name in term.names)
    return {" ".join(WORD.findall(name)): term for name, term in spelt}


@cache
def _first_words() -> set[str]:
    return {name.partition(" ")[0] for name in _by_words()}


@lru_cache(maxsize=16)  # a caption is asked about at every paint and mouse move
def mentions(text: str) -> tuple[Mention, ...]:
    return tuple(_mentions(text))


def _mentions(text: str) -> Iterator[Mention]:
    """The longest name wins, so that "support vector" is not taken for "support". A plural counts."""
    words, first = list(WORD.finditer(text)), 0
    while first < len(words):
        longest = 0 if _first_words().isdisjoint(_spellings(words[first][0])) else LONGEST_NAME
        for last in reversed(range(first, min(first + longest, len(words)))):
            if term := _named(text[words[first].start() : words[last].end()]):
                yield Mention(words[first].start(), words[last].end(), term)
                first = last
                break
        first += 1


def _named(phrase: str) -> Term | None:
    if re.search(r"[,.:;] ", phrase):
        return None
    return next(filter(None, map(_by_words().get, _spellings(" ".join(WORD.findall(phrase))))), None)


def _spellings(phrase: str) -> tuple[str, ...]:
    return phrase, phrase.casefold(), phrase.casefold().removesuffix("s")
