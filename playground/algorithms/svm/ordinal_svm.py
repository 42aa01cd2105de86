"""The ordinal SVM of Chu and Keerthi (2005), with implicit constraints: one direction w, and a threshold θ between
each class and the next, in the order in which the classes are listed.

Every threshold wants the points of all lower classes to score at most θ − 1, and those of all higher ones at least
θ + 1. What a point misses by is slack, and the objective is ½‖w‖² + C Σξ. A point two classes out pays at two
thresholds, and the thresholds come out in order by themselves. With two classes this is the linear SVM.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from playground.algorithms.shared.dot_products import input_sizes
from playground.algorithms.svm import cutting_planes as planes
from playground.algorithms.svm.cutting_planes import NO_SLACK, ROUND, Cut, Round
from playground.algorithms.svm.ordered import Bands, direction, level_lines, order_of, scores_along, threshold_name
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Table
from playground.core.charts.distributions import Divider, Strips
from playground.core.marks import Mark, Rings, Segments
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import Rounded, count, factor, num, tex, tex_vector

PSEUDOCODE = (
    "start with w = 0",
    "sum the margin violators into a cut",
    "refit w to all cuts; place each θ",
    "repeat until objective = floor",
)
MOST_SLACK_LINES = 300


@dataclass(frozen=True)
class Parameters:
    C: float = planes.cost(1)
    max_iter: int = planes.most_rounds()


@dataclass(frozen=True, eq=False)
class Thresholds(Bands):
    sure_at = 1

    def sides(self, y: Array) -> Array:
        """Shape (points, thresholds): 1 where the point belongs above the threshold, and −1 below."""
        return np.where(y[:, None] > np.arange(len(self.thresholds)), 1, -1)

    def slacks(self, X: Array, y: Array) -> Array:
        excesses = self.excesses(X)
        return np.maximum(0, ties.zeroed(1 - self.sides(y) * excesses, planes.scale_of(excesses)))

    def loss(self, X: Array, y: Array) -> float:
        return float(self.slacks(X, y).sum(axis=1).mean())


def ordinal_svm(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, y = data.X - data.X.mean(axis=0), data.y  # the thresholds absorb any shift, and small numbers keep their digits
    sizes, before = input_sizes(data), None
    for state in planes.cutting_planes(lambda w: violators(X, y, w), sizes, parameters.C, parameters.max_iter):
        model = Thresholds(state.w, best_thresholds(data.X @ state.w, y), data.classes)
        if state.outcome:
            yield Step(tell_end(data, model, state), 4, model, state.metrics, ROUND)
        elif before is None:
            yield Step(tell_start(data, model), 1, None, state.metrics, ROUND)
        else:
            old, old_model = before
            yield Step(tell_violators(data, old_model), 2, old_model if old.number else None, old.metrics)
            yield Step(tell_refit(data, model, old, state), 3, model, state.metrics, ROUND)
        before = state, model
    return state.outcome


def best_thresholds(scores: Array, y: Array) -> Array:
    """Raising θ helps each violator below and hurts each above, so the best θ has as many on either side."""
    thresholds = []
    for j in range(y.max()):
        kinks, below = np.sort(np.where(y <= j, scores + 1, scores - 1)), (y <= j).sum()
        thresholds.append((kinks[below - 1] + kinks[below]) / 2)
    return ties.zeroed(np.array(thresholds), 100 * ties.magnitude(scores))


def violators(X: Array, y: Array, w: Array) -> Cut:
    """At the best θ the violators pair off, one from each side. A pair's slack is 2 − w·(upper − lower), without θ."""
    scores = X @ w
    scale = planes.scale_of(scores)
    rising = np.argsort(scores, kind="stable")
    pull, demand = np.zeros(len(w)), 0
    for j in range(y.max()):
        lower, upper = rising[y[rising] <= j][::-1], rising[y[rising] > j]  # the worst of each side first
        most = min(len(lower), len(upper))
        pairs = int(ties.below(scores[upper[:most]] - scores[lower[:most]], 2, scale).sum())
        pull += X[upper[:pairs]].sum(axis=0) - X[lower[:pairs]].sum(axis=0)
        demand += 2 * pairs
    return Cut(pull, demand)


# What each step says and shows


def picture(
    data: Data, model: Thresholds, caption: str, formula: list[str], *extra: Mark, focus: Sequence[int] = ()
) -> Story:
    scores, slacks, thetas = scores_along(data.X, model.w), model.slacks(data.X, data.y), model.thresholds
    marks = [*level_lines(model.w, np.r_[thetas - 1, thetas + 1], "θ ± 1"), *extra, *direction(data.X, model.w)]
    dividers = [Divider(theta, threshold_name(j), -1, 1) for j, theta in enumerate(thetas.tolist())]
    rows = [
        (f"{threshold_name(j)}: {data.classes[j]} | {data.classes[j + 1]}", num(theta), num(slacks[:, j].sum()))
        for j, theta in enumerate(model.printed(data.X)[1])
    ]
    charts = [
        Strips(
            "Direction", scores, data.y, data.classes, "score w·x", dividers, focus, data_rows=np.arange(len(data.X))
        ),
        Table("Thresholds", ("between", "θ", "slack"), rows),
    ]
    return Story(caption, formula, marks, charts, values={"w·x": scores, "slack ξ": slacks.sum(axis=1)})


def slack_lines(data: Data, model: Thresholds) -> list[Mark]:
    """From each violator back to the farthest margin that it misses."""
    slacks, w = model.slacks(data.X, data.y), model.w
    rows = np.flatnonzero(slacks.max(axis=1) > NO_SLACK)
    if not w @ w or len(rows) > MOST_SLACK_LINES:
        return [planes.violator_rings(rows)]
    shortfall = (model.sides(data.y) * slacks)[rows, slacks[rows].argmax(axis=1)]
    return [Segments(rows, data.X[rows] + np.outer(shortfall, w) / (w @ w), label="slack", role="alert")]


@told_later
def tell_start(data: Data, model: Thresholds) -> Telling:
    caption = (
        f"The classes count in their listed order, {order_of(data)}: one direction w and "
        f"{count(len(model.thresholds), 'threshold')} must part them. At w = 0 all points score 0."
    )
    yield caption
    formula = [r"\text{below } \theta:\ \ w \cdot x \le \theta - 1 + \xi"]
    return picture(data, model, caption, [*formula, r"\text{above } \theta:\ \ w \cdot x \ge \theta + 1 - \xi"])


@told_later
def tell_violators(data: Data, model: Thresholds) -> Telling:
    slacks = model.slacks(data.X, data.y)
    i, j = divmod(int(ties.argmax(slacks.ravel(), planes.scale_of(slacks))), slacks.shape[1])
    if slacks[i, j] <= NO_SLACK:
        yield (caption := "No point misses a margin, but a shorter w might do as well.")
        return picture(data, model, caption, [r"\Sigma\xi = 0"])
    above = data.y[i] > j
    side, exact = 1 if above else -1, (scores_along(data.X[i], model.w), model.thresholds[j])
    score, theta = operands(slacks[i, j], lambda score, theta: 1 + side * (theta - score), *exact)
    margin = Rounded(Decimal(repr(theta)) + side)  # as by hand, from θ as it is printed
    caption = (
        f"{count((slacks.max(axis=1) > NO_SLACK).sum(), 'point misses', 'points miss')} a margin. "
        f"{'The worst' if model.w.any() else 'One'} is {data.name(i)}: it scores {num(score)}, "
        f"but {data.classes[data.y[i]]} needs at {'least' if above else 'most'} "
        f"{threshold_name(j)} {'+' if above else '−'} 1 = {num(margin)}. "
        f"The shortfall is its slack, {num(slacks[i, j])}."
    )
    yield caption
    rule, high, low = (rf"\theta_{{{j + 1}}} - w \cdot x", theta, score)
    if not above:
        rule, high, low = (rf"w \cdot x - \theta_{{{j + 1}}}", score, theta)
    formula = [rf"\xi = 1 + {rule}", rf"= 1 + {factor(high)} - {factor(low)} = {tex(slacks[i, j])}"]
    story = picture(
        data,
        model,
        caption,
        formula,
        *slack_lines(data, model),
        Rings([i], label="this point", role="focus"),
        focus=[i],
    )
    return replace(story, question=WhereTo("Which point misses its margin most?", [i]) if model.w.any() else None)


@told_later
def tell_refit(data: Data, model: Thresholds, before: Round, after: Round) -> Telling:
    caption = f"{planes.refit_words(before, after, 'w')} Each θ moves to where its slack is least."
    yield caption
    formula = [rf"w = {tex_vector(model.printed(data.X)[0])}", *planes.objective_lines(after)]
    return picture(data, model, caption, formula, *direction(data.X, before.w, "before", "ghost"))


@told_later
def tell_end(data: Data, model: Thresholds, state: Round) -> Telling:
    off = np.abs(model.predict(data.X) - data.y)
    result = f"It is one class off for {count((off == 1).sum(), 'point')}, and further off for {(off > 1).sum():,}."
    yield (caption := planes.end_words(state, result))
    w, thresholds = model.printed(data.X)
    formula = [rf"w = {tex_vector(w)}", rf"\theta = {tex_vector(thresholds)}"]
    if length := np.linalg.norm(model.w):
        formula.append(rf"\text{{each margin}} = 2 / \|w\| = {tex(2 / length)}")
    return picture(data, model, caption, formula, *slack_lines(data, model))


ORDINAL_SVM = Algorithm(
    id="ordinal-svm",
    title="Ordinal SVM",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=ordinal_svm,
    pseudocode=PSEUDOCODE,
    grains=planes.GRAINS,
    setup_stops=1,
    metrics=planes.METRICS,
    works=Example("ordered", "Grades that rise along one direction. All classes share it, so each needs few points."),
    fails=Example("blobs", "Classes in no real order. Its boundaries are parallel, and no such bands part these."),
)
