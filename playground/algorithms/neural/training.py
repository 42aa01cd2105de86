"""Training by backpropagation: for each batch a forward pass, a backward pass, and a small step against the gradient.

Every example is learnt from, but only one an epoch is written out neuron by neuron, unless there are very few.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from typing import Any, cast

import numpy as np

from playground.algorithms.neural import progress, worked
from playground.algorithms.neural.given_weights import given_weights
from playground.algorithms.neural.network import NamedNetwork, input_names
from playground.algorithms.neural.records import Problem, State, Update, Worked
from playground.algorithms.neural.settings import LARGEST_WEIGHT, Settings
from playground.algorithms.neural.working import MOST_ROWS
from playground.algorithms.shared.overflow import quietly
from playground.core.algorithm import Algorithm, Data
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Teller
from playground.errors import InputError
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.batches import mini_batches
from playground.textbook.neural.activations import ACTIVATIONS
from playground.textbook.neural.backpropagation import (
    Backpropagated,
    Propagated,
    all_weights,
    backpropagation,
    backward,
    inverted_dropout,
    weights_only,
)
from playground.textbook.neural.network import forward, random_weights
from playground.textbook.neural.optimisers import SGD, Adam, Momentum, Optimiser
from playground.textbook.neural.outputs import Output

NEURON, BATCH, EPOCH = range(3)
METRICS = {"learning_rate": "learning rate", "validation_loss": "validation loss"}
FEW_ROWS = 8  # up to this many, an example of every batch is written out
MOST_BATCHES_TOLD = 30  # in each epoch
MOST_WEIGHTS_KEPT = 2_000_000  # over all the batches told, which bounds the timeline's memory
GIVEN_START_DEFAULTS = {"solver": "sgd", "shuffle": False}

network_entry = partial(
    Algorithm,
    family="Neural networks",
    grains=("neuron", "batch", "epoch"),
    opening_grain=EPOCH,
    main_picture="Network",
    row_limit=20_000,
    descends=True,
    has_given_start=Settings.has_given_start,
)


class Line(Pseudocode):
    START = "start with small random weights"
    FORWARD = "forward: z = b + Σ w·a;  a = f(z)"
    LOSS = "loss: L = ½ (ŷ − y)²"
    BACKWARD = "backpropagate: δ = f′(z) · Σ w·δ"
    UPDATE = "g = mean δ·a;  w ← w − η g"


def pseudocode(settings: Settings, reworded: dict[Line, str]) -> tuple[str, ...]:
    update = {Line.UPDATE: "g = mean δ·a;  w ← w − η m/√v"} if settings.solver == "adam" else {}
    if settings.solver == "sgd" and settings.momentum:
        update = {Line.UPDATE: "v ← mean δ·a + μ v;  w ← w − η v"}
    given = {Line.START: "start with the given weights"} if settings.coef_init else {}
    return Line.texts(reworded | update | given)


def code(*outputs: Output) -> tuple[Callable[..., Any], ...]:
    of_outputs = (function for output in outputs for function in (output.loss, output.delta))
    return backpropagation, forward, backward, random_weights, *of_outputs


def new_network(data: Data, settings: Settings, output: Output, outputs: int, rng: np.random.Generator) -> NamedNetwork:
    settings.check_changes()
    inputs = settings.inputs(data.X.shape[1])
    weights = random_weights([len(input_names(inputs)), *settings.hidden_layer_sizes, outputs], rng)
    if settings.has_given_start():
        weights = given_weights(weights, settings.coef_init, settings.intercept_init)
    return NamedNetwork(weights, ACTIVATIONS[settings.activation], output, inputs)


def new_optimiser(settings: Settings) -> Optimiser:
    if settings.solver == "adam":
        return Adam()
    return Momentum(settings.momentum) if settings.momentum else SGD()


def split(size: int, settings: Settings, rng: np.random.Generator) -> tuple[Array, Array]:
    """The rows to learn from, and those set aside to tell when to stop."""
    if not settings.early_stopping:
        return np.arange(size), np.arange(0)
    if size < 5:
        raise InputError("Early stopping needs at least 5 training points, so that some can be kept for validation.")
    validation, train = np.split(rng.permutation(size), [max(1, round(size * settings.validation_fraction))])
    return np.sort(train), np.sort(validation)


def train(problem: Problem, network: NamedNetwork, rng: np.random.Generator) -> Steps:
    settings = problem.settings
    state = first = State(problem, network).edited()
    optimiser: Optimiser = new_optimiser(settings)
    X = network.inputs.of(problem.data.X)
    yield step(state, progress.tell_start(state), Line.START, EPOCH)

    best, best_epoch, best_loss = state, 0, np.inf
    for epoch in range(1, settings.max_iter + 1):
        before, updates = state, list[Update]()
        state, optimiser, diverged = yield from one_epoch(state, X, optimiser, rng, updates)
        if diverged:
            yield step(state, progress.tell_divergence(state, epoch), Line.UPDATE, EPOCH)
            return "diverged"
        metrics = {}
        if settings.early_stopping:
            metrics["validation_loss"] = loss = problem.loss(state.network, problem.validation)
            if not best_epoch or ties.below(loss, best_loss, best_loss):
                best, best_epoch, best_loss = state, epoch, loss
        state = state.then(state.network)
        if not problem.data.classes and problem.targets.shape[1] > 1:  # the engine scores only the first target
            metrics["total_loss"] = state.loss
        yield step(state, progress.tell_epoch(state, before, first, epoch, updates), Line.UPDATE, EPOCH, **metrics)
        if settings.early_stopping and epoch - best_epoch >= settings.n_iter_no_change:
            break

    if not settings.early_stopping:
        return "finished"
    last, state = state, state.then(best.network)
    yield step(state, progress.tell_best(state, last, best_epoch, epoch), Line.UPDATE, EPOCH, validation_loss=best_loss)
    return "stopped early" if epoch < settings.max_iter else "finished"


def one_epoch(
    state: State, X: Array, optimiser: Optimiser, rng: np.random.Generator, by_hand: list[Update]
) -> Generator[Step, None, tuple[State, Optimiser, bool]]:
    """Also returns whether the weights blew up, in which case the state is the last before they did.

    The updates that are few and small enough to work by hand are added to `by_hand`.
    """
    problem, settings = state.problem, state.problem.settings
    order = rng.permutation(problem.train) if settings.shuffle else problem.train
    batches = mini_batches(order, settings.batch_size or len(order))
    dropout = inverted_dropout(settings.hidden_layer_sizes, settings.dropout, rng)
    size = sum(W.size for W in state.network.weights)
    affordable = MOST_WEIGHTS_KEPT // (settings.max_iter * size)
    small = len(order) <= FEW_ROWS and size <= MOST_ROWS
    trained = all_weights if settings.train_bias else weights_only

    done = 0
    while done < len(batches):
        rate, rest = settings.rate_at(state.moment), ((X[rows], problem.targets[rows]) for rows in batches[done:])
        events = backpropagation(state.network, rest, optimiser, rate, settings.alpha or 0, dropout, trained)
        for event in quietly(events):
            written_out = done == 0 or len(order) <= FEW_ROWS  # and so within reach of a hand calculation
            if isinstance(event, Propagated):
                if written_out:
                    example = Worked.hardest(state, batches[done], event)
                worked_rows = range(len(batches[done])) if small else ()
                examples = [Worked.of(state, batches[done], event, i) for i in worked_rows]
            elif isinstance(event, Backpropagated):
                optimiser = event.optimiser
                if written_out and not will_blow_up(state.network, optimiser, rate):
                    yield from neuron_by_neuron(example)
            elif is_blown_up(event.network.weights):
                return state, optimiser, True
            else:
                update = Update(batches[done], rate, optimiser, state, cast(NamedNetwork, event.network), examples)
                if small:
                    by_hand.append(update)
                state = state.then(update.after)
                if written_out or done < min(affordable, MOST_BATCHES_TOLD):
                    yield step(state, progress.tell_update(state, update, done, len(batches)), Line.UPDATE, BATCH)
                done += 1
                if state.replaced or settings.rate_at(state.moment) != rate:
                    break  # go on from the user's weights or rate
    return state, optimiser, False


def is_blown_up(weights: Iterable[Array]) -> bool:
    # The first test is the quicker, and nearly always enough.
    return not all(np.vdot(W, W) <= LARGEST_WEIGHT**2 or np.abs(W).max() <= LARGEST_WEIGHT for W in weights)


@np.errstate(over="ignore", invalid="ignore")
def will_blow_up(network: NamedNetwork, optimiser: Optimiser, rate: float) -> bool:
    """Looks ahead to the update, since numbers that overflow are not worth writing out."""
    return is_blown_up(W - rate * optimiser.direction(layer) for layer, W in enumerate(network.weights))


def neuron_by_neuron(example: Worked) -> Iterator[Step]:
    state = example.state
    layers = [[(layer, neuron) for neuron in range(width)] for layer, width in enumerate(state.network.widths)]
    start = step(state, worked.tell_inputs(example), Line.FORWARD, NEURON)

    def like_start(told: Teller, line: Line) -> Step:
        return Step(told, line, start.model, start.metrics, NEURON, start.moment)

    yield start
    yield from (like_start(worked.tell_forward(example, *place), Line.FORWARD) for layer in layers for place in layer)
    yield like_start(worked.tell_loss(example), Line.LOSS)
    yield from (
        like_start(worked.tell_delta(example, *place), Line.BACKWARD) for layer in reversed(layers) for place in layer
    )


def step(state: State, told: Teller, line: Line, grain: int, **metrics: float) -> Step:
    """The learning rate reported is the one that led here, so that a change leaves this step as it was."""
    rate = state.problem.settings.rate_at(max(state.moment - 1, 0))
    return Step(told, line, state.model, {"learning_rate": rate, **metrics}, grain, state.moment)
