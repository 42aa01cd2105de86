"""Results go to standard output, and notes to standard error."""

import argparse
import codecs
import io
import json
import shlex
import sys
import time
import unicodedata
from collections.abc import Sequence
from typing import Any, Self

from playground.errors import Offer

QUIET_SECONDS, REFRESH_SECONDS = 0.5, 0.1
_SPELLINGS = {
    **{"−": "-", "–": "-", "—": "-", "×": "*", "·": "*", "±": "+/-", "√": "sqrt", "∞": "inf", "∂": "d", "∇": "grad "},
    **{"≤": "<=", "≥": ">=", "≠": "!=", "≈": "~", "→": "->", "←": "<-", "↔": "<->", "⇒": "=>", "‖": "||", "Σ": "sum "},
    **{"“": '"', "”": '"', "’": "'", "′": "'", "½": "(1/2)", "ŷ": "y_hat", "ȳ": "y_bar", "λ": "lambda", "▸": ">"},
    **{"\N{COMBINING MACRON}": "_bar", "\N{COMBINING CIRCUMFLEX ACCENT}": "_hat"},
}


class Progress:
    """One line on a terminal, rewritten as the work goes on and wiped at its end. Quick work shows none."""

    def __init__(self) -> None:
        self._due, self._width = time.monotonic() + QUIET_SECONDS, 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._width:
            self._write("")

    def show(self, text: str) -> None:
        if time.monotonic() >= self._due and sys.stderr.isatty():
            self._due = time.monotonic() + REFRESH_SECONDS
            self._write(f"playground: {text}")

    def _write(self, line: str) -> None:
        print(line.ljust(self._width), end="\r", file=sys.stderr, flush=True)
        self._width = len(line)


def spell_out_symbols() -> None:
    """Redirected output on Windows is in a code page that has no minus sign and no Greek."""
    codecs.register_error("spell_out", _spelt_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spell_out")


def _spelt_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    symbol, before = error.object[error.start], error.object[max(error.start - 1, 0) : error.start]
    plain = "".join(
        _SPELLINGS.get(part, part) for part in _SPELLINGS.get(symbol) or unicodedata.normalize("NFKC", symbol)
    )
    if _is_raised(symbol) and not _is_raised(before):
        plain = f"^{plain}"
    elif (name := unicodedata.name(symbol, "")).startswith("GREEK SMALL LETTER") and not plain.isascii():
        plain = name.split()[-1].lower()
    return plain.encode("ascii", "backslashreplace").decode(), error.start + 1


def _is_raised(symbol: str) -> bool:
    return bool(symbol) and unicodedata.decomposition(symbol).startswith("<super>")


def tell(message: str) -> None:
    print("playground:", " ".join(message.splitlines()), file=sys.stderr)


def with_remedy(text: str, offer: Offer | None) -> str:
    """Names the option that does what the window would offer with a button."""
    return f"{text} Add {shlex.join(offer.option)}." if offer and offer.option else text


def report(options: argparse.Namespace, content: Any, lines: Sequence[str], notes: Sequence[str] = ()) -> None:
    for note in (*getattr(options, "notes", ()), *notes):
        tell(note)
    print(json.dumps(content, allow_nan=False) if options.json else "\n".join(lines))
