"""image → convolution → ReLU → max pooling → dense layer → ReLU → dense head"""

from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.images.convolution import (
    SIDE,
    convolve,
    max_pool,
    patches_of,
    relu,
    unpool,
)

REAL = np.float32  # twice as fast as the usual floats, and exact enough


class Weights(NamedTuple):
    filters: Array  # (filters, 3, 3)
    filter_bias: Array  # each bias is a column
    dense: Array  # (features, pooled values)
    dense_bias: Array
    head: Array  # (outputs, features)
    head_bias: Array


class Layers(NamedTuple):
    patches: Array  # (9, rows, columns, n)
    maps: Array  # (filters, rows, columns, n)
    pooled: Array  # (filters, rows / 2, columns / 2, n)
    features: Array  # (features, n)
    outputs: Array  # (outputs, n)


def forward(weights: Weights, images: Array, kept: Array | float = 1.0) -> Layers:
    """images: (rows, columns, n). kept: dropout's factor on each feature."""
    patches = patches_of(images)
    maps = relu(convolve(patches, weights.filters, weights.filter_bias))
    pooled = max_pool(maps)
    flat = pooled.reshape(-1, images.shape[-1])
    features = kept * relu(weights.dense @ flat + weights.dense_bias)
    outputs = weights.head @ features + weights.head_bias
    return Layers(patches, maps, pooled, features, outputs)


def backward(
    weights: Weights, layers: Layers, d_outputs: Array, kept: Array | float = 1.0
) -> Weights:
    """The loss's gradient for every weight, from its gradient for the outputs."""
    patches, maps, pooled, features, _ = layers
    d_features = (weights.head.T @ d_outputs) * kept * (features > 0)
    d_pooled = (weights.dense.T @ d_features).reshape(pooled.shape)
    d_sums = unpool(d_pooled, maps, pooled).reshape(len(maps), -1)
    # A filter is used at every position, so its gradient adds up over all of them.
    d_filters = d_sums @ patches.reshape(SIDE**2, -1).T
    return Weights(
        filters=d_filters.reshape(weights.filters.shape),
        filter_bias=d_sums.sum(axis=1, keepdims=True),
        dense=d_features @ pooled.reshape(-1, features.shape[1]).T,
        dense_bias=d_features.sum(axis=1, keepdims=True),
        head=d_outputs @ features.T,
        head_bias=d_outputs.sum(axis=1, keepdims=True),
    )


def random_weights(
    images: Array, filters: int, features: int, outputs: int, rng: np.random.Generator
) -> Weights:
    rows, columns, _ = images.shape
    kernels, bias = random_layer(filters, SIDE**2, rng)
    dense = random_layer(features, filters * (rows // 2) * (columns // 2), rng)
    head = random_layer(outputs, features, rng, gain=0.1)  # small, to start unsure
    return Weights(kernels.reshape(-1, SIDE, SIDE), bias, *dense, *head)


def random_layer(
    outputs: int, inputs: int, rng: np.random.Generator, gain: float = 2
) -> tuple[Array, Array]:
    """He's rule: a variance of 2 / inputs keeps the signal's size through a ReLU."""
    W = rng.normal(0, np.sqrt(gain / inputs), (outputs, inputs))
    return W.astype(REAL), np.zeros((outputs, 1), REAL)
