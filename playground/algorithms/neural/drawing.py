"""A network's diagram, and its marks on the canvas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from playground.algorithms.neural.network import NamedNetwork, column_names
from playground.algorithms.neural.records import Problem, State
from playground.core.charts.diagram import Diagram, Layer, Unit
from playground.core.marks import Contour, Mark
from playground.core.models import Partition, winners
from playground.textbook.arrays import Array
from playground.textbook.neural.network import forward, last_layer
from playground.wording import listing, num, vector


def diagram(
    state: State, notes: Mapping[tuple[int, int], str] | None = None, off: Sequence[tuple[int, int]] = ()
) -> Diagram:
    """`notes` and the neurons that are `off` go by layer and neuron, where the inputs are layer 0."""
    problem, network, notes = state.problem, state.network, notes or {}
    inputs, *hidden, outputs = network.names
    activation = network.activation
    span = (-1, 1) if activation.name in ("tanh", "sigmoid", "step") else None
    units = [
        [Unit(name, _input_text(problem, name)) for name in inputs],
        *([Unit(name, f"Hidden neuron {name}, {activation.name}.", span=span) for name in layer] for layer in hidden),
        _output_units(problem, outputs),
    ]
    titles = ["inputs", *(activation.name for _ in hidden), network.output.name]
    layers = []
    for layer, (title, weights) in enumerate(zip(titles, [None, *network.weights], strict=True)):
        noted = [
            replace(unit, note=notes.get((layer, i), ""), off=(layer, i) in off) for i, unit in enumerate(units[layer])
        ]
        layers.append(Layer(title, noted, weights))

    def values(X: Array) -> list[Array]:
        passed = list(forward(network, network.inputs.of(X)))
        return [*(layer.inputs for layer in passed), problem.origin + problem.unit * passed[-1].a]

    data = problem.data
    # With rows held out, the loss curves are worth their room.
    held_out = data.table is not None and len(problem.train) < len(data.table)
    return Diagram("Network", layers, values, "weight_edits", alone=bool(data.classes) and not held_out)


def _input_text(problem: Problem, name: str) -> str:
    features = problem.data.features
    symbols = column_names(len(features))
    used = {"x" + part.strip("² ") for part in name.split("x")[1:]}
    meanings = (f"{x} is {feature.name}" for x, feature in zip(symbols, features, strict=True) if x in used)
    return f"Input {name}: {listing(meanings)}."


def _output_units(problem: Problem, names: Sequence[str]) -> list[Unit]:
    data = problem.data
    if not data.classes:
        span = float(data.y.min()), float(data.y.max())
        first = Unit(names[0], f"Output {names[0]}, shown as {data.target}.", span=span, is_target=True)
        return [first, *(Unit(name, f"Output {name}, for the second target.") for name in names[1:])]
    if len(names) == 1:
        return [Unit("ŷ", f"Output ŷ: 0 for {data.classes[0]}, 1 for {data.classes[1]}.", span=(0, 1), groups=(0, 1))]
    return [
        Unit(name, f"Output {name}: 1 for {data.classes[index]}.", span=(-1, 1), groups=(index, index))
        for index, name in enumerate(names)
    ]


@dataclass(frozen=True, eq=False)
class Sides(Partition):
    """The two sides of one neuron: where its weighted sum is negative, and where it is positive."""

    network: NamedNetwork
    layer: int
    neuron: int

    def scores(self, X: Array) -> Array:
        z = self.network.grid_sums(X, self.layer)[:, self.neuron]
        return np.column_stack([np.zeros(len(z)), z])


def zero_line(network: NamedNetwork, layer: int, neuron: int) -> Mark:
    name = network.names[layer + 1][neuron]
    return Contour(Sides(network, layer, neuron), 1, (0,), label=f"z = 0 for {name}", role="focus")


def untrained_omits(state: State) -> tuple[Literal["mistakes"], ...]:
    """Before the first update, crosses would only bury a class."""
    return () if state.moment else ("mistakes",)


def explain_output(network: NamedNetwork, x: Array, output: int) -> tuple[str, list[Mark]]:
    """How one output neuron comes by its sum at x, and the line of the hidden neuron that adds the most to it."""
    last = last_layer(network, network.inputs.of(x[None]))
    fed, z = last.inputs[0], last.z[0, output]
    terms = fed * network.weights[-1][1:, output]
    strongest, hidden = int(winners(np.abs(terms))), len(network.weights) - 1
    text = f"{'The last hidden layer gives' if hidden else 'The inputs are'} {vector(fed)}. "
    text += f"Weighted, with the bias, that is z = {num(z)}"
    if not terms.any():
        return f"{text}.", []
    marks = [zero_line(network, hidden - 1, strongest)] if hidden else []
    return f"{text}, and {network.names[-2][strongest]} counts most.", marks
