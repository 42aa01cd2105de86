"""Linear regression by gradient descent."""

import operator
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from playground.algorithms.linear.descent import State, descend
from playground.algorithms.linear.descent_captions import (
    ending,
    gradient_formula,
    start_words,
    update_caption,
    update_formula,
)
from playground.algorithms.linear.descent_parameters import Line
from playground.algorithms.linear.descent_working import batch_of, descent_tables
from playground.algorithms.linear.linear_regression import pictures
from playground.algorithms.linear.linear_regression.model import WeightedSum
from playground.algorithms.linear.linear_regression.pictures import EXAMPLES, WHOLE, errors_of, mse
from playground.algorithms.linear.linear_regression.working import prediction_table
from playground.algorithms.linear.objective import Objective
from playground.algorithms.linear.surface import surface_at
from playground.algorithms.shared.dot_products import dot_lines, dot_operands
from playground.core.marks import Labels, Mark, Rings, Segments
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.core.working import MOST_ROWS
from playground.printing.estimates import estimate
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.wording import num, tex

LOSSES = {"mean": r"\text{MSE}", "half-mean": r"\text{MSE} / 2", "sum": r"\text{SSE}", "half-sum": r"\text{SSE} / 2"}


def by_descent(objective: Objective, parameters: Any, rng: np.random.Generator) -> Steps:
    tellers = dict(zip(Line, (tell_start, tell_errors, tell_gradient, tell_update, tell_end), strict=True))
    for state in descend(objective, parameters, rng):
        step, whole = state.step, not state.is_pending
        if whole:
            model = WeightedSum(step.after, objective.basis)
        if step.loss is not None:
            metrics = {"loss": step.loss}
        elif whole and len(objective.X) <= MOST_ROWS:  # on more, it waits for the end of the epoch
            metrics = {"loss": objective.loss(step.after)}
        yield Step(tellers[state.line](state), state.line, model, metrics, WHOLE if whole else 0)
    return step.outcome


def picture(
    state: State[Objective], caption: str, formula: list[str], *marks: Mark, focus: Sequence[int] = ()
) -> Story:
    """`focus` is in the table of weights."""
    charts = [surface_at(state), state.objective.basis.table(state.theta, focus)]
    story = pictures.picture(state.objective, state.theta, caption, formula, charts, *marks)
    return replace(story, working=partial(descent_tables, state, prediction_table, "ŷ − y"))


@told_later
def tell_start(state: State[Objective]) -> Telling:
    objective, start = state.objective, state.theta
    error = mse(objective, start)
    caption = f"Every weight starts at 0, so every prediction is 0. The mean squared error (MSE) is {num(error)}."
    if pictures.shows_squares(objective):
        caption = (
            "Which line fits best? Each square stands on a residual, and their mean area is the mean squared error "
            f"(MSE): {num(error)} for this first line."
        )
    elif start.any():
        caption = f"{start_words(start, objective.basis)}, where the MSE is {num(error)}."
    yield caption
    loss = f"L = {LOSSES[objective.reduction]} = {tex(error * objective.times_mean())}"
    formula = [r"\hat y = \theta \cdot x = \theta_0 + \theta_1 x_1 + \cdots", loss]
    if cost := objective.penalty.cost(start):
        formula[1] = rf"L = \text{{MSE}} + \text{{penalty}} = {tex(error + cost)}"
    return picture(state, caption, formula)


@told_later
def tell_errors(state: State[Objective]) -> Telling:
    objective, data, theta = state.objective, state.objective.data, state.theta
    errors, scale = errors_of(objective, theta), WeightedSum(theta, objective.basis).scale
    batch = batch_of(objective, state.step)
    i = int(batch[ties.argmax(np.abs(errors[batch]), scale)])
    which = "The largest residual" if len(batch) == len(errors) else "This batch's largest residual"
    which = "The next residual" if len(batch) == 1 else which
    error, x = errors[i], ties.zeroed(objective.X[i], 100 * objective.basis.reach)
    guess, truth = operands(error, operator.sub, ties.zeroed(x @ theta, scale), data.y[i])
    caption = (
        f"{which} is at {data.name(i)}: the prediction is {num(guess)} and the target {num(truth)}. "
        f"The MSE is {num(errors @ errors / len(errors))}."
    )
    yield caption
    formula = [*dot_lines(r"\hat y", tex(guess), *dot_operands(guess, theta, x)), rf"\hat y - y = {tex(error)}"]
    marks = [
        Rings([i], label="largest residual" if len(batch) > 1 else "this point", role="focus"),
        Labels([i], [f"off by {num(abs(error))}"], role="focus"),
    ]
    return picture(state, caption, formula, *marks)


@told_later
def tell_gradient(state: State[Objective]) -> Telling:
    objective, step, _ = state
    basis, theta, slopes = objective.basis, step.before, step.gradient
    steepest = int(ties.argmax(np.abs(slopes), objective.gradient_scale.min()))
    caption = (
        f"The gradient says how the loss changes with each weight. It is steepest, {num(estimate(slopes[steepest]))}, "
        f"for {basis.symbol(steepest)}, which should go {'down' if slopes[steepest] > 0 else 'up'}."
    )
    if not slopes.any():
        caption = "The gradient says how the loss changes with each weight. It is 0 for all of them."
    yield caption
    batch = batch_of(objective, step)
    pulls = np.abs((objective.X @ theta - basis.data.y) * objective.X[:, steepest])[batch]
    mark: Mark = Rings(batch[np.argsort(-pulls)[:EXAMPLES]], label="largest gradients", role="focus")
    if pictures.one_input(objective):
        xs = np.linspace(basis.data.X.min(axis=0), basis.data.X.max(axis=0), 2 * EXAMPLES)
        heights, downhill = basis.expand(xs) @ theta, -basis.expand(xs) @ slopes
        # Late steps are too small to see, so the arrows have a least length.
        stretch = max(step.rate, 0.5 * basis.data.y.std() / max(np.abs(downhill).max(), 1e-100))
        tails, tips = (np.column_stack([xs, ys]) for ys in (heights, heights + stretch * downhill))
        mark = Segments(tails, tips, arrows=True, label="negative gradient", role="focus")
    formula = gradient_formula(step, objective, r"2\,(\hat y - y)\,x")
    return picture(state, caption, formula, mark, focus=[steepest])


@told_later
def tell_update(state: State[Objective]) -> Telling:
    objective, step, _ = state
    yield (caption := update_caption(step, objective.data))
    story = picture(state, caption, update_formula(step, objective))
    return pictures.moved(objective, story, step.before, step.after)


@told_later
def tell_end(state: State[Objective]) -> Telling:
    yield (caption := ending(state.step, state.objective))
    formula, marks = pictures.equation(state.objective, state.theta)
    return picture(state, caption, formula, *marks)
