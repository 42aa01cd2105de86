"""The tables of backpropagation by hand."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.algorithms.neural.network import NamedNetwork, Place
from playground.algorithms.neural.records import State, Update, Worked
from playground.core.charts import Table
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.neural.network import Activated, last_layer
from playground.wording import num

MOST_ROWS = 60
MOST_OUTPUTS = 3  # that get columns of their own


def largest(sizes: Sequence[Array], most: int) -> list[Place]:
    """The places of the largest entries, in the network's order."""
    flat = np.concatenate([np.abs(layer.T).ravel() for layer in sizes])
    starts = np.cumsum([0, *(layer.size for layer in sizes)])
    places = []
    for index in np.sort(np.argsort(-flat, kind="stable")[:most]).tolist():
        layer = int(np.searchsorted(starts, index, side="right")) - 1
        column, row = divmod(index - int(starts[layer]), len(sizes[layer]))
        places.append((layer, row, column))
    return places


def moves(before: NamedNetwork, after: NamedNetwork) -> list[Array]:
    return [new - old for old, new in zip(before.weights, after.weights, strict=True)]


def weight_table(state: State, ranked_by: Sequence[Array], columns: dict[str, Sequence[Array]]) -> Table:
    places, network = largest(ranked_by, MOST_ROWS), state.network

    def cell(heading: str, place: Place) -> str:
        fixed = heading == "gradient" and place[1] == 0 and not state.problem.settings.train_bias
        return "fixed" if fixed else state.problem.written(columns[heading][place[0]][place[1:]])

    rows = [(network.weight_name(place), *(cell(heading, place) for heading in columns)) for place in places]
    whole = len(places) == sum(W.size for W in network.weights)
    return Table("Numbers", ("weight" if whole else f"top {len(places)}", *columns), rows)


def value_table(state: State) -> Table:
    return weight_table(state, state.network.weights, {"value": state.network.weights})


def change_table(before: State, after: State) -> Table:
    columns = {"before": before.network.weights, "now": after.network.weights}
    return weight_table(after, moves(before.network, after.network), columns)


def gradients_of(update: Update) -> list[Array]:
    return [ties.zeroed(each, ties.magnitude(each)) for each in update.optimiser.gradients]


def update_table(update: Update) -> Table:
    before, after = update.before.network, update.after
    columns = {"before": before.weights, "gradient": gradients_of(update), "after": after.weights}
    return weight_table(update.before, moves(before, after), columns)


def neuron_table(example: Worked, forward_to: tuple[int, int], back_to: tuple[int, int] | None = None) -> Table:
    """Each neuron's sum and value as far as the layer and neuron `forward_to`, and its δ as far as `back_to`."""
    problem, network = example.state.problem, example.state.network
    rows, focus = list[tuple[str, ...]](), []
    for layer, (_, sums, values) in enumerate(example.layers):
        for neuron, name in enumerate(network.names[layer + 1]):
            if (layer, neuron) > forward_to:
                break
            cells = [name, problem.written(sums[neuron]), problem.written(values[neuron])]
            if back_to:
                reached = (-layer, neuron) <= (-back_to[0], back_to[1])
                cells.append(problem.written(example.delta(layer, neuron)) if reached else "")
            focus += [len(rows)] * ((layer, neuron) == (back_to or forward_to))
            rows.append(tuple(cells))
    title = f"{'Forward and backward' if back_to else 'Forward'} pass of {problem.data.name(example.row)}"
    return Table(title, ("neuron", "sum z", "output", *["δ = ∂L/∂z"] * bool(back_to)), rows, focus)


def whole_pass(example: Worked) -> Table:
    widths = example.state.network.widths
    return replace(neuron_table(example.back_to(0), (len(widths), 0), (0, widths[0])), focus=())


def loss_table(example: Worked) -> Table:
    last = Activated(*(part[None] for part in example.layers[-1]))
    return output_table(example.state, np.array([example.row]), last, "Loss")


def output_table(state: State, rows: Array, last: Activated, title: str) -> Table:
    problem, network, (_, sums, outputs) = state.problem, state.network, last
    targets, names = problem.targets[rows], network.names[-1][:MOST_OUTPUTS]
    losses, shown = network.output.loss(sums, targets), slice(len(names))
    values = np.column_stack([outputs[:, shown], targets[:, shown], losses])
    cells = [(problem.data.label(i), *map(problem.written, row)) for i, row in zip(rows, values, strict=True)]
    cells += [("mean", *[""] * (2 * len(names)), problem.written(losses.mean()))] * (len(rows) > 1)
    return Table(title, ("point", *names, *(name.replace("ŷ", "y") for name in names), "loss L"), cells)


def update_tables(update: Update, weights: Table) -> list[Table]:
    return [*map(whole_pass, update.examples), replace(weights, title=f"Update with η = {num(update.rate)}")]


def state_tables(state: State, weights: Table, updates: Sequence[Update] = ()) -> list[Table]:
    """The `updates` that led here, or else the weights; and then what the network now gives."""
    tables = [table for update in updates for table in update_tables(update, update_table(update))]
    rows, network = state.problem.train, state.network
    last = last_layer(network, network.inputs.of(state.problem.data.X[rows]))
    outputs = output_table(state, rows, last, "Outputs with these weights")
    return [*(tables or [replace(weights, title="Weights")]), outputs]
