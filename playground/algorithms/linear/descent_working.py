"""The tables of one update by gradient descent: each point's share of the gradient, and the new weights."""

import math
from collections.abc import Callable
from itertools import islice

import numpy as np

from playground.algorithms.linear.descent import GradientStep, Loss, State
from playground.algorithms.linear.descent_parameters import Line
from playground.algorithms.linear.objective import EVERY_ROW, Objective
from playground.algorithms.shared.decimals import by_column, precise
from playground.core.charts import Table
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.linear.gradient_descent import Predicted
from playground.textbook.linear.learning_rates import constant
from playground.wording import num, subscript

MOST_TERMS = 6  # that get a column each
MOST_WEIGHTS = 30  # that get a row each
MOST_CLASSES = 4  # that get tables of their own


def descent_tables(state: State[Loss], losses: Callable[[Loss, GradientStep], Table], error: str) -> list[Table]:
    """`losses` tabulates the points before an update, and `error` is how a point's error is written."""
    objective, step, line = state
    if line is Line.PREDICT:
        return [losses(objective, step)]
    if line is Line.GRADIENT:
        return gradient_tables(objective, step, error)
    if line is Line.UPDATE:
        return [losses(objective, step), *gradient_tables(objective, step, error), *update_tables(objective, step)]
    return [losses(objective, GradientStep(1, 1, EVERY_ROW, [step.after]))]  # of an update that is yet to be made


def batch_of(objective: Objective, step: GradientStep) -> Array:
    return np.arange(len(objective.X))[step.rows]


def errors_in(objective: Objective, step: GradientStep) -> Array:
    """(outputs, batch): prediction − truth. A run does not keep them, so the textbook is asked again."""
    _, predicted = islice(objective.descent(step.before, constant(step.rate), [step.rows]), 2)
    assert isinstance(predicted, Predicted)
    scale = np.abs(step.before) @ np.abs(objective.X[step.rows]).T if not objective.data.classes else 0
    return np.atleast_2d(ties.zeroed(predicted.errors, scale))


def input_heading(name: str, index: int) -> str:
    return subscript("x", index) + ("" if name in ("x", f"x{index}") else f" ({name})")


def input_columns(objective: Objective, rows: Array) -> dict[str, Array]:
    """The terms but the intercept, if there is room for them."""
    terms = range(1, objective.X.shape[1]) if objective.X.shape[1] <= MOST_TERMS else ()
    X = ties.zeroed(objective.X[rows], 100 * objective.basis.reach)
    return {input_heading(objective.basis.name(j), j): X[:, j] for j in terms}


def point_rows(
    objective: Objective, rows: Array, columns: dict[str, Array], foot: dict[str, Array] | None = None
) -> list[tuple[str, ...]]:
    """`foot` holds further rows by name, such as the sums."""
    values = np.vstack([np.column_stack(list(columns.values())), *(foot or {}).values()])
    names = [*map(objective.data.label, rows), *(foot or ())]
    return [(name, *cells) for name, cells in zip(names, by_column(values), strict=True)]


def loss_table(title: str, objective: Objective, step: GradientStep, columns: dict[str, Array]) -> Table:
    """The last of the `columns` holds the points' losses, which its foot adds up."""
    *others, losses = columns.values()
    divisor, cost = objective.divisor(len(losses)), objective.penalty.cost(step.before)
    rule = f"L = sum{f' / {divisor}' * (divisor > 1)}{' + penalty' * bool(cost)}"
    lines = [("sum", losses.sum()), *[("penalty", cost)] * bool(cost), (rule, objective.loss(step.before, step.rows))]
    foot = [(name, *[""] * len(others), precise(value)) for name, value in lines]
    return Table(title, ("point", *columns), point_rows(objective, batch_of(objective, step), columns) + foot)


def titles(objective: Objective, title: str) -> list[str]:
    """One for each row of θ that is shown."""
    if len(np.atleast_2d(objective.zero)) == 1:
        return [title]
    return [f"{title}: {name}" for name in objective.data.classes[:MOST_CLASSES]]


def gradient_tables(objective: Objective, step: GradientStep, error: str) -> list[Table]:
    rows = batch_of(objective, step)
    terms = range(0 if objective.trains_intercept else 1, min(objective.X.shape[1], MOST_TERMS))
    X = ties.zeroed(objective.X[rows], 100 * objective.basis.reach)
    top, bottom = objective.error_slope, objective.divisor(len(rows))
    top, bottom = top // math.gcd(top, bottom), bottom // math.gcd(top, bottom)
    rule = f"{f'{top} · ' * (top > 1)}sum{f' / {bottom}' * (bottom > 1)}{' + penalty' * bool(objective.penalty.l2)}"
    headings = [f"({error}) {subscript('x', j)}" if j else error for j in terms]
    decays, gradients = map(np.atleast_2d, (objective.penalty.gradient(step.before), step.gradient))
    errors, tables = errors_in(objective, step), []
    for k, title in enumerate(titles(objective, "Partial derivatives")):
        products = errors[k, :, None] * X
        foot = {"sum": ties.zeroed(products.sum(axis=0), np.abs(products).sum(axis=0))}
        foot |= {"penalty": decays[k]} if objective.penalty.l2 else {}
        foot[f"∂L/∂θ = {rule}"] = gradients[k]
        columns = dict(zip(headings, products.T[terms], strict=True))
        cells = point_rows(objective, rows, columns, {name: values[terms] for name, values in foot.items()})
        tables.append(Table(title, ("point", *headings), cells, [len(cells) - 1]))
    return tables


def update_tables(objective: Objective, step: GradientStep) -> list[Table]:
    if not math.isfinite(step.losses[1]):  # the step was not taken
        return []
    header = ("weight", "before", "∂L/∂θ", "−η ∂L/∂θ", "after shrinking" if objective.penalty.l1 else "after")
    columns = np.stack([step.before, step.gradient, 0 - step.rate * step.gradient, step.after], axis=-1)
    first = 0 if objective.trains_intercept else 1
    by_class = columns.reshape(-1, *columns.shape[-2:])[:MOST_CLASSES, :MOST_WEIGHTS]
    return [
        Table(title, header, [(objective.basis.symbol(j), *row) for j, row in enumerate(by_column(weights))][first:])
        for title, weights in zip(titles(objective, f"Update with η = {num(step.rate)}"), by_class, strict=True)
    ]
