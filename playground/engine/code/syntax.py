"""Python source as lines of coloured spans."""

import builtins
import io
import keyword
import tokenize
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Literal

Kind = Literal["plain", "keyword", "builtin", "definition", "string", "number", "comment"]
Span = tuple[str, Kind]


@lru_cache(maxsize=16)
def coloured(source: str) -> tuple[tuple[Span, ...], ...]:
    lines = source.removesuffix("\n").split("\n")
    kinds: list[list[Kind]] = [["plain"] * len(line) for line in lines]
    tokens = list(tokenize.generate_tokens(io.StringIO(source).readline))
    for previous, token in pairwise([tokens[-1], *tokens]):
        if (kind := _kind(token, previous.string)) == "plain":
            continue
        (first, start), (last, end) = token.start, token.end
        for number in range(first, last + 1):
            row = kinds[number - 1]
            part = slice(start if number == first else 0, end if number == last else None)
            row[part] = [kind] * len(row[part])
    return tuple(map(_spans, lines, kinds))


def _kind(token: tokenize.TokenInfo, previous: str) -> Kind:
    name = tokenize.tok_name[token.type]
    if "STRING" in name:
        return "string"
    if name == "COMMENT":
        return "comment"
    if name == "NUMBER":
        return "number"
    if keyword.iskeyword(token.string):
        return "keyword"
    if previous in ("def", "class"):
        return "definition"
    return "builtin" if previous != "." and token.string in vars(builtins) else "plain"


def _spans(line: str, kinds: list[Kind]) -> tuple[Span, ...]:
    runs = groupby(zip(line, kinds, strict=True), key=lambda pair: pair[1])
    return tuple(("".join(letter for letter, _ in run), kind) for kind, run in runs)
