"""Frames laid over one another: where two models disagree, and the ghost of an earlier result."""

from dataclasses import replace

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter

from playground.core.marks import Centres, Mark, Outline, Rings
from playground.data.column import MAX_CLASSES
from playground.data.dataset import Array
from playground.engine.frame import Fit, Frame, Lines, Regions, Viewport
from playground.ui.paint.brush import path_of

HATCH_SPACING = 7
DISAGREEMENT, GHOST = "they disagree", "pinned"


def with_disagreement(frame: Frame, other: Frame, viewport: Viewport) -> Frame:
    ours, theirs = frame.background, other.background
    if isinstance(ours, Fit) and isinstance(theirs, Fit):
        mark: Mark = Outline(np.vstack([ours.line, theirs.line[::-1]]), label=DISAGREEMENT, role="focus")
    elif isinstance(ours, Regions) and isinstance(theirs, Regions):
        first, second = _groups(frame, ours, viewport), _groups(other, theirs, viewport)
        if frame.colours is None or other.colours is None:
            second = _renumbered(second, like=first)
        mark = Lines(_hatching(first != second, viewport), dashed=False, label=DISAGREEMENT, role="faint")
    else:
        return frame
    return replace(frame, marks=(mark, *frame.marks))


def _groups(frame: Frame, field: Regions, viewport: Viewport) -> Array:
    """The class or cluster under each pixel."""
    image = QImage(viewport.width, viewport.height, QImage.Format.Format_RGB32)
    image.fill(0)
    with QPainter(image) as painter:
        for group, rings in field.regions:
            code = group if frame.colours is None else frame.colours[group]
            painter.fillPath(path_of(map(viewport.to_pixels, rings)), QColor(0, 0, int(code)))
    return np.frombuffer(image.constBits(), np.uint32).reshape(viewport.height, -1) & 0xFF


def _renumbered(clusters: Array, like: Array) -> Array:
    """Clusters' numbers mean nothing, so pair them off by their overlap, largest first."""
    size = max(MAX_CLASSES, clusters.max() + 1, like.max() + 1)
    overlap = np.bincount((clusters * size + like).ravel(), minlength=size**2).reshape(size, size)
    partner = np.full(size, -1)
    while overlap.any():
        ours, theirs = np.unravel_index(overlap.argmax(), overlap.shape)
        partner[ours], overlap[ours], overlap[:, theirs] = theirs, 0, 0
    return partner[clusters]


def _hatching(differs: Array, viewport: Viewport) -> list[Array]:
    """Diagonal strokes over the pixels that differ."""
    strokes = []
    for offset in range(-viewport.height, viewport.width, HATCH_SPACING):
        ends = np.flatnonzero(np.diff(differs.diagonal(offset), prepend=False, append=False)).reshape(-1, 2)
        corner = np.array([max(offset, 0), max(-offset, 0)])
        strokes += [viewport.from_pixels(corner + pair[:, None]) for pair in ends if pair[1] - pair[0] > 1]
    return strokes


def ghost_of(frame: Frame) -> tuple[Mark, ...]:
    """A result's boundary or curve, its centres, its outlines and its alarms, all faint."""
    field = frame.background
    lines = field.boundary if isinstance(field, Regions) else [field.line] if isinstance(field, Fit) else []
    marks: list[Mark] = [Lines(lines, dashed=False)] if lines else []
    for mark in frame.marks:
        if isinstance(mark, Centres) or (isinstance(mark, Rings) and mark.role == "alert"):
            marks.append(Rings(mark.at, np.full(len(mark.at), 1.0)))
        elif isinstance(mark, Outline) and mark.groups is not None:
            marks.append(Outline(mark.at))
    return tuple(replace(mark, label=GHOST, role="ghost") for mark in reversed(marks))
