"""What the soft clusterings say and show about points that several clusters share."""

import numpy as np

from playground.core.marks import Mark, Rings, Segments
from playground.data.dataset import Array
from playground.wording import count, percent

SURE = 0.9
MOST_RINGS = 40  # more would hide the blends that they point at


def largest(shares: Array) -> Array:
    """The clusters worth naming for one point, largest share first."""
    order = (-shares).argsort(kind="stable")[:3]
    return order[shares[order] >= min(0.005, shares.max())]


def rounded(share: float) -> str:
    """No share is ever exactly 0, so the usual 1% for anything above it would not add up."""
    return percent(round(float(share), 2))


def split(shares: Array) -> str:
    """62% cluster 2, 38% cluster 1."""
    return ", ".join(f"{rounded(shares[cluster])} cluster {cluster + 1}" for cluster in largest(shares))


def spokes(x: Array, centres: Array, shares: Array) -> Segments:
    named = largest(shares)
    return Segments(x, centres[named], dashed=True, texts=[rounded(share) for share in shares[named]], groups=named)


def most_changed(before: Array | None, shares: Array) -> int:
    """The point to follow: the one whose shares changed most, or at first the most torn."""
    return int((-shares.max(axis=1) if before is None else np.abs(shares - before).sum(axis=1)).argmax())


def doubtful(shares: Array, sure: float = SURE) -> tuple[str, list[Mark]]:
    """A sentence on the points that no cluster can claim, and rings around them."""
    rows = np.flatnonzero(shares.max(axis=1) < sure)
    if not len(rows):
        return f"Every point is at least {percent(sure)} in one cluster.", []
    sentence = f"{count(len(rows), 'point is', 'points are')} shared: under {percent(sure)} in any one cluster."
    return sentence, [Rings(rows, label="shared")] if len(rows) <= MOST_RINGS else []
