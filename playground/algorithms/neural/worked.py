"""What is said and shown while one example goes through the network and its error comes back, a neuron a step."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.algorithms.neural.drawing import diagram, names_of, zero_line
from playground.algorithms.neural.functions import LEAK
from playground.algorithms.neural.records import Worked
from playground.core.charts import Table
from playground.core.charts.diagram import Diagram
from playground.core.marks import Labels, Mark, Rings, Segments
from playground.core.questions import WhichClass
from playground.core.step import Story, told_later
from playground.data.dataset import Array
from playground.wording import factor, num, percent, shortened, tex, tex_vector, vector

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
    return Story(caption, formula, marks, [chart, table])


def noted(example: Worked, forward_to: tuple[int, int], back_to: tuple[int, int] | None = None) -> Diagram:
    """The diagram with each value found so far, or in its place the δ. Here the inputs are layer 0."""
    notes, off = {}, []
    for layer, values in enumerate(example.values):
        for neuron, value in enumerate(values.tolist()):
            if back_to and (-layer, neuron) <= (-back_to[0], back_to[1]):
                notes[layer, neuron] = f"δ {num(example.deltas[layer - 1][neuron])}"
            elif (layer, neuron) <= forward_to:
                notes[layer, neuron] = num(value)
            if layer and is_dropped(example, layer - 1, neuron):
                off.append((layer, neuron))
    return diagram(example.state, notes, off)


def all_of(example: Worked) -> tuple[int, int]:
    return len(example.values), 0


def kept_factor(example: Worked, layer: int, neuron: int) -> float:
    return float(example.kept[layer][neuron]) if layer < len(example.kept) else 1


def is_dropped(example: Worked, layer: int, neuron: int) -> bool:
    return kept_factor(example, layer, neuron) == 0


def symbols(example: Worked, layer: int, neuron: int) -> tuple[str, str]:
    """A neuron's value and its δ, in LaTeX."""
    widths = example.state.network.widths
    if layer < len(widths) - 1:
        number = sum(widths[:layer]) + neuron + 1
        return f"h_{{{number}}}", rf"\delta_{{{number}}}"
    value = rf"\hat y_{{{neuron + 1}}}" if widths[-1] > 1 else r"\hat y"
    return value, rf"\delta_{{{value}}}"


def products(weights: Array, values: Array) -> str:
    terms = (rf"{factor(w)} \cdot {factor(a)}" for w, a in zip(weights, values, strict=True))
    return " + ".join(shortened(terms, r"\cdots", most=3))


def softmax_share(sums: Array, neuron: int) -> str:
    """Large sums are all lowered alike, which changes no share and keeps the powers finite."""
    sums = sums - sums.max() if np.abs(sums).max() > 100 else sums
    return rf"e^z / \sum e^{{z_k}} = {tex(np.exp(sums[neuron]))} / {tex(np.exp(sums).sum())}"


def term_rows(names: Sequence[str], weights: Array, values: Array) -> list[tuple[str, ...]]:
    rows = [(name, num(w), num(a), num(w * a)) for name, w, a in zip(names, weights, values, strict=True)]
    return [*rows, ("sum", "", "", num(float(weights @ values)))]


@told_later
def tell_inputs(example: Worked) -> Story:
    state, inputs = example.state, example.values[0]
    data, y, settings = state.problem.data, state.problem.targets[example.row], state.problem.settings
    truth = f"Its class is {data.classes[data.y[example.row]]}" if data.classes else f"Its target is {num(y[0])}"
    which = "" if settings.batch_size == 1 or len(data.X) == 1 else ", the next batch's hardest,"
    caption = f"Follow {data.name(example.row)}{which} through the network. It enters as {vector(inputs)}. {truth}."
    formula = [rf"x = {tex_vector(inputs)}", rf"y = {tex_vector(y) if len(y) > 1 else tex(y[0])}"]
    table = Table("Numbers", ("input", "value"), list(zip(state.network.inputs.names, map(num, inputs), strict=True)))
    return picture(example, caption, formula, noted(example, (0, len(inputs))), table, vector(inputs))


@told_later
def tell_forward(example: Worked, layer: int, neuron: int) -> Story:
    network, problem = example.state.network, example.state.problem
    names, hidden = names_of(network), layer < len(network.weights) - 1
    name, symbol = names[layer + 1][neuron], symbols(example, layer, neuron)[0]
    weights, fed = network.weights[layer][:, neuron], example.values[layer]
    z, a = example.sums[layer][neuron], example.values[layer + 1][neuron]

    function = network.activation.name if hidden else network.output.function
    applied = (
        softmax_share(example.sums[layer], neuron)
        if function == "softmax"
        else FORMULAS[function][0].replace("#", tex(z))
    )
    caption = f"Neuron {name} weighs its inputs and adds its bias: z = {num(z)}. "
    caption += "Being linear, it passes that on." if function == "linear" else f"Its {function} makes that {num(a)}."
    if (kept := kept_factor(example, layer, neuron)) != 1:
        applied = rf"{tex(kept)} \cdot {applied}" if function != "linear" else rf"{tex(kept)} \cdot {factor(z)}"
        caption = f"Neuron {name} has z = {num(z)}. " + (
            f"Dropout kept it, and scales its value by {num(kept)} to {num(a)}."
            if kept
            else "Dropout has switched it off for this example, so it gives 0."
        )
    elif not hidden and function == "softmax":
        caption = caption[:-1] + f": {percent(a)} for {problem.data.classes[neuron]}."
    elif not hidden and (problem.origin, problem.unit) != (0, 1):
        caption += f" In the target's units it is {num(problem.origin + problem.unit * a)}."
    formula = [
        rf"z = b + \sum w\,a = {tex(z)}",
        rf"= {tex(weights[0])} + {products(weights[1:], fed)}",
        f"{symbol} = {applied}" + ("" if applied == tex(a) else f" = {tex(a)}"),
    ]

    lit = [(layer, row, neuron) for row in range(len(weights))]
    chart = replace(noted(example, (layer + 1, neuron)), focus=(layer + 1, neuron), lit=lit, backwards=False)
    rows = term_rows(["bias", *names[layer]], weights, np.append(1, fed))
    table = Table("Numbers", (f"into {name}", "w", "a", "w·a"), rows, [len(rows) - 1])
    line = [zero_line(network, layer, neuron)] if hidden else []
    story = picture(example, caption, formula, chart, table, f"{name} = {num(a)}", *line)
    if hidden or neuron or not problem.data.classes:
        return story
    sums = example.sums[-1]
    answer = int(sums.argmax() if len(sums) > 1 else sums[0] > 0)
    return replace(story, question=WhichClass("Which class will the output favour here?", [example.row], answer))


@told_later
def tell_loss(example: Worked) -> Story:
    network, problem = example.state.network, example.state.problem
    data, y, predicted, names = problem.data, problem.targets[example.row], example.values[-1], names_of(network)[-1]
    marks: list[Mark] = []
    if network.output.squared_error:
        said, wanted = (vector(values) if len(y) > 1 else num(values[0]) for values in (predicted, y))
        caption = (
            f"The output is {said} and should be {wanted}. Half the squared error is the loss: {num(example.loss)}."
        )
        squares = (rf"({tex(a)} - {factor(b)})^2" for a, b in zip(predicted, y, strict=True))
        total = " + ".join(shortened(squares, r"\cdots", most=3))
        formula = (
            [r"L = \frac{1}{2} \sum (\hat y - y)^2", rf"= \frac{{1}}{{2}} ({total})"]
            if len(y) > 1
            else [r"L = \frac{1}{2} (\hat y - y)^2", rf"= \frac{{1}}{{2}} {total}"]
        )
    else:
        chance = np.exp(-example.loss)
        caption = (
            f"The true class, {data.classes[data.y[example.row]]}, gets a probability of {num(chance)}. "
            f"The loss is minus its logarithm: {num(example.loss)}."
        )
        of_truth = rf"\hat y_{{{y.argmax() + 1}}}" if len(y) > 1 else r"\hat y" if y[0] else r"(1 - \hat y)"
        formula = [rf"L = \text{{−}}\ln {of_truth}", rf"= \text{{−}}\ln {tex(chance)}"]
    formula[-1] += f" = {tex(example.loss)}"
    if not data.classes and data.X.shape[1] == 1:
        reached = np.append(data.X[example.row], problem.origin + problem.unit * predicted[0])
        marks.append(Segments([example.row], reached, label="its error", role="alert"))
    rows = [(name, num(a), num(b), num(a - b)) for name, a, b in zip(names, predicted, y, strict=True)]
    table = Table("Numbers", ("output", "ŷ", "y", "ŷ − y"), rows)
    return picture(
        example, caption, formula, noted(example, all_of(example)), table, f"L = {num(example.loss)}", *marks
    )


@told_later
def tell_delta(example: Worked, layer: int, neuron: int) -> Story:
    network = example.state.network
    names, hidden = names_of(network), layer < len(network.weights) - 1
    name, delta, fed = names[layer + 1][neuron], example.deltas[layer][neuron], example.values[layer]
    caption, formula = (hidden_delta if hidden else output_delta)(example, layer, neuron)
    gradients = r",\ ".join(shortened(map(tex, delta * fed), r"\ldots", most=3))  # the table has them all
    formula.append(rf"\partial L / \partial w = \delta\,a = ({gradients})")

    rows: list[tuple[str, ...]] = []
    lit = [(layer, row, neuron) for row in range(1 + len(fed))]
    if hidden:
        onward = network.weights[layer + 1][1 + neuron]
        rows = term_rows([f"w·δ of {each}" for each in names[layer + 2]], onward, example.deltas[layer + 1])
        lit = [(layer + 1, 1 + neuron, column) for column in range(len(onward))]
    sources = ["bias", *names[layer]]
    rows += term_rows([f"∂L/∂w of {each}" for each in sources], np.full(len(sources), delta), np.append(1, fed))[:-1]
    table = Table("Numbers", (f"at {name}", "this", "times", "is"), rows)
    here = layer + 1, neuron
    chart = replace(noted(example, all_of(example), here), focus=here, lit=lit, backwards=True)
    line = [zero_line(network, layer, neuron)] if hidden else []
    return picture(example, caption.format(name=name), formula, chart, table, f"δ of {name} = {num(delta)}", *line)


def output_delta(example: Worked, layer: int, neuron: int) -> tuple[str, list[str]]:
    output, (value, symbol) = example.state.network.output, symbols(example, layer, neuron)
    a, y = example.values[-1][neuron], example.state.problem.targets[example.row, neuron]
    delta, error = example.deltas[layer][neuron], f"{tex(a)} - {factor(y)}"
    advice = f"Its sum should {'fall' if delta > 0 else 'rise'}." if delta else "Its sum can stay as it is."
    if output.squared_error and output.function == "sigmoid":
        caption = f"Now backwards. The δ of {{name}} is its error, {num(a - y)}, times its slope, {num(a * (1 - a))}: "
        rule, numbers = rf"({value} - y)\,{value}\,(1 - {value})", rf"({error}) \cdot {tex(a)} \cdot {tex(1 - a)}"
    else:
        caption = "Now backwards. A δ says how fast the loss grows with a neuron's sum. For {name} it is the error: "
        rule, numbers = f"{value} - y", error
    return f"{caption}{num(delta)}. {advice}", [f"{symbol} = {rule}", f"= {numbers} = {tex(delta)}"]


def hidden_delta(example: Worked, layer: int, neuron: int) -> tuple[str, list[str]]:
    network, (value, symbol) = example.state.network, symbols(example, layer, neuron)
    onward, later = network.weights[layer + 1][1 + neuron], example.deltas[layer + 1]
    kept, delta = kept_factor(example, layer, neuron), example.deltas[layer][neuron]
    slope = float(network.activation.slope(example.sums[layer])[neuron])
    caption = f"The δs come back to {{name}} along its weights and add up to {num(onward @ later)}. "
    if not kept:
        caption += "But dropout has switched it off, so its δ is 0."
    elif not slope:
        caption += "But its slope is 0 here, so its δ is 0 and its weights learn nothing."
    else:
        caption += (
            f"Times its slope, {num(slope)}{f', and by {num(kept)} for dropout' * (kept != 1)}, its δ is {num(delta)}."
        )
    slope_rule = FORMULAS[network.activation.name][1].replace("@", value) if kept == 1 else ""
    scaled = "" if kept == 1 else rf"{tex(kept)} \cdot "
    return caption, [
        rf"{symbol} = {scaled}{slope_rule or 'f′(z)'} \sum w\,\delta = {tex(delta)}",
        rf"= {scaled}{tex(slope)} \cdot ({products(onward, later)})",
    ]
