"""A fully connected network: the forward pass, and the backward pass that finds every weight's gradient.

Each neuron takes a weighted sum z of the values before it and gives the value a = f(z). Its δ is ∂L/∂z: how fast
the loss L changes with that sum. Arrays of values, sums and δs have a row for each example.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from playground.algorithms.neural.functions import Activation, Inputs, Output
from playground.textbook import ties
from playground.textbook.arrays import Array

NEAR_ZERO = 1e-9  # a larger sum is no rounding error, unless the inputs are far beyond what a network can learn from
Place = tuple[int, int, int]  # of a weight: its layer, row and column


@dataclass(frozen=True, eq=False)
class Pass:
    """What the neurons computed. `values` starts with the inputs, so `values[layer]` is what that layer is fed.

    `kept` multiplies each hidden layer's values: 1 without dropout, else 0 or 1 / (1 − dropout).
    """

    sums: list[Array]
    values: list[Array]
    kept: Sequence[Array] = ()


@dataclass(frozen=True, eq=False)
class Network:
    """`weights` has a matrix for each layer, with a column for each neuron: its bias, then a weight for each source."""

    inputs: Inputs
    activation: Activation
    output: Output
    weights: Sequence[Array]

    @property
    def widths(self) -> list[int]:
        """Of the hidden layers and the output layer."""
        return [W.shape[1] for W in self.weights]

    def forward(self, X: Array, kept: Sequence[Array] = (), exact_zeros: bool = False) -> Pass:
        sums, values = [], [self.inputs.of(X)]
        for layer, W in enumerate(self.weights):
            z = weighted_sums(values[-1], W, exact_zeros or self.activation.jumps)
            a = self.output.value(z) if layer == len(self.weights) - 1 else self.activation.value(z)
            sums.append(z)
            values.append(a * kept[layer] if layer < len(kept) else a)
        return Pass(sums, values, kept)

    def backward(self, forward: Pass, y: Array) -> list[Array]:
        """Each layer's δs. By the chain rule, a neuron's is its slope times the weighted δs of those that it feeds."""
        deltas = [self.output.delta(forward.sums[-1], y)]
        for layer in reversed(range(len(self.weights) - 1)):
            blame = deltas[0] @ self.weights[layer + 1][1:].T
            delta = self.activation.slope(forward.sums[layer]) * blame
            deltas.insert(0, delta * forward.kept[layer] if forward.kept else delta)
        return deltas

    def gradients(self, forward: Pass, deltas: Sequence[Array], alpha: float = 0) -> list[Array]:
        """∂L/∂w is δ times the value that the weight carries, averaged over the examples. Biases do not decay."""
        return [
            np.concatenate([delta.sum(axis=0, keepdims=True), a.T @ delta + alpha * W[1:]]) / len(a)
            for W, a, delta in zip(self.weights, forward.values, deltas, strict=False)
        ]

    def sums(self, X: Array, layer: int = -1, exact_zeros: bool = True) -> Array:
        """One layer's z. This keeps nothing on the way, which makes it the faster for a whole canvas of points."""
        a, exact_zeros = self.inputs.of(X), exact_zeros or self.activation.jumps
        for W in self.weights[:layer]:
            a = self.activation.value(weighted_sums(a, W, exact_zeros))
        return weighted_sums(a, self.weights[layer], exact_zeros)

    def loss(self, X: Array, y: Array) -> float:
        return float(self.output.loss(self.sums(X, exact_zeros=False), y).mean())

    def weight(self, place: Place) -> float:
        layer, row, column = place
        return float(self.weights[layer][row, column])

    def has(self, place: Place) -> bool:
        layer, row, column = place
        return (
            0 <= layer < len(self.weights)
            and row in range(len(self.weights[layer]))
            and (column in range(self.widths[layer]))
        )

    def with_weight(self, place: Place, value: float) -> "Network":
        layer, row, column = place
        weights = [W.copy() for W in self.weights]
        weights[layer][row, column] = value
        return replace(self, weights=weights)


def weighted_sums(a: Array, W: Array, exact_zeros: bool) -> Array:
    """b + a·w. Worked out transposed, since numpy adds a bias to a long row much faster than to many short ones."""
    z = W[1:].T @ a.T
    z += W[:1].T
    if exact_zeros and np.abs(z).min(initial=1) < NEAR_ZERO:  # a step, a ReLU's slope and the class all turn at 0
        z = ties.zeroed(z, np.abs(W[:1].T) + np.abs(W[1:].T) @ np.abs(a.T))
    return z.T


def random_weights(widths: Sequence[int], rng: np.random.Generator) -> list[Array]:
    """Glorot's range, in which a signal neither fades nor swells from layer to layer. Two decimals are easy to read."""
    return [
        (rng.uniform(-1, 1, (1 + sources, neurons)) * np.sqrt(6 / (sources + neurons))).round(2)
        for sources, neurons in pairwise(widths)
    ]
