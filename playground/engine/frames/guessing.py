"""A guess at a question that is in canvas terms: how it is drawn, and how far off it was."""

from dataclasses import dataclass

import numpy as np

from playground.core.marks import Labels, Mark, Rings, Segments
from playground.core.questions import Question, WhereCut, WhereTo, WhichClass, WhichPair
from playground.engine.frame import Points, Viewport
from playground.textbook.arrays import Array
from playground.wording import num

CLOSE_PIXELS = 12
INSTRUCTIONS = {
    WhereTo: "Click there.",
    WhereCut: "Drag a line.",
    WhichPair: "Click a point of each.",
    WhichClass: "Pick a class, or click a point of it.",
}


@dataclass(frozen=True, eq=False)
class Guess:
    """Spots for a place or a pair; an axis and a value for a cut; or a class."""

    spots: tuple[Array, ...] = ()
    cut: tuple[int, float] | None = None
    label: int | None = None


def guessed(question: Question, so_far: Guess, start: Array, end: Array, points: Points, viewport: Viewport) -> Guess:
    """After a click or a drag between two pixels."""
    spot = viewport.from_pixels(end)
    if isinstance(question, WhereCut):
        axis = int(abs(end[0] - start[0]) > abs(end[1] - start[1]))
        return Guess(cut=(axis, float(viewport.from_pixels((start + end) / 2)[axis])))
    if isinstance(question, WhereTo):
        return Guess((spot,))
    row = np.nan_to_num(np.hypot(*(viewport.to_pixels(points.xy) - end).T), nan=np.inf).argmin()
    if isinstance(question, WhichPair):
        return Guess((*so_far.spots[-1:], points.xy[row]))
    return Guess(label=int(points.labels[row])) if points.labels[row] >= 0 else so_far


def guess_marks(question: Question, guess: Guess, classes: tuple[str, ...], revealed: bool) -> list[Mark]:
    marks: list[Mark] = []
    if isinstance(question, WhereCut) and question.within and not revealed:
        marks.append(question.within)
    if isinstance(question, WhereTo) and len(question.about) and not revealed:
        marks.append(Rings(question.about, np.ones(len(question.about)), label="this one", role="focus"))
    if isinstance(question, WhichClass):
        text = "?" if guess.label is None else f"guess: {classes[guess.label]}"
        marks += [
            Rings(question.at, np.ones(1), label="this one", role="alert"),
            Labels(question.at, [text], role="alert"),
        ]
    if guess.cut:
        axis, value = guess.cut
        start, end = (np.where(np.arange(2) == axis, value, far)[None] for far in (-np.inf, np.inf))
        marks.append(Segments(start, end, label="guess", role="alert"))
    if guess.spots:
        spots = np.array(guess.spots)
        marks += [Rings(spots, label="guess", role="alert"), Segments(spots[:-1], spots[1:], role="alert")]
        if isinstance(question, WhereTo) and revealed:
            miss = [f"off by {num(float(np.hypot(*(spots[0] - question.at[0]))))}"]
            marks.append(Segments(spots, question.at, dashed=True, arrows=True, texts=miss, role="alert"))
    return marks


def verdict(question: Question, guess: Guess, points: Points, viewport: Viewport) -> str:
    """Empty if no guess was made."""
    if isinstance(question, WhereTo) and guess.spots:
        miss = guess.spots[0] - question.at[0]
        close = np.hypot(*(miss / viewport.pixel)) <= CLOSE_PIXELS
        return f"{'Spot on: within' if close else 'The guess was off by'} {num(float(np.hypot(*miss)))}."
    if isinstance(question, WhereCut) and guess.cut:
        axis, value = guess.cut
        if axis != question.feature:
            return f"The guess cut {points.axes[axis].name}, but the split is on {points.axes[question.feature].name}."
        close = abs(value - question.value) <= CLOSE_PIXELS * viewport.pixel[axis]
        return f"{'Spot on: within' if close else 'The right axis, but off by'} {num(abs(value - question.value))}."
    if isinstance(question, WhichPair) and len(guess.spots) == 2:
        sides = (question.left, question.right)
        found = sum(any((side == spot).all(axis=1).any() for spot in guess.spots) for side in sides)
        return ("The guess had neither of the two.", "The guess had one of the two.", "The guess was right.")[found]
    if isinstance(question, WhichClass) and guess.label is not None:
        truth = points.classes[question.answer]
        return (
            f"Right: {truth}." if guess.label == question.answer else f"Not {points.classes[guess.label]}, but {truth}."
        )
    return ""
