"""A small convolutional network: its forward pass, and the gradients that backpropagation finds.

image → convolution → ReLU → max pooling → features (a dense layer, with ReLU) → outputs (a dense layer)

The images of a batch run along the last axis of every array, so a dense layer is the textbook's W x + b.
"""

from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.neural.optimisers import Adam
from playground.textbook.probability import log_softmax

SIDE = 3  # of a filter
REAL = np.float32  # twice as fast as the usual floats, and exact enough


class Weights(NamedTuple):
    """`filters` is (filters, 3, 3). Each bias is a column, with a row for each filter or neuron."""

    filters: Array
    filter_bias: Array
    dense: Array
    dense_bias: Array
    head: Array
    head_bias: Array


class Pass(NamedTuple):
    """What each layer made of a batch of n images."""

    patches: Array  # (9, rows, columns, n): what lies under the filter at each position
    sums: Array  # (filters, rows, columns, n)
    maps: Array  # the sums after ReLU
    pooled: Array  # (filters, rows / 2, columns / 2, n)
    features: Array  # (features, n)
    outputs: Array  # (outputs, n)


def random_layer(outputs: int, inputs: int, rng: np.random.Generator, gain: float = 2) -> tuple[Array, Array]:
    """He's rule: a variance of 2 / inputs keeps the signal's size through a ReLU."""
    return rng.normal(0, np.sqrt(gain / inputs), (outputs, inputs)).astype(REAL), np.zeros((outputs, 1), REAL)


def random_weights(
    shape: tuple[int, ...], filters: int, features: int, outputs: int, rng: np.random.Generator
) -> Weights:
    kernels, bias = random_layer(filters, SIDE * SIDE, rng)
    dense = random_layer(features, filters * (shape[0] // 2) * (shape[1] // 2), rng)
    return Weights(kernels.reshape(-1, SIDE, SIDE), bias, *dense, *random_head(outputs, features, rng))


def random_head(outputs: int, features: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Small, so that an untrained network is unsure rather than confidently wrong."""
    return random_layer(outputs, features, rng, gain=0.1)


def patches_of(images: Array) -> Array:
    """Each pixel's 3×3 neighbourhood. A border of zeros lets the filter reach the edges."""
    rows, columns, n = images.shape
    padded = np.zeros((rows + 2, columns + 2, n), images.dtype)
    padded[1:-1, 1:-1] = images
    return np.stack([padded[i : i + rows, j : j + columns] for i in range(SIDE) for j in range(SIDE)])


def corners(maps: Array) -> list[Array]:
    """Views of the four cells of every 2×2 block. An odd last row or column is left out."""
    rows, columns = maps.shape[1] // 2 * 2, maps.shape[2] // 2 * 2
    return [maps[:, i:rows:2, j:columns:2] for i in (0, 1) for j in (0, 1)]


def forward(weights: Weights, images: Array, kept: Array | float = 1.0) -> Pass:
    """`images` is (rows, columns, n). Dropout multiplies the features by `kept`."""
    patches, filters = patches_of(images), weights.filters.reshape(-1, SIDE * SIDE)
    sums = (filters @ patches.reshape(SIDE * SIDE, -1) + weights.filter_bias).reshape(-1, *images.shape)
    maps = np.maximum(sums, 0)
    a, b, c, d = corners(maps)
    pooled = np.maximum(np.maximum(a, b), np.maximum(c, d))
    features = kept * np.maximum(weights.dense @ pooled.reshape(-1, images.shape[-1]) + weights.dense_bias, 0)
    return Pass(patches, sums, maps, pooled, features, weights.head @ features + weights.head_bias)


def backward(weights: Weights, seen: Pass, d_outputs: Array, kept: Array | float = 1.0) -> Weights:
    """The loss's gradient for every weight, from its gradient for the outputs."""
    d_features = (weights.head.T @ d_outputs) * kept * (seen.features > 0)
    d_pooled = (weights.dense.T @ d_features).reshape(seen.pooled.shape)

    # Only the cell that won its block had any effect, and only if ReLU let it through. The first wins a tie.
    d_sums, unclaimed = np.zeros_like(seen.sums), seen.pooled > 0
    for cell, d_cell in zip(corners(seen.maps), corners(d_sums), strict=True):
        won = unclaimed & (cell == seen.pooled)
        d_cell[:] = d_pooled * won
        unclaimed ^= won

    # A filter is used at every position, so its gradient adds up over all of them.
    d_sums = d_sums.reshape(len(d_sums), -1)
    return Weights(
        filters=(d_sums @ seen.patches.reshape(SIDE * SIDE, -1).T).reshape(weights.filters.shape),
        filter_bias=d_sums.sum(axis=1, keepdims=True),
        dense=d_features @ seen.pooled.reshape(-1, d_features.shape[1]).T,
        dense_bias=d_features.sum(axis=1, keepdims=True),
        head=d_outputs @ seen.features.T,
        head_bias=d_outputs.sum(axis=1, keepdims=True),
    )


def cross_entropy(outputs: Array, y: Array) -> tuple[float, Array]:
    """The mean of −ln P(true class), and its gradient for the outputs."""
    log_p, each = log_softmax(outputs.T).T, np.arange(len(y))
    gradient = np.exp(log_p)
    gradient[y, each] -= 1
    return float(-log_p[y, each].mean()), gradient / len(y)


def masked_error(outputs: Array, images: Array, masked: Array) -> tuple[float, Array]:
    """The mean squared error of the masked pixels, and its gradient for the outputs."""
    errors, cells = (outputs - images.reshape(outputs.shape)) * masked.reshape(outputs.shape), int(masked.sum()) or 1
    return float((errors**2).sum() / cells), 2 * errors / cells


def dropout_mask(shape: tuple[int, int], share: float, rng: np.random.Generator) -> Array:
    """0 for a dropped feature. The others grow to make up for it, so nothing need change after training."""
    return (rng.random(shape) >= share).astype(REAL) / (1 - share)


def descend(
    weights: Weights, gradients: Weights, adam: Adam, rate: float, head_rate: float | None = None
) -> tuple[Weights, Adam]:
    """One step of Adam. The head may have a learning rate of its own."""
    adam, rates = adam.fed(gradients), [rate] * 4 + [head_rate or rate] * 2
    return Weights(*(part - rates[index] * adam.direction(index) for index, part in enumerate(weights))), adam


def batches(n: int, size: int, rng: np.random.Generator) -> list[Array]:
    """One epoch: every image once, in a new order."""
    return np.split(rng.permutation(n), range(size, n, size))
