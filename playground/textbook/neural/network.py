"""A fully connected network, and its forward pass."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.neural.activations import Activation
from playground.textbook.neural.outputs import Output
from playground.textbook.ties import zeroed


@dataclass(frozen=True, eq=False)
class Network:
    weights: Sequence[Array]  # a layer's W: (1 + inputs, neurons), the biases first
    activation: Activation
    output: Output


class Activated(NamedTuple):
    inputs: Array  # (n, inputs)
    z: Array  # (n, neurons) the weighted sums
    a: Array  # (n, neurons) the activations


def forward(
    network: Network, X: Array, masks: Sequence[Array] = ()
) -> Iterator[Activated]:
    """X: (n, d). masks: (n, neurons) for each hidden layer, if there is dropout."""
    inputs = X
    for layer, W in enumerate(network.weights):
        z = W[0] + inputs @ W[1:]
        z = exact_zeros(z, W, inputs)
        if layer == len(network.weights) - 1:
            a = network.output.value(z)
        else:
            a = network.activation.value(z)
            a = a * masks[layer] if masks else a
        yield Activated(inputs, z, a)
        inputs = a


def last_layer(network: Network, X: Array) -> Activated:
    *_, last = forward(network, X)
    return last


def random_weights(widths: Sequence[int], rng: np.random.Generator) -> list[Array]:
    """Glorot's range, in which a signal neither fades nor swells on its way."""
    weights = []
    for inputs, neurons in pairwise(widths):
        limit = np.sqrt(6 / (inputs + neurons))
        W = limit * rng.uniform(-1, 1, (1 + inputs, neurons))
        weights.append(W.round(2))  # easy to read
    return weights


def exact_zeros(values: Array, W: Array, inputs: Array | None = None) -> Array:
    """0 for a weight or sum that is only rounding, since ReLU and step turn at 0."""
    if abs(values).min(initial=1) > 1e-9:
        return values
    scale = abs(W) if inputs is None else abs(W[0]) + abs(inputs) @ abs(W[1:])
    return zeroed(values, scale)
