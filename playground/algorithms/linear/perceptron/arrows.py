"""A weight vector as an arrow among the points, and its update as a sum of arrows, tip to tail."""

import numpy as np

from playground.core.marks import Mark, Role, Segments
from playground.textbook.arrays import Array


def starts_at_origin(X: Array) -> bool:
    """Whether the origin is well among the points. If not, the arrows start from their middle."""
    low, high = X.min(axis=0), X.max(axis=0)
    return bool((np.minimum(-low, high) >= 0.2 * (high - low)).all())


def weight_arrows(X: Array, theta: Array, before: Array | None, term: str, group: int | None) -> list[Mark]:
    """`term` names what was added to the weights `before`, and takes the colour of a class, the `group`.

    They are true to length if they start at the origin and fit among the points. Otherwise all are scaled alike.
    """
    low, high = X.min(axis=0), X.max(axis=0)
    tail = np.zeros(len(theta)) if starts_at_origin(X) else (low + high) / 2
    vectors = np.array([theta] if before is None else [theta, before])
    room = np.where(vectors > 0, high - tail, tail - low)
    overshoot = np.divide(np.abs(vectors), room, out=np.zeros_like(room), where=room > 0).max()
    if not overshoot:
        return []
    tips = tail + vectors / (max(overshoot, 1) if starts_at_origin(X) else 1.5 * overshoot)
    gap = 0.06 * np.ptp(X, axis=0).max()
    arrow = Segments(tail, tips[0], arrows=True, label="weights θ", role="focus")
    if before is None or not before.any():
        beyond = tips[0] + gap * theta / np.linalg.norm(theta)
        return [arrow, text_at(beyond, "θ" if before is None else f"new θ = {term.removeprefix('+')}", "focus")]
    new, old = tips
    return [
        Segments(tail, old, arrows=True, role="ghost"),
        Segments(old, new, arrows=True, role="focus", groups=None if group is None else [group]),
        arrow,
        text_at(beside(tail, old, new, gap), "old θ"),
        text_at(beside(old, new, tail, gap), term),
        text_at(beside(tail, new, old, gap), "new θ", "focus"),
    ]


def beside(start: Array, end: Array, opposite: Array, gap: float) -> Array:
    """Just outside the middle of one side of a triangle."""
    side, away = end - start, start - opposite
    away = away - side * (away @ side) / (side @ side or 1)
    return (start + end) / 2 + gap * away / (np.linalg.norm(away) or 1)


def text_at(spot: Array, text: str, role: Role = "plain") -> Mark:
    """Centred there, where a label would stand off to one side."""
    return Segments(spot, spot, texts=[text], role=role)
