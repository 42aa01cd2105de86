"""Too long a step makes weights overflow. Narrators see that in the numbers, so numpy need not warn of it."""

from collections.abc import Iterator
from typing import TypeVar

import numpy as np

Event = TypeVar("Event")


def quietly(events: Iterator[Event]) -> Iterator[Event]:
    advance = np.errstate(over="ignore", invalid="ignore")(next)
    while (event := advance(events, None)) is not None:
        yield event
