"""What the pictures of vectors and of matrices share."""

from collections.abc import Sequence

import numpy as np

from playground.algorithms.foundations.axes import COLOURS, Axes
from playground.core.marks import Centres, Labels, Mark, Segments
from playground.core.preparation import Preparation
from playground.errors import Offer
from playground.textbook.arrays import Array

ORIGIN = np.zeros(2)
SQUARE = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])


def origin_is_away(axes: Axes) -> bool:
    low, high = axes.points.min(axis=0), axes.points.max(axis=0)
    return bool((np.maximum(low, -high) > 0.25 * (high - low)).any())


def arrows(axes: Axes, tips: Array, parameter: str, names: Sequence[str], **also: object) -> list[Mark]:
    """With a handle round each tip."""
    return [
        Segments(axes.at(ORIGIN), axes.at(tips), arrows=True, role="focus", groups=COLOURS),
        Centres(axes.at(tips), parameter, also, rewinds=False, hollow=True, groups=COLOURS),
        *(
            Labels(axes.at(tip), [name], role="focus", groups=[ink])
            for tip, name, ink in zip(tips, names, COLOURS, strict=True)
        ),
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
