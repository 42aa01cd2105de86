"""From a table's rows to images, and the classifier that a convolutional network is."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from playground.core.algorithm import Data
from playground.core.charts.image_layers import ImageLayer, ImageLayers
from playground.core.charts.pictures import Picture, PictureRow, Pictures
from playground.core.models import Partition
from playground.core.step import Story
from playground.data import catalogue
from playground.data.dataset import Array, Dataset
from playground.data.pixels import pixel_grid, pixel_names
from playground.errors import InputError, Offer
from playground.textbook.images.cnn import cross_entropy
from playground.textbook.images.network import REAL, Layers, Weights, forward
from playground.textbook.probability import log_softmax, softmax
from playground.wording import count, percent

MAIN_PICTURE = "Network"
SMALLEST_SIDE = 4
CHUNK = 256  # images in one pass, so that its arrays stay in the processor's cache
BRIGHTEST_INPUT = 1e3  # times full ink: a stray value in a test row must not overflow


@dataclass(frozen=True, eq=False)
class Reader:
    """`grid` has each pixel's column of X. Dividing by `full`, the most ink in any training pixel, gives 0 to 1."""

    grid: Array
    full: float

    def images(self, X: Array) -> Array:
        """(rows, columns, n). A missing pixel is blank."""
        ink = np.where(np.isnan(X), 0, X / self.full).clip(-BRIGHTEST_INPUT, BRIGHTEST_INPUT)
        return ink.astype(REAL).T[self.grid]


def reader_for(data: Data) -> Reader:
    names = tuple(feature.name for feature in data.features)
    grid, pixels = pixel_grid(names), pixel_names(data.table) if data.table else names
    if pixels and set(pixels) != set(names) and data.table:
        offer = Offer(f"Train on all {len(pixels)} pixels", {"data": replace(data.table, chosen_features=pixels)})
        raise InputError("This network looks at whole images, so it trains on every pixel and nothing else.", offer)
    if not pixels and math.isqrt(len(names)) ** 2 == len(names):  # an array from Python: a square, row by row
        grid = np.arange(len(names)).reshape(math.isqrt(len(names)), -1)
    if grid is None or grid.size != len(names) or min(grid.shape) < SMALLEST_SIDE:
        raise InputError(
            "This network needs images of 4×4 pixels or more: columns named pixel_0_0, pixel_0_1 and so on.",
            Offer("Open the digits", {"data": _digits()}),
        )
    return Reader(grid, float(np.abs(np.nan_to_num(data.X)).max()) or 1.0)


@cache
def _digits() -> Dataset:
    digits = catalogue.load("digits")
    return replace(digits, chosen_features=pixel_names(digits))


def passes(weights: Weights, images: Array) -> Iterator[Layers]:
    return (forward(weights, images[..., start : start + CHUNK]) for start in range(0, images.shape[-1], CHUNK))


def outputs_of(weights: Weights, images: Array) -> Array:
    """(n, outputs)."""
    return np.hstack([np.empty((len(weights.head), 0)), *(layers.outputs for layers in passes(weights, images))]).T


@dataclass(frozen=True, eq=False)
class ImageClassifier(Partition):
    weights: Weights
    reader: Reader
    classes: tuple[str, ...]
    trained: bool = True
    sure_at = 3.0

    def scores(self, X: Array) -> Array:
        return outputs_of(self.weights, self.reader.images(X))

    def probabilities(self, X: Array) -> Array:
        return np.exp(log_softmax(self.scores(X)))

    def loss(self, X: Array, y: Array) -> float:
        return cross_entropy(self.scores(X).T, y)[0]

    def explain(self, x: Array) -> Story:
        P = self.probabilities(x[None])[0]
        first, *others = (f"{self.classes[k]} ({_percent(P[k])})" for k in (-P).argsort(kind="stable")[:3])
        caveat = "" if self.trained else " At this step it has not been trained, so that is a guess."
        image = self.reader.images(x[None])
        layers = forward(self.weights, image)
        rows = [PictureRow("the image, and its feature maps", [_plain(image), *_stack(layers.maps, "Feature map")])]
        return Story(f"It says {first}, ahead of {' and '.join(others)}.{caveat}", charts=[Pictures("Maps", rows)])


def _percent(probability: float) -> str:
    return "under 1%" if probability < 0.005 else percent(probability)


def _stack(maps: Array, name: str) -> list[Picture]:
    """The first image's, on one scale."""
    full = float(maps[..., 0].max())
    return [
        Picture(each[..., 0], description=f"{name} {number}", full=full, signed=True)
        for number, each in enumerate(maps, 1)
    ]


def architecture(model: ImageClassifier, image: Array, truth: int | None = None) -> ImageLayers:
    """What every layer makes of one image, which is (rows, columns, 1)."""
    weights, passed = model.weights, forward(model.weights, image)
    full = float(np.abs(weights.filters).max())
    filters = [
        Picture(each, description=f"Filter {number}: blue weights add, orange ones subtract", full=full, signed=True)
        for number, each in enumerate(weights.filters, 1)
    ]
    features = Picture(passed.features.reshape(-1, 2), description="The dense layer's features", signed=True)
    layers = [
        ImageLayer("image", size_of(image), [_plain(image)], 1.35),
        ImageLayer("convolution", count(len(filters), "filter"), filters, 0.85, size=0.65),
        ImageLayer("feature maps", "after ReLU", _stack(passed.maps, "Feature map"), 1.2),
        ImageLayer("max pooling", "2×2 blocks", _stack(passed.pooled, "Pooled map"), 1, size=0.65),
        ImageLayer("dense", count(len(passed.features), "unit"), [features], 0.9),
    ]
    P = softmax(passed.outputs[:, 0].astype(float))
    return ImageLayers(MAIN_PICTURE, layers, P, model.classes, truth, alone=True)


def size_of(image: Array) -> str:
    return f"{image.shape[0]}×{image.shape[1]}"


def _plain(image: Array) -> Picture:
    return Picture(image[..., 0], description="The image", full=1)


def squared(values: Array) -> Array:
    """A list as a picture, filled up with zeros."""
    side = int(np.ceil(np.sqrt(len(values))))
    return np.pad(values, (0, -len(values) % side)).reshape(-1, side)
