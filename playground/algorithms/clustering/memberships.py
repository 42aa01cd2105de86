"""What the soft clusterings say and show about points that several clusters share."""

import numpy as np

from playground.core.marks import Mark, Rings, Segments
from playground.printing.digits import portion
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count, percent

SURE = 0.9
SCALE = 1e4  # for ties: a membership inherits the errors of distances between points that may be far from 0
MOST_RINGS = 40  # more would hide the blends that they point at


def leading(memberships: Array) -> Array:
    """The clusters worth naming for one point, largest first."""
    order = ties.argsort(-memberships, SCALE)[:3]
    return order[memberships[order] >= min(0.005, memberships.max())]


def strongest(memberships: Array) -> Array:
    """Along the last axis, the first cluster with the largest membership."""
    return np.asarray(ties.argmax(memberships, SCALE))


def in_words(memberships: Array) -> str:
    """62% cluster 2, 38% cluster 1."""
    return ", ".join(f"{portion(memberships[cluster])} cluster {cluster + 1}" for cluster in leading(memberships))


def spokes(x: Array, centres: Array, memberships: Array) -> Segments:
    named = leading(memberships)
    return Segments(x, centres[named], dashed=True, texts=[portion(each) for each in memberships[named]], groups=named)


def most_changed(before: Array | None, memberships: Array) -> int:
    """The point to follow: the one whose memberships changed most, or at first the most torn."""
    return int(ties.argmax(-memberships.max(axis=1) if before is None else np.abs(memberships - before).sum(axis=1), 1))


def shared_points(memberships: Array, sure: float = SURE) -> tuple[str, list[Mark]]:
    """A sentence on the points that no cluster can claim, and rings around them."""
    rows = np.flatnonzero(ties.below(memberships.max(axis=1), sure, SCALE))
    if not len(rows):
        return f"Every point is at least {percent(sure)} in one cluster.", []
    sentence = f"{count(len(rows), 'point is', 'points are')} shared: under {percent(sure)} in any one cluster."
    return sentence, [Rings(rows, label="shared")] if len(rows) <= MOST_RINGS else []
