"""What each step of linear regression says and shows, for each of its three ways to the solution."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.linear import descent_stories
from playground.algorithms.linear.descent import Penalty, Stride
from playground.algorithms.linear.descent_stories import Atlas
from playground.algorithms.linear.least_squares import Addition, WeightedSum, written_out
from playground.algorithms.linear.plane import regression_plane
from playground.algorithms.shared.dot_products import dot_lines, dot_operands, input_sizes
from playground.core.charts import Chart
from playground.core.charts.loss_surface import LossLandscape, LossSurface
from playground.core.charts.series import Paths
from playground.core.marks import Boxes, Labels, Mark, Rings, Segments, Sketch
from playground.core.questions import WhereTo
from playground.core.step import Story, Telling, told_later
from playground.printing.rounding import operands, to_within
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import Rounded, count, factor, num, tex, tex_vector

Trail = Sequence[Array]  # θ after each step so far
EXAMPLES = 6  # of the points, to mark


def misses(atlas: Atlas, theta: Array) -> Array:
    """ŷ − y."""
    return WeightedSum(theta, atlas.basis).misses(atlas.objective.X @ theta, atlas.objective.Y[0])


def mse(atlas: Atlas, theta: Array) -> float:
    errors = misses(atlas, theta)
    return float(errors @ errors / len(errors))


def input_mean(atlas: Atlas) -> float:
    """Of the first term."""
    return float(ties.zeroed(atlas.objective.X[:, 1].mean(), input_sizes(atlas.basis.data)[0]))


def one_input(atlas: Atlas) -> bool:
    return atlas.basis.data.X.shape[1] == 1


def picture(atlas: Atlas, theta: Array, caption: str, formula: list[str], charts: list[Chart], *marks: Mark) -> Story:
    in_3d: list[Chart] = [LossLandscape.of(chart) for chart in charts if isinstance(chart, LossSurface)]
    if atlas.basis.data.X.shape[1] == 2:
        in_3d.append(regression_plane(atlas.basis.data, WeightedSum(theta, atlas.basis)))
    return Story(caption, formula, marks, [*charts, *in_3d], values={"residual": 0 - misses(atlas, theta)})


def moved(atlas: Atlas, story: Story, before: Array, after: Array) -> Story:
    """With one input the fit is a curve: show where it was, and ask where its end will go."""
    if not one_input(atlas):
        return story
    X, last = atlas.basis.data.X, int(atlas.basis.data.X[:, 0].argmax())
    end = np.append(X[last], atlas.objective.X[last] @ after)
    ghost = Sketch(WeightedSum(before, atlas.basis), False, label="fit before", role="ghost")
    question = WhereTo("Where will the fit pass above or below this point?", end, [last])
    return replace(story, marks=[ghost, *story.marks], question=question)


def result(atlas: Atlas, theta: Array, caption: str, charts: list[Chart]) -> Story:
    """The last step, with the equation in the canvas's units."""
    basis, canvas = atlas.basis, atlas.basis.on_canvas(theta[None])
    formula = [r"\text{in the canvas's units:}"] * bool(basis.data.scaler) + canvas.lines(r"\hat y")
    marks = []
    if len(theta) == 2:
        x, y = basis.data.X[:, 0], basis.data.y
        corner = [x.mean() - np.copysign(0.9, theta[1]) * x.std(), y.mean() + y.std()]  # above the line's low end
        marks.append(Labels(corner, [f"ŷ = {written_out(canvas.weights[0], [' ' + canvas.names[1]])}"], role="focus"))
    return picture(atlas, theta, caption, formula, charts, *marks)


def paths(atlas: Atlas, along: Array, trail: Trail, label: str, log: bool = False) -> Paths:
    names = [atlas.basis.name(term) for term in range(1, len(trail[0]))]
    measure = "θ as trained" if atlas.basis.rescaled else "weights"
    return Paths("Paths", along, np.array(trail)[:, 1:], names, label, measure, log)


# A term at a time


def term_charts(atlas: Atlas, trail: Trail, focus: Sequence[int] = ()) -> list[Chart]:
    table, terms = atlas.basis.table(trail[-1], focus), len(trail[0])
    if terms <= 3 and atlas.basis.degree == 1:
        return [atlas.chart([theta[None] for theta in trail]), table]
    return [table, paths(atlas, np.arange(terms), trail, "terms added")]


@told_later
def tell_mean(atlas: Atlas, trail: Trail) -> Telling:
    data, mean, origin = atlas.basis.data, trail[0][0], atlas.basis.origin
    caption = f"Before looking at any input, the best guess for {data.target} is its mean, {num(mean)}."
    if origin.any():
        start = num(Rounded(origin[0])) if len(origin) == 1 else "the data's middle"
        caption += f" Powers will be measured from {start}, which keeps them small."
    else:
        caption += " What it misses each point by is a residual r, and their mean square is the MSE."
    yield caption
    [total] = operands(mean, lambda total: total / len(data.y), data.y.sum() if mean else 0)
    formula = [
        rf"\theta_0 = \bar y = {tex(total)} / {len(data.y)} = {tex(mean)}",
        rf"\text{{MSE}} = \frac{{1}}{{{len(data.y)}}} \sum r^2 = {tex(mse(atlas, trail[0]))}",
    ]
    return picture(atlas, trail[0], caption, formula, term_charts(atlas, trail, [0]))


@told_later
def tell_new_part(atlas: Atlas, trail: Trail, addition: Addition) -> Telling:
    basis, (y,), X, index = atlas.basis, atlas.objective.Y, atlas.objective.X, addition.index
    name = basis.name(index)
    if not addition.size:
        cause = "never varies" if not np.ptp(X[:, index]) else "can be made from the earlier terms at these points"
        caption = f"The term {name} {cause}. It brings nothing new, so its weight stays 0."
        yield caption
        return picture(atlas, trail[-1], caption, [r"\sum q^2 = 0"], term_charts(atlas, trail, [index]))
    meaning = f"{name} less its mean" if index == 1 else f"the part of {name} that the earlier terms cannot imitate"
    trend = "Where q is high the points tend to lie " + ("above" if addition.overlap > 0 else "below") + " the fit"
    if not addition.overlap:
        trend = "The residuals neither rise nor fall with q"
    caption = f"Can {name} explain the residuals r? Let q be {meaning}. {trend}: Σqr = {num(addition.overlap)}."
    yield caption
    q = X @ addition.recipe
    products = q * (y - X @ trail[-1])
    formula = [rf"\sum q\,r = {tex(addition.overlap)}", rf"\sum q^2 = {tex(addition.size)}"]
    mark: Mark = Rings(np.argsort(-np.abs(products))[:EXAMPLES], label="largest q × r", role="focus")
    if one_input(atlas) and index == 1:
        shown = np.argsort(q)[np.linspace(0, len(q) - 1, EXAMPLES).round().astype(int)]
        corners = np.column_stack([basis.data.X[shown], y[shown]])
        centre = np.tile([basis.data.X.mean(), y.mean()], (EXAMPLES, 1))
        mark = Boxes(centre, corners, label="q × r of a few points", role="focus")
        mean = to_within(input_mean(atlas) + basis.origin[0], 1e-3 * q.std())
        formula.insert(0, rf"q = x - \bar x = x - {factor(mean)}")
    elif one_input(atlas):
        shape = addition.recipe * (y.std() or 1) / np.abs(q).max()
        shape[0] += y.mean()
        mark = Sketch(WeightedSum(shape, basis), label="shape of q", role="focus")
    return picture(atlas, trail[-1], caption, formula, term_charts(atlas, trail, [index]), mark)


@told_later
def tell_addition(atlas: Atlas, trail: Trail, addition: Addition) -> Telling:
    index, (before, after) = addition.index, trail[-2:]
    old, new = num(mse(atlas, before)), num(mse(atlas, after))
    change = f"The MSE falls from {old} to {new}" if old != new else f"The MSE barely falls: it is still {new}"
    others = "the intercept shifts" if index == 1 else "the earlier weights shift"
    caption = f"The best weight for {atlas.basis.name(index)} is {num(after[index])}, "
    caption += f"and {others} to suit it. {change}." if addition.overlap else f"so the fit stays. The MSE is {new}."
    yield caption
    slope, intercept = after[index], []
    if index == 1:
        y_mean, slope, x_mean = operands(
            after[0], lambda y, slope, x: y - slope * x, before[0], slope, input_mean(atlas)
        )
        intercept = [
            r"\theta_0 = \bar y - \theta_1\,\bar x",
            rf"= {tex(y_mean)} - {factor(slope)} \cdot {factor(x_mean)} = {tex(after[0])}",
        ]
    overlap, size = operands(slope, operator.truediv, addition.overlap, addition.size)
    formula = [rf"\theta_{{{index}}} = {tex(overlap)} / {factor(size)} = {tex(slope)}"]
    formula += intercept or [rf"\theta = {tex_vector(atlas.basis.as_trained(after[None]).weights[0][: index + 1])}"]
    return moved(atlas, picture(atlas, after, caption, formula, term_charts(atlas, trail, [index])), before, after)


@told_later
def tell_solved(atlas: Atlas, trail: Trail, skipped: int) -> Telling:
    error = num(mse(atlas, trail[-1]))
    caption = f"Every term is in. This is θ = (XᵀX)⁻¹Xᵀy: its MSE, {error}, is the least that any weights give."
    if skipped:
        caption = (
            f"{count(skipped, 'term')} brought nothing new, so XᵀX has no inverse and many weights share the least "
            f"MSE, {error}. Ridge would single out one."
        )
    yield caption
    return result(atlas, trail[-1], caption, term_charts(atlas, trail))


# Ever weaker penalties


@dataclass(frozen=True, eq=False)
class Path:
    """The solutions for the first of `alphas`."""

    atlas: Atlas
    alphas: Array
    trail: Trail

    @property
    def alpha(self) -> float:
        return float(self.alphas[len(self.trail) - 1])

    def charts(self) -> list[Chart]:
        chart = paths(self.atlas, self.alphas, self.trail, "α: the penalty weakens →", log=True)
        return [chart, self.atlas.basis.table(self.trail[-1])]


@told_later
def tell_flat(path: Path) -> Telling:
    atlas, theta, penalty = path.atlas, path.trail[0], path.atlas.objective.penalty
    charge = " + ".join(
        [r"\lambda_1 \sum |\theta_j|"] * bool(penalty.l1) + [r"\lambda_2 \sum \theta_j^2"] * bool(penalty.l2)
    )
    caption = (
        "The penalty charges for every weight but the intercept. "
        f"If α is huge, none is worth its price, and the fit is the mean, {num(theta[0])}."
    )
    yield caption
    return picture(
        atlas, theta, caption, [rf"L = \text{{MSE}} + {charge}", rf"\theta_0 = {tex(theta[0])}"], path.charts()
    )


@told_later
def tell_relaxed(path: Path, penalty: Penalty) -> Telling:
    atlas, (before, after) = path.atlas, path.trail[-2:]
    sizes = (np.abs(after[1:]).sum(), (after[1:] ** 2).sum())
    news = f"Σ|θ| is {num(sizes[0])}" if penalty.l1 else f"Σθ² grows to {num(sizes[1])}"
    for verb, changed in (("back to 0", (before != 0) & (after == 0)), ("off 0", (before == 0) & (after != 0))):
        if penalty.l1 and len(terms := np.flatnonzero(changed[1:]) + 1):
            news = (
                f"the weight of {atlas.basis.name(terms[0])} moves" if len(terms) == 1 else f"{len(terms)} weights move"
            )
            news += f" {verb}"
    if not after[1:].any():
        news = "still no weight is worth its price"
    error = mse(atlas, after)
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
    return moved(atlas, picture(atlas, after, caption, formula, path.charts()), before, after)


@told_later
def tell_chosen(path: Path) -> Telling:
    atlas, theta = path.atlas, path.trail[-1]
    effect = "Ridge shrinks the weights, but switches none off."
    if atlas.objective.penalty.l1:
        effect = f"The penalty holds {int((theta[1:] == 0).sum()):,} of {count(len(theta) - 1, 'weight')} at exactly 0."
    caption = f"This is the fit for the chosen α = {num(path.alpha)}, with an MSE of {num(mse(atlas, theta))}. {effect}"
    yield caption
    return result(atlas, theta, caption, path.charts())


# Gradient descent


@told_later
def tell_start(atlas: Atlas, start: Array) -> Telling:
    error = mse(atlas, start[0])
    caption = f"Every weight starts at 0, so every prediction is 0 and the loss is {num(error)}."
    if start.any():
        caption = f"{descent_stories.start_words(start, atlas.basis)}, where the MSE is {num(error)}."
    yield caption
    formula = [r"\hat y = \theta \cdot x = \theta_0 + \theta_1 x_1 + \cdots", rf"L = \text{{MSE}} = {tex(error)}"]
    if cost := atlas.objective.penalty.cost(start):
        formula[1] = rf"L = \text{{MSE}} + \text{{penalty}} = {tex(error + cost)}"
    return picture(atlas, start[0], caption, formula, [atlas.chart([start]), atlas.basis.table(start[0])])


@told_later
def tell_misses(atlas: Atlas, stride: Stride) -> Telling:
    data, theta = atlas.basis.data, stride.before[0]
    errors, scale = misses(atlas, theta), WeightedSum(theta, atlas.basis).scale
    i = int(ties.argmax(np.abs(errors), scale))
    miss, x = errors[i], ties.zeroed(atlas.objective.X[i], 100 * atlas.basis.reach)
    guess, truth = operands(miss, operator.sub, ties.zeroed(x @ theta, scale), data.y[i])
    caption = (
        f"The worst miss is at {data.name(i)}: the fit says {num(guess)} and the truth is {num(truth)}. "
        f"The mean of all squared misses is {num(errors @ errors / len(errors))}."
    )
    yield caption
    formula = [*dot_lines(r"\hat y", tex(guess), *dot_operands(guess, theta, x)), rf"\hat y - y = {tex(miss)}"]
    marks = [Rings([i], label="worst miss", role="alert"), Labels([i], [f"off by {num(abs(miss))}"], role="alert")]
    return picture(atlas, theta, caption, formula, [atlas.before(stride), atlas.basis.table(theta)], *marks)


@told_later
def tell_gradient(atlas: Atlas, stride: Stride) -> Telling:
    basis, theta, slopes = atlas.basis, stride.before[0], stride.gradient[0]
    steepest = int(ties.argmax(np.abs(slopes), atlas.objective.gradient_scale.min()))
    caption = (
        f"The gradient says how the loss changes with each weight. It is steepest, {num(slopes[steepest])}, "
        f"for {basis.symbol(steepest)}, which should go {'down' if slopes[steepest] > 0 else 'up'}."
    )
    if not slopes.any():
        caption = "The gradient says how the loss changes with each weight. It is 0 for all of them."
    yield caption
    pulls = np.abs((atlas.objective.X @ theta - basis.data.y) * atlas.objective.X[:, steepest])
    mark: Mark = Rings(np.argsort(-pulls)[:EXAMPLES], label="pulls hardest", role="focus")
    if one_input(atlas):
        xs = np.linspace(basis.data.X.min(axis=0), basis.data.X.max(axis=0), 2 * EXAMPLES)
        heights, downhill = basis.expand(xs) @ theta, -basis.expand(xs) @ slopes
        # Late steps are too small to see, so the arrows have a least length.
        stretch = max(stride.rate, 0.5 * basis.data.y.std() / max(np.abs(downhill).max(), 1e-100))
        tails, tips = (np.column_stack([xs, ys]) for ys in (heights, heights + stretch * downhill))
        mark = Segments(tails, tips, arrows=True, label="downhill", role="focus")
    formula = descent_stories.gradient_formula(stride, atlas.objective, r"2\,(\hat y - y)\,x")
    return picture(atlas, theta, caption, formula, [atlas.before(stride, True), basis.table(theta, [steepest])], mark)


@told_later
def tell_update(atlas: Atlas, stride: Stride) -> Telling:
    yield (caption := descent_stories.update_caption(stride))
    formula = descent_stories.update_formula(stride, atlas.objective)
    story = picture(atlas, stride.after[0], caption, formula, [atlas.after(stride), atlas.basis.table(stride.after[0])])
    return moved(atlas, story, stride.before[0], stride.after[0])


@told_later
def tell_end(atlas: Atlas, stride: Stride) -> Telling:
    yield (caption := descent_stories.ending(stride, atlas.objective))
    return result(atlas, stride.after[0], caption, [atlas.after(stride), atlas.basis.table(stride.after[0])])
