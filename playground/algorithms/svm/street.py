"""The margin of a straight boundary in the plane, drawn as a street with its width."""

import numpy as np

from playground.core.marks import Mark, Outline, Segments
from playground.textbook.arrays import Array
from playground.wording import num

LENGTH = 30  # of a line that is to run off the canvas, in the points' extents
ANGLES = np.radians(np.arange(360))


def street(X: Array, scores: Array, w: Array) -> list[Mark]:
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
    beside = spot + 0.5 * half + 0.13 * np.ptp(X, axis=0).max() * along
    return [
        Outline(corners, label="margin", role="focus", shaded=True),
        Segments(spot, [spot - half, spot + half], arrows=True, role="focus"),
        Segments(beside, beside, texts=[f"2/‖w‖ = {num(2 / np.linalg.norm(w))}"], role="focus"),
    ]


def separating_lines(X: Array, y: Array) -> list[Mark]:
    """A few of the lines that part the points with y = 1 from the rest, if there are any."""
    normals, middle = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]), X.mean(axis=0)
    heights = (X - middle) @ normals.T
    low, high = heights[y < 0].max(axis=0), heights[y > 0].min(axis=0)
    fitting = np.flatnonzero(low < high)
    if not len(fitting):
        return []
    fitting = fitting[np.argsort(normals[fitting] @ (normals[fitting].sum(axis=0)[::-1] * [-1, 1]))]
    chosen = fitting[(np.array([0.1, 0.4, 0.6, 0.9]) * len(fitting)).astype(int)]
    offsets = low[chosen] + [0.5, 0.15, 0.85, 0.5] * (high - low)[chosen]
    feet = middle + offsets[:, None] * normals[chosen]
    far = LENGTH * np.ptp(X, axis=0).max() * normals[chosen, ::-1] * [-1, 1]
    return [Segments(feet - far, feet + far, dashed=True, label="separating line")]
