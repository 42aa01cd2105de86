"""The frame of a step that brings its own plane."""

from dataclasses import replace

import numpy as np

from playground.core.marks import Mark, Places
from playground.core.plane import Plane
from playground.core.step import Story
from playground.data.dataset import Array, Column
from playground.engine.frame import Frame, Points


def on_plane(frame: Frame, story: Story, plane: Plane) -> Frame:
    across, up = (Column(name, "numeric", np.empty(0)) for name in plane.axes)
    points = replace(frame.points, xy=plane.xy, axes=(across, up), displaced=True)
    if plane.names is not None:
        labels = np.zeros(len(plane.xy), int) if plane.groups is None else plane.groups
        points = Points(plane.xy, labels, np.zeros(len(labels), bool), plane.classes, (across, up), displaced=True)
    marks = tuple(place(mark, plane) for mark in story.marks)
    return replace(frame, points=points, marks=marks, plane=plane, probe=None, unit=(1, 1))


def spots(places: Places, plane: Plane) -> Array:
    places = np.asarray(places)
    by_index = places.ndim < 2 and places.dtype.kind in "iu"
    return plane.xy[np.atleast_1d(places)] if by_index else places.astype(float).reshape(-1, 2)


def place(mark: Mark, plane: Plane) -> Mark:
    """For the marks that are nothing but places: rings, dots, labels, segments, boxes and outlines."""
    return replace(mark, **{name: spots(getattr(mark, name), plane) for name in mark.PLACES})  # type: ignore[arg-type]
