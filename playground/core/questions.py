"""What to ask the class before a step is revealed. A question belongs to the step that answers it."""

from dataclasses import dataclass

from playground.core.marks import Mark, Places


@dataclass(frozen=True, eq=False)
class Question:
    text: str


@dataclass(frozen=True, eq=False)
class WhereTo(Question):
    """Answered by a click near `at`. `about` is ringed while the class thinks."""

    at: Places
    about: Places = ()


@dataclass(frozen=True, eq=False)
class WhereCut(Question):
    """Answered by drawing a line; the truth is where `feature` equals `value`, somewhere `within` a box."""

    feature: int
    value: float
    within: Mark | None = None


@dataclass(frozen=True, eq=False)
class WhichPair(Question):
    """Answered by two clicks: on a point of `left` and a point of `right`."""

    left: Places
    right: Places


@dataclass(frozen=True, eq=False)
class WhichClass(Question):
    """Answered by picking a class for the spot `at`. `answer` indexes `Data.classes`.

    While a `blind` one waits, the canvas shows the points alone, because the regions would give it away.
    """

    at: Places
    answer: int
    blind: bool = False
