"""Training by backpropagation: for each batch a forward pass, a backward pass, and a small step against the gradient.

Every example is learnt from, but only one an epoch is written out neuron by neuron, unless there are very few.
"""

from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np

from playground.algorithms.neural import progress, worked
from playground.algorithms.neural.functions import ACTIVATIONS, Output
from playground.algorithms.neural.network import Network, random_weights
from playground.algorithms.neural.records import Problem, State, Update, Worked
from playground.algorithms.neural.settings import LARGEST_WEIGHT, Settings
from playground.core.algorithm import Data
from playground.core.step import Step, Steps, Teller
from playground.errors import InputError
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.neural.optimisers import SGD, Adam, Optimiser

GRAINS = ("neuron", "batch", "epoch")
NEURON, BATCH, EPOCH = range(3)
METRICS = {"learning_rate": "learning rate", "validation_loss": "validation loss"}
ROW_LIMIT = 20_000
FEW_ROWS = 8  # up to this many, an example of every batch is written out
MOST_BATCHES_TOLD = 30  # in each epoch
MOST_WEIGHTS_KEPT = 2_000_000  # over all the batches told, which bounds the timeline's memory


def pseudocode(settings: Settings, start: str, loss: str) -> tuple[str, ...]:
    update = "g = mean δ·a;  w ← w − η " + ("m/√v" if settings.solver == "adam" else "g")
    return start, "forward: z = b + Σ w·a;  a = f(z)", f"loss: L = {loss}", "backward: δ = f′(z) · Σ w·δ", update


def new_network(data: Data, settings: Settings, output: Output, outputs: int, rng: np.random.Generator) -> Network:
    settings.check_changes()
    inputs = settings.inputs(data.X.shape[1])
    weights = random_weights([len(inputs.names), *settings.hidden_layer_sizes, outputs], rng)
    return Network(inputs, ACTIVATIONS[settings.activation], output, weights)


def split(size: int, settings: Settings, rng: np.random.Generator) -> tuple[Array, Array]:
    """The rows to learn from, and those set aside to tell when to stop."""
    if not settings.early_stopping:
        return np.arange(size), np.arange(0)
    if size < 5:
        raise InputError("Stopping early needs at least 5 training points, so that some can be set aside.")
    validation, train = np.split(rng.permutation(size), [max(1, round(size * settings.validation_fraction))])
    return np.sort(train), np.sort(validation)


def train(problem: Problem, network: Network, rng: np.random.Generator) -> Steps:
    settings = problem.settings
    state = first = State(problem, network).edited()
    optimiser: Optimiser = Adam() if settings.solver == "adam" else SGD()
    yield step(state, progress.tell_start(state), 1, EPOCH)

    best, best_epoch, best_loss = state, 0, np.inf
    for epoch in range(1, settings.max_iter + 1):
        before = state
        state, optimiser, diverged = yield from one_epoch(state, optimiser, rng)
        if diverged:
            yield step(state, progress.tell_divergence(state, epoch), 5, EPOCH)
            return "diverged"
        validation = {}
        if settings.early_stopping:
            validation["validation_loss"] = loss = problem.loss(state.network, problem.validation)
            if not best_epoch or ties.below(loss, best_loss, best_loss):
                best, best_epoch, best_loss = state, epoch, loss
        state = state.then(state.network)
        yield step(state, progress.tell_epoch(state, before, first, epoch), 5, EPOCH, **validation)
        if settings.early_stopping and epoch - best_epoch >= settings.n_iter_no_change:
            break

    if not settings.early_stopping:
        return "finished"
    last, state = state, state.then(best.network)
    yield step(state, progress.tell_best(state, last, best_epoch, epoch), 5, EPOCH, validation_loss=best_loss)
    return "stopped early" if epoch < settings.max_iter else "finished"


def one_epoch(
    state: State, optimiser: Optimiser, rng: np.random.Generator
) -> Generator[Step, None, tuple[State, Optimiser, bool]]:
    """Also returns whether the weights blew up, in which case the state is the last before they did."""
    problem, settings = state.problem, state.problem.settings
    order = rng.permutation(problem.train) if settings.shuffle else problem.train
    size = settings.batch_size or len(order)
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    affordable = MOST_WEIGHTS_KEPT // (settings.max_iter * sum(W.size for W in state.network.weights))

    for number, rows in enumerate(batches):
        network, rate = state.network, settings.rate_at(state.moment)
        written_out = number == 0 or len(order) <= FEW_ROWS  # and so within reach of a hand calculation
        kept = dropout_factors(network, len(rows), settings.dropout, rng)
        with np.errstate(over="ignore", invalid="ignore"):  # divergence is caught below
            forward = network.forward(problem.data.X[rows], kept, exact_zeros=written_out)
            deltas = network.backward(forward, problem.targets[rows])
            optimiser = optimiser.fed(network.gradients(forward, deltas, settings.alpha or 0))
            weights = [W - rate * optimiser.direction(layer) for layer, W in enumerate(network.weights)]
            if written_out:  # with round numbers, a step can take a weight to exactly 0
                weights = [ties.zeroed(new, np.abs(old)) for old, new in zip(network.weights, weights, strict=True)]
        if not all(np.abs(W).max() <= LARGEST_WEIGHT for W in weights):
            return state, optimiser, True

        if written_out:
            yield from neuron_by_neuron(Worked.hardest(state, rows, forward, deltas))
        update = Update(rows, rate, optimiser, state, replace(network, weights=weights))
        state = state.then(update.after)
        if written_out or number < min(affordable, MOST_BATCHES_TOLD):
            yield step(state, progress.tell_update(state, update, number, len(batches)), 5, BATCH)
    return state, optimiser, False


def dropout_factors(network: Network, examples: int, dropout: float, rng: np.random.Generator) -> list[Array]:
    """0 for a neuron that is switched off. The rest are scaled up, so that prediction needs no correction."""
    return [(rng.random((examples, width)) >= dropout) / (1 - dropout) for width in network.widths[:-1] if dropout]


def neuron_by_neuron(example: Worked) -> Iterator[Step]:
    state = example.state
    layers = [[(layer, neuron) for neuron in range(width)] for layer, width in enumerate(state.network.widths)]
    start = step(state, worked.tell_inputs(example), 2, NEURON)

    def like_start(told: Teller, line: int) -> Step:
        return Step(told, line, start.model, start.metrics, NEURON, start.moment)

    yield start
    yield from (like_start(worked.tell_forward(example, *place), 2) for layer in layers for place in layer)
    yield like_start(worked.tell_loss(example), 3)
    yield from (like_start(worked.tell_delta(example, *place), 4) for layer in reversed(layers) for place in layer)


def step(state: State, told: Teller, line: int, grain: int, **metrics: float) -> Step:
    """The learning rate reported is the one that led here, so that a change leaves this step as it was."""
    rate = state.problem.settings.rate_at(max(state.moment - 1, 0))
    return Step(told, line, state.model, {"learning_rate": rate, **metrics}, grain, state.moment)
