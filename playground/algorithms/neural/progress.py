"""What is said and shown when the weights change: at the start, after a batch, after an epoch and at the end."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from playground.algorithms.neural import working
from playground.algorithms.neural.activation_chart import on_training_points
from playground.algorithms.neural.drawing import diagram, untrained_omits
from playground.algorithms.neural.network import Place
from playground.algorithms.neural.records import State, Update
from playground.algorithms.neural.settings import Settings
from playground.algorithms.shared.dot_products import from_to
from playground.core.charts import Table
from playground.core.marks import Mark, Rings, Sketch
from playground.core.models import winners
from playground.core.step import Story, Telling, told_later
from playground.printing.arithmetic import tex_quotient
from playground.printing.rounding import operands
from playground.textbook.arrays import Array
from playground.textbook.neural.optimisers import EPSILON, Adam, Momentum
from playground.wording import count, factor, num, tex

FEW, MOST_RINGS = 5, 300


def is_edited(state: State) -> bool:
    return bool(state.replaced and state.moment)


def unless_edited(state: State, caption: str) -> str:
    """A change by hand is the news of its step."""
    if not is_edited(state):
        return caption
    *others, place = state.replaced
    change = from_to(state.replaced[place], state.network.weight(place))
    more = f" and {count(len(others), 'other weight')}" if others else ""
    return (
        f"Here you changed {state.network.weight_name(place)} {change}{more}. "
        f"That makes the training loss {num(state.loss)}."
    )


def picture(
    state: State, caption: str, formula: list[str], table: Table, *marks: Mark, lit: Sequence[Place] = ()
) -> Story:
    if is_edited(state):
        lit = list(state.replaced)
        formula = [rf"w \leftarrow {tex(state.network.weight(lit[-1]))}", mean_loss(state)]
    charts = [replace(diagram(state), lit=lit), *on_training_points(state), replace(table, on_request=True)]
    if len(state.problem.validation):
        marks = Rings(state.problem.validation, label="validation set", role="faint"), *marks
    story = Story(caption, formula, list(marks), charts, omits=untrained_omits(state))
    return replace(story, working=partial(working.state_tables, state, table))


def mean_loss(state: State) -> str:
    rows = len(state.problem.train)
    return rf"\text{{mean}}\ L = {tex_quotient(state.loss * rows, rows, state.loss)}"


def steepest(gradients: Sequence[Array]) -> Place:
    """A weight rather than a bias, since it shows the whole rule; unless only the biases have a gradient."""
    first_row = int(any(layer[1:].any() for layer in gradients))
    sizes = [np.abs(layer[first_row:].T) for layer in gradients]
    layer = int(winners(np.array([each.max() for each in sizes])))
    column, row = divmod(int(winners(sizes[layer].ravel())), sizes[layer].shape[1])
    return layer, first_row + row, column


def idle_settings(state: State) -> Iterator[str]:
    """A sentence for each setting that this network gives nothing to act on."""
    settings, network = state.problem.settings, state.network
    if not settings.hidden_layer_sizes and (settings.dropout or settings.activation != Settings.activation):
        yield "With no hidden layer, the activation and dropout do nothing."
    if settings.products and network.inputs.columns == 1:
        yield "One feature has no products."
    unmatched = sum(not network.has((int(edit[1]), int(edit[2]), int(edit[3]))) for edit in settings.weight_edits)
    if unmatched:
        yield f"{count(unmatched, 'edit names', 'edits name')} no weight of this network."


@told_later
def tell_start(state: State) -> Telling:
    network = state.network
    size, loss = sum(W.size for W in network.weights), state.loss
    origin = "start small and random"
    if state.replaced:
        origin = (
            "are set by hand" if len(state.replaced) == size else f"start at random, {len(state.replaced)} set by hand"
        )
    if state.problem.settings.coef_init:
        origin = "start as given" + f", {len(state.replaced)} of them changed by hand" * bool(state.replaced)
    elif state.problem.settings.intercept_init:
        origin = "start at random, but for the given biases"
    aside = " ".join(idle_settings(state))
    if not (aside or state.problem.settings.coef_init):  # an exercise draws its given network with plain nodes
        aside = "Each small picture is one neuron's activation, for every input."
    caption = f"The {size:,} weights and biases {origin}, with a loss of {num(loss)}. {aside}".strip()
    yield caption
    table = working.value_table(state)
    story = picture(state, caption, [mean_loss(state)], table)
    return replace(story, working=lambda: [replace(table, title="Weights")])


def adam_lines(old: float, new: float, rate: float, m: float, root: float) -> list[str]:
    """Adam's ε is printed only where it shows in the result."""
    epsilon = 0 if root and num(old - rate * m / root) == num(new) else EPSILON
    old, rate, m, root = operands(new, lambda w, rate, m, root: w - rate * m / (root + epsilon), old, rate, m, root)
    divisor = f"({tex(root)} + {tex(epsilon)})" if epsilon else tex(root)
    return [
        rf"\text{{running means: }} m = {tex(m)},\ \sqrt{{v}} = {tex(root)}",
        rf"w = {tex(old)} - {tex(rate)} \cdot {factor(m)} / {divisor} = {tex(new)}",
    ]


@told_later
def tell_update(state: State, update: Update, number: int, batches: int) -> Telling:
    before, after, optimiser, problem = update.before.network, update.after, update.optimiser, state.problem
    place = layer, row, column = steepest(optimiser.gradients)
    rows = update.rows
    old, new = before.weight(place), after.weight(place)
    who = problem.data.name(rows[0]) if len(rows) == 1 else f"its {len(rows):,} points"
    rule = "Adam moves each weight" if isinstance(optimiser, Adam) else "each weight moves against its gradient"
    rule += ", with momentum" * isinstance(optimiser, Momentum)
    change = f"goes {from_to(old, new)}" if new != old else f"stays at {num(old)}"
    caption = (
        f"Batch {number + 1} of {batches}: from {who}, {rule}. The steepest, {after.weight_name(place)}, {change}."
    )
    yield (caption := unless_edited(state, caption))

    g = working.gradients_of(update)[layer][row, column]
    gradient = r"\delta\,a" if row else r"\delta"
    decay = r" + \alpha w" if problem.settings.alpha and row else ""
    gradient = rf"(\sum {gradient}{decay}) / {len(rows)}" if len(rows) > 1 else gradient + decay
    if isinstance(optimiser, Adam):
        m, v = (mean[row, column] for mean in optimiser.means(layer))
        formula = [f"g = {gradient} = {tex(g)}", *adam_lines(old, new, update.rate, m, np.sqrt(v))]
    elif isinstance(optimiser, Momentum):
        w, rate, v = operands(
            new, lambda w, rate, v: w - rate * v, old, update.rate, optimiser.direction(layer)[row, column]
        )
        formula = [f"g = {gradient} = {tex(g)}", rf"v \leftarrow g + \mu\,v = {tex(v)}"]
        formula.append(rf"w = {tex(w)} - {tex(rate)} \cdot {factor(v)} = {tex(new)}")
    else:
        w, rate, g = operands(new, lambda w, rate, g: w - rate * g, old, update.rate, g)
        formula = [f"g = {gradient} = {tex(g)}", r"w \leftarrow w - \eta\,g"]
        formula.append(rf"w = {tex(w)} - {tex(rate)} \cdot {factor(g)} = {tex(new)}")

    marks: list[Mark] = [Rings(rows, label="this batch", role="focus" if len(rows) < FEW else "plain")]
    marks = marks if len(rows) <= MOST_RINGS else []
    if len(rows) < FEW and (problem.data.classes or problem.data.X.shape[1] == 1):
        marks.append(Sketch(update.before.model, label="before"))  # type: ignore[arg-type]
    table = working.update_table(update)
    story = picture(state, caption, formula, table, *marks, lit=[place])
    return replace(story, working=partial(working.update_tables, update, table))


@told_later
def tell_epoch(state: State, before: State, first: State, epoch: int, updates: Sequence[Update]) -> Telling:
    problem, settings = state.problem, state.problem.settings
    loss, earlier = state.loss, before.loss
    trend = (
        f"{'falls' if loss < earlier else 'rises'} from {num(earlier)} to" if num(loss) != num(earlier) else "stays at"
    )
    caption = f"Epoch {epoch}: backpropagation on every point. The training loss {trend} {num(loss)}."
    old_rate, rate = settings.rate_at(max(before.moment - 2, 0)), settings.rate_at(state.moment - 2)
    if rate != old_rate:
        caption += f" You changed the learning rate {from_to(old_rate, rate)}."
    elif settings.early_stopping:
        caption += f" The validation loss is {num(problem.loss(state.network, problem.validation))}."
    elif epoch == settings.max_iter:
        start = first.loss
        change = f"has gone {from_to(start, loss)}" if loss != start else f"is still {num(loss)}"
        caption = f"After {count(epoch, 'epoch')} the training loss {change}. "
        caption += verdict(state, start)
    yield (caption := unless_edited(state, caption))
    table = working.change_table(before, state)
    story = picture(state, caption, [mean_loss(state)], table)
    return replace(story, working=partial(working.state_tables, state, table, updates))


def verdict(state: State, start: float) -> str:
    settings, data = state.problem.settings, state.problem.data
    if settings.hidden_layer_sizes and settings.activation == "step":
        return "A step has no slope, so no δ reached the hidden neurons: only the output learnt."
    if state.loss > start:
        return "It is worse than at the start: the steps overshoot. Lower the learning rate."
    if settings.hidden_layer_sizes and settings.activation == "identity":
        return "Linear layers add up to one linear layer, however many there are."
    predicted = np.asarray(state.model.predict(data.X))
    if not data.classes and np.abs(predicted - data.y).mean() > 2 * data.y.std() > 0:
        return "The outputs are still far from the target. Standardise it, or train for longer."
    if not data.classes:
        which = f" of {data.target}" * (state.problem.targets.shape[1] > 1)
        return f"The mean absolute error{which} is {num(np.abs(predicted - data.y).mean())}."
    wrong = int((predicted != data.y).sum())
    if not wrong:
        return "Every training point is right."
    return f"{count(wrong, 'training point is', 'training points are')} wrong."


@told_later
def tell_best(state: State, last: State, best_epoch: int, epoch: int) -> Telling:
    problem = state.problem
    best, latest = (problem.loss(each.network, problem.validation) for each in (state, last))
    caption = (
        f"Early stopping: the validation loss was lowest after epoch {best_epoch}: {num(best)}. Training stops at "
        f"epoch {epoch}, " + ("and keeps those weights." if epoch == best_epoch else "and goes back to those weights.")
    )
    yield (caption := unless_edited(state, caption))
    formula = [rf"L_{{{best_epoch}}} = {tex(best)} \le L_{{{epoch}}} = {tex(latest)}"]
    stopped = Sketch(last.model, label=f"epoch {epoch}")  # type: ignore[arg-type]
    return picture(state, caption, formula, working.change_table(last, state), stopped)


@told_later
def tell_divergence(state: State, epoch: int) -> Telling:
    rate, network = state.problem.settings.rate_at(state.moment), state.network
    caption = (
        f"In epoch {epoch} gradient descent diverges: each step overshoots more. "
        f"Lower the learning rate from {num(rate)}, or scale the data. This is the last finite network."
    )
    yield caption
    table = working.value_table(state)
    formula = [rf"\max |w| = {tex(max(np.abs(W).max() for W in network.weights))}"]
    return Story(caption, formula, charts=[diagram(state), *on_training_points(state), table])
