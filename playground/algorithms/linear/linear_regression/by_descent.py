"""Linear regression by gradient descent."""

import operator
from typing import Any

import numpy as np

from playground.algorithms.linear.descent import GradientStep, Line, in_one_batch
from playground.algorithms.linear.descent_captions import (
    ending,
    gradient_formula,
    start_words,
    update_caption,
    update_formula,
)
from playground.algorithms.linear.linear_regression.model import WeightedSum
from playground.algorithms.linear.linear_regression.pictures import (
    EXAMPLES,
    WHOLE,
    errors_of,
    moved,
    mse,
    one_input,
    picture,
    result,
    shows_squares,
)
from playground.algorithms.linear.objective import Objective
from playground.algorithms.linear.surface import surface, surface_after, surface_before
from playground.algorithms.shared.dot_products import dot_lines, dot_operands
from playground.core.marks import Labels, Mark, Rings, Segments
from playground.core.step import Step, Steps, Telling, told_later
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.wording import num, tex


def by_descent(objective: Objective, parameters: Any) -> Steps:
    start = objective.start(parameters.intercept_init, parameters.coef_init)
    tellers = dict(zip(Line, (tell_start, tell_errors, tell_gradient, tell_update, tell_end), strict=True))
    for line, step in in_one_batch(objective, start, parameters.eta0, parameters.max_iter):
        if step.loss is not None:
            model, metrics = WeightedSum(step.after, objective.basis), {"loss": step.loss}
        yield Step(tellers[line](objective, step), line, model, metrics, 0 if step.loss is None else WHOLE)
    return step.outcome


@told_later
def tell_start(objective: Objective, step: GradientStep) -> Telling:
    start, error = step.after, mse(objective, step.after)
    caption = f"Every weight starts at 0, so every prediction is 0. The mean squared error (MSE) is {num(error)}."
    if shows_squares(objective):
        caption = (
            "Which line fits best? Each square stands on a residual, and their mean area is the mean squared error "
            f"(MSE): {num(error)} for this first line."
        )
    elif start.any():
        caption = f"{start_words(start, objective.basis)}, where the MSE is {num(error)}."
    yield caption
    formula = [r"\hat y = \theta \cdot x = \theta_0 + \theta_1 x_1 + \cdots", rf"L = \text{{MSE}} = {tex(error)}"]
    if cost := objective.penalty.cost(start):
        formula[1] = rf"L = \text{{MSE}} + \text{{penalty}} = {tex(error + cost)}"
    return picture(objective, start, caption, formula, [surface(objective, [start]), objective.basis.table(start)])


@told_later
def tell_errors(objective: Objective, step: GradientStep) -> Telling:
    data, theta = objective.data, step.before
    errors, scale = errors_of(objective, theta), WeightedSum(theta, objective.basis).scale
    i = int(ties.argmax(np.abs(errors), scale))
    error, x = errors[i], ties.zeroed(objective.X[i], 100 * objective.basis.reach)
    guess, truth = operands(error, operator.sub, ties.zeroed(x @ theta, scale), data.y[i])
    caption = (
        f"The largest residual is at {data.name(i)}: the prediction is {num(guess)} and the target {num(truth)}. "
        f"The MSE is {num(errors @ errors / len(errors))}."
    )
    yield caption
    formula = [*dot_lines(r"\hat y", tex(guess), *dot_operands(guess, theta, x)), rf"\hat y - y = {tex(error)}"]
    marks = [
        Rings([i], label="largest residual", role="focus"),
        Labels([i], [f"off by {num(abs(error))}"], role="focus"),
    ]
    return picture(
        objective, theta, caption, formula, [surface_before(objective, step), objective.basis.table(theta)], *marks
    )


@told_later
def tell_gradient(objective: Objective, step: GradientStep) -> Telling:
    basis, theta, slopes = objective.basis, step.before, step.gradient
    steepest = int(ties.argmax(np.abs(slopes), objective.gradient_scale.min()))
    caption = (
        f"The gradient says how the loss changes with each weight. It is steepest, {num(slopes[steepest])}, "
        f"for {basis.symbol(steepest)}, which should go {'down' if slopes[steepest] > 0 else 'up'}."
    )
    if not slopes.any():
        caption = "The gradient says how the loss changes with each weight. It is 0 for all of them."
    yield caption
    pulls = np.abs((objective.X @ theta - basis.data.y) * objective.X[:, steepest])
    mark: Mark = Rings(np.argsort(-pulls)[:EXAMPLES], label="largest gradients", role="focus")
    if one_input(objective):
        xs = np.linspace(basis.data.X.min(axis=0), basis.data.X.max(axis=0), 2 * EXAMPLES)
        heights, downhill = basis.expand(xs) @ theta, -basis.expand(xs) @ slopes
        # Late steps are too small to see, so the arrows have a least length.
        stretch = max(step.rate, 0.5 * basis.data.y.std() / max(np.abs(downhill).max(), 1e-100))
        tails, tips = (np.column_stack([xs, ys]) for ys in (heights, heights + stretch * downhill))
        mark = Segments(tails, tips, arrows=True, label="negative gradient", role="focus")
    formula = gradient_formula(step, objective, r"2\,(\hat y - y)\,x")
    return picture(
        objective,
        theta,
        caption,
        formula,
        [surface_before(objective, step, True), basis.table(theta, [steepest])],
        mark,
    )


@told_later
def tell_update(objective: Objective, step: GradientStep) -> Telling:
    yield (caption := update_caption(step))
    formula = update_formula(step, objective)
    story = picture(
        objective, step.after, caption, formula, [surface_after(objective, step), objective.basis.table(step.after)]
    )
    return moved(objective, story, step.before, step.after)


@told_later
def tell_end(objective: Objective, step: GradientStep) -> Telling:
    yield (caption := ending(step, objective))
    return result(objective, step.after, caption, [surface_after(objective, step), objective.basis.table(step.after)])
