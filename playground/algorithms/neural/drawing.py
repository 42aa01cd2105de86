"""The names of a network's parts, its diagram, and its marks on the canvas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from playground.algorithms.neural.functions import Inputs, numbered
from playground.algorithms.neural.network import Network, Place
from playground.algorithms.neural.records import Problem, State
from playground.core.charts.diagram import Diagram, Layer, Unit
from playground.core.marks import Contour, Mark, Rings
from playground.core.models import Partition, winners
from playground.textbook.arrays import Array
from playground.wording import listing, num, vector


def names_of(network: Network) -> list[list[str]]:
    """For the inputs and then each layer. Hidden neurons are numbered straight through, so that each has its own."""
    return _names(network.inputs, tuple(network.widths))


@lru_cache(maxsize=8)
def _names(inputs: Inputs, widths: tuple[int, ...]) -> list[list[str]]:
    *hidden, outputs = widths
    starts = np.cumsum([0, *hidden]).tolist()
    return [
        inputs.names,
        *(
            [numbered("h", start + neuron) for neuron in range(width)]
            for start, width in zip(starts, hidden, strict=False)
        ),
        [numbered("ŷ", neuron) for neuron in range(outputs)] if outputs > 1 else ["ŷ"],
    ]


def weight_name(names: Sequence[Sequence[str]], place: Place) -> str:
    layer, row, column = place
    neuron = names[layer + 1][column]
    return f"{names[layer][row - 1]} → {neuron}" if row else f"bias of {neuron}"


def diagram(
    state: State, notes: Mapping[tuple[int, int], str] | None = None, off: Sequence[tuple[int, int]] = ()
) -> Diagram:
    """`notes` and the neurons that are `off` go by layer and neuron, where the inputs are layer 0."""
    problem, network, notes = state.problem, state.network, notes or {}
    inputs, *hidden, outputs = names_of(network)
    activation = network.activation
    span = (-1, 1) if activation.bounded else None
    units = [
        [Unit(name, _input_text(problem, name)) for name in inputs],
        *([Unit(name, f"Hidden neuron {name}, {activation.name}.", span=span) for name in layer] for layer in hidden),
        _output_units(problem, outputs),
    ]
    titles = ["inputs", *(activation.name for _ in hidden), network.output.function]
    layers = [
        Layer(
            title,
            [
                replace(unit, note=notes.get((layer, index), ""), off=(layer, index) in off)
                for index, unit in enumerate(units[layer])
            ],
            network.weights[layer - 1] if layer else None,
        )
        for layer, title in enumerate(titles)
    ]

    def values(X: Array) -> list[Array]:
        *earlier, last = network.forward(X).values
        return [*earlier, problem.origin + problem.unit * last]

    return Diagram("Network", layers, values, "weight_edits")


def _input_text(problem: Problem, name: str) -> str:
    features = problem.data.features
    symbols = [numbered("x", column) for column in range(len(features))] if len(features) > 1 else ["x"]
    used = {"x" + part.strip("² ") for part in name.split("x")[1:]}
    meanings = (f"{x} is {feature.name}" for x, feature in zip(symbols, features, strict=True) if x in used)
    return f"Input {name}: {listing(meanings)}."


def _output_units(problem: Problem, names: Sequence[str]) -> list[Unit]:
    data = problem.data
    if not data.classes:
        span = float(data.y.min()), float(data.y.max())
        return [Unit("ŷ", f"Output ŷ, shown as {data.target}.", span=span, is_target=True)]
    if len(names) == 1:
        return [Unit("ŷ", f"Output ŷ: 0 for {data.classes[0]}, 1 for {data.classes[1]}.", span=(0, 1), groups=(0, 1))]
    return [
        Unit(name, f"Output {name}: 1 for {data.classes[index]}.", span=(-1, 1), groups=(index, index))
        for index, name in enumerate(names)
    ]


@dataclass(frozen=True, eq=False)
class Sides(Partition):
    """The two sides of one neuron: where its weighted sum is negative, and where it is positive."""

    network: Network
    layer: int
    neuron: int

    def scores(self, X: Array) -> Array:
        z = self.network.sums(X, self.layer, exact_zeros=False)[:, self.neuron]
        return np.column_stack([np.zeros(len(z)), z])


def zero_line(network: Network, layer: int, neuron: int) -> Mark:
    name = names_of(network)[layer + 1][neuron]
    return Contour(Sides(network, layer, neuron), 1, (0,), label=f"z = 0 for {name}", role="focus")


def validation_marks(problem: Problem) -> list[Mark]:
    return [Rings(problem.validation, label="set aside", role="faint")] if len(problem.validation) else []


def account(network: Network, x: Array, output: int) -> tuple[str, list[Mark]]:
    """How one output neuron comes by its sum at x, and the line of the hidden neuron that adds the most to it."""
    forward, names = network.forward(x[None], exact_zeros=True), names_of(network)
    fed, z = forward.values[-2][0], forward.sums[-1][0, output]
    terms = fed * network.weights[-1][1:, output]
    strongest, hidden = int(winners(np.abs(terms))), len(network.weights) - 1
    text = f"{'The last hidden layer gives' if hidden else 'The inputs are'} {vector(fed)}. "
    text += f"Weighted, with the bias, that is z = {num(z)}"
    if not terms.any():
        return f"{text}.", []
    marks = [zero_line(network, hidden - 1, strongest)] if hidden else []
    return f"{text}, and {names[-2][strongest]} counts most.", marks
