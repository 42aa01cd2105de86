"""The parameters that the classifying and the regressing network share, and their counterpart in scikit-learn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from playground.algorithms.neural.network import input_names, layer_names
from playground.core.algorithm import Twin
from playground.core.parameters import When, changes, choice, flag, grid, integer, number, numbers, widths
from playground.errors import InputError
from playground.textbook.neural.activations import ACTIVATIONS
from playground.textbook.neural.inputs import Inputs

MOST_COLUMNS_TO_MULTIPLY = 16
LARGEST_WEIGHT = 1e6
_REWIRES = ("weight_edits",)  # the edited weights would be other weights afterwards


def weight_headings(
    settings: "Settings", features: Sequence[str], classes: Sequence[str]
) -> tuple[list[str], list[list[str]]]:
    """Each neuron, and what feeds it."""
    layers = layer_names(
        settings.unchecked_inputs(len(features)), settings.hidden_layer_sizes, settings.outputs(classes)
    )
    neurons = [(name, sources) for sources, layer in pairwise(layers) for name in layer]
    return [f"into {name}" for name, _ in neurons], [sources for _, sources in neurons]


def bias_headings(settings: "Settings", features: Sequence[str], classes: Sequence[str]) -> tuple[list[str], list[str]]:
    _, *layers = layer_names(Inputs(1), settings.hidden_layer_sizes, settings.outputs(classes))
    return [""], [name for layer in layers for name in layer]


@dataclass(frozen=True)
class Settings:
    hidden_layer_sizes: tuple[int, ...] = widths(
        (6, 4), "Hidden layers", 6, 32, clears=_REWIRES, help="The number of neurons in each layer."
    )
    activation: str = choice("tanh", "Activation", {key: each.name for key, each in ACTIVATIONS.items()})
    learning_rate_init: float = number(
        0.03,
        "η · learning rate",
        0.001,
        10,
        limits=(1e-9, 1e6),
        log=True,
        timed="rate_changes",
        help="If you change it during a run, the new rate applies from the current step.",
    )
    solver: str = choice("adam", "Optimiser", {"adam": "Adam", "sgd": "plain SGD"})
    momentum: float = number(
        0,
        "μ · momentum",
        0,
        0.99,
        when={"solver": ("sgd",)},
        help="Each update adds this share of the previous update.",
    )
    batch_size: int | None = integer(
        32,
        "Batch size",
        1,
        256,
        limits=(1, 100_000),
        log=True,
        off="all",
        help="The number of points used for each update.",
    )
    max_iter: int = integer(100, "Epochs", 1, 2000, limits=(1, 10_000), log=True)
    plain_inputs: bool = flag(True, "Inputs x", clears=_REWIRES, help="Use the features themselves as inputs.")
    squares: bool = flag(False, "Inputs x²", clears=_REWIRES, help="Use the square of each feature as an input.")
    products: bool = flag(
        False, "Inputs x₁x₂", clears=_REWIRES, help="Use the product of each pair of features as an input."
    )
    sines: bool = flag(False, "Inputs sin kx", clears=_REWIRES, help="Use sin kx of each feature x as an input.")
    sine_frequency: float = number(3, "k · frequency", 0.5, 10, limits=(1e-3, 1e3), when={"sines": (True,)})
    alpha: float | None = number(
        None,
        "α · weight decay",
        1e-4,
        10,
        limits=(0, 1e6),
        log=True,
        off="none",
        help="L2 regularisation: adds αw to the sum of a batch's gradients, which pulls each weight towards 0.",
    )
    dropout: float = number(
        0, "Dropout", 0, 0.8, percent=True, help="The share of hidden neurons switched off for each training example."
    )
    early_stopping: bool = flag(
        False,
        "Early stopping",
        help="Keep the weights with the lowest loss on a validation set, to reduce overfitting.",
    )
    validation_fraction: float = number(
        0.2, "Validation fraction", 0.05, 0.5, percent=True, when={"early_stopping": (True,)}
    )
    n_iter_no_change: int = integer(
        15,
        "Patience in epochs",
        1,
        100,
        limits=(1, 10_000),
        when={"early_stopping": (True,)},
        help="Stop after this many epochs without a new lowest validation loss.",
    )
    shuffle: bool = flag(True, "Shuffle each epoch")
    coef_init: tuple[tuple[float, ...], ...] = grid(
        "Initial weights",
        headings=weight_headings,
        ragged=True,
        limits=(-LARGEST_WEIGHT, LARGEST_WEIGHT),
        clears=_REWIRES,
        help="One row of incoming weights for each neuron, layer by layer. If empty, they are random. "
        "Giving weights switches off scaling and shuffling and selects plain SGD, as in a textbook exercise.",
    )
    intercept_init: tuple[float, ...] = numbers(
        "Initial biases",
        headings=bias_headings,
        limits=(-LARGEST_WEIGHT, LARGEST_WEIGHT),
        clears=_REWIRES,
        help="One bias for each neuron, layer by layer. "
        "If empty, they are 0 when initial weights are given, and random otherwise.",
    )
    train_bias: bool = flag(True, "Train the biases", help="If off, the biases keep their initial values.")
    rate_changes: tuple[tuple[float, ...], ...] = changes(
        "Learning rate changes",
        limits=(0, 1e9),
        help="Each row gives a moment in the run and the learning rate from then on. "
        "Each update and each end of an epoch is one moment.",
    )
    weight_edits: tuple[tuple[float, ...], ...] = changes(
        "Weights set by hand",
        limits=(-1e9, 1e9),
        help="Each row gives a moment in the run, a layer (from 0), "
        "an input (0 is the bias), a neuron (from 0) and the new weight.",
    )

    def has_given_start(self) -> bool:
        return bool(self.coef_init or self.intercept_init)

    def outputs(self, classes: Sequence[str]) -> int:
        return len(classes) if len(classes) > 2 else 1

    def unchecked_inputs(self, columns: int) -> Inputs:
        frequency = self.sine_frequency if self.sines else None
        return Inputs(columns, self.plain_inputs, self.squares, self.products, frequency)

    def inputs(self, columns: int) -> Inputs:
        if self.products and columns > MOST_COLUMNS_TO_MULTIPLY:
            raise InputError(f"Products of pairs are limited to {MOST_COLUMNS_TO_MULTIPLY} columns. Choose fewer.")
        inputs = self.unchecked_inputs(columns)
        if not input_names(inputs):
            raise InputError("The network has no inputs. Switch on x, x² or sin kx.")
        return inputs

    def check_changes(self) -> None:
        if any(len(row) != 2 for row in self.rate_changes):
            raise InputError("Each row of rate_changes needs two numbers: a moment and a learning rate.")
        if any(len(row) != 5 or any(part % 1 for part in row[:-1]) for row in self.weight_edits):
            raise InputError("Each row of weight_edits needs a moment, layer, source and neuron, and then the weight.")
        if any(abs(row[-1]) > LARGEST_WEIGHT for row in self.weight_edits):
            raise InputError(f"A weight set by hand must lie within ±{LARGEST_WEIGHT:,.0f}.")

    def rate_at(self, moment: int) -> float:
        """For the update that follows this moment."""
        earlier = [change for change in self.rate_changes if change[0] <= moment]
        return max(reversed(earlier), key=lambda change: change[0])[1] if earlier else self.learning_rate_init


def loss_halving(when: When) -> Any:
    return flag(True, "Halve the squared error", when=when, help="L = ½ Σ (ŷ − y)². Without the ½ every δ doubles.")


def scikit_learn_twin(estimator: str, settings: Settings, rows: int) -> Twin | None:
    """None for what scikit-learn's networks lack, such as dropout and changes in mid-run."""
    unusual_inputs = settings.sines or not settings.plain_inputs or (settings.squares and not settings.products)
    by_hand = settings.rate_changes or settings.weight_edits or settings.has_given_start() or not settings.train_bias
    if unusual_inputs or by_hand or settings.dropout or settings.activation in ("leaky-relu", "step"):
        return None
    if settings.early_stopping:  # it sets its own validation rows aside
        rows -= math.ceil(settings.validation_fraction * rows)
    shared = ("hidden_layer_sizes", "activation", "solver", "learning_rate_init", "max_iter", "shuffle")
    arguments = {name: getattr(settings, name) for name in shared} | {
        "batch_size": min(settings.batch_size or rows, rows),
        "alpha": settings.alpha or 0,
        "momentum": settings.momentum if settings.solver == "sgd" else 0,
        "n_iter_no_change": settings.n_iter_no_change if settings.early_stopping else settings.max_iter,
        "random_state": 0,
    }
    if arguments["momentum"]:
        arguments["nesterovs_momentum"] = False
    if settings.early_stopping:
        arguments |= {"early_stopping": True, "validation_fraction": settings.validation_fraction}
    products = Twin(
        "sklearn.preprocessing.PolynomialFeatures", {"interaction_only": not settings.squares, "include_bias": False}
    )
    return Twin(f"sklearn.neural_network.{estimator}", arguments, [products] * settings.products, exact=False)
