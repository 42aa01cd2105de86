"""The margin of a straight boundary in the plane, drawn as a street with its width."""

from typing import NamedTuple

import numpy as np

from playground.core.marks import Mark, Outline, Segments
from playground.textbook.arrays import Array
from playground.wording import num

LENGTH = 30  # of a line that is to run off the canvas, in the points' extents
ANGLES = np.radians(np.arange(360))


def street(X: Array, scores: Array, w: Array, name: str = "2/‖w‖") -> list[Mark]:
    """X: (n, 2), with their `scores` w·x + b. The street is where those lie between −1 and 1."""
    half = w / (w @ w)  # from the boundary to one kerb
    along = np.array([-w[1], w[0]]) / np.linalg.norm(w)
    middle = X.mean(axis=0) - scores.mean() * half
    far = LENGTH * np.ptp(X, axis=0).max() * along
    corners = middle + np.array([-far - half, -far + half, far + half, far - half])

    # The width is written on the emptiest stretch.
    places = (X - middle) @ along
    stretches = np.linspace(0.6 * places.min(), 0.6 * places.max(), 13)
    near = places[np.abs(scores) < 1.5]
    room = np.abs(stretches[:, None] - near).min(axis=1, initial=np.ptp(places))
    spot = middle + stretches[room.argmax()] * along
    extent = np.ptp(X, axis=0).max()
    beside = spot + 0.5 * half + 0.14 * extent * along
    if (length := np.linalg.norm(half)) < 0.1 * extent:  # too narrow to hold the text, which goes on the emptier side
        sides = spot + np.outer([-1, 1], half) * (1 + 0.06 * extent / length)
        beside = sides[np.linalg.norm(X - sides[:, None], axis=2).min(axis=1).argmax()]
    return [
        Outline(corners, label="margin", role="focus"),
        Segments(spot, [spot - half, spot + half], arrows=True, role="focus"),
        Segments(beside, beside, texts=[f"{name} = {num(2 / np.linalg.norm(w))}"], role="focus"),
    ]


class Separators(NamedTuple):
    """Some lines that separate two classes. A line's margin is twice its distance from the nearest point."""

    marks: list[Mark]
    margins: dict[str, float]  # by name
    widest: float  # of the lines at any whole number of degrees


def separating_lines(X: Array, y: Array) -> Separators | None:
    """A few of the lines that part the points with y = 1 from the rest, if there are any."""
    normals, middle = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]), X.mean(axis=0)
    heights = (X - middle) @ normals.T
    low, high = heights[y < 0].max(axis=0), heights[y > 0].min(axis=0)
    fitting = np.flatnonzero(low < high)
    if not len(fitting):
        return None
    fitting = fitting[np.argsort(normals[fitting] @ (normals[fitting].sum(axis=0)[::-1] * [-1, 1]))]
    chosen = fitting[(np.array([0.1, 0.5, 0.9]) * len(fitting)).astype(int)]
    gaps, shares = (high - low)[chosen], np.array([0.5, 0.2, 0.5])
    feet = middle + (low[chosen] + shares * gaps)[:, None] * normals[chosen]
    along, extent = normals[chosen, ::-1] * [-1, 1], np.ptp(X, axis=0).max()
    names, tags = ["line 1", "line 2", "line 3"], feet + 0.5 * extent * along
    marks: list[Mark] = [
        Segments(feet - LENGTH * extent * along, feet + LENGTH * extent * along, dashed=True, label="separating line"),
        Segments(tags, tags, texts=names),
    ]
    return Separators(marks, dict(zip(names, (2 * shares * gaps).tolist(), strict=True)), float((high - low).max()))
