"""The one exception that users are meant to read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

LONGEST = 600


@dataclass(frozen=True)
class Offer:
    """A one-click remedy: a button's label and the fields of the scene that it changes.

    `option` is the same on the command line, if it is worth telling there.
    """

    label: str
    changes: Mapping[str, Any]
    option: tuple[str, ...] = ()


class InputError(ValueError):
    """Data or a setting that cannot be used. The message is a plain sentence that names the cause."""

    def __init__(self, message: str, offer: Offer | None = None) -> None:
        # It may quote a file, and stays one line of a readable length whatever that holds.
        message = " ".join(message.splitlines())
        super().__init__(message if len(message) <= LONGEST else f"{message[: LONGEST - 150]}…{message[-149:]}")
        self.offer = offer
