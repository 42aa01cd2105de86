"""Frames between two steps: centres, ellipses, straight lines and displaced points slide, and blends fade."""

from dataclasses import replace

import numpy as np

from playground.core.marks import Centres, Ellipses, Mark, Segments
from playground.data.dataset import Array
from playground.engine.blends import Blend
from playground.engine.frame import Frame, Lines, Regions
from playground.engine.polygons import flat_regions


def glides(before: Frame, after: Frame) -> bool:
    """Whether anything would move."""
    old, new = before.background, after.background
    if isinstance(old, Regions) and isinstance(new, Regions) and _mixed_scores(old, new, 0.5) is not None:
        return True
    return between(before, after, 0.5) is not after


def between(before: Frame, after: Frame, share: float) -> Frame:
    earlier = {(type(mark), mark.label): mark for mark in before.marks}
    marks = tuple(_mark(earlier.get((type(mark), mark.label)), mark, share) for mark in after.marks)
    background = after.background
    if isinstance(before.background, Regions) and isinstance(background, Regions):
        background = _regions(before.background, background, share)
    points = after.points
    if points.xy is not before.points.xy and (points.displaced or before.points.displaced) and _alike(before, after):
        points = replace(points, xy=before.points.xy + share * (points.xy - before.points.xy))
    old, new = before.points.memberships, points.memberships
    if old is not None and new is not None and (memberships := _mixed(old, new, share)) is not new:
        points = replace(points, memberships=memberships)
    if marks == after.marks and background is after.background and points is after.points:
        return after
    return replace(after, marks=marks, background=background, points=points)


def _alike(before: Frame, after: Frame) -> bool:
    return before.points.xy.shape == after.points.xy.shape and (before.plane is None) == (after.plane is None)


def _mixed(before: Array, after: Array, share: float) -> Array:
    moves = before.shape == after.shape and np.isfinite([before, after]).all() and not np.array_equal(before, after)
    return before + share * (after - before) if moves else after


def _mark(before: Mark | None, after: Mark, share: float) -> Mark:
    if isinstance(before, Centres) and isinstance(after, Centres):
        at = _mixed(before.at, after.at, share)
        return after if at is after.at else replace(after, at=at)
    if isinstance(before, Ellipses) and isinstance(after, Ellipses):
        # A mix of two covariances is a covariance, so every shape on the way is an ellipse.
        at, covariances = _mixed(before.at, after.at, share), _mixed(before.covariances, after.covariances, share)
        still = at is after.at and covariances is after.covariances
        return after if still else replace(after, at=at, covariances=covariances)
    if isinstance(before, Segments) and isinstance(after, Segments) and after.arrows and after.role == "focus":
        start, end = _mixed(before.start, after.start, share), _mixed(before.end, after.end, share)
        return after if start is after.start and end is after.end else replace(after, start=start, end=end)
    if (
        isinstance(before, Lines)
        and isinstance(after, Lines)
        and [len(line) for line in before.lines + after.lines] == [2, 2] * len(after.lines)
    ):
        lines = _mixed(np.array(before.lines), target := np.array(after.lines), share)
        return after if lines is target else replace(after, lines=list(lines))
    return after


def _mixed_scores(before: Regions, after: Regions, share: float) -> Array | None:
    """At the canvas's corners, for straight borders that move."""
    if before.corner_scores is None or after.corner_scores is None or before.viewport != after.viewport:
        return None
    # To one size, or a line with large weights would be there almost from the start.
    old, new = (scores / _size(scores) for scores in (before.corner_scores, after.corner_scores))
    return None if (scores := _mixed(old, new, share)) is new else scores


def _size(scores: Array | None) -> float:
    return 1 if scores is None else float(np.abs(scores).max()) or 1


def _regions(before: Regions, after: Regions, share: float) -> Regions:
    if isinstance(before, Blend) and isinstance(after, Blend) and before.viewport == after.viewport:
        shares = _mixed(before.shares, after.shares, share)
        return after if shares is after.shares else replace(after, shares=shares)
    if (scores := _mixed_scores(before, after, share)) is None:
        return after
    doubt = after.doubt
    if before.doubt is not None and doubt is not None:
        doubt = _mixed(before.doubt.astype(float), doubt.astype(float), share).astype(np.uint8)
    sure_at = after.sure_at and after.sure_at / _size(after.corner_scores)
    if sure_at and before.sure_at:
        sure_at = share * sure_at + (1 - share) * before.sure_at / _size(before.corner_scores)
    return flat_regions(after.viewport, scores, doubt, sure_at)
