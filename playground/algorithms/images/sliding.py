"""One image through one filter, cell by cell: convolution, ReLU and pooling, with a close-up on the canvas.

The numbers are in the table's units, so that they can be added up by hand.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from playground.algorithms.images.layout import NO_TICKS, titles
from playground.algorithms.images.reading import MAIN_PICTURE, ImageClassifier, architecture, size_of
from playground.core.charts import Table
from playground.core.charts.image_layers import ImageLayer, ImageLayers
from playground.core.charts.pictures import Picture
from playground.core.marks import Boxes, Cells, Mark
from playground.core.plane import Plane
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.step import Step, Story, Telling, told_later
from playground.textbook.arrays import Array
from playground.textbook.images.convolution import SIDE, convolve, max_pool, patches_of, relu
from playground.wording import count, num, tex, tex_vector

CELL, BATCH, KEY_STEP, EPOCH = range(4)
EDGE_FILTER = np.array([[-1, 0, 1]] * SIDE)
WIDEST_TABLE = 12
FAINT = 0.25  # of full ink: a smaller sum is not called an edge


class Line(Pseudocode):
    CONVOLVE = "convolution: slide each filter along"
    POOL = "ReLU, then 2×2 max pooling"
    DENSE = "dense layer, then softmax"
    LOSS = "for each batch: loss = −ln P(true)"
    UPDATE = "    w ← w − η · Adam(∂loss/∂w)"


def walk(model: ImageClassifier, image: Array) -> Iterator[Step]:
    """`image` is (rows, columns, 1). Each cell is worked out again on its own step, for the Code view to show."""
    # Without the rounding errors of the network's short floats. No bias has been learnt yet, so units do not matter.
    decimals = max(4 - int(np.ceil(np.log10(model.reader.full))), 0)
    as_stored = (image.astype(float) * model.reader.full).round(decimals) + 0.0
    pixels, patches = as_stored[..., 0], patches_of(as_stored)[..., 0]
    yield Step(_image_story(model, image, pixels), Line.CONVOLVE, model, grain=EPOCH)

    sums = convolve(patches, EDGE_FILTER)[0].round(decimals) + 0.0
    row, column = divmod(int(sums.argmax()), sums.shape[1])
    yield Step(_example_story(pixels, sums, row, column), Line.CONVOLVE, model, grain=KEY_STEP)
    liveliest = np.abs(sums).sum(axis=1).argmax()
    for row, column, last in _stops(patches[EDGE_FILTER.ravel() != 0].any(axis=0)):
        sums[row, column] = convolve(patches[:, row, column], EDGE_FILTER)[0].round(decimals) + 0.0
        grain = EPOCH if last else KEY_STEP if row == liveliest else CELL
        yield Step(_slide_story(pixels, sums, row, column, last), Line.CONVOLVE, model, grain=grain)

    active = relu(sums)
    yield Step(_relu_story(sums, active), Line.POOL, model, grain=EPOCH)
    maps = active[None, ..., None]
    pooled = max_pool(maps)[0, ..., 0]
    for row, column, last in _stops(pooled > 0):
        largest = max_pool(maps[:, 2 * row : 2 * row + 2, 2 * column : 2 * column + 2]).item()
        grain = EPOCH if last else KEY_STEP if largest == pooled.max() else CELL
        yield Step(_pool_story(active, pooled, row, column, last), Line.POOL, model, grain=grain)


def _stops(telling: Array) -> list[tuple[int, int, bool]]:
    """Each cell of a mask, and whether it is the last. The cells passed over hold only zeros, and just appear."""
    cells = np.argwhere(telling).tolist() or [[0, 0]]
    return [(row, column, index == len(cells)) for index, (row, column) in enumerate(cells, 1)]


def _plane(width: float, height: float) -> Plane:
    """With room for grids of cells and their titles, and no points."""
    return Plane(("", ""), np.empty((0, 2)), (0, width, 0, height + 1), names=(), ticks=NO_TICKS, same_scale=True)


def _grid(values: Array, title: str, full: float, left: float = 0, bottom: float = 0) -> list[Mark]:
    rows, columns = values.shape
    above = np.array([[left + columns / 2, bottom + rows + 0.5]])
    return [
        Cells(np.array([left, bottom], float), np.array([left + columns, bottom + rows], float), values, full),
        titles(above, [title]),
    ]


def _so_far(values: Array, row: int, column: int, last: bool) -> Array:
    """NaN after this cell, in reading order."""
    done = np.arange(values.size).reshape(values.shape) <= row * values.shape[1] + column
    return np.where(done | last, values, np.nan)


def _window(values: Array, row: int, column: int, side: int) -> Array:
    """A mask of the square with this top left cell, which may lie outside."""
    mask = np.zeros(values.shape, bool)
    mask[max(row, 0) : row + side, max(column, 0) : column + side] = True
    return mask


def _map(heading: str, values: Array, full: float, marked: Array | None = None, width: float = 1) -> ImageLayer:
    picture = Picture(values, full=full, signed=True, marked=marked, numbers=True)
    return ImageLayer(heading, size_of(values), [picture], width)


def _chart(*layers: ImageLayer) -> ImageLayers:
    return ImageLayers(MAIN_PICTURE, layers, alone=True)


def _tables(maps: dict[str, Array]) -> list[Table]:
    """One for each map that is narrow enough. A cell that is yet to come is blank."""
    return [
        Table(
            title,
            ("row", *map(str, range(1, values.shape[1] + 1))),
            [(str(i), *("" if np.isnan(cell) else num(cell) for cell in row)) for i, row in enumerate(values, 1)],
        )
        for title, values in maps.items()
        if values.shape[1] <= WIDEST_TABLE
    ]


def _window_sum(patch: Array, total: float, row: int, column: int) -> Table:
    rows = []
    for number, (weights, pixels) in enumerate(zip(EDGE_FILTER, patch, strict=True), 1):
        products = (f"{num(weight)} × {num(pixel)}" for weight, pixel in zip(weights, pixels, strict=True))
        rows.append((str(number), *products, num((weights * pixels).sum())))
    title = f"Weight × pixel, round row {row + 1}, column {column + 1}"
    return Table(title, ("row", "left", "middle", "right", "sum"), [*rows, ("sum", "", "", "", num(total))], [SIDE])


def _largest(values: Array) -> float:
    return float(np.abs(values).max())


@told_later
def _image_story(model: ImageClassifier, image: Array, pixels: Array) -> Telling:
    full = model.reader.full
    caption = (
        f"The network must name this image. It sees {size_of(pixels)} numbers, from 0 for blank to {num(full)} "
        "for full ink. Follow it through the layers, one filter first."
    )
    yield caption
    marks = _grid(pixels, "the image", full)
    story = Story(caption, [], marks, [architecture(model, image)], plane=_plane(*pixels.shape[::-1]))
    return replace(story, working=lambda: _tables({"Image": pixels, "Filter": EDGE_FILTER}))


def _under_filter(pixels: Array, sums: Array, known: Array, row: int, column: int, caption: str) -> Telling:
    """`known` are the sums to show. The caption has a {} for the arithmetic."""
    total, full = sums[row, column], _largest(pixels)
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
    added, subtracted = (" + ".join(map(tex, side)) for side in (right, left))
    formula = [r"z = \sum \text{weight} \cdot \text{pixel}", f"= ({added}) - ({subtracted}) = {tex(total)}"]
    products = patch * EDGE_FILTER + 0.0
    image = Picture(pixels, full=full, marked=_window(pixels, row - 1, column - 1, SIDE), numbers=True)
    chart = _chart(
        ImageLayer("image", size_of(pixels), [image]),
        replace(_map("filter", EDGE_FILTER, 2, width=0.45), note="vertical edges"),
        replace(_map("products", products, 1.5 * full, width=0.45), note=f"sum: {num(total)}"),
        _map("feature map", known, _largest(sums), _window(sums, row, column, 1)),
    )
    marks = [
        *_grid(patch, "pixels", full, 0, SIDE + 1.3),
        *_grid(EDGE_FILTER, "× weights", 3, SIDE + 1, SIDE + 1.3),
        *_grid(products, f"products: their sum is {num(total)}", 1.5 * full, (SIDE + 1) / 2),
    ]
    story = Story(caption, formula, marks, [chart], plane=_plane(2 * SIDE + 1, 2 * SIDE + 1.3))
    return replace(story, working=lambda: [_window_sum(patch, total, row, column), *_tables({"Feature map": known})])


@told_later
def _example_story(pixels: Array, sums: Array, row: int, column: int) -> Telling:
    known = np.where(_window(sums, row, column, 1), sums, np.nan)
    caption = "Convolution: multiply each pixel under the filter by its weight, and add up. Here {}."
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
        f"ReLU turns the {count(int((sums < 0).sum()), 'negative sum')} into 0. The feature map that remains "
        "lights up wherever ink begins."
    )
    yield caption
    full = _largest(sums)
    formula = [rf"\max(0,\ {tex(value)}) = {tex(max(value, 0))}" for value in (sums.min(), sums.max())]
    chart = _chart(_map("feature map", sums, full), _map("after ReLU", active, full))
    story = Story(caption, formula, _grid(active, "after ReLU", full), [chart], plane=_plane(*active.shape[::-1]))
    return replace(story, working=lambda: _tables({"Feature map": sums, "After ReLU": active}))


@told_later
def _pool_story(active: Array, pooled: Array, row: int, column: int, last: bool) -> Telling:
    (rows, columns), number = active.shape, row * pooled.shape[1] + column + 1
    block, best, full = active[2 * row :, 2 * column :][:2, :2], pooled[row, column], _largest(active)
    ending = f" {active.size} numbers have become {pooled.size}." if last else ""
    caption = (
        f"Max pooling, block {number} of {pooled.size}: keep the largest value, {num(best)}, and forget where in the "
        f"block it was.{ending}"
    )
    yield caption
    formula = [rf"\max{tex_vector(block.flat)} = {tex(best)}"]
    chart = _chart(
        _map("after ReLU", active, full, _window(active, 2 * row, 2 * column, 2)),
        _map("after max pooling", _so_far(pooled, row, column, last), full, _window(pooled, row, column, 1), 0.6),
    )
    down, across = divmod(int(block.argmax()), 2)
    winner = np.array([[2 * column + across, rows - 2 * row - down - 1]], float)
    marks = [*_grid(active, "after ReLU", full), Boxes(winner - 0.07, winner + 1.07, label="kept", role="focus")]
    question = WhereTo("Which cell of the next 2×2 block will pooling keep?", winner + 0.5, np.empty((0, 2)))
    asked = question if (block == best).sum() == 1 else None
    story = Story(caption, formula, marks, [chart], plane=_plane(columns, rows), question=asked)
    maps = {"After ReLU": active, "After max pooling": _so_far(pooled, row, column, last)}
    return replace(story, working=lambda: _tables(maps))
