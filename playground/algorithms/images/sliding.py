"""One image through one filter, cell by cell: convolution, ReLU and pooling, each drawn large on the canvas.

The numbers are in the table's units, so that they can be added up by hand.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from playground.algorithms.images.layout import NO_TICKS, titles
from playground.algorithms.images.reading import ImageClassifier
from playground.core.charts.pictures import Picture, PictureRow, Pictures
from playground.core.marks import Boxes, Cells
from playground.core.plane import Plane
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.step import Step, Story, Telling, told_later
from playground.textbook.arrays import Array
from playground.textbook.images.convolution import SIDE, convolve, max_pool, patches_of, relu
from playground.wording import count, num, tex

CELL, BATCH, EPOCH = range(3)
EDGE_FILTER = np.array([[-1, 0, 1]] * SIDE)
GAP = 2  # between the two grids, in cells
FAINT = 0.25  # of full ink: a smaller sum is not called an edge


class Line(Pseudocode):
    CONVOLVE = "slide each filter over the image"
    POOL = "apply ReLU, keep each 2×2 block's max"
    DENSE = "maps → features → class scores"
    LOSS = "for each batch: loss = −ln P(true)"
    UPDATE = "    w ← w − η · Adam(∂loss/∂w)"


def walk(model: ImageClassifier, image: Array) -> Iterator[Step]:
    """`image` is (rows, columns, 1). Each cell is worked out again on its own step, for the Code view to show."""
    # Without the rounding errors of the network's short floats. No bias has been learnt yet, so units do not matter.
    decimals = max(4 - int(np.ceil(np.log10(model.reader.full))), 0)
    image = (image.astype(float) * model.reader.full).round(decimals) + 0.0
    pixels, patches = image[..., 0], patches_of(image)[..., 0]
    yield Step(_image_story(pixels, model.reader.full), Line.CONVOLVE, model, grain=EPOCH)

    sums = convolve(patches, EDGE_FILTER)[0].round(decimals) + 0.0
    row, column = divmod(int(sums.argmax()), sums.shape[1])
    yield Step(_example_story(pixels, sums, row, column), Line.CONVOLVE, model, grain=BATCH)
    liveliest = np.abs(sums).sum(axis=1).argmax()
    for row, column, last in _stops(patches[EDGE_FILTER.ravel() != 0].any(axis=0)):
        sums[row, column] = convolve(patches[:, row, column], EDGE_FILTER)[0].round(decimals) + 0.0
        grain = EPOCH if last else BATCH if row == liveliest else CELL
        yield Step(_slide_story(pixels, sums, row, column, last), Line.CONVOLVE, model, grain=grain)

    active = relu(sums)
    yield Step(_relu_story(sums, active), Line.POOL, model, grain=EPOCH)
    maps = active[None, ..., None]
    pooled = max_pool(maps)[0, ..., 0]
    for row, column, last in _stops(pooled > 0):
        largest = max_pool(maps[:, 2 * row : 2 * row + 2, 2 * column : 2 * column + 2]).item()
        grain = EPOCH if last else BATCH if largest == pooled.max() else CELL
        yield Step(_pool_story(active, pooled, row, column, last), Line.POOL, model, grain=grain)


def _stops(telling: Array) -> list[tuple[int, int, bool]]:
    """Each cell of a mask, and whether it is the last. The cells passed over hold only zeros, and just appear."""
    cells = np.argwhere(telling).tolist() or [[0, 0]]
    return [(row, column, index == len(cells)) for index, (row, column) in enumerate(cells, 1)]


def _sheet(story: Story, shape: tuple[int, ...], left: str, right: str) -> Story:
    """On a canvas with room for two titled grids side by side, and no points."""
    rows, columns = shape
    bounds = (0, 2 * columns + GAP, -0.5, rows + 2)
    plane = Plane(("", ""), np.empty((0, 2)), bounds, names=(), ticks=NO_TICKS, same_scale=True)
    above = np.array([[columns / 2, rows + 1.5], [1.5 * columns + GAP, rows + 1.5]])
    return replace(story, marks=[*story.marks, titles(above, [left, right])], plane=plane)


def _grid(values: Array, left: float, full: float, cell: int = 1) -> Cells:
    corner = np.array([left, 0.0])
    return Cells(corner, corner + cell * np.array(values.shape[::-1]), values, full)


def _so_far(values: Array, row: int, column: int, last: bool) -> Array:
    """NaN after this cell, in reading order."""
    done = np.arange(values.size).reshape(values.shape) <= row * values.shape[1] + column
    return np.where(done | last, values, np.nan)


def _window(rows: int, left: float, row: int, column: int, side: int, label: str = "") -> Boxes:
    """`row` and `column` are of its top left cell. It stands out a little, clear of the grid's own lines."""
    low = np.array([[left + column, rows - row - side]], float).repeat(2, axis=0)
    spread = np.array([[0], [0.07]])
    return Boxes(low - spread, low + side + spread, role="focus", label=label)


def _largest(values: Array) -> float:
    return float(np.abs(values).max())


@told_later
def _image_story(pixels: Array, full: float) -> Telling:
    rows, columns = pixels.shape
    caption = (
        f"An image is {rows}×{columns} numbers, from 0 for blank to {num(full)} for full ink. "
        "A filter is 3×3 weights, and this one looks for upright edges."
    )
    yield caption
    pictures = [Picture(pixels, "the image"), Picture(EDGE_FILTER, "filter 1", signed=True, numbers=True, full=2)]
    marks = [_grid(pixels, 0, full), _grid(np.full(pixels.shape, np.nan), columns + GAP, full)]
    story = Story(caption, [], marks, [Pictures("Maps", [PictureRow("", pictures)])])
    return _sheet(story, pixels.shape, "the image", "the filter's sums")


def _under_filter(pixels: Array, sums: Array, known: Array, row: int, column: int, caption: str) -> Telling:
    """`known` are the sums to show. The caption has a {} for the arithmetic."""
    (rows, columns), total, full = pixels.shape, sums[row, column], _largest(pixels)
    patch = np.pad(pixels, 1)[row : row + SIDE, column : column + SIDE]
    left, right = patch[:, 0], patch[:, -1]
    meaning = "an edge where ink begins" if total > 0 else "an edge where ink ends"
    if abs(total) <= FAINT * full:
        meaning = "hardly an edge" if total else "no edge"
    arithmetic = (
        f"the ink on the right, {num(right.sum())}, minus that on the left, {num(left.sum())}, "
        f"is {num(total)}: {meaning}"
    )
    yield (caption := caption.format(arithmetic))
    close_up = [
        Picture(patch, "pixels", full=full, numbers=True),
        Picture(EDGE_FILTER, "× weights", full=2, signed=True, numbers=True),
        Picture(patch * EDGE_FILTER, f"sum: {num(total)}", full=1.5 * full, signed=True, numbers=True),
    ]
    added, subtracted = (" + ".join(map(tex, side)) for side in (right, left))
    formula = [r"z = \sum \text{weight} \cdot \text{pixel}", f"= ({added}) - ({subtracted}) = {tex(total)}"]
    grids = _grid(pixels, 0, full), _grid(known, columns + GAP, _largest(sums))
    window = _window(rows, 0, row - 1, column - 1, SIDE, "filter, and its sum")
    marks = [*grids, window, _window(rows, columns + GAP, row, column, 1)]
    story = Story(caption, formula, marks, [Pictures("Maps", [PictureRow("under the filter", close_up)])])
    return _sheet(story, pixels.shape, "the image", "the filter's sums")


@told_later
def _example_story(pixels: Array, sums: Array, row: int, column: int) -> Telling:
    known = np.full(sums.shape, np.nan)
    known[row, column] = sums[row, column]
    caption = "Lay the filter on the image, multiply each pixel by its weight, and add up. Here {}."
    return _under_filter(pixels, sums, known, row, column, caption)


@told_later
def _slide_story(pixels: Array, sums: Array, row: int, column: int, last: bool) -> Telling:
    caption = f"Row {row + 1}, column {column + 1}: {{}}."
    if last:
        caption += " The same 9 weights made the whole map."
    elif not sums.flat[: row * sums.shape[1] + column].any():
        caption = f"Now slide it everywhere; blank spots give 0. {caption}"
    return _under_filter(pixels, sums, _so_far(sums, row, column, last), row, column, caption)


@told_later
def _relu_story(sums: Array, active: Array) -> Telling:
    caption = (
        f"ReLU turns the {count(int((sums < 0).sum()), 'negative sum')} into 0. What remains is a feature map: "
        "it lights up wherever ink begins."
    )
    yield caption
    full = _largest(sums)
    pictures = [Picture(sums, "sums", full=full, signed=True), Picture(active, "feature map", full=full, signed=True)]
    formula = [rf"\max(0,\ {tex(value)}) = {tex(max(value, 0))}" for value in (sums.min(), sums.max())]
    marks = [_grid(sums, 0, full), _grid(active, sums.shape[1] + GAP, full)]
    story = Story(caption, formula, marks, [Pictures("Maps", [PictureRow("", pictures)])])
    return _sheet(story, sums.shape, "the filter's sums", "feature map")


@told_later
def _pool_story(active: Array, pooled: Array, row: int, column: int, last: bool) -> Telling:
    (rows, columns), number = active.shape, row * pooled.shape[1] + column + 1
    block, best, full = active[2 * row :, 2 * column :][:2, :2], pooled[row, column], _largest(active)
    ending = f" {active.size} numbers have become {pooled.size}." if last else ""
    caption = (
        f"Pooling, block {number} of {pooled.size}: keep the largest value, {num(best)}, and forget where in the block "
        f"it was.{ending}"
    )
    yield caption
    down, across = divmod(int(block.argmax()), 2)
    winner = np.array([[2 * column + across + 0.5, rows - 2 * row - down - 0.5]])
    close_up = [
        Picture(block, "2×2 block", full=full, signed=True, numbers=True, marked=(block == best) & (best > 0)),
        Picture(np.array([[best]]), "its largest", full=full, signed=True, numbers=True),
    ]
    formula = [r"\max(" + r",\ ".join(map(tex, block.flat)) + f") = {tex(best)}"]
    grids = _grid(active, 0, full), _grid(_so_far(pooled, row, column, last), columns + GAP, full, cell=2)
    window = _window(rows, 0, 2 * row, 2 * column, 2, "block, and its largest")
    marks = [*grids, window, _window(2 * len(pooled), columns + GAP, 2 * row, 2 * column, 2)]
    story = Story(caption, formula, marks, [Pictures("Maps", [PictureRow("", close_up)])])
    if (block == best).sum() == 1:
        question = WhereTo("Which cell of the next 2×2 block will pooling keep?", winner, np.empty((0, 2)))
        story = replace(story, question=question)
    return _sheet(story, active.shape, "feature map", "pooled map")
