"""A chart of small images in labelled rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.charts import Chart
from playground.textbook.arrays import Array


@dataclass(frozen=True, eq=False)
class Picture:
    """`values` is (rows, columns), top row first. `label` goes under it, and hovering enlarges it with `description`.

    full: the value that gets full ink; by default the largest in size. A `signed` picture has a colour for each sign.
    marked: a mask of the cells to outline, which are also coloured if it is `tinted`.
    numbers: whether to write each cell's value, where there is room. NaN is a cell that is still empty.
    """

    values: Array
    label: str = ""
    description: str = ""
    full: float | None = None
    signed: bool = False
    marked: Array | None = None
    numbers: bool = False
    alert: bool = False  # of its label and frame
    tinted: bool = False


@dataclass(frozen=True, eq=False)
class PictureRow:
    heading: str
    pictures: Sequence[Picture]


@dataclass(frozen=True, eq=False)
class Pictures(Chart):
    """All pictures are of one size. A row wraps where that makes them larger."""

    rows: Sequence[PictureRow]
