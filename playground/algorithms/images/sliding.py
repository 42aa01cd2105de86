"""One image through one filter, cell by cell: convolution, ReLU and pooling, each drawn large on the canvas.

The numbers are in the table's units, so that they can be added up by hand.
"""

from collections.abc import Iterator

import numpy as np

from playground.algorithms.images.layers import SIDE, Weights, forward
from playground.algorithms.images.reading import ImageClassifier
from playground.core.charts.pictures import Picture, PictureRow, Pictures
from playground.core.marks import Boxes, Mark, Role, Segments
from playground.core.plane import Plane
from playground.core.questions import WhereTo
from playground.core.step import Step, Story, told_later
from playground.data.dataset import Array
from playground.wording import num, tex

CELL, BATCH, EPOCH = range(3)
EDGE_FILTER = np.array([[-1, 0, 1]] * SIDE)
GAP = 2  # between the two grids, in cells
SHADES = 12
MOST_NUMBERED = 100


def with_edge_filter(weights: Weights) -> Weights:
    """The first filter starts as one that a person can read. Training changes it like any other."""
    filters = weights.filters.copy()
    filters[0] = EDGE_FILTER
    return weights._replace(filters=filters)


def walk(model: ImageClassifier, image: Array) -> Iterator[Step]:
    """`image` is (rows, columns, 1). The values shown are the network's own, from `forward`."""
    seen = forward(model.weights, image)
    pixels, sums, active, pooled = (
        _in_table_units(values[..., 0], model.reader.full)
        for values in (image, seen.sums[0], seen.maps[0], seen.pooled[0])
    )
    yield Step(_image_story(pixels, model.reader.full), 1, model, grain=EPOCH)
    liveliest = np.abs(sums).sum(axis=1).argmax()
    for index, (row, column) in enumerate(np.ndindex(sums.shape)):
        grain = EPOCH if index == sums.size - 1 else BATCH if row == liveliest else CELL
        yield Step(_slide_story(pixels, sums, row, column), 1, model, grain=grain)
    yield Step(_relu_story(sums, active), 2, model, grain=EPOCH)
    for index, (row, column) in enumerate(np.ndindex(pooled.shape)):
        grain = EPOCH if index == pooled.size - 1 else BATCH if index == pooled.argmax() else CELL
        yield Step(_pool_story(active, pooled, row, column), 2, model, grain=grain)


def _in_table_units(values: Array, full: float) -> Array:
    """Without the rounding errors of the network's short floats."""
    return (values.astype(float) * full).round(4 - int(np.ceil(np.log10(full)))) + 0.0


# What each step says and shows


def _plane(shape: tuple[int, ...]) -> Plane:
    """Room for two grids side by side, and no points."""
    rows, width = shape[0], 2 * shape[1] + GAP
    height = max(0.62 * width, rows + 2)
    bounds = (-0.5, width, (rows - height) / 2, (rows + height) / 2)
    return Plane(("pixels across", "pixels up"), np.empty((0, 2)), bounds, names=())


def _grid(values: Array, left: float, shown: int | None = None, cell: int = 1) -> list[Mark]:
    """The first `shown` cells are filled in. Boxes are translucent, so a cell gets darker with each one on it."""
    row, column = np.indices(values.shape).reshape(2, -1)
    low = np.column_stack([left + cell * column, cell * (len(values) - 1 - row)]).astype(float)
    known = values.ravel()[:shown]
    layers = np.ceil(SHADES * known / (np.abs(values).max() or 1) - (known < 0)).astype(int)

    def shaded(counts: Array, role: Role, name: str) -> Boxes:
        corners = low[: len(known)].repeat(counts.clip(0, SHADES), axis=0)
        return Boxes(corners, corners + cell, role=role, label=name)

    return [shaded(layers, "plain", "value"), shaded(-layers, "alert", "below 0"), Boxes(low, low + cell, role="faint")]


def _numbers(values: Array, left: float, chosen: Array, cell: int = 1) -> Segments:
    """In the cells of a mask. A segment of no length has its text right on the spot; a label would stand aside."""
    row, column = chosen.nonzero()
    middles = np.column_stack([left + cell * (column + 0.5), cell * (len(values) - row - 0.5)])
    return Segments(middles, middles, texts=[num(value) for value in values[chosen]])


def _block(values: Array, row: int, column: int, side: int) -> Array:
    mask = np.zeros(values.shape, bool)
    mask[max(row, 0) : row + side, max(column, 0) : column + side] = True
    return mask


def _window(rows: int, left: float, row: int, column: int, side: int, label: str = "") -> Boxes:
    """`row` and `column` are of its top left cell. It stands out a little, clear of the grid's own lines."""
    low = np.array([[left + column, rows - row - side]], float).repeat(3, axis=0)
    spread = np.array([[0], [0.05], [0.1]])
    return Boxes(low - spread, low + side + spread, role="focus", label=label)


@told_later
def _image_story(pixels: Array, full: float) -> Story:
    rows, columns = pixels.shape
    numbered = (pixels != 0) & (pixels.size <= MOST_NUMBERED)
    pictures = [Picture(pixels, "the image"), Picture(EDGE_FILTER, "filter 1", signed=True, numbers=True, full=2)]
    return Story(
        f"An image is {rows}×{columns} numbers, from 0 for blank to {num(full)} for full ink. "
        "A filter is 3×3 weights, and this one looks for upright edges.",
        marks=[*_grid(pixels, 0), *_grid(pixels, columns + GAP), _numbers(pixels, columns + GAP, numbered)],
        charts=[Pictures("Maps", [PictureRow("", pictures)])],
        plane=_plane(pixels.shape),
    )


@told_later
def _slide_story(pixels: Array, sums: Array, row: int, column: int) -> Story:
    rows, columns = pixels.shape
    patch, total = np.pad(pixels, 1)[row : row + SIDE, column : column + SIDE], sums[row, column]
    left, right = patch[:, 0], patch[:, -1]
    meaning = "an edge where ink begins" if total > 0 else "an edge where ink ends" if total < 0 else "no edge"
    done, full = row * columns + column + 1, float(np.abs(pixels).max())
    close_up = [
        Picture(patch, "pixels", full=full, numbers=True),
        Picture(EDGE_FILTER, "× weights", full=2, signed=True, numbers=True),
        Picture(patch * EDGE_FILTER, f"sum: {num(total)}", full=1.5 * full, signed=True, numbers=True),
    ]
    ending = " The same 9 weights made the whole map." if done == sums.size else ""
    return Story(
        f"Row {row + 1}, column {column + 1}: the ink on the right, {num(right.sum())}, "
        f"minus that on the left, {num(left.sum())}, "
        f"is {num(total)}: {meaning}.{ending}",
        formula=[
            r"z = \sum \text{weight} \cdot \text{pixel}",
            f"= ({' + '.join(map(tex, right))}) - ({' + '.join(map(tex, left))}) = {tex(total)}",
        ],
        marks=[
            *_grid(pixels, 0),
            *_grid(sums, columns + GAP, shown=done),
            _window(rows, 0, row - 1, column - 1, SIDE, "filter, and its sum"),
            _window(rows, columns + GAP, row, column, 1),
            _numbers(pixels, 0, _block(pixels, row - 1, column - 1, SIDE)),
            _numbers(sums, columns + GAP, _block(sums, row, column, 1)),
        ],
        charts=[Pictures("Maps", [PictureRow("under the filter", close_up)])],
        plane=_plane(pixels.shape),
    )


@told_later
def _relu_story(sums: Array, active: Array) -> Story:
    full, left, extremes = float(np.abs(sums).max()), sums.shape[1] + GAP, np.zeros(sums.shape, bool)
    extremes.flat[[sums.argmin(), sums.argmax()]] = True
    pictures = [
        Picture(sums, "sums", full=full, signed=True),
        Picture(active, "feature map", full=full, signed=True),
    ]
    return Story(
        f"ReLU turns the {int((sums < 0).sum())} negative sums into 0. What remains is a feature map: "
        "it lights up wherever ink begins.",
        formula=[rf"\max(0,\ {tex(value)}) = {tex(max(value, 0))}" for value in (sums.min(), sums.max())],
        marks=[*_grid(sums, 0), *_grid(active, left), _numbers(sums, 0, extremes), _numbers(active, left, extremes)],
        charts=[Pictures("Maps", [PictureRow("", pictures)])],
        plane=_plane(sums.shape),
    )


@told_later
def _pool_story(active: Array, pooled: Array, row: int, column: int) -> Story:
    (rows, columns), done = active.shape, row * pooled.shape[1] + column + 1
    block, best, full = active[2 * row :, 2 * column :][:2, :2], pooled[row, column], float(active.max())
    down, across = divmod(int(block.argmax()), 2)
    winner = np.array([[2 * column + across + 0.5, rows - 2 * row - down - 0.5]])
    close_up = [
        Picture(block, "2×2 block", full=full, signed=True, numbers=True, marked=(block == best) & (best > 0)),
        Picture(np.array([[best]]), "its largest", full=full, signed=True, numbers=True),
    ]
    ending = f" {active.size} numbers have become {pooled.size}." if done == pooled.size else ""
    return Story(
        f"Pooling, block {done} of {pooled.size}: keep the largest value, {num(best)}, and forget where in the block "
        f"it was.{ending}",
        formula=[r"\max(" + r",\ ".join(map(tex, block.flat)) + f") = {tex(best)}"],
        marks=[
            *_grid(active, 0),
            *_grid(pooled, columns + GAP, shown=done, cell=2),
            _window(rows, 0, 2 * row, 2 * column, 2, "block, and its largest"),
            _window(2 * len(pooled), columns + GAP, 2 * row, 2 * column, 2),
            _numbers(active, 0, _block(active, 2 * row, 2 * column, 2)),
            _numbers(pooled, columns + GAP, np.arange(pooled.size).reshape(pooled.shape) < done, cell=2),
        ],
        charts=[Pictures("Maps", [PictureRow("", close_up)])],
        plane=_plane(active.shape),
        question=WhereTo("Which cell of the next 2×2 block will pooling keep?", winner, np.empty((0, 2)))
        if (block == best).sum() == 1
        else None,
    )
