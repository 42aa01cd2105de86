"""What a hidden neuron makes of its weighted sum z."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.probability import sigmoid

LEAK = 0.1


class Activation(NamedTuple):
    name: str
    value: Callable[[Array], Array]  # f(z)
    slope: Callable[[Array], Array]  # f′(z)


ACTIVATIONS = {
    "tanh": Activation("tanh", np.tanh, lambda z: 1 - np.tanh(z) ** 2),
    "logistic": Activation("sigmoid", sigmoid, lambda z: sigmoid(z) * (1 - sigmoid(z))),
    "relu": Activation("ReLU", lambda z: np.maximum(z, 0), lambda z: 1.0 * (z > 0)),
    "leaky-relu": Activation(
        "leaky ReLU",
        lambda z: np.maximum(z, LEAK * z),
        lambda z: np.where(z > 0, 1, LEAK),
    ),
    "identity": Activation("linear", lambda z: z, np.ones_like),
    "step": Activation("step", lambda z: 1.0 * (z > 0), np.zeros_like),
}
