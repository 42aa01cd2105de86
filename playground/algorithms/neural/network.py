"""A network as it is shown and edited: with the features that it is fed, and a name for each neuron and weight."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, combinations, pairwise

from playground.textbook.arrays import Array
from playground.textbook.neural.inputs import Inputs
from playground.textbook.neural.network import Network, forward, last_layer
from playground.wording import num, subscript

Place = tuple[int, int, int]  # of a weight: its layer, row and column


def column_names(columns: int) -> list[str]:
    return [subscript("x", column + 1) for column in range(columns)] if columns > 1 else ["x"]


def input_names(inputs: Inputs) -> list[str]:
    xs = column_names(inputs.columns)
    multiple = "" if inputs.sine_frequency == 1 else num(inputs.sine_frequency or 0)
    return [
        *(xs if inputs.plain else ()),
        *(f"{x}²" for x in xs if inputs.squares),
        *(map("".join, combinations(xs, 2)) if inputs.products else ()),
        *(f"sin {multiple}{x}" for x in xs if inputs.sine_frequency),
    ]


def layer_names(inputs: Inputs, hidden: Sequence[int], outputs: int) -> list[list[str]]:
    """For the inputs and then each layer. Hidden neurons are numbered straight through, so each has its own."""
    return [
        input_names(inputs),
        *([subscript("h", neuron + 1) for neuron in range(*ends)] for ends in pairwise([0, *accumulate(hidden)])),
        [subscript("ŷ", neuron + 1) for neuron in range(outputs)] if outputs > 1 else ["ŷ"],
    ]


@dataclass(frozen=True, eq=False)
class NamedNetwork(Network):
    inputs: Inputs

    @property
    def widths(self) -> list[int]:
        """Of the hidden layers and the output layer."""
        return [W.shape[1] for W in self.weights]

    @cached_property
    def names(self) -> list[list[str]]:
        return layer_names(self.inputs, self.widths[:-1], self.widths[-1])

    def weight_name(self, place: Place) -> str:
        layer, row, column = place
        neuron = self.names[layer + 1][column]
        return f"{self.names[layer][row - 1]} → {neuron}" if row else f"bias of {neuron}"

    def sums(self, X: Array) -> Array:
        return last_layer(self, self.inputs.of(X)).z

    def grid_sums(self, X: Array, layer: int = -1) -> Array:
        """One layer's z for a whole canvas. It works transposed, since numpy is slow along short rows."""
        if self.activation.name == "step":  # which needs exact zeros
            return [*forward(self, self.inputs.of(X))][layer].z
        a = self.inputs.of(X).T
        for W in self.weights[:layer]:
            a = self.activation.value(W[1:].T @ a + W[:1].T)
        return (self.weights[layer][1:].T @ a + self.weights[layer][:1].T).T

    def loss(self, X: Array, y: Array) -> float:
        return float(self.output.loss(self.sums(X), y).mean())

    def weight(self, place: Place) -> float:
        layer, row, column = place
        return float(self.weights[layer][row, column])

    def has(self, place: Place) -> bool:
        layer, row, column = place
        if layer not in range(len(self.weights)):
            return False
        return row in range(len(self.weights[layer])) and column in range(self.widths[layer])

    def with_weight(self, place: Place, value: float) -> "NamedNetwork":
        layer, row, column = place
        weights = [W.copy() for W in self.weights]
        weights[layer][row, column] = value
        return replace(self, weights=weights)
