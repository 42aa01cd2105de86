"""The tables of linear regression by hand."""

from dataclasses import replace

import numpy as np

from playground.algorithms.linear.descent import GradientStep
from playground.algorithms.linear.descent_working import (
    MOST_TERMS,
    batch_of,
    errors_in,
    input_columns,
    loss_table,
    point_rows,
)
from playground.algorithms.linear.linear_regression.pictures import errors_of
from playground.algorithms.linear.objective import Objective
from playground.algorithms.shared.decimals import alike
from playground.core.charts import Table
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.linear.least_squares import Orthogonalised, normal_system

WORST_CONDITION = 1e9  # of a matrix whose inverse is right in every digit shown


def prediction_table(objective: Objective, step: GradientStep) -> Table:
    rows, [errors] = batch_of(objective, step), errors_in(objective, step)
    y = objective.Y[rows]
    columns = input_columns(objective, rows)
    columns |= {"y": y, "ŷ = θ·x": ties.zeroed(y + errors, np.abs(y)), "ŷ − y": errors, "(ŷ − y)²": errors**2}
    return loss_table("Predictions and errors", objective, step, columns)


def summed(title: str, objective: Objective, columns: dict[str, Array], mean: bool = False) -> Table:
    """A row for each point, and then the columns' sums."""
    size = len(objective.X)
    sums = np.array([ties.zeroed(each.sum(), ties.SUMMED * np.abs(each).sum()) for each in columns.values()])
    foot = {"sum": sums, "mean": sums / size} if mean else {"sum": sums}
    cells = point_rows(objective, np.arange(size), columns, foot)
    return Table(title, ("point", *columns), cells, [len(cells) - 1])


def mean_tables(objective: Objective) -> list[Table]:
    columns = input_columns(objective, np.arange(len(objective.X))) | {"y": objective.Y}
    return [summed("Means", objective, columns, mean=True)]


def slope_tables(objective: Objective, before: Array, part: Orthogonalised) -> list[Table]:
    """For the first term, q and r are the deviations from the means."""
    X, r = objective.X, 0 - errors_of(objective, before)
    q = ties.zeroed(X @ part.combination, np.abs(X) @ np.abs(part.combination))
    names = ("x − x̄", "y − ȳ", "(x − x̄)(y − ȳ)", "(x − x̄)²") if part.term == 1 else ("q", "r", "q r", "q²")
    columns = dict(zip(names, (q, r, q * r, q**2), strict=True))
    return [summed(f"Sums for the weight of {objective.basis.name(part.term)}", objective, columns)]


def addition_tables(objective: Objective, before: Array, after: Array, part: Orthogonalised) -> list[Table]:
    weights = objective.basis.table(after, [part.term])
    return [*slope_tables(objective, before, part), weights, *residual_tables(objective, after)]


def residual_tables(objective: Objective, theta: Array) -> list[Table]:
    y, residuals = objective.Y, 0 - errors_of(objective, theta)
    columns = {"y": y, "ŷ": ties.zeroed(y - residuals, np.abs(y)), "y − ŷ": residuals, "(y − ŷ)²": residuals**2}
    return [summed("Residuals", objective, columns, mean=True)]


def solution_tables(objective: Objective, theta: Array, first_term: int) -> list[Table]:
    """The lasso has no normal equations."""
    alpha = objective.penalty.l2 * len(objective.X)
    equations = [] if objective.penalty.l1 else normal_equation_tables(objective, theta, alpha, first_term)
    return equations + residual_tables(objective, theta)


def normal_equation_tables(objective: Objective, theta: Array, alpha: float, first_term: int) -> list[Table]:
    """In powers of the inputs themselves, as books write them. `alpha` is ridge's, and spares the intercept."""
    basis = objective.basis
    if len(theta) > MOST_TERMS:
        return []
    if basis.origin.any() and not basis.data.scaler:
        theta, basis = basis.in_canvas_units(theta), replace(basis, origin=0 * basis.origin)
    terms = np.arange(first_term, len(theta))
    X, theta = basis.expand(basis.data.X)[:, terms], theta[terms]
    A, b = map(
        ties.zeroed,
        normal_system(X, objective.Y, alpha * (terms > 0)),
        normal_system(np.abs(X), np.abs(objective.Y)),
    )
    matrix = "(XᵀX + αI)" if alpha else "XᵀX"
    names = [basis.name(term, centred=True) for term in terms.tolist()]

    def table(title: str, header: tuple[str, ...], *columns: Array) -> Table:
        rows = zip(names, np.column_stack([alike(each) for each in columns]).tolist(), strict=True)
        return Table(title, header, [(name, *row) for name, row in rows])

    title = f"Normal equations: {matrix} θ = Xᵀy" + ", with no α for the intercept" * bool(alpha)
    equations = table(title, (matrix, *names, "Xᵀy"), A, b)
    if not np.linalg.cond(A) < WORST_CONDITION:
        return [equations, table("Solution", ("term", "θ"), theta)]
    inverse, symbol = np.linalg.inv(A), f"({matrix.strip('()')})⁻¹"
    inverse = ties.zeroed(inverse, ties.SUMMED * ties.magnitude(inverse))
    return [equations, table(f"Solution: θ = {symbol} Xᵀy", (symbol, *names, "θ"), inverse, theta)]
