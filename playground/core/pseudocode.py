"""Lines of pseudocode that steps refer to by name."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Self


class Pseudocode(IntEnum):
    """Declare each line as `NAME = "its text"`. A member is also its line's number, from 1, as `Step.line` wants."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = len(cls.__members__) + 1
        line = int.__new__(cls, number)
        line._value_ = number
        line.text = text
        return line

    @classmethod
    def texts(cls, reworded: Mapping[Self, str] | None = None) -> tuple[str, ...]:
        """For `Algorithm.pseudocode`. A variant may word some lines its own way."""
        return tuple((reworded or {}).get(line, line.text) for line in cls)
