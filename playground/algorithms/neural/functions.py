"""The functions that a network is made of: its inputs, its activations, and its output with the loss."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import num

LEAK = 0.1
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def numbered(letter: str, index: int) -> str:
    """x₁ for index 0."""
    return letter + str(index + 1).translate(_SUBSCRIPTS)


@dataclass(frozen=True)
class Inputs:
    """What the first layer is fed: the columns themselves, and features made from them."""

    columns: int
    plain: bool = True
    squares: bool = False
    products: bool = False
    sine_frequency: float | None = None

    def of(self, X: Array) -> Array:
        parts = [X] if self.plain else []
        if self.squares:
            parts.append(X**2)
        if self.products:
            first, second = np.triu_indices(self.columns, 1)
            parts.append(X[:, first] * X[:, second])
        if self.sine_frequency:
            parts.append(np.sin(self.sine_frequency * X))
        return parts[0] if len(parts) == 1 else np.hstack(parts)

    @property
    def names(self) -> list[str]:
        xs = [numbered("x", column) for column in range(self.columns)] if self.columns > 1 else ["x"]
        multiple = "" if self.sine_frequency == 1 else num(self.sine_frequency or 0)
        return [
            *(xs if self.plain else ()),
            *(f"{x}²" for x in xs if self.squares),
            *(map("".join, combinations(xs, 2)) if self.products else ()),
            *(f"sin {multiple}{x}" for x in xs if self.sine_frequency),
        ]


def sigmoid(z: Array) -> Array:
    """1 / (1 + e⁻ᶻ), in a form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(z / 2)


def log_softmax(z: Array) -> Array:
    shifted = z - z.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class Activation:
    """A hidden neuron's function f of its weighted sum z, and the slope f′(z). A `bounded` one stays within ±1."""

    name: str
    value: Callable[[Array], Array]
    slope: Callable[[Array], Array]
    bounded: bool
    jumps: bool = False


ACTIVATIONS = {
    "tanh": Activation("tanh", np.tanh, lambda z: 1 - np.tanh(z) ** 2, True),
    "logistic": Activation("sigmoid", sigmoid, lambda z: sigmoid(z) * (1 - sigmoid(z)), True),
    "relu": Activation("ReLU", lambda z: np.maximum(z, 0), lambda z: 1.0 * (z > 0), False),
    "leaky-relu": Activation(
        "leaky ReLU", lambda z: np.maximum(z, LEAK * z), lambda z: np.where(z > 0, 1, LEAK), False
    ),
    "identity": Activation("linear", lambda z: z, np.ones_like, False),
    "step": Activation("step", lambda z: 1.0 * (z > 0), np.zeros_like, True, jumps=True),
}


@dataclass(frozen=True)
class Output:
    """How the last layer's sums z become predictions ŷ, and what it costs when the truth is y.

    All arrays have a row for each example and a column for each output neuron.
    """

    function: Literal["sigmoid", "softmax", "linear"]
    squared_error: bool

    def value(self, z: Array) -> Array:
        if self.function == "softmax":
            return np.exp(log_softmax(z))
        return sigmoid(z) if self.function == "sigmoid" else z

    def loss(self, z: Array, y: Array) -> Array:
        """One for each example. Cross-entropy is −ln of the probability given to the true class."""
        if self.squared_error:
            return (self.error(z, y) ** 2).sum(axis=1) / 2
        if self.function == "softmax":
            return -(y * log_softmax(z)).sum(axis=1)
        return np.logaddexp(0, np.where(y == 1, -z, z)).sum(axis=1)

    def delta(self, z: Array, y: Array) -> Array:
        """∂L/∂z. With cross-entropy the slope of the sigmoid or softmax cancels, and leaves the plain error."""
        if self.squared_error and self.function == "sigmoid":
            predicted = self.value(z)
            return (predicted - y) * predicted * (1 - predicted)
        return self.error(z, y)

    def error(self, z: Array, y: Array) -> Array:
        """ŷ − y. Only a linear output can hit its target exactly."""
        return ties.zeroed(z - y, np.abs(y)) if self.function == "linear" else self.value(z) - y
