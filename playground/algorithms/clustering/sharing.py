"""What the soft clusterings say and show about points that several clusters share."""

import numpy as np

from playground.core.marks import Mark, Rings, Segments
from playground.printing.digits import portion
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count, percent

SURE = 0.9
SCALE = 1e4  # for ties: a share inherits the errors of distances between points that may be far from 0
MOST_RINGS = 40  # more would hide the blends that they point at


def largest(shares: Array) -> Array:
    """The clusters worth naming for one point, largest share first."""
    order = ties.argsort(-shares, SCALE)[:3]
    return order[shares[order] >= min(0.005, shares.max())]


def strongest(shares: Array) -> Array:
    """Along the last axis, the first cluster with the largest share."""
    return np.asarray(ties.argmax(shares, SCALE))


def split(shares: Array) -> str:
    """62% cluster 2, 38% cluster 1."""
    return ", ".join(f"{portion(shares[cluster])} cluster {cluster + 1}" for cluster in largest(shares))


def spokes(x: Array, centres: Array, shares: Array) -> Segments:
    named = largest(shares)
    return Segments(x, centres[named], dashed=True, texts=[portion(share) for share in shares[named]], groups=named)


def most_changed(before: Array | None, shares: Array) -> int:
    """The point to follow: the one whose shares changed most, or at first the most torn."""
    return int(ties.argmax(-shares.max(axis=1) if before is None else np.abs(shares - before).sum(axis=1), 1))


def doubtful(shares: Array, sure: float = SURE) -> tuple[str, list[Mark]]:
    """A sentence on the points that no cluster can claim, and rings around them."""
    rows = np.flatnonzero(ties.below(shares.max(axis=1), sure, SCALE))
    if not len(rows):
        return f"Every point is at least {percent(sure)} in one cluster.", []
    sentence = f"{count(len(rows), 'point is', 'points are')} shared: under {percent(sure)} in any one cluster."
    return sentence, [Rings(rows, label="shared")] if len(rows) <= MOST_RINGS else []
