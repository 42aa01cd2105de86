"""What the soft clusterings say and show about points that several clusters share."""

import numpy as np

from playground.core.algorithm import Data
from playground.core.marks import Segments
from playground.core.soft import MOST_PIES
from playground.core.step import Layer
from playground.printing.digits import portion
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count, percent

SURE = 0.9
SCALE = 1e4  # for ties: a membership inherits the errors of distances between points that may be far from 0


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


def shared_points(memberships: Array, measure: str, sure: float = SURE) -> str:
    """A sentence on the points that no cluster can claim."""
    shared = int(ties.below(memberships.max(axis=1), sure, SCALE).sum())
    if not shared:
        return f"Every point has a {measure} of at least {percent(sure)} in one cluster."
    return f"{count(shared, 'point is', 'points are')} shared, with no {measure} as high as {percent(sure)}."


def omitted(data: Data) -> tuple[Layer, ...]:
    """A few points are pies, which need neither shapes nor a shaded background. A crowd needs the shading."""
    return ("classes", "model") if len(data.X) <= MOST_PIES else ()
