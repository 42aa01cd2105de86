"""What the pictures of vectors and of matrices share."""

import numpy as np

from playground.algorithms.foundations.axes import Axes
from playground.core.marks import Centres, Mark, Segments
from playground.core.preparation import Preparation
from playground.errors import Offer
from playground.textbook.arrays import Array

ORIGIN = np.zeros(2)
SQUARE = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])


def origin_is_away(axes: Axes) -> bool:
    low, high = axes.points.min(axis=0), axes.points.max(axis=0)
    return bool((np.maximum(low, -high) > 0.25 * (high - low)).any())


def arrows(axes: Axes, tips: Array, parameter: str, **also: object) -> list[Mark]:
    """The heads stop short of the tips, where the handles would hide them."""
    origin = axes.at(ORIGIN)
    return [
        Segments(origin, axes.at(tips), role="focus", groups=axes.colours),
        Segments(origin, axes.at(0.8 * tips), arrows=True, role="focus", groups=axes.colours),
        Centres(axes.at(tips), parameter, also, rewinds=False, label="tip to drag", groups=axes.colours),
    ]


def centring(axes: Axes) -> tuple[str, Offer] | None:
    if not origin_is_away(axes) or len(axes.points) < 2:
        return None
    return "The origin is off the canvas.", Offer("Use z-scores", {"preparation": Preparation(scaling="z-score")})


def line_along(axes: Axes, direction: Array, label: str) -> Segments:
    far = direction / (np.linalg.norm(direction) or 1) * 4 * np.abs(axes.points).max()
    return Segments(axes.at(-far), axes.at(far), dashed=True, label=label)
