"""Tables of small images, whose columns are named pixel_ROW_COLUMN, and drawings made to look like their rows."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import product

import numpy as np

from playground.data.column import read_only
from playground.data.dataset import Array, Dataset

PIXEL = re.compile(r"pixel_([0-9]{1,4})_([0-9]{1,4})")
# The digits were scanned at four times their size. They fill the height, and leave a margin on both sides.
FINER = 4
WIDEST, PEN = 0.6, 0.19  # as shares of the image's width and height


@lru_cache(maxsize=16)
def pixel_grid(names: tuple[str, ...]) -> Array | None:
    """(rows, columns): each pixel's index in `names`. None unless the pixel columns fill a rectangle."""
    found = {(int(name[1]), int(name[2])): index for index, name in enumerate(map(PIXEL.fullmatch, names)) if name}
    if not found:
        return None
    rows, columns = (range(min(numbers), max(numbers) + 1) for numbers in zip(*found, strict=True))
    if len(rows) * len(columns) != len(found) or min(len(rows), len(columns)) < 2:
        return None
    return read_only(np.reshape([found[cell] for cell in product(rows, columns)], (len(rows), -1)), int)


def pixel_names(data: Dataset) -> tuple[str, ...]:
    """Row by row; none if the table holds no images."""
    names = tuple(column.name for column in data.columns if column.kind != "text" and column.name != data.target)
    grid = pixel_grid(names)
    return () if grid is None else tuple(names[index] for index in grid.flat)


def trains_on_images(data: Dataset) -> bool:
    """Whether the training columns are all the pixels, and nothing else."""
    names = pixel_names(data)
    return bool(names) and set(names) == set(data.features)


def image_of(data: Dataset, row: int) -> Array | None:
    """A missing pixel is blank."""
    names = pixel_names(data)
    if (grid := pixel_grid(names)) is None:
        return None
    return np.nan_to_num([data.column(name).values[row] for name in names])[grid]


def scanned(strokes: Sequence[Array], rows: int, columns: int) -> Array:
    """Each pixel's share of ink, for a drawing of any size and place. A stroke is (points, 2): across and down."""
    size, radius = FINER * np.array([columns, rows]), PEN * FINER * rows / 2
    points = np.vstack(strokes)
    low, extent = points.min(axis=0), np.ptp(points, axis=0)
    room = np.maximum(size * [WIDEST, 1] - [2 * radius, 1.6 * radius], 1)
    # As tall as the image. What would then be too wide is squeezed, but a 1 is not stretched into a bar.
    scale = room[1] / max(extent[1], extent[0] / 3, 1e-9)
    scales = np.array([min(scale, room[0] / max(extent[0], 1e-9)), scale])
    placed = [(stroke - low - extent / 2) * scales + size / 2 for stroke in strokes]

    cells = np.stack(np.meshgrid(np.arange(size[0]), np.arange(size[1])), axis=-1).reshape(-1, 2) + 0.5
    along = np.vstack([_evenly(stroke, radius / 4) for stroke in placed])
    inked = np.zeros(len(cells), bool)
    for part in np.array_split(along, len(along) // 256 + 1):
        inked |= ((cells[:, :1] - part[:, 0]) ** 2 + (cells[:, 1:] - part[:, 1]) ** 2 <= radius**2).any(axis=1)

    # The middle of the ink, not of its outline, goes in the middle.
    fine = inked.reshape(size[::-1])
    used = np.flatnonzero(fine.any(axis=0))
    shift = np.clip(round(size[0] / 2 - cells[inked, 0].mean()), -used[0], size[0] - 1 - used[-1])
    return np.roll(fine, shift, axis=1).reshape(rows, FINER, columns, FINER).mean(axis=(1, 3))


def _evenly(stroke: Array, spacing: float) -> Array:
    """Points along a stroke, however fast the mouse moved."""
    travelled = np.append(0, np.hypot(*np.diff(stroke, axis=0).T).cumsum())
    stops = np.linspace(0, travelled[-1], int(travelled[-1] / spacing) + 2)
    return np.column_stack([np.interp(stops, travelled, coordinate) for coordinate in stroke.T])
