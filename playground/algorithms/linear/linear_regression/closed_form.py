"""Linear regression solved exactly: a term at a time, or with a penalty, for ever weaker ones."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from playground.algorithms.linear.linear_regression import working
from playground.algorithms.linear.linear_regression.model import WeightedSum
from playground.algorithms.linear.linear_regression.pictures import (
    EXAMPLES,
    WHOLE,
    equation,
    moved,
    mse,
    one_input,
    paths,
    picture,
)
from playground.algorithms.linear.objective import Objective
from playground.algorithms.linear.surface import surface
from playground.algorithms.shared.dot_products import input_sizes
from playground.core.charts import Chart
from playground.core.marks import Boxes, Mark, Rings, Sketch
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.arithmetic import tex_quotient
from playground.printing.estimates import estimate
from playground.printing.rounding import operands, to_within
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.linear.least_squares import Orthogonalised, least_squares
from playground.textbook.linear.penalties import Penalty
from playground.textbook.linear.ridge_and_lasso import penalty_path
from playground.wording import Rounded, count, factor, num, tex, tex_vector

Trail = Sequence[Array]  # θ after each step so far


class TermLine(Pseudocode):
    MEAN = "predict the mean; r is the residual"
    NEW_PART = "q = what is new in the next term"
    ADD = "add q, times Σqr / Σq²"
    REPEAT = "repeat until every term is in"


class PathLine(Pseudocode):
    MEAN = "a huge α leaves only the mean"
    SOLVE = "lower α: solve for θ; weak weights stay 0"
    REPEAT = "repeat down to the chosen α"


def term_by_term(objective: Objective) -> Steps:
    trail: Trail = ()
    basis, skipped = objective.basis, 0
    for event in least_squares(objective.X, objective.Y):
        if isinstance(event, Orthogonalised):
            part = event
            if trail:
                yield Step(tell_new_part(objective, trail, part), TermLine.NEW_PART, WeightedSum(trail[-1], basis))
            continue
        trail, model = (*trail, event.theta), WeightedSum(event.theta, basis)
        if part.term == 0:
            yield Step(tell_mean(objective, trail), TermLine.MEAN, model, grain=WHOLE)
        elif part.qq:
            yield Step(tell_addition(objective, trail, part), TermLine.ADD, model, grain=WHOLE)
        else:
            skipped += 1
    yield Step(tell_solved(objective, trail, skipped), TermLine.REPEAT, model, grain=WHOLE)
    return "not unique" if skipped else "solved"


def input_mean(objective: Objective) -> float:
    """Of the first term."""
    return float(ties.zeroed(objective.X[:, 1].mean(), input_sizes(objective.data)[0]))


def term_charts(objective: Objective, trail: Trail, focus: Sequence[int] = ()) -> list[Chart]:
    table, terms = objective.basis.table(trail[-1], focus), len(trail[0])
    if terms <= 3 and objective.basis.degree == 1:
        return [surface(objective, trail), table]
    return [table, paths(objective, np.arange(terms), trail, "terms added")]


@told_later
def tell_mean(objective: Objective, trail: Trail) -> Telling:
    data, origin = objective.data, objective.basis.origin
    mean = estimate(trail[0][0], np.ptp(data.y) / 200 or np.inf)
    caption = f"Before looking at any input, the best prediction of {data.target} is its mean, {num(mean)}."
    if origin.any():
        start = num(Rounded(origin[0])) if len(origin) == 1 else "the data's middle"
        caption += f" Powers will be measured from {start}, which keeps them small."
    else:
        caption += " The MSE is the mean square of the residuals r."
    yield caption
    formula = [
        rf"\theta_0 = \bar y = {tex_quotient(data.y.sum() if mean else 0, len(data.y), mean)}",
        rf"\text{{MSE}} = \frac{{1}}{{{len(data.y)}}} \sum r^2 = {tex(mse(objective, trail[0]))}",
    ]
    story = picture(objective, trail[0], caption, formula, term_charts(objective, trail, [0]))
    return replace(story, working=partial(working.mean_tables, objective))


@told_later
def tell_new_part(objective: Objective, trail: Trail, part: Orthogonalised) -> Telling:
    basis, y, X, index = objective.basis, objective.Y, objective.X, part.term
    name = basis.name(index)
    if not part.qq:
        cause = "never varies" if not np.ptp(X[:, index]) else "can be made from the earlier terms at these points"
        caption = f"The term {name} {cause}. It brings nothing new, so its weight stays 0."
        yield caption
        return picture(objective, trail[-1], caption, [r"\sum q^2 = 0"], term_charts(objective, trail, [index]))
    meaning = f"{name} less its mean" if index == 1 else f"the part of {name} that the earlier terms cannot imitate"
    trend = "Where q is high the points tend to lie " + ("above" if part.qr > 0 else "below") + " the fit"
    if not part.qr:
        trend = "The residuals neither rise nor fall with q"
    caption = f"Can {name} explain the residuals r? Let q be {meaning}. {trend}: Σqr = {num(part.qr)}."
    yield caption
    q = X @ part.combination
    products = q * (y - X @ trail[-1])
    formula = [rf"\sum q\,r = {tex(part.qr)}", rf"\sum q^2 = {tex(part.qq)}"]
    mark: Mark = Rings(np.argsort(-np.abs(products))[:EXAMPLES], label="largest q × r", role="focus")
    if one_input(objective) and index == 1:
        shown = np.argsort(q)[np.linspace(0, len(q) - 1, EXAMPLES).round().astype(int)]
        corners = np.column_stack([basis.data.X[shown], y[shown]])
        centre = np.tile([basis.data.X.mean(), y.mean()], (EXAMPLES, 1))
        mark = Boxes(centre, corners, label="q × r of a few points", role="focus")
        mean = to_within(input_mean(objective) + basis.origin[0], 1e-3 * q.std())
        formula.insert(0, rf"q = x - \bar x = x - {factor(mean)}")
    elif one_input(objective):
        shape = part.combination * (y.std() or 1) / np.abs(q).max()
        shape[0] += y.mean()
        mark = Sketch(WeightedSum(shape, basis), label="shape of q", role="focus")
    story = picture(objective, trail[-1], caption, formula, term_charts(objective, trail, [index]), mark)
    return replace(story, working=partial(working.slope_tables, objective, trail[-1], part))


@told_later
def tell_addition(objective: Objective, trail: Trail, part: Orthogonalised) -> Telling:
    index, (before, after) = part.term, trail[-2:]
    old, new = num(mse(objective, before)), num(mse(objective, after))
    change = f"The MSE falls from {old} to {new}" if old != new else f"The MSE barely falls: it is still {new}"
    others = "the intercept shifts" if index == 1 else "the earlier weights shift"
    caption = f"The best weight for {objective.basis.name(index)} is {num(after[index])}, "
    caption += f"and {others} to suit it. {change}." if part.qr else f"so the fit stays. The MSE is {new}."
    yield caption
    slope, intercept = after[index], []
    if index == 1:
        y_mean, slope, x_mean = operands(
            after[0], lambda y, slope, x: y - slope * x, before[0], slope, input_mean(objective)
        )
        intercept = [
            r"\theta_0 = \bar y - \theta_1\,\bar x",
            rf"= {tex(y_mean)} - {factor(slope)} \cdot {factor(x_mean)} = {tex(after[0])}",
        ]
    formula = [rf"\theta_{{{index}}} = {tex_quotient(part.qr, part.qq, slope)}"]
    formula += intercept or [rf"\theta = {tex_vector(objective.basis.as_trained(after[None]).weights[0][: index + 1])}"]
    story = picture(objective, after, caption, formula, term_charts(objective, trail, [index]))
    story = replace(story, working=partial(working.addition_tables, objective, before, after, part))
    return moved(objective, story, before, after)


@told_later
def tell_solved(objective: Objective, trail: Trail, skipped: int) -> Telling:
    error = num(mse(objective, trail[-1]))
    caption = (
        f"This is the least-squares solution, θ = (XᵀX)⁻¹Xᵀy: its MSE, {error}, is the least that any weights give."
    )
    if skipped:
        caption = (
            f"{count(skipped, 'term')} brought nothing new, so XᵀX has no inverse and many weights share the least "
            f"MSE, {error}. Ridge would single out one."
        )
    yield caption
    return solution(objective, trail[-1], caption, term_charts(objective, trail))


def solution(objective: Objective, theta: Array, caption: str, charts: list[Chart], first_term: int = 0) -> Story:
    formula, marks = equation(objective, theta)
    story = picture(objective, theta, caption, formula, charts, *marks)
    return replace(story, working=partial(working.solution_tables, objective, theta, first_term))


def down_the_path(objective: Objective, penalty_at: Callable[[float], Penalty], chosen: float) -> Steps:
    X, y = objective.X[:, 1:], objective.Y
    path = Path(objective, strengths(X, y, penalty_at(1), chosen), ())
    for (theta,) in penalty_path(X, y, map(penalty_at, path.alphas[1:].tolist())):
        path, model = Path(objective, path.alphas, (*path.trail, theta)), WeightedSum(theta, objective.basis)
        if len(path.trail) == 1:
            yield Step(tell_flat(path), PathLine.MEAN, model, grain=WHOLE)
        else:
            yield Step(tell_relaxed(path, penalty_at(path.alpha)), PathLine.SOLVE, model, grain=WHOLE)
    yield Step(tell_chosen(path), PathLine.REPEAT, model, grain=WHOLE)
    return "solved"


def strengths(X: Array, y: Array, per_alpha: Penalty, chosen: float) -> Array:
    """Round values of α, falling evenly from one that leaves the weights at about 0 to the chosen one."""
    steepest = np.abs(2 * (y - y.mean()) @ (X - X.mean(axis=0))).max() / len(X)
    pinned = steepest / per_alpha.l1 if per_alpha.l1 else math.inf
    crushed = 100 * X.var(axis=0).max() / per_alpha.l2 if per_alpha.l2 else math.inf
    top = min(max(1.1 * min(pinned, crushed), 2 * chosen), 1e100)
    stops = np.geomspace(top, chosen, int(np.clip(6 * math.log10(top / chosen), 3, 40)))
    return np.array([*(float(f"{alpha:.2g}") for alpha in stops[:-1]), chosen])


@dataclass(frozen=True, eq=False)
class Path:
    """The solutions for the first of `alphas`."""

    objective: Objective
    alphas: Array
    trail: Trail

    @property
    def alpha(self) -> float:
        return float(self.alphas[len(self.trail) - 1])

    def charts(self) -> list[Chart]:
        chart = paths(self.objective, self.alphas, self.trail, "α: the penalty weakens →", log=True)
        return [chart, self.objective.basis.table(self.trail[-1])]


@told_later
def tell_flat(path: Path) -> Telling:
    objective, theta, penalty = path.objective, path.trail[0], path.objective.penalty
    charge = " + ".join(
        [r"\lambda_1 \sum |\theta_j|"] * bool(penalty.l1) + [r"\lambda_2 \sum \theta_j^2"] * bool(penalty.l2)
    )
    caption = (
        "Regularisation charges for every weight but the intercept. "
        f"If α is huge, none is worth its price, and the fit is the mean, {num(theta[0])}."
    )
    yield caption
    return picture(
        objective, theta, caption, [rf"L = \text{{MSE}} + {charge}", rf"\theta_0 = {tex(theta[0])}"], path.charts()
    )


@told_later
def tell_relaxed(path: Path, penalty: Penalty) -> Telling:
    objective, (before, after) = path.objective, path.trail[-2:]
    sizes = (np.abs(after[1:]).sum(), (after[1:] ** 2).sum())
    news = f"Σ|θ| is {num(sizes[0])}" if penalty.l1 else f"Σθ² grows to {num(sizes[1])}"
    for verb, changed in (("back to 0", (before != 0) & (after == 0)), ("off 0", (before == 0) & (after != 0))):
        if penalty.l1 and len(terms := np.flatnonzero(changed[1:]) + 1):
            first = f"the weight of {objective.basis.name(terms[0])}"
            news = f"{first} moves {verb}" if len(terms) == 1 else f"{len(terms)} weights move {verb}"
    if not after[1:].any():
        news = "still no weight is worth its price"
    error = mse(objective, after)
    caption = f"With α down to {num(path.alpha)}, {news}, and the MSE is {num(error)}."
    yield caption
    loss = error + penalty.cost(after)
    error, prices, sizes = operands(
        loss, lambda error, prices, sizes: error + prices @ sizes, error, (penalty.l1, penalty.l2), sizes
    )
    charges = [term for term in zip(prices, sizes, (r"|\theta_j|", r"\theta_j^2"), strict=True) if term[0]]
    formula = [
        r"L = \text{MSE} + " + " + ".join(rf"{tex(price)} \sum {symbol}" for price, _, symbol in charges),
        f"= {tex(error)} + " + " + ".join(rf"{tex(price)} \cdot {tex(size)}" for price, size, _ in charges),
        f"= {tex(loss)}",
    ]
    return moved(objective, picture(objective, after, caption, formula, path.charts()), before, after)


@told_later
def tell_chosen(path: Path) -> Telling:
    objective, theta = path.objective, path.trail[-1]
    effect = "Ridge shrinks the weights, but switches none off."
    if objective.penalty.l1:
        effect = f"The penalty holds {int((theta[1:] == 0).sum()):,} of {count(len(theta) - 1, 'weight')} at exactly 0."
    caption = (
        f"This is the fit for the chosen α = {num(path.alpha)}, with an MSE of {num(mse(objective, theta))}. {effect}"
    )
    yield caption
    return solution(objective, theta, caption, path.charts())
