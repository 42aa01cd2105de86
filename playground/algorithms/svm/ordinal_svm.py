"""The ordinal SVM's narrator. The classes count in the order in which they are listed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.shared.dot_products import input_sizes, score_strips
from playground.algorithms.svm import examples, rounds
from playground.algorithms.svm.bands import Bands, direction, order_of, scores_along, threshold_name
from playground.algorithms.svm.rounds import NO_SLACK, ROUND, Round
from playground.core.algorithm import Data, Example
from playground.core.charts import Table
from playground.core.charts.distributions import Divider
from playground.core.marks import Contour, Mark, Rings, Segments
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.svm.cutting_planes import solved_scale
from playground.textbook.svm.ordinal_svm import best_thresholds, ordinal_slacks, ordinal_svm
from playground.wording import count, factor, num, tex, tex_vector

MOST_SLACK_LINES = 300
MOST_MARGINS = 5


class Line(Pseudocode):
    START = "start with w = 0"
    VIOLATORS = "find the margin violators"
    REFIT = "add a cutting plane; refit w and θ"
    REPEAT = "repeat until the duality gap is 0"


@dataclass(frozen=True)
class Parameters:
    C: float = rounds.cost(1)
    max_iter: int = rounds.max_iterations()


@dataclass(frozen=True, eq=False)
class Thresholds(Bands):
    def loss(self, X: Array, y: Array) -> float:
        return float(ordinal_slacks(X, y, self.w, self.thresholds).sum(axis=1).mean())


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    def model_of(w: Array) -> Thresholds:
        return Thresholds(w, best_thresholds(data.X @ w, data.y), data.classes)

    events = ordinal_svm(data.X, data.y, parameters.C, parameters.max_iter, input_sizes(data))
    tellers = tell_start, tell_violators, tell_refit
    best = yield from rounds.narrate_rounds(data, parameters, events, model_of, Line, tellers)
    yield Step(tell_end(best), Line.REPEAT, best.model, best.metrics, ROUND)
    return best.outcome


def slacks_of(state: Round[Thresholds]) -> Array:
    return ordinal_slacks(state.data.X, state.data.y, state.model.w, state.model.thresholds)


def picture(
    state: Round[Thresholds], caption: str, formula: list[str], *extra: Mark, focus: Sequence[int] = ()
) -> Story:
    data, model = state.data, state.model
    scores, slacks, thetas = scores_along(data.X, model.w), slacks_of(state), model.thresholds
    marks = [*extra, *direction(data.X, model.w, thetas.tolist())]
    if model.w.any() and len(thetas) <= MOST_MARGINS:  # the second class's score is w·x − θ₁
        levels = np.r_[thetas - 1, thetas + 1] - thetas[0]
        marks.insert(0, Contour(model, 1, tuple(levels.tolist()), label="margin", role="faint"))
    dividers = [Divider(theta, threshold_name(j), -1, 1) for j, theta in enumerate(thetas.tolist())]
    rows = [
        (f"{threshold_name(j)}: {data.classes[j]} | {data.classes[j + 1]}", num(theta), num(slacks[:, j].sum()))
        for j, theta in enumerate(model.printed(data.X)[1])
    ]
    charts = [
        score_strips(data, "Direction", scores, "score w·x", dividers, focus),
        Table("Thresholds", ("between", "θ", "slack"), rows, on_request=True),
    ]
    return Story(caption, formula, marks, charts, values={"w·x": scores, "slack ξ": slacks.sum(axis=1)})


def slack_lines(state: Round[Thresholds]) -> list[Mark]:
    """From each violator back to the farthest margin that it misses."""
    data, slacks, w = state.data, slacks_of(state), state.model.w
    rows = np.flatnonzero(slacks.max(axis=1) > NO_SLACK)
    if not w @ w or len(rows) > MOST_SLACK_LINES:
        return [rounds.violator_rings(rows)]
    shortfall = np.where(data.y[rows] > slacks[rows].argmax(axis=1), 1, -1) * slacks[rows].max(axis=1)
    return [Segments(rows, data.X[rows] + np.outer(shortfall, w) / (w @ w), label="slack", role="alert")]


@told_later
def tell_start(state: Round[Thresholds]) -> Telling:
    caption = (
        f"The classes are in order: {order_of(state.data)}. Can one score w·x, cut by "
        f"{count(len(state.model.thresholds), 'threshold')} θ, grade every point?"
    )
    yield caption
    formula = [r"\text{below } \theta:\ \ w \cdot x \le \theta - 1 + \xi"]
    return picture(state, caption, [*formula, r"\text{above } \theta:\ \ w \cdot x \ge \theta + 1 - \xi"])


@told_later
def tell_violators(state: Round[Thresholds]) -> Telling:
    data, model, slacks = state.data, state.model, slacks_of(state)
    i, j = divmod(int(ties.argmax(slacks.ravel(), solved_scale(slacks))), slacks.shape[1])
    if slacks[i, j] <= NO_SLACK:
        yield (caption := "No point violates a margin, but a shorter w might do as well.")
        return picture(state, caption, [r"\Sigma\xi = 0"])
    above = data.y[i] > j
    side, exact = 1 if above else -1, (scores_along(data.X[i], model.w), model.thresholds[j])
    score, theta = operands(slacks[i, j], lambda score, theta: 1 + side * (theta - score), *exact)
    caption = (
        f"{count((slacks.max(axis=1) > NO_SLACK).sum(), 'point violates', 'points violate')} a margin. "
        f"{'The worst' if model.w.any() else 'One'} is {data.name(i)}: {data.classes[data.y[i]]} should score "
        f"at least 1 {'above' if above else 'below'} {threshold_name(j)}. The shortfall is its slack ξ."
    )
    yield caption
    rule, high, low = (rf"\theta_{{{j + 1}}} - w \cdot x", theta, score)
    if not above:
        rule, high, low = (rf"w \cdot x - \theta_{{{j + 1}}}", score, theta)
    formula = [rf"\xi = 1 + {rule}", rf"= 1 + {factor(high)} - {factor(low)} = {tex(slacks[i, j])}"]
    story = picture(
        state, caption, formula, *slack_lines(state), Rings([i], label="this point", role="focus"), focus=[i]
    )
    return replace(story, question=WhereTo("Which point has the most slack?", [i]) if model.w.any() else None)


@told_later
def tell_refit(before: Round[Thresholds], after: Round[Thresholds]) -> Telling:
    violators = int((slacks_of(after).max(axis=1) > NO_SLACK).sum())
    caption = "w is refitted, and each threshold θ settles between two neighbouring classes. "
    caption += rounds.violators_words(violators, len(after.data.y))
    yield caption
    formula = [rf"w = {tex_vector(after.model.printed(after.data.X)[0])}", *rounds.objective_lines(after)]
    return picture(after, caption, formula, *slack_lines(after))


@told_later
def tell_end(state: Round[Thresholds]) -> Telling:
    data, model = state.data, state.model
    off = np.abs(model.predict(data.X) - data.y)
    result = f"It is one class off for {count((off == 1).sum(), 'point')}, and further off for {(off > 1).sum():,}."
    if not off.any():
        result = "The boundaries are parallel, and every training point is in its own band."
    yield (caption := rounds.end_words(state, result))
    w, thresholds = model.printed(data.X)
    formula = [rf"w = {tex_vector(w)}", rf"\theta = {tex_vector(thresholds)}"]
    if length := np.linalg.norm(model.w):
        formula.append(rf"\text{{each margin}} = 2 / \|w\| = {tex(2 / length)}")
    return picture(state, caption, formula, *slack_lines(state))


ORDINAL_SVM = rounds.svm_entry(
    id="ordinal-svm",
    title="Ordinal SVM",
    parameters=Parameters,
    steps=narrate,
    code=(ordinal_svm, ordinal_slacks),
    pseudocode=Line.texts(),
    works=Example(
        examples.grades,
        "The classes are grades that increase along one direction, so parallel boundaries can separate them.",
        {"C": 3},
    ),
    fails=Example(
        "blobs",
        "These classes have no natural order. "
        "The model's boundaries must be parallel, and parallel lines cannot separate these clusters.",
    ),
)
