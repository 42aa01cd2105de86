"""What is said and shown while one example goes through the network and its error comes back, a neuron a step."""

import math
import operator
from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from playground.algorithms.neural.activation_chart import on_example
from playground.algorithms.neural.drawing import diagram, untrained_omits, zero_line
from playground.algorithms.neural.records import Worked, total_of
from playground.algorithms.neural.working import loss_table, neuron_table
from playground.core.charts import Table
from playground.core.charts.diagram import Diagram
from playground.core.marks import Labels, Mark, Rings, Segments
from playground.core.models import winners
from playground.core.questions import WhichClass
from playground.core.step import Story, Telling, told_later
from playground.printing.arithmetic import tex_terms
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.neural.activations import LEAK
from playground.wording import factor, num, percent, shortened, tex, tex_vector, vector

Working = Generator[str, None, tuple[str, list[str]]]  # yields a caption, then returns it with its formula

MOST_TERMS = 3  # of a sum that is written out whole
# Each activation and its slope, with # for z and @ for the neuron's value.
FORMULAS = {
    "tanh": (r"\tanh(#)", r"(1 - @^2)"),
    "sigmoid": (r"\sigma(#)", r"@\,(1 - @)"),
    "ReLU": (r"\max(0,\ #)", ""),
    "leaky ReLU": (rf"\max({LEAK} \cdot (#),\ #)", ""),
    "linear": ("#", ""),
    "step": (r"\text{step}(#)", ""),
}


def picture(
    example: Worked, caption: str, formula: list[str], chart: Diagram, table: Table, label: str, *extra: Mark
) -> Story:
    at = [example.row]
    marks = [*extra, Rings(at, label="this example", role="focus"), Labels(at, [label], role="focus")]
    charts = [chart, *on_example(example, chart.focus), replace(table, on_request=True)]
    return Story(caption, formula, marks, charts, omits=untrained_omits(example.state))


def noted(example: Worked, forward_to: tuple[int, int], back_to: tuple[int, int] | None = None) -> Diagram:
    """The diagram with each value found so far, or in its place the δ. Here the inputs are layer 0."""
    notes, off = {}, []
    for layer in range(1 + len(example.layers)):
        for neuron, value in enumerate(inputs_to(example, layer).tolist()):
            if back_to and (-layer, neuron) <= (-back_to[0], back_to[1]):
                notes[layer, neuron] = f"δ {num(example.delta(layer - 1, neuron))}"
            elif (layer, neuron) <= forward_to:
                notes[layer, neuron] = num(value)
            if layer and kept_factor(example, layer - 1, neuron) == 0:
                off.append((layer, neuron))
    return diagram(example.state, notes, off)


def all_of(example: Worked) -> tuple[int, int]:
    return 1 + len(example.layers), 0


def kept_factor(example: Worked, layer: int, neuron: int) -> float:
    return float(example.masks[layer][neuron]) if layer < len(example.masks) else 1


def symbols(example: Worked, layer: int, neuron: int) -> tuple[str, str]:
    """A neuron's value and its δ, in LaTeX."""
    widths = example.state.network.widths
    if layer < len(widths) - 1:
        number = sum(widths[:layer]) + neuron + 1
        return f"h_{{{number}}}", rf"\delta_{{{number}}}"
    value = rf"\hat y_{{{neuron + 1}}}" if widths[-1] > 1 else r"\hat y"
    return value, rf"\delta_{{{value}}}"


def softmax_working(sums: Array, neuron: int, p: float) -> str:
    """Large sums are all lowered alike, which changes no probability and keeps the powers finite."""
    sums = sums - sums.max() if np.abs(sums).max() > 100 else sums
    own, total = operands(p, operator.truediv, np.exp(sums[neuron]), np.exp(sums).sum())
    return rf"e^z / \sum e^{{z_k}} = {tex(own)} / {tex(total)}"


def inputs_to(example: Worked, layer: int) -> Array:
    """As they are printed: the z-score of a mean is 0."""
    fed = example.layers[layer - 1].a if layer else example.layers[0].inputs
    return fed if layer or not example.state.problem.data.scaler else ties.zeroed(fed, 100)


def term_rows(names: Sequence[str], weights: Array, values: Array) -> list[tuple[str, ...]]:
    """Each row's factors give its product, and the products give the sum."""
    total = total_of(weights, values)
    [terms] = operands(total, np.sum, weights * values)
    rows = [product_row(*row) for row in zip(names, weights, values, terms, strict=True)]
    return [*rows, ("sum", "", "", num(total))]


def product_row(name: str, first: float, second: float, product: float) -> tuple[str, ...]:
    return name, *map(num, operands(product, operator.mul, first, second)), num(product)


@told_later
def tell_inputs(example: Worked) -> Telling:
    state, inputs = example.state, inputs_to(example, 0)
    data, y, settings = state.problem.data, state.problem.targets[example.row], state.problem.settings
    truth = f"Its targets are {vector(y)}" if len(y) > 1 else f"Its target is {num(y[0])}"
    truth = f"Its class is {data.classes[data.y[example.row]]}" if data.classes else truth
    which = "" if settings.batch_size == 1 or len(data.X) == 1 else ", the next batch's hardest,"
    caption = f"Forward pass: {data.name(example.row)}{which} enters the network as {vector(inputs)}. {truth}."
    yield caption
    formula = [rf"x = {tex_vector(inputs)}", rf"y = {tex_vector(y) if len(y) > 1 else tex(y[0])}"]
    table = Table("Numbers", ("input", "value"), list(zip(state.network.names[0], map(num, inputs), strict=True)))
    return picture(example, caption, formula, noted(example, (0, len(inputs))), table, vector(inputs))


@told_later
def tell_forward(example: Worked, layer: int, neuron: int) -> Telling:
    network, problem = example.state.network, example.state.problem
    names, hidden = network.names, layer < len(network.weights) - 1
    name, kept = names[layer + 1][neuron], kept_factor(example, layer, neuron)
    _, sums, values = example.forward_to(layer)
    z, a = sums[neuron], values[neuron]
    function = network.activation.name if hidden else network.output.name
    if function != "softmax":
        f = network.activation.value if hidden else network.output.value
        kept, z = operands(a, lambda kept, z: kept * f(z), kept, z)
    caption = f"Neuron {name} weighs its inputs and adds its bias: z = {num(z)}. "
    caption += (
        "Being linear, it passes that on."
        if function == "linear"
        else f"The {function} activation makes that {num(a)}."
    )
    if kept != 1:
        caption = f"Neuron {name} has z = {num(z)}. " + (
            f"Dropout kept it, and scales its value by {num(kept)} to {num(a)}."
            if kept
            else "Dropout has switched it off for this example, so it gives 0."
        )
    elif not hidden and function == "softmax":
        caption = caption[:-1] + f": {percent(a)} for {problem.data.classes[neuron]}."
    elif not hidden and (problem.origin, problem.unit) != (0, 1):
        caption += f" In the target's units it is {num(problem.origin + problem.unit * a)}."
    yield caption

    weights, fed = network.weights[layer][:, neuron], inputs_to(example, layer)
    applied = softmax_working(sums, neuron, a) if function == "softmax" else FORMULAS[function][0].replace("#", tex(z))
    if kept != 1:
        applied = rf"{tex(kept)} \cdot {factor(z) if function == 'linear' else applied}"
    shown: Sequence[Any] = weights, fed
    if len(fed) <= MOST_TERMS:
        shown = operands(z, lambda w, a: w[0] + w[1:] @ a, weights, fed)
    formula = [
        rf"z = b + \sum w\,a = {tex(z)}",
        rf"= {tex(shown[0][0])} + {tex_terms(shown[0][1:], shown[1])}",
        f"{symbols(example, layer, neuron)[0]} = {applied}" + ("" if applied == tex(a) else f" = {tex(a)}"),
    ]

    lit = [(layer, row, neuron) for row in range(len(weights))]
    chart = replace(noted(example, (layer + 1, neuron)), focus=(layer + 1, neuron), lit=lit, backwards=False)
    rows = term_rows(["bias", *names[layer]], weights, np.append(1, fed))
    table = Table("Numbers", (f"into {name}", "w", "a", "w·a"), rows, [len(rows) - 1])
    line = [zero_line(network, layer, neuron)] if hidden else []
    story = picture(example, caption, formula, chart, table, f"{name} = {num(a)}", *line)
    story = replace(
        story, working=lambda: [replace(table, title=f"The sum of {name}"), neuron_table(example, (layer, neuron))]
    )
    if hidden or neuron or not problem.data.classes:
        return story
    answer = int(winners(sums) if len(sums) > 1 else sums[0] > 0)
    return replace(story, question=WhichClass("Which class will the output favour here?", [example.row], answer))


@told_later
def tell_loss(example: Worked) -> Telling:
    network, problem = example.state.network, example.state.problem
    data, y, (_, z, predicted) = problem.data, problem.targets[example.row], example.layers[-1]
    loss = float(network.output.loss(z[None], y[None])[0])
    marks: list[Mark] = []
    if squares := network.output.squares:
        outputs, truths = operands(loss, lambda a, y: ((a - y) ** 2).sum() * squares, predicted, y)
        said, wanted = (vector(values) if len(y) > 1 else num(values[0]) for values in (outputs, truths))
        half, measure = (r"\frac{1}{2} ", "Half the squared error") if squares < 1 else ("", "The squared error")
        caption = f"The output is {said} and should be {wanted}. {measure} is the loss: {num(loss)}."
        terms = (rf"({tex(a)} - {factor(b)})^2" for a, b in zip(outputs, truths, strict=True))
        total = " + ".join(shortened(terms, r"\cdots", most=3))
        summed, total = (r"\sum ", f"({total})") if len(y) > 1 else ("", total)
        formula = [rf"L = {half}{summed}(\hat y - y)^2", f"= {half}{total}"]
    else:
        [p] = operands(loss, lambda p: -np.log(p), np.exp(-loss))
        caption = (
            f"The true class, {data.classes[data.y[example.row]]}, gets a probability of {num(p)}. "
            f"The cross-entropy loss is minus its logarithm: {num(loss)}."
        )
        of_truth = rf"\hat y_{{{y.argmax() + 1}}}" if len(y) > 1 else r"\hat y" if y[0] else r"(1 - \hat y)"
        formula = [rf"L = \text{{−}}\ln {of_truth}", rf"= \text{{−}}\ln {tex(p)}"]
    yield caption
    formula[-1] += f" = {tex(loss)}"
    if not data.classes and data.X.shape[1] == 1:
        reached = np.append(data.X[example.row], problem.origin + problem.unit * predicted[0])
        marks.append(Segments([example.row], reached, label="residual", role="alert"))
    errors = ties.zeroed(predicted - y, np.abs(y)) if network.output.name == "linear" else predicted - y
    rows = [
        (name, *map(num, operands(error, operator.sub, a, b)), num(error))
        for name, a, b, error in zip(network.names[-1], predicted, y, errors, strict=True)
    ]
    table = Table("Numbers", ("output", "ŷ", "y", "ŷ − y"), rows)
    story = picture(example, caption, formula, noted(example, all_of(example)), table, f"L = {num(loss)}", *marks)
    return replace(story, working=lambda: [replace(table, title="Errors"), loss_table(example)])


@told_later
def tell_delta(example: Worked, layer: int, neuron: int) -> Telling:
    example, network = example.back_to(layer), example.state.network
    names, hidden = network.names, layer < len(network.weights) - 1
    name, delta = names[layer + 1][neuron], example.delta(layer, neuron)
    caption, formula = yield from (hidden_delta if hidden else output_delta)(example, layer, neuron, name)
    fed = inputs_to(example, layer)
    formula.append(rf"\partial L / \partial w = \delta\,a = {tex_vector(delta * fed, 3)}")  # the table has them all

    rows: list[tuple[str, ...]] = []
    lit = [(layer, row, neuron) for row in range(1 + len(fed))]
    if hidden:
        onward = network.weights[layer + 1][1 + neuron]
        rows = term_rows([f"w·δ of {each}" for each in names[layer + 2]], onward, example.deltas[layer + 1])
        lit = [(layer + 1, 1 + neuron, column) for column in range(len(onward))]
    sources = ["bias", *names[layer]]
    rows += [product_row(f"∂L/∂w of {each}", delta, a, delta * a) for each, a in zip(sources, [1, *fed], strict=True)]
    table = Table("Numbers", (f"at {name}", "this", "times", "is"), rows)
    here = layer + 1, neuron
    chart = replace(noted(example, all_of(example), here), focus=here, lit=lit, backwards=True)
    line = [zero_line(network, layer, neuron)] if hidden else []
    story = picture(example, caption, formula, chart, table, f"δ of {name} = {num(delta)}", *line)
    own = replace(table, title=f"The δ of {name}, and its weights' gradients")
    return replace(story, working=lambda: [own, neuron_table(example, all_of(example), (layer, neuron))])


def output_delta(example: Worked, layer: int, neuron: int, name: str) -> Working:
    output, (value, symbol) = example.state.network.output, symbols(example, layer, neuron)
    a, y = example.layers[-1].a[neuron], example.state.problem.targets[example.row, neuron]
    delta, sloped = example.deltas[layer][neuron], bool(output.squares) and output.name == "sigmoid"
    times, twice = (2, "twice ") if output.squares == 1 else (1, "")
    if sloped:
        error, slope = operands(delta, lambda error, slope: times * error * slope, a - y, a * (1 - a))
        caption = f"Backpropagation starts. The δ of {name} is {twice}its error, {num(error)}, "
        caption += f"times its slope, {num(slope)}: "
    else:
        caption = "Backpropagation: a δ says how fast the loss grows with a neuron's sum. "
        caption += f"For {name} it is {twice}the error: "
    advice = f"Its sum should {'fall' if delta > 0 else 'rise'}." if delta else "Its sum can stay as it is."
    yield (caption := f"{caption}{num(delta)}. {advice}")

    if sloped:
        a, y, rest = operands(delta, lambda a, y, rest: times * (a - y) * a * rest, a, y, 1 - a)
        rule = rf"({value} - y)\,{value}\,(1 - {value})"
        numbers = rf"({tex(a)} - {factor(y)}) \cdot {tex(a)} \cdot {tex(rest)}"
    else:
        a, y = operands(delta, lambda a, y: times * (a - y), a, y)
        rule, numbers = f"{value} - y", f"{tex(a)} - {factor(y)}"
    if twice:
        rule, numbers = (rf"2 \cdot {each}" if sloped else rf"2 \cdot ({each})" for each in (rule, numbers))
    return caption, [f"{symbol} = {rule}", f"= {numbers} = {tex(delta)}"]


def hidden_delta(example: Worked, layer: int, neuron: int, name: str) -> Working:
    network, delta = example.state.network, example.delta(layer, neuron)
    onward, later = network.weights[layer + 1][1 + neuron], example.deltas[layer + 1]
    factors = kept_factor(example, layer, neuron), float(network.activation.slope(example.layers[layer].z)[neuron])
    kept, slope, total = operands(delta, lambda *each: math.prod(each), *factors, total_of(onward, later))
    caption = f"The δs come back to {name} along its weights and add up to {num(total)}. "
    if not kept:
        caption += "But dropout has switched it off, so its δ is 0."
    elif not slope:
        caption += "But its slope is 0 here, so its δ is 0 and its weights learn nothing."
    else:
        caption += (
            f"Times its slope, {num(slope)}{f', and by {num(kept)} for dropout' * (kept != 1)}, its δ is {num(delta)}."
        )
    yield caption

    if len(onward) <= MOST_TERMS:
        kept, slope, onward, later = operands(delta, lambda k, s, w, d: k * s * (w @ d), *factors, onward, later)
    value, symbol = symbols(example, layer, neuron)
    slope_rule = FORMULAS[network.activation.name][1].replace("@", value) if kept == 1 else ""
    scaled = "" if kept == 1 else rf"{tex(kept)} \cdot "
    return caption, [
        rf"{symbol} = {scaled}{slope_rule or 'f′(z)'} \sum w\,\delta = {tex(delta)}",
        rf"= {scaled}{tex(slope)} \cdot ({tex_terms(onward, later)})",
    ]
