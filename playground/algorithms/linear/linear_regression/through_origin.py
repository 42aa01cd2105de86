"""Least squares with no intercept: the normal equations of the other terms alone."""

from dataclasses import replace
from functools import partial

import numpy as np

from playground.algorithms.linear.linear_regression import working
from playground.algorithms.linear.linear_regression.closed_form import solution
from playground.algorithms.linear.linear_regression.model import WeightedSum
from playground.algorithms.linear.linear_regression.pictures import WHOLE, moved, mse, picture
from playground.algorithms.linear.objective import Objective
from playground.core.charts import Table
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Telling, told_later
from playground.printing.arithmetic import tex_quotient
from playground.textbook.arrays import Array
from playground.textbook.linear.least_squares import Orthogonalised, least_squares
from playground.wording import num


class OriginLine(Pseudocode):
    START = "start with θ = 0; θ₀ stays 0"
    ADD = "add what is new in a term, q, × Σqr / Σq²"
    REPEAT = "repeat until every term is in"


def through_origin(objective: Objective) -> Steps:
    theta, basis, unique = objective.zero, objective.basis, True
    yield Step(tell_start(objective), OriginLine.START, WeightedSum(theta, basis), grain=WHOLE)
    for event in least_squares(objective.X[:, 1:], objective.Y):
        if isinstance(event, Orthogonalised):
            part, unique = event, unique and event.qq > 0
            continue
        before, theta = theta, np.append(0, event.theta)
        yield Step(tell_term(objective, before, theta, part), OriginLine.ADD, WeightedSum(theta, basis), grain=WHOLE)
    yield Step(tell_solved(objective, theta, unique), OriginLine.REPEAT, WeightedSum(theta, basis), grain=WHOLE)
    return "solved" if unique else "not unique"


@told_later
def tell_start(objective: Objective) -> Telling:
    theta, inputs = objective.zero, "scaled input" if objective.data.scaler else "input"
    caption = (
        f"With no intercept, the fit must give 0 where every {inputs} is 0. "
        f"Predicting 0 everywhere has an MSE of {num(mse(objective, theta))}."
    )
    yield caption
    story = picture(objective, theta, caption, [r"\theta_0 = 0"], [objective.basis.table(theta)])
    return replace(story, working=partial(working.residual_tables, objective, theta))


@told_later
def tell_term(objective: Objective, before: Array, after: Array, part: Orthogonalised) -> Telling:
    term, basis = part.term + 1, objective.basis
    caption = f"The term {basis.name(term)} brings nothing new, so its weight stays 0."
    formula = [r"\sum q^2 = 0"]
    if part.qq:
        caption = f"The best weight for {basis.name(term)} is {num(after[term])}. "
        caption += f"The MSE is now {num(mse(objective, after))}."
        rule = r"\sum x\,y \,/ \sum x^2" if term == 1 else r"\sum q\,r \,/ \sum q^2"
        formula = [rf"\theta_{{{term}}} = {rule}", f"= {tex_quotient(part.qr, part.qq, after[term])}"]
    yield caption
    story = picture(objective, after, caption, formula, [basis.table(after, [term])])
    return moved(objective, replace(story, working=partial(sum_tables, objective, before, part)), before, after)


def sum_tables(objective: Objective, before: Array, part: Orthogonalised) -> list[Table]:
    if part.term:
        with_intercept = part._replace(term=part.term + 1, combination=np.append(0, part.combination))
        return working.slope_tables(objective, before, with_intercept)
    x, y = objective.X[:, 1], objective.Y
    columns = {"x": x, "y": y, "x y": x * y, "x²": x**2}
    return [working.summed(f"Sums for the weight of {objective.basis.name(1)}", objective, columns)]


@told_later
def tell_solved(objective: Objective, theta: Array, unique: bool) -> Telling:
    error = num(mse(objective, theta))
    caption = f"This is the least-squares fit through the origin: with no intercept, no MSE is below its {error}."
    caption += " Other weights do as well, since XᵀX has no inverse." * (not unique)
    yield caption
    return solution(objective, theta, caption, [objective.basis.table(theta)], first_term=1)
