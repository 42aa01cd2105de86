"""The activation function and its slope, with the weighted sums at which the hidden neurons work."""

from dataclasses import replace

import numpy as np

from playground.algorithms.neural.records import State, Worked
from playground.core.charts import Curve
from playground.core.charts.function_graph import FunctionGraph
from playground.textbook.arrays import Array
from playground.textbook.neural.activations import Activation
from playground.textbook.neural.network import forward
from playground.wording import num

LEAST_REACH, MOST_REACH = 4, 12  # of the axis; a sum beyond is drawn at the end
MOST_DOTS = 300


def graph(activation: Activation, sums: Array, label: str) -> FunctionGraph:
    z = np.nan_to_num(sums).clip(-MOST_REACH, MOST_REACH)
    positive = np.linspace(1e-9, max(LEAST_REACH, np.ceil(np.abs(z).max())), 60)  # so that a jump at 0 is upright
    axis = np.append(-positive[::-1], positive)
    curves = [
        Curve(activation.name, axis, activation.value(axis)),
        Curve("its slope", axis, activation.slope(axis), dashed=True),
    ]
    dots = np.column_stack([z, activation.value(z)])
    return FunctionGraph("Activation", curves, dots, "weighted sum z", point_label=label, on_request=True)


def on_training_points(state: State) -> list[FunctionGraph]:
    """A dot for each hidden neuron on each of some points. No chart if there is no hidden layer."""
    network, problem = state.network, state.problem
    neurons = sum(network.widths[:-1])
    if not neurons:
        return []
    rows = problem.train[:: len(problem.train) * neurons // MOST_DOTS + 1]
    *hidden, _ = forward(network, network.inputs.of(problem.data.X[rows]))
    sums = np.concatenate([layer.z.ravel() for layer in hidden])
    return [graph(network.activation, sums, "hidden neurons, on the data")]


def on_example(example: Worked, focus: tuple[int, int] | None) -> list[FunctionGraph]:
    """A dot for each hidden neuron. `focus` is a layer and a neuron of the diagram, where the inputs are layer 0."""
    network, hidden = example.state.network, example.layers[:-1]
    if not hidden:
        return []
    sums = np.concatenate([layer.z for layer in hidden])
    chart = graph(network.activation, sums, "hidden neurons")
    if focus is None or focus[0] > len(hidden):
        return [chart]
    layer, neuron = focus
    index = sum(network.widths[: layer - 1]) + neuron
    slope = network.activation.slope(sums)[index]
    return [replace(chart, focus=index, note=f"{network.names[layer][neuron]}: slope {num(slope)}")]
