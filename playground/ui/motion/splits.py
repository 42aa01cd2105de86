"""A tree's field changes behind the tip of the split that draws itself. Sliding would suggest a moving threshold."""

from dataclasses import dataclass, replace

import numpy as np

from playground.engine.frame import Background, Regions, Surface, Viewport
from playground.textbook.arrays import Array
from playground.ui.motion.mixing import Tween


@dataclass(frozen=True)
class Split:
    """It runs along `axis`, upwards from `low` to `high`."""

    axis: int
    low: float
    high: float

    def tip(self, share: float) -> float:
        return self.low + share * (self.high - self.low)


def wipe(earlier: Background, later: Background, split: Split) -> Tween[Background] | None:
    if isinstance(earlier, Regions) and isinstance(later, Regions) and earlier.winners and later.winners:
        return lambda share: _regions(earlier, later, split.axis, split.tip(share))
    if isinstance(earlier, Surface) and isinstance(later, Surface) and not (earlier.contours or later.contours):
        return lambda share: replace(
            later, image=_image(earlier.image, later.image, later.viewport, split.axis, split.tip(share))
        )
    return None


def _regions(earlier: Regions, later: Regions, axis: int, tip: float) -> Regions:
    regions, boundary = [], []
    for field, low, high in ((later, -np.inf, tip), (earlier, tip, np.inf)):
        regions += [(group, [_clamped(ring, axis, low, high) for ring in rings]) for group, rings in field.regions]
        for line in field.boundary:
            boundary += _off_the_tip(_clamped(line, axis, low, high), axis, tip)
    doubt = later.doubt
    if earlier.doubt is not None and doubt is not None:
        doubt = _image(earlier.doubt, doubt, later.viewport, axis, tip)
    return replace(later, regions=regions, boundary=boundary, doubt=doubt)


def _clamped(line: Array, axis: int, low: float, high: float) -> Array:
    """Which clips it, since all its sides are parallel to the axes."""
    line = line.copy()
    line[:, axis] = line[:, axis].clip(low, high)
    return line


def _off_the_tip(line: Array, axis: int, tip: float) -> list[Array]:
    at_tip = line[:, axis] == tip
    pieces = np.split(line, np.flatnonzero(at_tip[:-1] & at_tip[1:]) + 1)
    return [piece for piece in pieces if len(piece) > 1]


def _image(earlier: Array, later: Array, viewport: Viewport, axis: int, tip: float) -> Array:
    if earlier.shape != later.shape:
        return later
    cells = later.shape[1 - axis]
    middles = viewport.low[axis] + (np.arange(cells) + 0.5) / cells * (viewport.high - viewport.low)[axis]
    return np.where(np.expand_dims(middles < tip, axis), later, earlier)
