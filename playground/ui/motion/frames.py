"""The frames between two steps. Only geometry moves: all text and numbers are those of the step that is reached."""

from dataclasses import replace

import numpy as np

from playground.engine.frame import Frame, Points, Viewport
from playground.textbook.arrays import Array
from playground.ui.motion import backgrounds
from playground.ui.motion.marks import MovingMarks
from playground.ui.motion.mixing import differ, mixed


class Transition:
    """Made once for a step, and asked for each picture. Going back retraces the way forward."""

    def __init__(self, before: Frame, after: Frame, viewport: Viewport) -> None:
        self.after, forward = after, before.index <= after.index
        if not _same_canvas(before, after):
            before = after
        self._marks = MovingMarks(before.marks, after.marks, forward, after.seen_through(viewport))
        self._background = backgrounds.tween(before.background, after.background, forward, self._marks.split)
        self._points = _moving_points(before.points, after.points)
        self._size_name = after.points.size_name or before.points.size_name

    @property
    def moves(self) -> bool:
        return bool(self._marks or self._background or self._points)

    def at(self, share: float) -> Frame:
        after = self.after
        if share >= 1 or not self.moves:
            return after
        points = after.points
        if self._points:
            arrays = {name: mixed(*ends, share) for name, ends in self._points.items()}
            points = replace(points, size_name=self._size_name, **arrays)  # type: ignore[arg-type]
        background = self._background(share) if self._background else after.background
        return replace(after, points=points, marks=self._marks.at(share), background=background)


def _same_canvas(before: Frame, after: Frame) -> bool:
    return (before.plane is None) == (after.plane is None) and not (before.problem or after.problem)


def _moving_points(before: Points, after: Points) -> dict[str, tuple[Array, Array]]:
    """The two ends of each field that changes."""
    ends = {}
    if before.displaced or after.displaced:
        ends["xy"] = before.xy, after.xy
    if before.memberships is not None and after.memberships is not None:
        ends["memberships"] = before.memberships, after.memberships
    if before.sizes is not None or after.sizes is not None:
        ends["sizes"] = _sizes(before), _sizes(after)
    return {name: pair for name, pair in ends.items() if differ(*pair)}


def _sizes(points: Points) -> Array:
    return np.ones(len(points.xy)) if points.sizes is None else points.sizes
