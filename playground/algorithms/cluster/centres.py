"""What the clusterings that move k centres have in common."""

from collections.abc import Sequence

import numpy as np

from playground.core.marks import Centres, Mark, Segments
from playground.data.dataset import Array
from playground.errors import InputError, Offer
from playground.wording import count


def check_enough(points: int, k: int, parameter: str = "") -> None:
    """With the name of the `parameter` that holds k, the refusal offers to lower it."""
    if k > points:
        offer = Offer(f"Set k to {points}", {"parameters": {parameter: points}}) if parameter else None
        raise InputError(
            f"{count(k, 'cluster')} need at least {k} points, and there are {points}. Lower k or add some.", offer
        )


def centroid_marks(centroids: Array) -> Centres:
    return Centres(centroids, label="centroid", groups=np.arange(len(centroids)))


def trail_marks(trail: Sequence[Array]) -> list[Mark]:
    """The way that each centre has come, from where they all stood at each iteration."""
    if len(trail) < 2:
        return []
    colours = np.tile(np.arange(len(trail[0])), len(trail) - 1)
    return [Segments(np.vstack(trail[:-1]), np.vstack(trail[1:]), label="trail", groups=colours)]
