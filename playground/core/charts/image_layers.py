"""An image's way through a network, from left to right."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart
from playground.core.charts.pictures import Picture
from playground.textbook.arrays import Array


@dataclass(frozen=True, eq=False)
class ImageLayer:
    """A column of pictures. Its `width` is relative to the other layers'. `size` shrinks its pictures."""

    heading: str
    note: str
    pictures: Sequence[Picture]
    width: float = 1
    size: float = 1


@dataclass(frozen=True, eq=False)
class ImageLayers(Chart):
    """With `probabilities`, it ends in a bar for each of the `classes`, of which `truth` is the image's own.

    Two layers with as many pictures are joined row by row, and any others each to each.
    """

    layers: Sequence[ImageLayer]
    probabilities: Array | None = None
    classes: Sequence[str] = ()
    truth: int | None = None
