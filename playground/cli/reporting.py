"""Results go to standard output, and notes to standard error."""

import argparse
import json
import shlex
import sys
import time
from collections.abc import Sequence
from typing import Any, Self

from playground.errors import Offer

QUIET_SECONDS, REFRESH_SECONDS = 0.5, 0.1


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


def tell(message: str) -> None:
    print("playground:", " ".join(message.splitlines()), file=sys.stderr)


def with_remedy(text: str, offer: Offer | None) -> str:
    """Names the option that does what the window would offer with a button."""
    return f"{text} Add {shlex.join(offer.option)}." if offer and offer.option else text


def report(options: argparse.Namespace, content: Any, lines: Sequence[str], notes: Sequence[str] = ()) -> None:
    for note in (*getattr(options, "notes", ()), *notes):
        tell(note)
    print(json.dumps(content, allow_nan=False) if options.json else "\n".join(lines))
