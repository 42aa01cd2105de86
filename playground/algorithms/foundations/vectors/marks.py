"""What the pictures of vectors and of matrices share."""

import numpy as np

from playground.algorithms.foundations.axes import COLOURS, Axes
from playground.core.marks import Centres, Mark, Segments
from playground.core.preparation import Preparation
from playground.errors import Offer
from playground.textbook.arrays import Array

ORIGIN = np.zeros(2)
SQUARE = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])


def origin_is_away(axes: Axes) -> bool:
    low, high = axes.points.min(axis=0), axes.points.max(axis=0)
    return bool((np.maximum(low, -high) > 0.25 * (high - low)).any())


def arrows(axes: Axes, tips: Array, parameter: str, names: str, **also: object) -> list[Mark]:
    """The heads stop short of the tips, where the handles would hide them."""
    origin = axes.at(ORIGIN)
    return [
        Segments(origin, axes.at(tips), role="focus", groups=COLOURS),
        Segments(origin, axes.at(0.88 * tips), arrows=True, role="focus", groups=COLOURS),
        Centres(axes.at(tips), parameter, also, rewinds=False, texts=names, label="tip to drag", groups=COLOURS),
    ]


def centring(axes: Axes) -> tuple[str, Offer] | None:
    if not origin_is_away(axes) or len(axes.points) < 2:
        return None
    return "The origin is off the canvas.", Offer("Use z-scores", {"preparation": Preparation(scaling="z-score")})


def reach_of(axes: Axes) -> float:
    """A length that runs off the canvas."""
    return 4 * float(np.abs(axes.points).max())


def line_along(axes: Axes, direction: Array, label: str) -> Segments:
    far = direction / (np.linalg.norm(direction) or 1) * reach_of(axes)
    return Segments(axes.at(-far), axes.at(far), dashed=True, label=label)
