"""An autoencoder: two networks that learn to copy each point through a narrow code."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.batches import mini_batches
from playground.textbook.neural.activations import Activation
from playground.textbook.neural.backpropagation import backward, weight_gradients
from playground.textbook.neural.network import (
    Network,
    forward,
    last_layer,
    random_weights,
)
from playground.textbook.neural.optimisers import Adam
from playground.textbook.neural.outputs import LINEAR


class Encoded(NamedTuple):
    codes: Array  # (n, k)


class Decoded(NamedTuple):
    rebuilt: Array  # (n, d)


class Measured(NamedTuple):
    errors: Array  # (n,)


class Trained(NamedTuple):
    encoder: Network
    decoder: Network
    batch: Array
    adam: Adam
    rate: float


def autoencoder(
    X: Array,
    encoder: Network,
    decoder: Network,
    eta: float,
    epochs: int,
    batch_size: int,
    rng: np.random.Generator,
) -> Iterator[Trained]:
    """X: (n, d). Descends the mean of ‖x − x′‖², at a rate that falls towards 0."""
    adam = Adam()
    for epoch in range(epochs):
        rate = eta * (1 - epoch / epochs)
        for batch in mini_batches(rng.permutation(len(X)), batch_size):
            encoding = list(forward(encoder, X[batch]))
            decoding = list(forward(decoder, encoding[-1].a))
            errors = decoding[-1].a - X[batch]  # the target is the input itself

            late = list(backward(decoder, decoding, 2 * errors))
            code_delta = late[-1] @ decoder.weights[0][1:].T
            early = list(backward(encoder, encoding, code_delta))
            gradients = list(weight_gradients(encoder, encoding, early))
            gradients += weight_gradients(decoder, decoding, late)

            adam = adam.fed(gradients)
            weights = [*encoder.weights, *decoder.weights]
            weights = [W - rate * adam.direction(i) for i, W in enumerate(weights)]
            encoder = replace(encoder, weights=weights[: len(encoding)])
            decoder = replace(decoder, weights=weights[len(encoding) :])
            yield Trained(encoder, decoder, batch, adam, rate)


def reconstruct(
    X: Array, encoder: Network, decoder: Network
) -> Iterator[Encoded | Decoded | Measured]:
    codes = last_layer(encoder, X).a
    yield Encoded(codes)
    rebuilt = last_layer(decoder, codes).a
    yield Decoded(rebuilt)
    errors = ((X - rebuilt) ** 2).sum(axis=1)
    yield Measured(errors)


def untrained(
    widths: Sequence[int], f: Activation, rng: np.random.Generator
) -> Network:
    weights = random_weights(widths, rng)
    weights[-1][0] = 0  # no output bias yet, so the curve starts among scaled points
    return Network(weights, f, LINEAR)
