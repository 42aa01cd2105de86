"""What each step of logistic regression says and shows."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from playground.algorithms.linear.descent import State
from playground.algorithms.linear.descent_captions import (
    BRIEF,
    ending,
    gradient_formula,
    start_words,
    update_caption,
    update_formula,
)
from playground.algorithms.linear.descent_parameters import Line
from playground.algorithms.linear.descent_working import descent_tables
from playground.algorithms.linear.logistic_regression.model import CrossEntropy, LogOdds
from playground.algorithms.linear.logistic_regression.odds import odds_table, odds_words, printed_odds
from playground.algorithms.linear.logistic_regression.sigmoid import (
    has_room_for_sigmoid,
    in_table_rows,
    sigmoid_chart,
    under_sigmoid,
)
from playground.algorithms.linear.logistic_regression.working import probability_table
from playground.algorithms.linear.surface import surface_at
from playground.algorithms.shared.dot_products import dot_operands
from playground.algorithms.shared.texts import MOST_BARS, Texts
from playground.core.charts import Table
from playground.core.charts.loss_surface import LossLandscape
from playground.core.marks import Contour, Labels, Mark, Rings, Sketch
from playground.core.models import winners
from playground.core.questions import WhichClass
from playground.core.step import Story, Telling, told_later
from playground.printing.rounding import operands
from playground.textbook.arrays import Array
from playground.textbook.linear.logistic_regression import row_per_class
from playground.textbook.probability import softmax
from playground.wording import count, factor, num, shortened, tex, tex_tuple, tex_vector, vector

MOST_RINGS = 5


def second_chart(model: LogOdds, log_odds: float | None = None) -> Table:
    basis, classes = model.basis, model.basis.data.classes
    if len(model.theta) == 1:
        return odds_table(classes[1], log_odds) if len(basis.terms) <= 3 else basis.table(model.theta[0])
    canvas = basis.on_canvas(model.theta[:4])
    more = ["…"] * (len(classes) > 4)
    rows = [(name, *map(num, weights), *more) for name, *weights in zip(canvas.names, *canvas.weights, strict=True)]
    return Table("Weights", ("table units", *classes[:4], *more), rows)


def picture(
    state: State[CrossEntropy], caption: str, formula: list[str], *extra: Mark, focus: int | None = None
) -> Story:
    """The class is asked about the point in `focus`."""
    model, chart, marks = state.objective.model(state.theta), surface_at(state), list(extra)
    data, question, log_odds = model.basis.data, None, None
    if focus is not None:
        [scores] = model.sums(state.objective.X[[focus]])
        log_odds = float(scores[1])
        if model.theta.any():
            question = WhichClass("Which class is the most probable here?", [focus], int(winners(scores)))
    if len(model.theta) == 1 and model.theta[0, 1:].any():
        marks.append(Contour(model, 1, (-math.log(4), math.log(4)), label="P = 0.2 and 0.8"))
    log_P = model.log_probabilities(data.X)
    own = np.exp(log_P[np.arange(len(data.y)), data.y])
    story = Story(caption, formula, marks, [chart], values={"P(true class)": own}, question=question)
    story = replace(story, working=partial(descent_tables, state, probability_table, "P − y"))
    if not model.theta.any():
        story = replace(story, omits=("mistakes",))
    if model.affine and (texts := Texts.of(data)):
        return in_words(texts, story, model.rows, row_per_class(state.objective.bottom))
    graph, others = sigmoid_chart(model, log_P, focus), (second_chart(model, log_odds), LossLandscape.of(chart))
    if len(model.theta) == 1 and has_room_for_sigmoid(data):
        return under_sigmoid(replace(story, charts=[chart, graph, *others]), model)
    return replace(story, charts=[graph, chart, *others])


@told_later
def tell_start(state: State[CrossEntropy]) -> Telling:
    objective, model = state.objective, state.objective.model(state.theta)
    classes = objective.data.classes
    caption = "The weights start at 0, so everywhere " + (
        f"the sigmoid gives P({classes[1]}) = 0.5. The label y is 1 for {classes[1]} and 0 for {classes[0]}."
        if len(model.theta) == 1
        else f"each of the {len(classes)} classes is equally probable. "
        f"Each has its own θ; the updates show {classes[0]}'s."
    )
    loss, chosen = objective.loss(model.theta), model.theta.any()
    if chosen:
        caption = f"{start_words(model.theta, model.basis)}, where the loss is {num(loss)}."
        caption += f" y is 1 for {classes[1]} and 0 for {classes[0]}." * (len(model.theta) == 1)
    yield caption
    inputs = tex_tuple(["1", *map(model.basis.tex, range(1, len(model.basis.terms)))], 6)
    rule = rf"L = \text{{{objective.reduction} of }} {{-}}\ln P(y)"
    formula = [f"x = {inputs}", f"{rule} = {tex(loss)}"]
    if chosen:
        penalty = r" + \text{penalty}" * any(objective.penalty)
        formula[1:] = [rule + penalty, f"= {tex(loss)}"]
    elif not model.softmax and len(model.theta) > 1:
        formula[1] = rf"L = {len(classes) * objective.times_mean():.0f} \cdot \ln 2 = {tex(loss)}"
    return picture(state, caption, formula)


@told_later
def tell_probability(state: State[CrossEntropy]) -> Telling:
    """Worked through for one point, another at each step."""
    objective, step, _ = state
    data, model = objective.data, objective.model(state.theta)
    batch = range(len(data.X)) if isinstance(step.rows, slice) else step.rows
    i = int(batch[(step.number - 1) % len(batch)])
    group = int(data.y[i]) if len(model.theta) > 1 else 1
    scores, name = model.sums(objective.X[i : i + 1])[0], data.classes[group]
    if model.softmax:
        p = softmax(scores)[group]
        [shown] = operands(p, lambda scores: softmax(scores)[group], scores)
        z, words = shown[group], f"the scores are {vector(shown)}, and softmax makes P({name}) = {num(p)}"
    else:
        z, odds, p = printed_odds(float(scores[group]))
        words = odds_words(z, odds, p, name)
    caption = f"Each score θ·x becomes a probability. At {data.name(i)}, {words}."
    if texts := Texts.of(data):
        caption = f"For {texts.quote(data.rows[i], 50)}, {words}."
    yield caption

    if model.softmax:
        total = " + ".join(shortened((f"e^{{{tex(score)}}}" for score in shown), r"\cdots", 3))
        probability = rf"P = e^{{{tex(z)}}} / ({total}) = {tex(p)}"
    else:
        probability = rf"P = 1 / (1 + e^{{-{factor(z)}}}) = {tex(p)}"
    theta, x = dot_operands(z, model.rows[group], model.terms_of(data.X[i]), BRIEF)
    formula = [rf"z = {tex_vector(theta, BRIEF)}", rf"\cdot\ {tex_vector(x, BRIEF)} = {tex(z)}", probability]
    marks = [Rings([i], label="this point", role="focus"), Labels([i], [f"P({name}) = {num(p)}"], role="focus")]
    return picture(state, caption, formula, *marks, focus=i)


@told_later
def tell_gradient(state: State[CrossEntropy]) -> Telling:
    objective, batch = state.objective, state.step.rows
    points = f"all {count(len(objective.X), 'point')}" if isinstance(batch, slice) else f"a batch of {len(batch):,}"
    points = points if len(objective.X) > 1 else "the one point"
    combined = "Summed" if objective.reduction == "sum" else "Averaged"
    errors = np.abs(objective.link(state.theta @ objective.X[batch].T) - objective.Y[:, batch]).max(axis=0)
    caption = (
        f"Each point pulls on θ by its error P − y, here up to {num(errors.max())} in size. "
        f"{combined} over {points}, that is the gradient of the cross-entropy."
    )
    yield caption
    if isinstance(batch, slice):
        rings = Rings(np.argsort(-errors, kind="stable")[:MOST_RINGS], label="largest errors", role="focus")
    else:
        rings = Rings(batch, label="this batch", role="focus")
    return picture(state, caption, gradient_formula(state.step, objective, r"(P - y)\,x"), rings)


@told_later
def tell_update(state: State[CrossEntropy]) -> Telling:
    objective, step, _ = state
    yield (caption := update_caption(step, objective.data))
    before = objective.model(step.before)
    ghost = [Sketch(before, False, label="boundary before", role="ghost")] if before.theta[:, 1:].any() else []
    return picture(state, caption, update_formula(step, objective), *ghost)


@told_later
def tell_end(state: State[CrossEntropy]) -> Telling:
    step, theta, basis = state.step, state.theta, state.objective.basis
    caption = ending(step, state.objective)
    if step.outcome == "separable":
        caption = (
            "The classes are separated, so larger weights always lower the loss: it has no minimum. "
            "Regularisation would give it one."
        )
    elif step.outcome != "diverged" and has_room_for_sigmoid(basis.data) and theta.shape == (1, 2):
        intercept, slope = basis.in_canvas_units(theta[0])
        caption += f" The decision boundary, P = 0.5, is at {num(-intercept / slope)}." if slope else ""
    yield caption
    formula = [rf"\theta = {tex_vector(basis.as_trained(theta[:1]).weights[0], BRIEF)}"]
    if basis.rescaled:
        formula += [r"\text{in the canvas's units:}", *basis.on_canvas(theta[:1]).lines("z")]
    return picture(state, caption, formula)


TELLERS = dict(zip(Line, (tell_start, tell_probability, tell_gradient, tell_update, tell_end), strict=True))


def per_word(texts: Texts, theta: Array) -> tuple[float, Array]:
    """One row of θ, for the unscaled counts: the score of an empty message, and each word's weight."""
    empty = texts.prepared(np.zeros((1, len(texts.words))))[0]
    return float(theta[0] + theta[1:] @ empty), theta[1:] / (texts.data.scaler.unit if texts.data.scaler else 1)


def in_words(texts: Texts, story: Story, rows: Array, final: Array) -> Story:
    """Of word counts. `rows` hold the weights of each class's score, and `final` those that descent is heading for."""
    story, (messages, words) = in_table_rows(story, texts.data), texts.uses
    start, weights = per_word(texts, rows[1] - rows[0])
    final_weights = per_word(texts, final[1] - final[0])[1]
    heaviest = np.argsort(-np.abs(weights) * np.sqrt(texts.spread), kind="stable")[:MOST_BARS]
    charts = [texts.balance(weights, heaviest, (0, 1)), story.charts[0]]
    story, times = replace(story, charts=charts), texts.counts[messages, words]
    if not weights.any():  # all messages would lie on one spot
        return texts.on_map(story)
    return texts.on_scales(story, start, weights[words] * times, final_weights[words] * times)
