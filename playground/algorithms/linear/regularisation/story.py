"""What is said and drawn as the budget shrinks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from playground.algorithms.linear.regularisation.model import Terms, TwoWeights
from playground.core.charts import Curve, Curves, Table
from playground.core.charts.constraints import ConstraintRegion, Constraints
from playground.core.marks import Segments, Sketch
from playground.core.step import Layer, Story, Telling, told_later
from playground.printing.rounding import operands
from playground.textbook.arrays import Array
from playground.textbook.linear.budgets import Constrained, Shrunk
from playground.textbook.linear.penalties import Penalty
from playground.wording import num, percent, squared, tex, vector

PICTURE = "Constraint"
SYMBOLS = "θ₁", "θ₂"
GROUPS = {"lasso": 1, "ridge": 2, "elastic net": 3}  # the points have the first colour
TITLES = {"lasso": "Lasso (L1)", "ridge": "Ridge (L2)", "elastic net": "Elastic net"}
RULES = {"lasso": "|θ₁| + |θ₂| ≤ t", "ridge": "θ₁² + θ₂² ≤ t", "elastic net": "L1 + L2 mix ≤ t"}
SHAPES = {"lasso": "diamond", "ridge": "circle", "elastic net": "rounded diamond"}
PIECES = 40  # of a fitted curve
TURN = np.linspace(0, 2 * np.pi, 129)
DIRECTIONS = np.column_stack([np.cos(TURN), np.sin(TURN)])


@dataclass(frozen=True, eq=False)
class Fit:
    """One penalty's solutions so far, from least squares on. The last may be for a larger `budget` than this."""

    name: str
    penalty: Penalty
    budget: float
    solutions: Sequence[Constrained]

    def after(self, event: Shrunk | Constrained) -> "Fit":
        solutions = [*self.solutions, event] if isinstance(event, Constrained) else self.solutions
        return replace(self, budget=event.budget, solutions=solutions)

    @property
    def theta(self) -> Array:
        return self.solutions[-1].theta

    @property
    def dropped(self) -> int | None:
        """The weight that is exactly 0."""
        return None if self.theta.all() else int(np.abs(self.theta).argmin())


@dataclass(frozen=True, eq=False)
class Progress:
    """`factors` are the regions' sizes over the whole run, from 1. The first fit is the model."""

    terms: Terms
    factors: Array
    fits: Sequence[Fit]

    @property
    def solved(self) -> int:
        return len(self.fits[0].solutions) - 1


@told_later
def tell_least_squares(now: Progress) -> Telling:
    shapes = " and the ".join(f"{SHAPES[fit.name]} ({fit.name})" for fit in now.fits)
    caption = (
        f"The least-squares weights just fit in the {shapes}. "
        "As the budget t shrinks, will either weight reach exactly 0?"
    )
    yield caption
    return _story(now, caption, [r"\hat y = \bar y + \theta_1 z_1 + \theta_2 z_2", *map(_spending, now.fits)])


@told_later
def tell_shrunk(now: Progress) -> Telling:
    fit = now.fits[0]
    caption = f"The {fit.name}'s budget falls to t = {num(fit.budget)}, which leaves the last weights outside it."
    yield caption
    return _story(now, caption, [rf"\text{{{each.name}: }} t = {tex(each.budget)}" for each in now.fits])


@told_later
def tell_solved(now: Progress) -> Telling:
    size = f"At {percent(now.factors[now.solved])} of the full size"
    if any(fit.dropped is not None for fit in now.fits):
        caption = f"{size}, the contour meets {', and '.join(map(_contact, now.fits))}."
    else:
        caption = f"{size}, the best weights lie where the lowest MSE contour touches the region. Neither is 0."
    yield caption
    return _story(now, caption, _solution_lines(now))


@told_later
def tell_result(now: Progress) -> Telling:
    caption = " ".join(_verdict(now.terms, fit) for fit in now.fits)
    yield caption
    return _story(now, caption, _solution_lines(now))


def _subject(fit: Fit) -> str:
    return "Ridge" if fit.name == "ridge" else f"The {fit.name}"


def _contact(fit: Fit) -> str:
    shape = SHAPES[fit.name]
    if fit.dropped is None:
        return f"the {shape} off the axes"
    verb = "reaches" if fit.solutions[-2].theta.all() else "stays at"
    where = "at a corner" if fit.penalty.l1 else "on an axis"
    return f"the {shape} {where}, where {SYMBOLS[fit.dropped]} {verb} exactly 0"


def _verdict(terms: Terms, fit: Fit) -> str:
    if fit.dropped is not None:
        return f"{_subject(fit)} sets {SYMBOLS[fit.dropped]} to exactly 0: {terms.names[fit.dropped]} drops out."
    return f"{_subject(fit)} shrinks the weights to {vector(fit.theta)}, but keeps both."


def _spending(fit: Fit) -> str:
    """The weights spend all of the budget."""
    l1, l2 = fit.penalty
    sizes, l1, l2 = operands(fit.budget, lambda w, a, b: Penalty(a, b).each(w).sum(), np.abs(fit.theta), l1, l2)
    absolute, squares = " + ".join(map(tex, sizes)), " + ".join(map(squared, sizes))
    spent = {
        "lasso": rf"|\theta_1| + |\theta_2| = {absolute}",
        "ridge": rf"\theta_1^2 + \theta_2^2 = {squares}",
        "elastic net": rf"{tex(l1)} \cdot ({absolute}) + {tex(l2)} \cdot ({squares})",
    }
    return f"{spent[fit.name]} = {tex(fit.budget)}"


def _solution_lines(now: Progress) -> list[str]:
    strength = now.fits[0].solutions[-1].strength
    penalised = rf"\text{{{now.fits[0].name}: min MSE}} + \lambda \cdot \text{{penalty}},\ \lambda = {tex(strength)}"
    return [*map(_spending, now.fits), penalised]


def _story(now: Progress, caption: str, formula: list[str]) -> Story:
    terms, charts = now.terms, [_constraints(now), _paths(now)]
    notes = []
    omits: list[Layer] = ["figures"] if len(now.fits) > 1 else []  # they would not say whose they are
    if terms.data.X.shape[1] > len(terms.features):
        notes.append(f"The model uses only {' and '.join(terms.names)}.")
    if terms.data.X.shape[1] > 1:
        return Story(caption, formula, charts=charts, notes=notes, omits=omits, working=partial(_working, now))
    least_squares = Sketch(TwoWeights(terms, now.fits[0].solutions[0].theta), label="least squares")
    marks = [least_squares, *(_curve(terms, fit) for fit in now.fits)]
    return Story(caption, formula, marks, charts, omits=[*omits, "model", "residuals"], working=partial(_working, now))


def _curve(terms: Terms, fit: Fit) -> Segments:
    low, high = terms.data.X.min(), terms.data.X.max()
    x = low + (high - low) * np.linspace(-0.08, 1.08, PIECES + 1)[:, None]
    line = np.column_stack([x, TwoWeights(terms, fit.theta).predict(x)])
    return Segments(line[:-1], line[1:], label=fit.name, role="focus", groups=[GROUPS[fit.name]] * PIECES)


def _constraints(now: Progress) -> Constraints:
    terms, best = now.terms, now.fits[0].solutions[0].theta
    reach = 1.04 * max(np.abs(_outline(fit.penalty, fit.solutions[0].budget)).max() for fit in now.fits)
    first, second = (f"{symbol} ({name})" for symbol, name in zip(SYMBOLS, terms.names, strict=True))
    gram, regions = terms.X.T @ terms.X / len(terms.X), [_region(terms, fit) for fit in now.fits]
    return Constraints(PICTURE, regions, best, terms.mse(best), gram, float(reach), (first, second), alone=True)


def _region(terms: Terms, fit: Fit) -> ConstraintRegion:
    smaller = int(np.abs(fit.solutions[0].theta).argmin()) if fit.dropped is None else fit.dropped
    earlier = np.array([each.theta for each in fit.solutions])[:-1]
    outline, text = _outline(fit.penalty, fit.budget), f"{SYMBOLS[smaller]} = {num(fit.theta[smaller])}"
    style, rmse = (TITLES[fit.name], RULES[fit.name], GROUPS[fit.name]), terms.mse(fit.theta) ** 0.5
    return ConstraintRegion(*style, outline, fit.theta, earlier, text, fit.budget, rmse)


def _outline(penalty: Penalty, budget: float) -> Array:
    """In each direction, the distance r at which l2·r² + linear·r is the budget."""
    linear = penalty.l1 * np.abs(DIRECTIONS).sum(axis=1, keepdims=True)
    return DIRECTIONS * 2 * budget / (linear + np.sqrt(linear**2 + 4 * penalty.l2 * budget))


def _paths(now: Progress) -> Curves:
    shrinkage, best = 100 * (1 - now.factors), now.fits[0].solutions[0].theta
    curves = [
        Curve(f"{fit.name} {symbol}", shrinkage[: len(weights)], weights, symbol == "θ₂", GROUPS[fit.name], only="line")
        for fit in now.fits
        for symbol, weights in zip(SYMBOLS, np.array([each.theta for each in fit.solutions]).T, strict=True)
    ]
    heights = np.concatenate([[0], best, *(curve.y for curve in curves)])
    across, up = (0, shrinkage[-1]), (heights.min(), heights.max())
    return Curves("Paths", curves, "shrinkage of the region (%)", y_label="weight", x_range=across, y_range=up)


def _working(now: Progress) -> list[Table]:
    terms, theta = now.terms, now.fits[0].theta
    solutions = [
        (fit.name, *map(num, (last.budget, *last.theta, last.strength, terms.mse(last.theta))))
        for fit in now.fits
        for last in fit.solutions[-1:]
    ]
    columns = np.column_stack([terms.X, terms.data.y, TwoWeights(terms, theta).predict(terms.data.X)])
    points = [(terms.data.label(index), *map(num, row)) for index, row in enumerate(columns.tolist())]
    return [
        Table("Solutions", ("penalty", "t", *SYMBOLS, "λ", "MSE"), solutions),
        Table(f"Predictions ({now.fits[0].name})", ("point", "z₁", "z₂", "y", "ŷ"), points),
    ]
