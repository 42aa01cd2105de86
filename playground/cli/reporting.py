"""Results go to standard output, and notes to standard error."""

import argparse
import json
import shlex
import sys
from collections.abc import Sequence
from typing import Any

from playground.errors import Offer


def tell(message: str) -> None:
    print("playground:", " ".join(message.splitlines()), file=sys.stderr)


def with_remedy(text: str, offer: Offer | None) -> str:
    """Names the option that does what the window would offer with a button."""
    return f"{text} Add {shlex.join(offer.option)}." if offer and offer.option else text


def report(options: argparse.Namespace, content: Any, lines: Sequence[str], notes: Sequence[str] = ()) -> None:
    for note in (*getattr(options, "notes", ()), *notes):
        tell(note)
    print(json.dumps(content, allow_nan=False) if options.json else "\n".join(lines))
