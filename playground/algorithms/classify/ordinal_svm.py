"""The ordinal SVM of Chu and Keerthi (2005), with implicit constraints: one direction w, and a threshold θ between
each class and the next, in the order in which the classes are listed.

Every threshold wants the points of all lower classes to score at most θ − 1, and those of all higher ones at least
θ + 1. What a point misses by is slack, and the objective is ½‖w‖² + C Σξ. A point two classes out pays at two
thresholds, and the thresholds come out in order by themselves. With two classes this is the linear SVM.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.classify import cutting_planes as planes
from playground.algorithms.classify.cutting_planes import NO_SLACK, ROUND, Cut, Round
from playground.algorithms.classify.ordered import Bands, direction, level_lines, order_of, threshold_name
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Table
from playground.core.charts.strips import Divider, Strips
from playground.core.marks import Mark, Rings, Segments
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, told_later
from playground.data.dataset import Array
from playground.wording import count, factor, num, tex, tex_vector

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
        return np.maximum(0, 1 - self.sides(y) * ((X @ self.w)[:, None] - self.thresholds))

    def loss(self, X: Array, y: Array) -> float:
        return float(self.slacks(X, y).sum(axis=1).mean())


def ordinal_svm(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, y = data.X - data.X.mean(axis=0), data.y  # the thresholds absorb any shift, and small numbers keep their digits
    before = None
    for state in planes.cutting_planes(lambda w: violators(X, y, w), X.shape[1], parameters.C, parameters.max_iter):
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
    return np.array(thresholds)


def violators(X: Array, y: Array, w: Array) -> Cut:
    """At the best θ the violators pair off, one from each side. A pair's slack is 2 − w·(upper − lower), without θ."""
    scores = X @ w
    rising = np.argsort(scores, kind="stable")
    pull, demand = np.zeros(len(w)), 0
    for j in range(y.max()):
        lower, upper = rising[y[rising] <= j][::-1], rising[y[rising] > j]  # the worst of each side first
        most = min(len(lower), len(upper))
        pairs = int((scores[upper[:most]] - scores[lower[:most]] < 2).sum())
        pull += X[upper[:pairs]].sum(axis=0) - X[lower[:pairs]].sum(axis=0)
        demand += 2 * pairs
    return Cut(pull, demand)


# What each step says and shows


def picture(
    data: Data, model: Thresholds, caption: str, formula: list[str], *extra: Mark, focus: Sequence[int] = ()
) -> Story:
    scores, slacks, thetas = data.X @ model.w, model.slacks(data.X, data.y), model.thresholds
    marks = [*level_lines(model.w, np.r_[thetas - 1, thetas + 1], "θ ± 1"), *extra, *direction(data.X, model.w)]
    dividers = [Divider(theta, threshold_name(j), -1, 1) for j, theta in enumerate(thetas.tolist())]
    rows = [
        (f"{threshold_name(j)}: {data.classes[j]} | {data.classes[j + 1]}", num(theta), num(slacks[:, j].sum()))
        for j, theta in enumerate(thetas.round(12))
    ]
    charts = [
        Strips("Direction", scores, data.y, data.classes, "score w·x", dividers, focus),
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
def tell_start(data: Data, model: Thresholds) -> Story:
    caption = (
        f"The classes count in their listed order, {order_of(data)}: one direction w and "
        f"{count(len(model.thresholds), 'threshold')} must part them. At w = 0 all points score 0."
    )
    formula = [r"\text{below } \theta:\ \ w \cdot x \le \theta - 1 + \xi"]
    return picture(data, model, caption, [*formula, r"\text{above } \theta:\ \ w \cdot x \ge \theta + 1 - \xi"])


@told_later
def tell_violators(data: Data, model: Thresholds) -> Story:
    slacks = model.slacks(data.X, data.y)
    i, j = map(int, np.unravel_index(slacks.argmax(), slacks.shape))
    score, theta, above = data.X[i] @ model.w, model.thresholds[j], data.y[i] > j
    if slacks[i, j] <= NO_SLACK:
        return picture(data, model, "No point misses a margin, but a shorter w might do as well.", [r"\Sigma\xi = 0"])
    caption = (
        f"{count((slacks.max(axis=1) > NO_SLACK).sum(), 'point misses', 'points miss')} a margin. "
        f"{'The worst' if model.w.any() else 'One'} is {data.name(i)}: it scores {num(score)}, "
        f"but {data.classes[data.y[i]]} needs at {'least' if above else 'most'} "
        f"{threshold_name(j)} {'+' if above else '−'} 1 = {num(theta + (1 if above else -1))}. "
        f"The shortfall is its slack, {num(slacks[i, j])}."
    )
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
def tell_refit(data: Data, model: Thresholds, before: Round, after: Round) -> Story:
    caption = f"{planes.refit_words(before, after, 'w')} Each θ moves to where its slack is least."
    formula = [rf"w = {tex_vector(model.w)}", *planes.objective_lines(after)]
    return picture(data, model, caption, formula, *direction(data.X, before.w, "before", "ghost"))


@told_later
def tell_end(data: Data, model: Thresholds, state: Round) -> Story:
    off = np.abs(model.predict(data.X) - data.y)
    result = f"It is one class off for {count((off == 1).sum(), 'point')}, and further off for {(off > 1).sum():,}."
    formula = [rf"w = {tex_vector(model.w)}", rf"\theta = {tex_vector(model.thresholds)}"]
    if length := np.linalg.norm(model.w):
        formula.append(rf"\text{{each margin}} = 2 / \|w\| = {tex(2 / length)}")
    return picture(data, model, planes.end_words(state, result), formula, *slack_lines(data, model))


ORDINAL_SVM = Algorithm(
    id="ordinal-svm",
    title="Ordinal SVM",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=ordinal_svm,
    pseudocode=PSEUDOCODE,
    grains=planes.GRAINS,
    metrics=planes.METRICS,
    works=Example("ordered", "Grades that rise along one direction. All classes share it, so each needs few points."),
    fails=Example("blobs", "Classes in no real order. Its boundaries are parallel, and no such bands part these."),
)
