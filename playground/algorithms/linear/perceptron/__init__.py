"""The perceptron's narrator. With more than two classes there is one perceptron for each."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from playground.algorithms.linear.perceptron.captions import (
    tell_epoch,
    tell_mistakes,
    tell_score,
    tell_start,
    tell_update,
)
from playground.algorithms.linear.perceptron.model import Hyperplanes, State, Visit
from playground.algorithms.linear.perceptron.parameters import (
    HOPELESS_EPOCHS,
    USUAL_EPOCHS,
    Line,
    Parameters,
    pseudocode,
)
from playground.algorithms.linear.perceptron.separability import separable, separable_with_bias
from playground.algorithms.shared.dot_products import input_sizes
from playground.algorithms.shared.one_vs_rest import BinaryProblem, binary_problems, one_vs_rest
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.step import Step, Steps
from playground.core.working import MOST_ROWS
from playground.data.dataset import Dataset, drawn
from playground.errors import InputError
from playground.textbook.linear import perceptron as textbook

UPDATE, EPOCH = 1, 2


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X = np.column_stack([np.ones(len(data.X)), data.X])
    start = np.array(parameters.weights or np.zeros(X.shape[1]))
    if len(start) != X.shape[1]:
        raise InputError(f"The starting θ needs {X.shape[1]} numbers: the bias, then one weight for each feature.")
    scales = np.append(1, input_sizes(data))
    eta = parameters.step if parameters.train_bias else parameters.step * (np.arange(len(start)) > 0)
    by_hand = len(X) <= MOST_ROWS
    order = (lambda n: rng.permutation(n).tolist()) if parameters.shuffle else range
    learn = partial(textbook.perceptron, order=order) if parameters.mode == "online" else textbook.batch_perceptron

    def train(problem: BinaryProblem, model: Hyperplanes) -> Generator[Step, None, tuple[Hyperplanes, str]]:
        zero_scores = model.zero_scores
        model = model.with_row(problem.column, start, parameters.step * scales)
        state, shown = State(data, parameters, problem, model, [], 0, []), model.drawable
        yield Step(tell_start(state), Line.START, shown, grain=EPOCH)
        metrics = {"mistakes": 0}
        scoring = Line.SCORE  # looked up once, since an enum is slow and nearly every step is this line
        for event in learn(X, problem.y, start, eta, parameters.is_mistake, scales=scales):
            if isinstance(event, textbook.Scored):
                cause: textbook.Scored | textbook.Summed = event
                i, score, mistake = event
                if mistake:
                    metrics = {"mistakes": metrics["mistakes"] + 1}
                zero_scores += not score
                if by_hand:
                    state.visits.append(Visit(event, state.theta))
                yield Step(partial(tell_score, state, i, score, mistake), scoring, shown, metrics)
            elif isinstance(event, textbook.Updated):
                shown = state.model.with_row(problem.column, event.theta, event.scales)
                before = state
                state = State(data, parameters, problem, shown, state.mistakes, state.epochs, state.visits)
                yield Step(tell_update(before, state, cause), Line.UPDATE, shown, metrics, UPDATE)
            elif isinstance(event, textbook.Summed):
                cause, metrics = event, {"mistakes": int(event.wrong.sum())}
                yield Step(tell_mistakes(state, event), Line.SCORE, shown, metrics)
            else:
                state.mistakes.append(event.mistakes)
                state = state._replace(epochs=state.epochs + 1, model=replace(state.model, zero_scores=zero_scores))
                outcome = outcome_of(state)
                yield Step(tell_epoch(state, outcome), Line.REPEAT, state.model, metrics, EPOCH)
                if outcome:
                    break
                state, shown = state._replace(visits=[]), state.model.drawable
                metrics = {"mistakes": 0}
        return state.model, outcome

    zeros = np.zeros((len(data.classes), len(start)))
    return one_vs_rest(data, Hyperplanes(zeros, data.classes, np.abs(start), 0, parameters.includes_zero), train)


def outcome_of(state: State) -> str:
    """Empty if there is to be another epoch."""
    limit = state.parameters.max_iter
    if not state.mistakes[-1]:
        return "converged"
    if state.epochs not in ((limit,) if limit else (HOPELESS_EPOCHS, USUAL_EPOCHS)):
        return ""
    X, y = state.data.X, state.problem.y
    if not (separable(X, y) if state.parameters.train_bias else separable_with_bias(X, y, state.theta[0])):
        return "not separable"
    return "out of epochs" if limit or state.epochs == USUAL_EPOCHS else ""


def may_round_a_tie(data: Data, parameters: Parameters, steps: Sequence[Step]) -> bool:
    """Whether a score is 0 by hand, from numbers such as 0.1 that plain floats cannot hold."""
    last = steps[-1].model
    if not (np.append(data.X, parameters.eta0) * 2**10 % 1).any() or not isinstance(last, Hyperplanes):
        return False
    runner_up, top = np.sort(last.scores(data.X))[:, -2:].T
    return bool(last.zero_scores > len(binary_problems(data)) or (runner_up == top).any())  # each starts with a 0


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    if parameters.mode == "batch" or parameters.rule != "sign" or any(parameters.weights) or not parameters.train_bias:
        return None
    usual = {USUAL_EPOCHS if separable(data.X, problem.y) else HOPELESS_EPOCHS for problem in binary_problems(data)}
    epochs = {parameters.max_iter} if parameters.max_iter else usual  # scikit-learn has one limit for all classes
    settings = {"eta0": parameters.eta0, "max_iter": min(epochs), "shuffle": parameters.shuffle, "tol": None}
    exact = not parameters.shuffle and len(epochs) == 1 and not may_round_a_tie(data, parameters, steps)
    return Twin("sklearn.linear_model.Perceptron", settings, exact=exact)


def round_the_origin() -> Dataset:
    """In whole numbers, for working by hand, and spread so that θ stays on the canvas."""
    x1 = [-4, 4, 4, -3, -5, 0, 1, 3, 2, 5, 6, -6, -6, 4]
    x2 = [3, -1, -2, -2, -3, -3, -4, -2, 4, -1, 3, -1, -2, 4]
    y = [0, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 1]
    return drawn("Round the origin", np.column_stack([x1, x2]), np.array(y))


PERCEPTRON = Algorithm(
    id="perceptron",
    title="Perceptron",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=narrate,
    code=(textbook.perceptron, textbook.batch_perceptron),
    pseudocode=pseudocode,
    grains=("point", "update", "epoch"),
    setup_stops=1,
    opening_grain=UPDATE,
    metrics={"mistakes": "mistakes"},
    plotted_only=("mistakes",),  # an epoch's count so far would seem to contradict the crosses
    twin=twin,
    has_given_start=lambda parameters: bool(parameters.weights),
    works=Example(
        round_the_origin,
        "A straight line can separate these classes, so the perceptron is sure to find one. "
        "A wider margin usually means fewer updates.",
    ),
    fails=Example(
        "xor",
        "No straight line can separate the XOR classes. "
        "The perceptron never converges, and its last line may be a poor one.",
    ),
)
